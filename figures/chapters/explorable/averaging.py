"""Explorable figures of the chapter on averaging."""

import numpy as np

from ensembles.experiments.averaging.bootstrap_draws import BootstrapDraws
from ensembles.experiments.averaging.floor_grid import FloorGrid
from ensembles.publishing import style
from figures.explorable.parts import (
    Axis,
    Bars,
    By,
    Explorable,
    Label,
    Lines,
    Panel,
    Points,
    Readout,
    Slider,
)


def variance_floor(result: FloorGrid) -> Explorable:
    """The correlation and the number of members against the variance and its floor."""
    rho = Slider("rho", "Correlation, ρ", result.correlations, 0.3, ".2f")
    size = Slider("B", "Members, B", result.sizes, 10)
    variance = By(("rho", "B"), result.variance)
    ends = result.sizes[[0, -1]]
    strip = np.linspace(-0.2, 0.2, int(result.n_ensembles))
    curve = Panel(
        "Variance of the average",
        Axis("Members, B", (0.9, 220), [1, 10, 100], log=True, steers="B"),
        Axis("Share of σ²", (0, 1.05), [0, 0.5, 1]),
        [
            Lines(
                ends, rho.each(np.outer(rho.values, [1, 1])), style.CORRELATION, 1.6, dashed=True
            ),
            Label(
                1,
                rho.each(rho.values - 0.1 * (rho.values > 0.2)),
                style.CORRELATION,
                "floor",
                (2, 2),
            ),
            Lines(result.sizes, rho.each(result.variance), style.VARIANCE),
            Points(size.each(), variance, style.VARIANCE, 6),
        ],
    )
    scatter = Panel(
        f"Errors of {result.n_ensembles} ensembles",
        Axis("Error, in units of σ", (-3.6, 3.6), [-2, 0, 2]),
        Axis("", (-0.45, 1.5)),
        [
            Lines([0, 0], [-0.45, 1.5], style.TRUTH, 1, dashed=True),
            Points(rho.each(result.errors[:, 0]), 1 + strip, style.TREE, 3.5, 0.7),
            Label(-3.6, 1.3, style.TREE, "first member", (6, 2)),
            Points(By(("rho", "B"), result.errors), strip, style.FOREST, 3.5, 0.7),
            Label(-3.6, 0.3, style.FOREST, "average", (6, 2)),
        ],
    )
    above = By(("rho", "B"), result.variance - result.correlations[:, None])
    return Explorable(
        "Add members until the blue dots stop closing in. Then lower the correlation.",
        [size, rho],
        [curve, scatter],
        [
            Readout("Variance", variance, ".3f", style.VARIANCE),
            Readout("Floor", rho.each(), ".3f", style.CORRELATION),
            Readout("Still removable", above, ".3f", style.MUTED),
        ],
    )


def bootstrap_samples(result: BootstrapDraws) -> Explorable:
    """One bootstrap sample after another, and the share of the rows that each contains."""
    counts = list(result.counts.values())
    samples = np.arange(1, result.distinct_share.shape[1] + 1)
    n = Slider("n", "Rows, n", list(result.counts), 20)
    sample = Slider("b", "Sample", samples, 12, button="Draw again")
    both = ("n", "b")
    places = [(np.arange(rows) + 0.5) / rows for rows in result.counts]
    missed = [[at[drawn == 0] for drawn in table] for at, table in zip(places, counts, strict=True)]
    most = max(table.max() for table in counts)
    share = By(both, result.distinct_share)
    this_sample = Panel(
        "This sample",
        Axis("Rows of the training set", (0, 1)),
        Axis("Times drawn", (-0.4, most + 0.3), range(most + 1)),
        [
            Bars(
                n.each(places), By(both, counts), style.IN_BAG, n.each([0.7 / k for k in n.values])
            ),
            Points(
                By(both, missed), 0, style.OUT_OF_BAG, n.each([min(4.5, 150 / k) for k in n.values])
            ),
            Label(1, most, style.OUT_OF_BAG, "dots: left out", (-2, 0)),
        ],
    )
    expected = n.each(np.outer(result.expected_share, [1, 1]))
    so_far = Panel(
        "All samples so far",
        Axis("Sample", (0, samples[-1] + 1), [1, 10, 20, 30, 40], steers="b"),
        Axis("Distinct rows", (0.15, 1.05), [0.25, 0.5, 0.75, 1], ".0%"),
        [
            Lines([0, samples[-1] + 1], expected, style.TRUTH, 1.2, dashed=True),
            Points(samples, n.each(result.distinct_share), style.IN_BAG, 3.5, first=sample.each()),
            Points(sample.each(), share, style.INK, 5.5, hollow=True),
            Label(samples[-1] + 1, n.each(result.expected_share), style.TRUTH, "expected", (-1, 3)),
        ],
    )
    return Explorable(
        "Draw a few samples and watch the gaps move. Then change the number of rows.",
        [sample, n],
        [this_sample, so_far],
        [
            Readout("Distinct rows, this sample", share, ".1%", style.IN_BAG),
            Readout("Mean so far", By(both, result.running_mean), ".1%", style.MUTED),
            Readout("Expected", n.each(result.expected_share), ".1%", style.TRUTH),
        ],
    )
