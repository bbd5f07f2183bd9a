"""Draw an effect: a curve with its rug, a dot for each level, or a map for a pair."""

from typing import Any

import numpy as np
lazy import matplotlib.pyplot as plt
lazy from matplotlib import dates

from ensembles.arrays import Array
from ensembles.explanations.machinery.grids import Axis
from ensembles.inputs import parameters
lazy from ensembles.explanations.effect import Effect

_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
_LONGEST_NAME, _TICKS_ON_A_MAP = 32, 7
_FAINT = {"color": "grey", "alpha": 0.3, "linewidth": 0.6, "zorder": 1}


def draw(effect: Effect, ax: Any, of_class: Any, n_curves: int, centred: bool) -> Any:
    """See `Effect.plot`."""
    first, is_pair = effect.axes[0], len(effect.axes) > 1
    average = effect.average.reshape(*effect.shares.shape, -1)
    shown = _columns(effect, average, of_class)
    average, curves = average[..., shown], np.empty((0, len(average)))
    if effect.individual is not None:
        every = effect.individual.reshape(len(effect.individual), len(average), -1)
        count = min(parameters.integer("n_curves", n_curves, 0), len(every))
        curves = every[np.linspace(0, len(every) - 1, count).astype(int), :, shown[0]]
    names = [] if effect.classes is None else [_short(str(effect.classes[k])) for k in shown]
    quantity = "prediction" if not names else "probability"
    quantity += f" of {names[0]}" if len(names) == 1 else ""
    is_level = effect.method == "partial dependence" and not centred
    quantity = f"Mean {quantity}" if is_level else f"Change in {quantity}"
    if centred:
        average = average - average.reshape(-1, len(shown))[0]
        curves = curves - curves[:, :1]

    if ax is None:
        n_names = len(effect.axes[-1].codes) * effect.axes[-1].labels.has_levels
        height = max(1.4 + 0.22 * n_names, 2.4 if n_names and not is_pair else 4.2)
        ax = plt.subplots(figsize=(6.4, height), layout="constrained")[1]
    ax.set_title(effect.method.capitalize(), loc="left")
    if is_pair:
        _map(ax, effect, average[..., 0], quantity)
        return ax
    if first.labels.has_levels:
        lines = _dots(ax, first, effect.shares, average, curves)
        ax.set_xlabel(quantity, parse_math=False)
    else:
        lines = _curves(ax, first, average, curves)
        ax.set_ylabel(quantity, parse_math=False)
    entries = list(zip(lines, names, strict=False)) if len(names) > 1 else []
    if not first.labels.has_levels and np.isnan(first.codes).any():
        entries.append((plt.Line2D([], [], color="grey", linestyle="--"), "if missing"))
    if entries:
        # Labels are set afterwards, since a legend drops those that start with an underscore.
        handles, labels = zip(*entries, strict=True)
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if len(entries) > 1 else {}
        legend = ax.legend(handles, [" "] * len(labels), frameon=False, **place)
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=label, parse_math=False)
    return ax


def _columns(effect: Effect, average: Array, of_class: Any) -> list[int]:
    labels = [] if effect.classes is None else effect.classes.tolist()
    if of_class is not None:
        if of_class not in labels:
            known = f"The classes are {labels}" if labels else "A regressor has no classes"
            raise ValueError(f"{known}; got of_class={of_class!r}.")
        return [labels.index(of_class)]
    if len(labels) <= 2:
        return [average.shape[-1] - 1]
    if len(effect.axes) == 1 and effect.individual is None:
        return list(range(len(labels)))
    return [int(np.ptp(average.reshape(-1, len(labels)), axis=0).argmax())]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def _curves(ax: Any, axis: Axis, average: Array, curves: Array) -> list[Any]:
    gaps = np.isnan(axis.codes)
    order = np.argsort(axis.codes)[: np.count_nonzero(~gaps)]
    rug = axis.rug
    if len(order):
        rug = rug[(rug >= axis.codes[order[0]]) & (rug <= axis.codes[order[-1]])]
    places = _scale(ax, axis, np.concatenate([axis.codes[order], rug]))
    x, marks = places[: len(order)], places[len(order) :]
    if len(curves):
        ax.plot(x, curves[:, order].T, **_FAINT)
    lines = ax.plot(x, average[order], linewidth=2, marker="o" if len(x) <= 12 else "")
    for values in average[gaps]:
        for line, value in zip(lines, values, strict=True):
            ax.axhline(value, color=line.get_color(), linestyle="--", linewidth=1)
    ax.margins(y=0.08)
    ax.vlines(marks, 0, 0.03, "grey", alpha=0.5, linewidth=0.8, transform=ax.get_xaxis_transform())
    return lines


def _scale(ax: Any, axis: Axis, codes: Array) -> Array:
    """Name the horizontal axis and its ticks, and return where the codes lie along it."""
    name, encoding, places = axis.name, axis.labels.encoding, codes
    if encoding.kind == "times":
        places = dates.date2num(axis.labels.values(codes))
        locator = dates.AutoDateLocator(axis.labels.zone)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, axis.labels.zone))
    elif encoding.kind == "durations":
        seconds = codes + encoding.origin
        longest = np.abs(seconds).max(initial=0)
        unit = next((unit for unit, size in _UNITS.items() if longest >= 3 * size), "seconds")
        name, places = f"{name} ({unit})", seconds / _UNITS[unit]
    elif encoding.origin:
        name = f"{name} − {encoding.origin}"
    else:
        ax.ticklabel_format(axis="x", useOffset=False)
        if (codes == np.round(codes))[~np.isnan(codes)].all():
            ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(name, parse_math=False)
    return places


def _dots(ax: Any, axis: Axis, shares: Array, average: Array, curves: Array) -> list[Any]:
    order = np.arange(len(shares))
    if not axis.labels.has_order:
        order = np.argsort(average[:, 0], kind="stable")
    heights, text = np.arange(len(order)), axis.text
    if len(curves):
        ax.plot(curves[:, order].T, heights, **_FAINT)
    lines = ax.plot(average[order], heights, "o")
    percents = [f"{share:.0%}" if share >= 0.005 else "<1%" for share in shares]
    ax.set_yticks(heights, [f"{_short(text[k])} ({percents[k]})" for k in order], parse_math=False)
    ax.set_ylim(-0.6, len(order) - 0.4)
    ax.set_ylabel(f"{axis.name} (share of rows)", parse_math=False)
    ax.grid(axis="y", alpha=0.3)
    return lines


def _map(ax: Any, effect: Effect, average: Array, quantity: str) -> None:
    """One cell for each point, so that levels, gaps and skewed numbers all fit."""
    mesh = ax.pcolormesh(*map(np.arange, average.shape), average.T, shading="nearest")
    ax.figure.colorbar(mesh, ax=ax).set_label(quantity, parse_math=False)
    across, up = np.nonzero(effect.shares)
    areas = 30 * effect.shares[across, up] / effect.shares.max()
    ax.scatter(across, up, areas, "white", edgecolors="black", linewidths=0.3)
    ax.set_title("dots show where the rows are", loc="right", fontsize="small")
    for side, axis in zip((ax.xaxis, ax.yaxis), effect.axes, strict=True):
        count, text = len(axis.codes), axis.text
        n_ticks = count if axis.labels.has_levels else min(count, _TICKS_ON_A_MAP)
        ticks = np.linspace(0, count - 1, n_ticks).round().astype(int)
        labels = [_short(text[k]) for k in ticks]
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        is_crowded = side is ax.xaxis and max(map(len, labels)) * n_ticks > 45
        side.set_ticks(ticks, labels, parse_math=False, **(slant if is_crowded else {}))
        side.set_label_text(axis.name, parse_math=False)
