"""Figures of the chapter on selecting features."""

import numpy as np
from matplotlib.figure import Figure

from ensembles.experiments.selecting.one_selection import OneSelection
from ensembles.publishing import style

_COLOURS = {"cause": style.SIGNAL, "stand_in": style.COPY, "noise": style.MUTED}


def against_shadows(result: OneSelection) -> Figure:
    """Each feature's gain, above the gains of its shadows."""
    figure, (ax,) = style.panels(height=3.0, narrow_height=2.9)
    places = np.arange(1, len(result.gains) + 1)
    beside = places.repeat(result.shadows.shape[1])
    ax.plot(beside, result.shadows.ravel(), "_", color=style.DATA, alpha=0.6, ms=7, mew=0.8)
    for kind, colour in _COLOURS.items():
        own = np.equal(result.kinds, kind)
        for chosen, fill in ((True, colour), (False, style.PAPER)):
            shown = own & (result.is_relevant == chosen)
            ax.plot(places[shown], result.gains[shown], "o", color=colour, mfc=fill, ms=5)
    for k, (kind, colour) in enumerate(_COLOURS.items()):
        text = {"cause": "causes", "stand_in": "stand-ins", "noise": "noise"}[kind]
        style.label(ax, text, (1, 0.95 - 0.1 * k), colour, (-1, 0), xycoords="axes fraction")
    ax.set(yscale="log", xlabel="Feature", ylabel="Impurity removed", xticks=[1, 5, 10, 15, 20])
    ax.set_yticks([0.03, 0.1, 0.3], ["0.03", "0.1", "0.3"])
    ax.minorticks_off()
    return figure


def elimination(result: OneSelection) -> Figure:
    """The out-of-bag loss as features are dropped, and which ones remain."""
    figure, (ax,) = style.panels(height=3.0, narrow_height=2.9)
    sizes = np.array([len(each) for each in result.sets])
    ax.plot(sizes, result.losses, "o-", color=style.OUT_OF_BAG)
    chosen = sizes.tolist().index(result.chosen.sum())
    ax.plot(sizes[chosen], result.losses[chosen], "o", color=style.INK, mfc="none", ms=11)
    for k, (before, after) in enumerate(zip(result.sets, result.sets[1:], strict=False)):
        (j,) = set(before) - set(after)
        middle = sizes[k : k + 2].mean(), result.losses[k : k + 2].mean()
        style.label(ax, f"−$x_{{{j + 1}}}$", middle, _COLOURS[result.kinds[j]], (-3, 6))
    ax.set(xlim=(sizes.max() + 0.4, 0.6), xticks=sizes, xlabel="Features left")
    ax.set_ylabel("1 − correlation, out of bag")
    return figure
