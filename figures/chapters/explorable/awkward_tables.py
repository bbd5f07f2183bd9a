"""The explorable figure of the chapter on awkward tables."""

from ensembles.experiments.awkward_tables.rare_class import RareClass
from ensembles.publishing import style
from figures.explorable.parts import Axis, Explorable, Lines, Panel, Points, Readout, Slider


def moving_threshold(result: RareClass) -> Explorable:
    """Who is called, and what the calls earn, as the threshold moves."""
    t = Slider("t", "Call above a chance of", result.thresholds, result.threshold.value, ".0%")
    called, reached, profit = result.by_threshold
    shares = [0, 0.5, 1]
    reach = Panel(
        "Who is reached",
        Axis("Customers called", (-0.03, 1), shares, ".0%"),
        Axis("Buyers reached", (-0.03, 1.03), shares, ".0%"),
        [
            Lines([0, 1], [0, 1], style.TRUTH, width=1, dashed=True),
            Lines(result.curves["plain"][0], result.curves["plain"][1], style.FOREST),
            Points(t.each(called), t.each(reached), style.FOREST, 6),
        ],
    )
    earnings = Panel(
        "What it earns",
        Axis("Threshold", (0, 0.52), [0, 0.1, 0.3, 0.5], ".0%", steers="t"),
        Axis("Profit from 100 customers", (-36, 16), [-30, -20, -10, 0, 10]),
        [
            Lines([0, 0.5], [0, 0], style.TRUTH, width=1, dashed=True),
            Lines(result.thresholds, profit, style.FOREST),
            Points(t.each(), t.each(profit), style.FOREST, 6),
        ],
    )
    readouts = [
        Readout("Called", t.each(called), ".0%"),
        Readout("Buyers reached", t.each(reached), ".0%"),
        Readout("Profit", t.each(profit), ".1f"),
    ]
    return Explorable(
        "Raise the threshold to one half, and see who is left.", [t], [reach, earnings], readouts
    )
