import matplotlib.dates
import numpy as np
import pytest
from effect_models import mixed_table
from matplotlib.figure import Figure
from matplotlib.text import Text

import ensembles as en

X, y = mixed_table()
X = X.rename(columns={"number": "$a^$"})
LABELS = np.array(["$b^$", "_low", "top"])[np.digitize(y, [1.5, 3])]


@pytest.fixture(scope="module")
def models():
    return (
        en.RandomForestRegressor(3, random_state=0).fit(X, y),
        en.RandomForestClassifier(3, random_state=0).fit(X, LABELS),
    )


def drawn(effect, **settings):
    """The axes, and all the text on them. Drawing fails if a name is parsed as mathematics."""
    ax = effect.plot(Figure().subplots(), **settings)
    ax.figure.draw_without_rendering()
    return ax, {text.get_text() for text in ax.figure.findobj(Text)}


def test_a_curve_with_a_gap_and_several_classes(models):
    effect = en.partial_dependence(models[1], X, 0)
    ax, texts = drawn(effect)
    assert {"$a^$", "$b^$", "_low", "if missing"} <= texts
    np.testing.assert_array_equal(
        ax.lines[2].get_xydata().T, [effect.grid[:-1], effect.average[:-1, 2]]
    )
    assert ax.lines[5].get_ydata()[0] == effect.average[-1, 2]
    assert effect.to_frame().columns.tolist() == ["$b^$", "_low", "top", "share_of_rows"]


def test_each_level_is_named_beside_its_own_dot(models):
    effect = en.partial_dependence(models[0], X, "town")
    ax, _ = drawn(effect)
    names = [label.get_text().rsplit(" ", 1)[0] for label in ax.get_yticklabels()]
    expected = dict(zip(["$x^$", "Oslo", "Rome", "(missing)"], effect.average, strict=True))
    assert dict(zip(names, ax.lines[0].get_xdata(), strict=True)) == expected
    assert effect.to_frame().loc["Rome", "share_of_rows"] == (X["town"] == "Rome").mean()
    assert f"Rome {expected['Rome']:.3f}" in " ".join(repr(effect).split())


def test_times_have_their_own_scales(models):
    effect = en.accumulated_effects(models[0], X, "day")
    ax, texts = drawn(effect)
    assert matplotlib.dates.num2date(ax.lines[0].get_xdata()[0]) == X["day"].min()
    assert "2022" in texts
    assert "wait (hours)" in drawn(en.partial_dependence(models[0], X, "wait"))[1]


def test_centred_individual_curves_of_one_class(models):
    effect = en.partial_dependence(models[1], X, "count", individual=True)
    ax, texts = drawn(effect, of_class="$b^$", n_curves=4, centred=True)
    assert len(ax.lines) == 5
    assert "Change in probability of $b^$" in texts
    own = effect.individual[0, :, 0]
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), own - own[0])
    with pytest.raises(ValueError, match="The classes are"):
        drawn(effect, of_class="high")


def test_a_map_for_a_pair(models):
    effect = en.partial_dependence(models[0], X, ("size", 0))
    ax, texts = drawn(effect)
    np.testing.assert_array_equal(ax.collections[0].get_array(), effect.average.T)
    assert {"S", "M", "L", "(missing)", "$a^$"} <= texts
    assert effect.to_frame().loc[("M", effect.grid[1][3]), "average"] == effect.average[1, 3]
    assert "24 of 84 points" in repr(effect)
