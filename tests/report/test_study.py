"""Which rows and columns are used, and how they are split."""

import numpy as np
import pandas as pd
import pytest

from ensembles.report import Study, TableError, study


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "Prize"}, "Did you mean 'price'"),
        ({"target": "price", "drop": ["xyz"]}, "The columns are 'area'"),
        ({"target": "price", "time": "price"}, "second role"),
        ({"target": "price", "time": "town"}, "--time needs dates or numbers"),
        ({"target": "price", "clusters": "town"}, "at least 10 clusters"),
        ({"target": "sold"}, "holds dates"),
        ({"target": "noise", "categories": ["noise"]}, "at most 50 classes"),
    ],
)
def test_bad_roles_are_refused(options, cause, houses):
    with pytest.raises(TableError, match=cause):
        Study(houses, **options)


def test_rows_without_a_response_and_tiny_classes_are_counted(houses):
    houses.loc[:6, "town"] = [None, "NA", "?", None, "east", "east", "west"]
    found = Study(houses, target="town")
    counts = found.reading.n_without_response, found.reading.n_in_rare_classes
    assert [count.value for count in counts] == [4, 3]
    assert [found.classes[k] for k in found.y] == houses.town[7:].tolist()


def test_a_class_spelt_in_two_ways_is_refused(houses):
    houses.loc[0, "town"] = "North"
    with pytest.raises(TableError, match="'North' and 'north'"):
        Study(houses, target="town")


@pytest.mark.parametrize(("common", "rare", "event"), [(1, 0, "1"), ("good", "bad", "bad")])
def test_the_event_is_a_yes_or_else_the_rarer_class(common, rare, event, houses):
    table = houses.assign(price=np.where(houses.price > 1050, common, rare))
    assert Study(table, target="price").classes[1] == event


def test_ids_are_left_out_and_measurements_are_not(houses):
    rng, n = np.random.default_rng(1), len(houses)
    extras = {
        "row": rng.permutation(n),
        "name": [f"house {k}" for k in range(n)],
        "sellerId": rng.integers(10**8, size=n),
        "same": 1,
        "empty": np.nan,
    }
    table = houses.assign(**extras, paid=rng.integers(10**8, size=n))
    assert set(Study(table, target="price").reading.left_out) == set(extras)
    assert "row" in Study(table, target="price", keep=["row"]).X


def test_clusters_and_copies_stay_on_one_side(houses):
    streets = np.arange(len(houses)) % 25
    declared = Study(houses.assign(street=streets), target="price", clusters="street")
    copied = Study(pd.concat([houses, houses]), target="price")
    assert "street" not in declared.X
    for found, labels in ((declared, streets), (copied, np.tile(houses.index, 2))):
        assert sorted(found.tested) == list(range(len(labels)))
        assert all(set(labels[f.train]).isdisjoint(labels[f.test]) for f in found.folds)


def test_rows_that_agree_by_chance_are_not_taken_for_copies(houses):
    assert Study(houses[["town", "age", "price"]], target="price").clusters is None


def test_the_latest_rows_are_tested(houses):
    (fold,) = Study(houses, target="price", time="sold").folds
    assert houses.sold[fold.train].max() < houses.sold[fold.test].min()
    assert len(fold.test) == pytest.approx(len(houses) / 4, abs=3)


def test_a_large_table_is_sampled(houses, monkeypatch):
    monkeypatch.setattr(study, "MOST_ROWS", 100)
    found = Study(houses, target="price")
    assert (found.reading.n_used.value, found.reading.n_usable.value) == (100, 400)
    assert found.y.tolist() == houses.price[found.X.index].tolist()
