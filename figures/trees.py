"""Draw a small tree, as a diagram of its nodes or as the boxes that it cuts out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ensembles.publishing import style


class Node(NamedTuple):
    """A box of a diagram: a question with its yes and no branches, or a leaf with none."""

    text: str
    children: Sequence[Node] = ()
    colour: str = style.MUTED


def diagram(tree: Any, texts: Sequence[str], colours: Sequence[str], root: int = 0) -> Node:
    """Turn a fitted ``tree_`` into nodes, given a text and a colour for each of its entries."""
    sides = tree.children_left[root], tree.children_right[root]
    children = [diagram(tree, texts, colours, child) for child in sides if child >= 0]
    return Node(texts[root], children, colours[root])


def draw_tree(
    ax: Axes, root: Node, *, answers: tuple[str, str] = ("yes", "no"), levels: int | None = None
) -> None:
    """Fill `ax` with a diagram. About four leaves fit a phone, or half of the text column.

    Give trees that stand side by side the same number of `levels`, so that their rows align.
    """
    leaves: list[int] = []

    def place(node: Node, depth: int) -> float:
        below = [place(child, depth + 1) for child in node.children]
        if not below:
            leaves.append(depth)
        x = float(np.mean(below)) if below else len(leaves) - 1.0
        for child_x, answer, side in zip(below, answers, (-1, 1), strict=False):
            ax.plot([x, child_x], [depth, depth + 1], color=style.DATA, linewidth=1, zorder=1)
            middle = ((x + child_x) / 2, depth + 0.5)
            style.label(ax, answer, middle, style.MUTED, (6 * side, 0))
        # The paper hides the ends of the branches, which would show through the tint.
        for fill in style.PAPER, to_rgba(node.colour, 0 if below else 0.18):
            box = {"boxstyle": "round,pad=0.35", "facecolor": fill, "edgecolor": node.colour}
            ink = "none" if fill == style.PAPER else style.INK
            style.label(ax, node.text, (x, depth), ink, (0, 0), bbox=box | {"linewidth": 0.9})
        return x

    place(root, 0)
    lowest = max(leaves) if levels is None else levels - 1
    ax.set(xlim=(-0.5, len(leaves) - 0.5), ylim=(lowest + 0.35, -0.35))
    ax.set_axis_off()


def leaf_boxes(tree: Any, bounds: np.ndarray, root: int = 0) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each leaf of a ``tree_`` with its part of `bounds`: a (low, high) for each feature."""
    feature = tree.feature[root]
    if feature < 0:
        yield root, bounds
        return
    for child, end in (tree.children_left[root], 1), (tree.children_right[root], 0):
        part = bounds.astype(float)
        part[feature, end] = np.clip(tree.threshold[root], *bounds[feature])
        yield from leaf_boxes(tree, part, child)
