"""Figures of the chapter on measuring importance."""

from matplotlib.figure import Figure

from ensembles.experiments.measuring.importance_and_cause import ImportanceAndCause
from ensembles.experiments.measuring.known_importance import KnownImportance
from ensembles.experiments.measuring.three_measures import ThreeMeasures
from ensembles.publishing import style
from figures.scores import score_bars, score_strips

_NAMES = ["$x_1$", "$x_2$", "$x_3$", "noise,\ncontinuous", "noise,\nthree levels"]
_COLOURS = [style.SIGNAL] * 3 + [style.NOISE] * 2


def three_answers(result: ThreeMeasures) -> Figure:
    """One forest's features under three measures."""
    figure, axes = style.panels(3, height=2.9, narrow_height=2.65, sharey=True)
    for ax, name, title, unit, by_shuffle in zip(
        axes,
        ["impurity", "training", "held_out"],
        ["Impurity", "Shuffled training rows", "Shuffled held-out rows"],
        ["Share of the decrease", "Fall in accuracy", "Fall in accuracy"],
        [None, result.training_by_shuffle, result.held_out_by_shuffle],
        strict=True,
    ):
        whiskers = None if by_shuffle is None else by_shuffle.std(axis=1)
        score_bars(ax, _NAMES, list(result.shown[name].values()), _COLOURS, whiskers)
        ax.set(title=title, xlabel=unit)
    axes[2].set_xlim(axes[1].get_xlim())
    return figure


def before_and_after(result: KnownImportance) -> Figure:
    """Predictions against responses, with no feature shuffled and with each of two."""
    figure, axes = style.panels(3, height=2.5, narrow_height=2.1, sharey=True)
    titles = {"intact": "Nothing shuffled", "x2": "$x_2$ shuffled", "x1": "$x_1$ shuffled"}
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        ax.plot([-7, 7], [-7, 7], color=style.MUTED, linewidth=0.7)
        colour = style.FOREST if name == "intact" else style.PERMUTATION
        ax.plot(result.responses, result.predictions[name], "o", c=colour, alpha=0.6, ms=3, mew=0)
        error = f"error {result.errors[name]}"
        style.label(ax, error, (0, 1), offset=(5, -1), xycoords="axes fraction")
        ax.set(title=title, xlabel="Response", xticks=[-5, 0, 5], yticks=[-5, 0, 5])
    for ax in axes if style.is_narrow() else axes[:1]:
        ax.set_ylabel("Prediction")
    return figure


def scores_over_data_sets(result: ThreeMeasures) -> Figure:
    """Held-out permutation importance on many data sets."""
    figure, (ax,) = style.panels(height=2.7, narrow_height=2.9)
    score_strips(ax, _NAMES, result.held_out_by_set, _COLOURS)
    ax.set_xlabel("Fall in held-out accuracy")
    return figure


def cause_and_score(result: ImportanceAndCause) -> Figure:
    """What causes what, beside what the forest relies on."""
    figure, (story, bars) = style.panels(2, height=2.2, narrow_height=2.1, widths=[1.15, 1])
    places = {
        "fertiliser": (0, 2),
        "soil": (0, 1),
        "clover": (0, 0),
        "harvest": (1, 1.5),
        "lorries": (1, 0),
    }
    boxes = {}
    for name, at in places.items():
        colour = style.SIGNAL if name in result.effect else style.MUTED
        edge = {"edgecolor": colour, "linestyle": "--" if name == "soil" else "-"}
        box = {"boxstyle": "round,pad=0.4", "facecolor": "none", **edge}
        boxes[name] = style.label(story, name, at, colour, (0, 0), bbox=box).get_bbox_patch()
    for cause, effect in [
        ("fertiliser", "harvest"),
        ("soil", "harvest"),
        ("soil", "clover"),
        ("harvest", "lorries"),
    ]:
        arrow = {"arrowstyle": "-|>", "color": style.MUTED}
        ends = {"patchA": boxes[cause], "patchB": boxes[effect]}
        story.annotate("", places[effect], places[cause], arrowprops=arrow | ends)
    story.set(title="What causes what", xlim=(-0.35, 1.4), ylim=(-0.25, 2.25))
    story.set_axis_off()
    scores = result.mean["held_out"]
    score_bars(bars, list(scores), list(scores.values()), style.SIGNAL)
    bars.set(title="What the forest relies on", xlabel="Permutation importance")
    return figure
