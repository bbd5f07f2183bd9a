"""Run the Shapley kernels: a few trees at a time, with the rows spread over threads.

Each row's sum runs over the trees in order, so neither threads nor other rows change a bit of it.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.engine.trees import Trees
from ensembles.kernels.analysing.shapley import interventional, path_dependent
from ensembles.kernels.analysing.shapley.paths import PLACE, Paths, trace
from ensembles.kernels.support.vectors import LANES
from ensembles.progress import progress
from ensembles.views import MemberView

_NODES_AT_ONCE, _NODES_PER_FEATURE = 1 << 14, 32
_STEPS_PER_NODE = 2


class _Run:
    """Consecutive trees, ready for the kernels."""

    def __init__(self, trees: Trees, vote: bool, player_of: Array, n_trees: int) -> None:
        _, means, depths = trees.nodes(vote)
        paths = Paths(
            np.zeros(len(means), PLACE), np.zeros(means.T.shape), np.zeros(len(trees), np.int64)
        )
        trace(trees.packed, frozen(means / n_trees), depths, player_of, paths)
        self.trees, self.paths, self.depth = trees.packed, Paths(*map(frozen, paths)), depths.max()
        self.roots = means[trees.packed.first_node[:-1]] / n_trees
        self.size = 2 * int(np.isnan(paths.settled).sum()) + len(player_of)


def runs_of(trees: Trees, n_nodes: int) -> Iterator[Trees]:
    """Cut the trees into runs of about this many nodes, or of one tree."""
    starts = np.unique(trees.packed.first_node[:-1] // n_nodes, return_index=True)[1]
    return (trees[a:b] for a, b in zip(starts, [*starts[1:], len(trees)], strict=True))


def share_out(
    model: MemberView, X: Array, background: Array | None, player_of: Array, n_jobs: int | None
) -> tuple[Array, Array]:
    """The Shapley values (rows × players × columns) and the base value (columns)."""
    trees, n_players = model.trees, int(player_of.max()) + 1
    values, base = np.zeros((len(X), n_players, model.width)), np.zeros(trees.width)
    # With two classes, the kernels fill in only the second.
    out = values if trees.width == model.width else np.zeros((len(X), n_players, 1))
    n_parts = 1 if background is None else -(-len(background) // interventional.BACKGROUND_ROWS)
    n_nodes = max(_NODES_AT_ONCE, _NODES_PER_FEATURE * X.shape[1])
    with progress(len(X) * len(trees) * n_parts, "Sharing out") as bar:
        for some in runs_of(trees, n_nodes):
            run = _Run(some, model.vote, player_of, len(trees) * _count(background))
            base = sum(run.roots, base)
            for part in range(n_parts):
                add = _kernel_call(run, X, background, part, out)

                def task(rows: slice, add: Any = add, n_trees: int = len(some)) -> None:
                    add(rows)
                    bar.update((rows.stop - rows.start) * n_trees)

                threads.run_spans(task, len(X), _STEPS_PER_NODE * run.size * len(X), n_jobs)
    if out is not values:
        values[..., 1:] = out
        values[..., :1] -= out
    if background is None:
        return values, trees.widen(base)
    return values, (trees.average(background, model.vote, n_jobs) / len(background)).sum(axis=0)


def _count(background: Array | None) -> int:
    return 1 if background is None else len(background)


def _kernel_call(
    run: _Run, X: Array, background: Array | None, part: int, out: Array
) -> Callable[[slice], None]:
    sizes = X.shape[1], out.shape[1], run.depth
    if background is None:
        rules = _rules(frozenset(((run.paths.most_slots + 1) // 2).tolist()))
        return lambda rows: path_dependent.add_values(
            run.trees, run.paths, rules, X[rows], path_dependent.allocate(*sizes, rules), out[rows]
        )
    some = background[part * interventional.BACKGROUND_ROWS :][: interventional.BACKGROUND_ROWS]

    def add(rows: slice) -> None:
        work = interventional.allocate(len(X[rows]), *sizes, run.paths.most_slots.max())
        interventional.add_values(run.trees, run.paths, some, X[rows], work, out[rows])

    return add


def _rules(counts: frozenset[int]) -> Array:
    """A table in which row n holds the quadrature with n points, for each n of ``counts``."""
    rules = np.zeros((max(counts) + 1, 2, (max(counts) // LANES + 1) * LANES))
    rules[:, 0] = 1
    for count in counts - {0}:
        rules[count, :, :count] = _gauss_legendre(count)
    return frozen(rules)


@functools.cache
def _gauss_legendre(count: int) -> tuple[Array, Array]:
    """Points and weights for (0, 1).

    NumPy's come from LAPACK, whose last digits vary with the processor, so they serve only as a
    start for Newton's method.
    """
    x = legendre.leggauss(count)[0].round(8)
    for _ in range(4):
        lower, value = np.ones(count), x
        for k in range(2, count + 1):
            lower, value = value, ((2 * k - 1) * x * value - (k - 1) * lower) / k
        slope = count * (lower - x * value) / (1 - x * x)
        x = x - value / slope
    return (1 + x) / 2, 1 / ((1 - x * x) * slope * slope)
