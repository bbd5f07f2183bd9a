"""The template's analysis against known truth, and against scikit-learn's scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import ensembles as en
from ensembles import report


def trial_of(table, target="price", seed=0, **options):
    study = report.Study(table, target=target, seed=seed, **options)
    kind = en.RandomForestClassifier if study.classes else en.RandomForestRegressor
    return report.Trial(study, kind(60, random_state=seed), leaves=[5])


def test_scores_are_scikit_learns(houses):
    numbers, classes = trial_of(houses), trial_of(houses, "town")
    for name in ("forest", "linear"):
        ours, given = report.measure_accuracy(numbers).scores[name], numbers.predicted[name]
        assert ours["rmse"].value == pytest.approx(
            metrics.root_mean_squared_error(numbers.truth, given)
        )
        misses = np.abs(given - numbers.truth)
        assert ours["miss"].standard_error == pytest.approx(misses.std(ddof=1) / len(misses) ** 0.5)
        ours, given = report.measure_accuracy(classes).scores[name], classes.predicted[name]
        assert ours["auc"].value == pytest.approx(metrics.roc_auc_score(classes.truth, given))


def test_the_known_effects_are_found(houses):
    trial = trial_of(houses.assign(square_feet=10.76 * houses.area))
    accuracy, reliance = report.measure_accuracy(trial), report.measure_reliance(trial)
    assert accuracy.found
    assert accuracy.against_linear.words.startswith("A linear model is clearly better")
    clear = [set(group.columns) for group in reliance.leading.values() if group.is_clear]
    assert clear[0] == {"area", "square_feet"}
    assert sorted(map(min, clear)) == ["age", "area", "town"]

    shapes = {shape.column: shape for shape in report.trace_effects(trial, reliance).values()}
    assert (shapes["age"].direction.words, shapes["town"].points[0]) == ("falls", "north")
    ages = np.sort(houses.age)
    assert ages[9] <= shapes["age"].points.min() < shapes["age"].points.max() <= ages[-10]
    assert report.check_calibration(trial).covered["all"].value == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("target", ["price", "town"])
def test_an_example_adds_up_to_the_forests_prediction(target, houses):
    trial = trial_of(houses, target)
    reliance, (forest, fold) = report.measure_reliance(trial), trial.held_out
    examples = report.explain_examples(trial, reliance, show_rows=True)
    for example in examples.rows.values():
        row = int(example.row) - 1
        assert row in fold.test
        predicted = trial.predict(forest, trial.study.X.loc[[row]])[0]
        if examples.of_class:
            predicted = 100 * predicted[trial.study.classes.index(examples.of_class)]
        total = sum(part.value for part in (examples.start, *example.shares, example.rest))
        assert total == pytest.approx(example.predicted.value) == predicted
    hidden = report.explain_examples(trial, reliance).rows.values()
    assert not any(example.values or example.row or example.response for example in hidden)


@pytest.mark.parametrize("target", ["price", "town"])
def test_nothing_is_found_in_shuffled_responses(target, houses):
    for seed in range(8):
        shuffled = np.random.default_rng(seed).permutation(houses[target])
        trial = trial_of(houses.assign(**{target: shuffled}), target, seed)
        assert not report.measure_accuracy(trial).found


def test_clusters_remove_what_only_recognising_a_subject_found(houses):
    rng = np.random.default_rng(0)
    subjects = pd.DataFrame(rng.normal(size=(60, 4)), columns=["a", "b", "c", "price"])
    visits = subjects.loc[subjects.index.repeat(6)] + rng.normal(0, 0.05, (360, 4))
    visits = visits.rename_axis("subject_id").reset_index()
    by_rows = trial_of(visits)
    assert report.measure_accuracy(by_rows).found
    assert report.find_cautions(by_rows).repeated_ids == ["subject_id"]
    assert not report.measure_accuracy(trial_of(visits, clusters="subject_id")).found


def test_leaks_and_repeats_are_pointed_out(houses):
    honest = report.find_cautions(trial_of(houses))
    assert not (honest.leaks or honest.is_near_perfect or honest.are_repeats_suspect)
    assert honest.dates == ["sold"]
    taxed = houses.assign(tax=np.exp(houses.price / 100))
    found = report.find_cautions(trial_of(pd.concat([taxed, taxed[:50]])))
    assert [name for name, _ in found.leaks.values()] == ["tax"]
    assert (found.are_repeats_suspect, found.n_repeated.value) == (True, 50)


def test_a_leak_through_a_gap_is_pointed_out(houses):
    table = houses.assign(price=houses.price > 1200, fee=houses.noise.where(houses.price > 1200))
    assert [name for name, _ in report.find_cautions(trial_of(table)).leaks.values()] == ["fee"]


def test_drift_shows_in_the_coverage(houses):
    days = (houses.sold - houses.sold.min()).dt.days
    trial = trial_of(houses.assign(price=houses.price + days), time="sold")
    assert report.check_calibration(trial).verdict.words.endswith("too narrow")
