"""Frames, text and plots of Shapley values."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ensembles as en

ODD = r"<b>$\nope$"
RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        ODD: RNG.choice(["cheap", ODD, "middling"], 90),
        "sold": pd.date_range("2020-01-01", periods=90),
        "flag": RNG.random(90) < 0.5,
        "size": [np.nan, *RNG.normal(size=89)],
    },
    [f"house {i}" for i in range(90)],
)
Y = 9.0 * (X[ODD] == ODD) - 9 * (X[ODD] == "cheap") + np.arange(90) / 9 + X.flag
VALUES = en.shapley_values(en.RandomForestRegressor(9, random_state=0).fit(X, Y), X)
LABELS = pd.qcut(Y, 3, ["low", "mid", "top"]).astype(str)
CLASSES = en.shapley_values(en.RandomForestClassifier(9, random_state=0).fit(X, LABELS), X)


def drawn(method, **options):
    ax = method(ax=Figure().subplots(), **options)
    ax.figure.draw_without_rendering()  # which fails if a name is read as mathematics
    return ax


def test_frames_keep_the_rows_labels():
    assert VALUES.to_frame().loc["house 3", "sold"] == VALUES.values[3, 1] == VALUES["sold"][3]
    assert CLASSES.to_frame()["top"].loc["house 3", "sold"] == CLASSES.values[3, 1, 2]


def test_the_ranking_is_by_mean_absolute_value():
    assert VALUES.importance()["flag"] == pytest.approx(np.abs(VALUES["flag"]).mean())
    by_class = [CLASSES.importance(label)["sold"] for label in CLASSES.classes]
    assert by_class == pytest.approx(np.abs(CLASSES["sold"]).mean(axis=0))
    assert CLASSES.importance()["sold"] == pytest.approx(sum(by_class) / 2)


def test_a_waterfall_names_the_values_as_they_were_written():
    names = {label.get_text() for label in drawn(VALUES.waterfall).get_yticklabels()}
    first = X.iloc[0]
    assert names >= {f"{ODD} = {first[ODD]}", f"flag = {first.flag}"}
    assert names >= {"sold = 2020-01-01", "size = (missing)"}


@pytest.mark.parametrize("top", [1, None])
def test_a_waterfall_leads_from_the_base_value_to_the_prediction(top):
    bars = drawn(CLASSES.waterfall, row=5, top=top, of_class="mid").patches
    assert len(bars) == (2 if top else 4)
    assert bars[0].get_x() == pytest.approx(CLASSES.base_value[1])
    assert bars[-1].get_x() + bars[-1].get_width() == pytest.approx(CLASSES.predictions[5, 1])


def test_a_swarm_shows_every_row_and_names_the_ends():
    ax = drawn(VALUES.plot)
    assert sorted(ax.collections[0].get_offsets()[:, 0]) == sorted(VALUES[ODD])
    assert {text.get_text() for text in ax.texts} >= {"cheap", ODD, "2020-03-30", "True"}


def test_values_that_are_all_zero_can_be_shown():
    flat = en.shapley_values(en.DecisionTreeRegressor().fit(X, np.ones(90)), X, groups=[[0, 1]])
    assert len(drawn(flat.swarm).collections) == len(drawn(flat.waterfall).patches) == 3
    assert "base value 1.00" in repr(flat)


def test_text_is_escaped_in_a_notebook_and_survives_a_pickle():
    assert ODD in repr(pickle.loads(pickle.dumps(VALUES)))
    assert "<b>" not in VALUES._repr_html_()
    assert "&lt;b&gt;" in VALUES._repr_html_()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: VALUES.waterfall("house 3"), "position from 0 to 89"),
        (lambda: VALUES.waterfall(90), "position from 0 to 89"),
        (lambda: VALUES.swarm(top=0), "top"),
        (lambda: VALUES.swarm(of_class="low"), "needs a classifier"),
        (lambda: CLASSES.importance("high"), r"\['low', 'mid', 'top'\]"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
