"""Ordered levels, new levels, and the encodings of stored models."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from ensembles import DecisionTreeRegressor, correlated_groups
from ensembles.inputs.encoding import Encoding
from ensembles.inputs.schema import Schema

SIZES = ["s", "m", "l", "xl", "xxl"]
ORDERED = pd.DataFrame(
    {"size": pd.Categorical(["xl", "s", None, "m", "s"], categories=SIZES, ordered=True)}
)
ARROW = pa.table(ORDERED)


def frame(cells):
    return pd.DataFrame({"size": cells})


@pytest.mark.parametrize(
    "table",
    [
        ORDERED,
        ARROW,
        pa.concat_tables([ARROW[:2], ARROW[2:]]),
        ARROW.to_pandas(types_mapper=pd.ArrowDtype),
        pl.DataFrame({"size": ["xl", "s", None, "m", "s"]}, {"size": pl.Enum(SIZES)}),
    ],
)
def test_declared_order_gives_positions(table):
    schema, encoded = Schema.learn(table)
    np.testing.assert_array_equal(encoded[:, 0], [3, 0, np.nan, 1, 0])
    assert schema.n_levels[0] == 0
    cells = [*SIZES, "tiny", None]
    backwards = pd.Categorical(cells, ["tiny", *SIZES[::-1]], ordered=True)
    for later in (frame(cells), frame(backwards), [[cell] for cell in cells]):
        np.testing.assert_array_equal(schema.encode(later)[:, 0], [0, 1, 2, 3, 4, np.nan, np.nan])


def test_levels_that_fit_never_saw_fall_in_their_place():
    X = ORDERED.dropna()
    tree = DecisionTreeRegressor().fit(X, X["size"].cat.codes * 10.0)
    assert tree.predict(frame(SIZES)).tolist() == [0, 10, 10, 30, 30]
    assert sorted(tree.tree_.left_levels.values()) == [["s"], ["s", "m", "l"]]


def test_binned_numbers_keep_their_order_as_text():
    X = frame(pd.cut([1, 7, 50, 200], [0, 5, 10, 100, 1000]))
    schema, encoded = Schema.learn(X)
    assert encoded[:, 0].tolist() == [0, 1, 2, 3]
    assert (schema.encode(X.astype(str)) == encoded).all()


def test_association_uses_the_order():
    steps = np.arange(200) % 5
    X = frame(pd.Categorical.from_codes(steps, SIZES, ordered=True))
    X = X.assign(rising=steps, bent=(steps - 2) ** 2)
    assert list(correlated_groups(X).values()) == [["size", "rising"], ["bent"]]


@pytest.mark.parametrize("fitted", [frame(SIZES), frame(SIZES).astype("category"), ORDERED])
@pytest.mark.parametrize("later", [[" s", " m", " l"], ["S", "M", "tiny", None], ["Xl "]])
def test_the_same_levels_spelt_otherwise_are_refused(fitted, later):
    with pytest.raises(ValueError, match=f"'size' spells its levels otherwise.*'{later[0]}' for"):
        Schema.learn(fitted)[0].encode(frame(later))


@pytest.mark.parametrize(
    ("fitted", "later", "n_new"),
    [
        (SIZES, ["tiny"], 1),
        (SIZES, ["s", "m", "L"], 1),
        (SIZES, ["s", "S", " s", "s "], 3),
        ([f"id{i}" for i in range(50)], [f"id{i}" for i in range(50, 99)], 49),
        (["ann", "bob"] * 9, ["cy", "di"] * 9, 18),
        (["aB", "Ab"], ["AB"], 1),
    ],
    ids=["one_row", "a_few", "strays", "ids", "subjects", "capitals_matter"],
)
def test_new_levels_are_ordinary(fitted, later, n_new):
    schema = Schema.learn(frame(fitted))[0]
    assert (schema.encode(frame(later)) == len(set(fitted))).sum() == n_new


def test_stray_spaces_in_training_make_no_level():
    cells = ["New York", "Oslo", "Oslo ", "New\u00a0York", " Rome"]
    schema, encoded = Schema.learn(frame(cells))
    assert encoded[:, 0].tolist() == [1, 2, 2, 1, 0]
    assert [schema.encode(frame([cell])).item() for cell in cells] == [1, 2, 2, 1, 0]
    assert Schema.learn(frame(cells).astype("category"))[0].n_levels[0] == 5


def stored(**state):
    """A schema whose encoding has only the fields of release 0.1.0, as pickle restores it."""
    encoding = object.__new__(Encoding)
    vars(encoding).update({"origin": 0, "codes": {}, "markers": None} | state)
    return Schema(1, ("size",), {0: encoding}, ("size",))


def test_stored_encodings_read_as_they_did():
    marked = stored(kind="numbers", markers=frozenset({"not known"}))
    for later in (frame(["1.5", "not known"]), frame(["1.5", "not known"]).astype("category")):
        np.testing.assert_array_equal(marked.encode(later)[:, 0], [1.5, np.nan])
    coded = stored(kind="categories", codes={"$9": 0, "2020-01-01": 1, "7": 2, "s": 3})
    assert coded.encode(frame(["7", "$9", "2020-01-01"]))[:, 0].tolist() == [2, 0, 1]
    assert coded.encode(frame(["S"])) == 4
    assert coded.encode(ORDERED)[:, 0].tolist() == [4, 3, 4, 4, 3]


def test_use_does_not_change_what_is_stored():
    tree = DecisionTreeRegressor().fit(frame(SIZES), range(5))
    before = pickle.dumps(tree)
    tree.predict(frame(["tiny"]))
    assert pickle.dumps(tree) == before
    assert pickle.loads(before).predict(frame(SIZES)).tolist() == list(range(5))
