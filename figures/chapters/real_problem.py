"""Figures of the chapter on a real problem."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.stats import binomtest

from ensembles.experiments.real_problem.house_explained import HouseExplained
from ensembles.experiments.real_problem.house_prices import HousePrices
from ensembles.experiments.real_problem.house_themes import HouseThemes
from ensembles.experiments.real_problem.penguin_calibration import PenguinCalibration
from ensembles.publishing import style
from figures.scores import waterfall

_Z = 1.96
_PLAIN_NAMES = {
    "Overall.Qual": "overall quality",
    "Exter.Qual": "exterior quality",
    "area": "living area",
    "TotRms.AbvGrd": "rooms",
    "Neighborhood": "neighbourhood",
    "Year.Built": "year built",
    "Garage.Yr.Blt": "garage’s year",
    "Total.Bsmt.SF": "basement area",
    "X1st.Flr.SF": "ground-floor area",
    "Garage.Cars": "garage spaces",
    "Garage.Area": "garage area",
    "BsmtFin.Type.1": "basement finish",
    "BsmtFin.SF.1": "its finished area",
    "Fireplaces": "fireplaces",
    "Fireplace.Qu": "their quality",
}


def tuning_curves(result: HousePrices) -> Figure:
    """Out-of-bag error against the number of candidate features, for two leaf sizes."""
    figure, (ax,) = style.panels(height=2.7)
    m, (small, large) = result.tuning.candidates_tried, result.tuning.errors.T
    ax.plot(m, small, "o-", color=style.OUT_OF_BAG, label="leaves of one row")
    ax.plot(m, large, "o--", color=style.OUT_OF_BAG, mfc=style.PAPER, label="at least five")
    ax.set(xlabel="Candidate features, $m$", ylabel="Out-of-bag RMSE", xscale="log")
    ax.set_xticks(m, [str(each) for each in m])
    ax.minorticks_off()
    ax.legend(loc="upper right")
    return figure


def predicted_and_paid(result: HousePrices) -> Figure:
    """Each test house's price against the forest's prediction."""
    figure, (ax,) = style.panels(height=3.6, narrow_height=3.4)
    test, ticks = result.evaluation, [50, 100, 200, 400, 800]
    for rows, name, colour, marker in [
        (test.is_normal, "normal sale", style.TEST, "o"),
        (~test.is_normal, "other sale", style.CATEGORIES[3], "x"),
    ]:
        x, y = test.predicted[rows] / 1000, test.prices[rows] / 1000
        look: dict[str, Any] = {"mew": 0, "alpha": 0.6} if marker == "o" else {"mew": 1}
        ax.plot(x, y, marker, color=colour, markersize=4, label=name, **look)
    ax.plot([45, 650], [45, 650], color=style.MUTED, linewidth=0.8)
    ax.set(xscale="log", yscale="log")
    ax.set(xlabel="Predicted, thousands of dollars", ylabel="Paid, thousands of dollars")
    ax.set_xticks(ticks[:-1], map(str, ticks[:-1]))
    ax.set_yticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.legend(loc="upper left", markerscale=1.3)
    return figure


def leading_groups(result: HousePrices) -> Figure:
    """The highest held-out permutation scores of groups of correlated columns."""
    figure, (ax,) = style.panels(height=2.6, narrow_height=3.8)
    join = ("\n" if style.is_narrow() else ", ").join
    names = [join(_PLAIN_NAMES.get(c, c) for c in name.split(" + ")) for name in result.names]
    _scores(ax, names, result.scores, result.score_errors, style.PERMUTATION)
    return figure


def themes(result: HouseThemes) -> Figure:
    """Groups of columns, shuffled together and left out together."""
    figure, axes = style.panels(2, height=3.0, narrow_height=2.7, sharex=True, sharey=True)
    cases = [
        ("Shuffled", result.shuffled, style.PERMUTATION),
        ("Left out", result.dropped, style.DROP_COLUMN),
    ]
    for ax, (title, (scores, errors), colour) in zip(axes, cases, strict=True):
        _scores(ax, result.names, scores, errors, colour)
        ax.set(title=title)
    return figure


def _scores(
    ax: Axes, names: Sequence[str], scores: np.ndarray, errors: np.ndarray, colour: str
) -> None:
    heights = -np.arange(len(names))
    whiskers = {"ecolor": style.INK, "elinewidth": 1, "path_effects": style.RIM}
    ax.barh(heights, scores, 0.65, xerr=_Z * errors, color=colour, error_kw=whiskers)
    ax.axvline(0, color=style.DATA, linewidth=0.7)
    ax.set_yticks(heights, names, parse_math=False)
    ax.set(xlabel="Rise in mean squared error")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 5, 10]))
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.tick_params(axis="x", labelbottom=True)
    ax.spines["left"].set_visible(False)


def area_effect(result: HouseExplained) -> Figure:
    """The predicted price against the living area, by two methods, over a rug of the houses."""
    figure, (ax,) = style.panels(height=3.0)
    for name, (areas, curve), colour, line in [
        ("partial dependence", result.dependence, style.FOREST, "-"),
        ("accumulated effect", result.accumulated, style.CATEGORIES[3], "--"),
    ]:
        ax.plot(areas, np.expm1(curve), line, color=colour, label=name)
    rug = ax.get_xaxis_transform()
    ax.vlines(result.areas, 0, 0.04, style.DATA, linewidth=0.5, transform=rug)
    ax.set(xlabel="Living area, square feet", ylabel="Change in predicted price")
    ax.set(xlim=(400, 4000), xticks=[1000, 2000, 3000, 4000])
    ax.margins(y=0.12)
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.legend(loc="center right")
    return figure


def one_house(result: HouseExplained) -> Figure:
    """The steps from a typical price to one house's, theme by theme."""
    figure, (ax,) = style.panels(height=3.1)
    prices, steps = np.exp(result.steps.cumsum()) / 1000, np.expm1(result.steps[1:])
    waterfall(ax, result.themes, prices, [f"{step:+z.1%}" for step in steps], "typical")
    ax.set(xlabel="Price, thousands of dollars")
    return figure


def reliability(result: PenguinCalibration) -> Figure:
    """The share of males among birds given similar probabilities, before and after stretching."""
    figure, axes = style.panels(2, height=3.1, sharey=True)
    cases = {"As fitted": result.forest, "Recalibrated": result.recalibrated}
    for ax, (title, scores) in zip(axes, cases.items(), strict=True):
        stated, observed, birds = scores.reliability
        ends = [
            binomtest(round(share * n), int(n)).proportion_ci(method="wilson")
            for share, n in zip(observed, birds, strict=True)
        ]
        ax.plot([0, 1], [0, 1], "--", color=style.TRUTH, linewidth=1)
        ax.vlines(stated, *np.transpose(ends), color=style.FOREST, linewidth=1)
        ax.scatter(stated, observed, s=0.8 * birds, color=style.FOREST, linewidths=0)
        ax.set(title=title, xlabel="Predicted probability of a male")
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set_ylabel("Share that are male")
    return figure
