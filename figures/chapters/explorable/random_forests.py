"""The explorable figure of the chapter on random forests."""

from ensembles.experiments.random_forests.forest_features import ForestFeatures
from ensembles.publishing import style
from figures.explorable.parts import Axis, Explorable, Label, Lines, Panel, Points, Readout, Slider


def candidates_dial(result: ForestFeatures) -> Explorable:
    """The fitted effect of one feature, and the parts of the error, at each m."""
    m = Slider("m", "Candidates, m", result.m, 1)
    bias, variance = result.curves["squared_bias"], result.curves["variance"]
    truth = result.true_effect
    fits = Panel(
        f"{result.effects.shape[1]} forests and the truth",
        Axis("x₄", (0, 1), [0, 0.5, 1]),
        Axis("Mean prediction", (truth[0] - 0.5, truth[-1] + 0.5), [10, 14, 18]),
        [
            Lines(result.line, m.each(result.effects), style.FOREST, 1.2, opacity=0.6),
            Lines(result.line, truth, style.TRUTH, 1.5, dashed=True),
            Label(result.line[-3], truth[-3], style.TRUTH, "truth", (-4, 4)),
        ],
    )
    parts = Panel(
        "The forest's error",
        Axis("Candidates, m", (0.6, 10.4), [1, 4, 7, 10], steers="m"),
        Axis("", (0, 1.1 * bias.max()), [0, 5, 10]),
        [
            Lines(result.m, bias, style.BIAS),
            Label(result.m[-1], bias[-1], style.BIAS, "squared bias", (-1, 9)),
            Points(m.each(), m.each(bias), style.BIAS, 6),
            Lines(result.m, variance, style.VARIANCE),
            Label(result.m[-1], variance[-1], style.VARIANCE, "variance", (-1, 8)),
            Points(m.each(), m.each(variance), style.VARIANCE, 6),
        ],
    )
    return Explorable(
        "Raise m. The forests tilt towards the truth, and their variance creeps up.",
        [m],
        [fits, parts],
        [
            Readout("Squared bias", m.each(bias), ".1f", style.BIAS),
            Readout("Variance", m.each(variance), ".1f", style.VARIANCE),
            Readout(
                "Correlation, ρ", m.each(result.curves["correlation"]), ".3f", style.CORRELATION
            ),
        ],
    )
