"""Grow an ensemble's trees, in blocks, on threads."""

import functools
import math
import threading
from itertools import accumulate

import numpy as np

from ensembles.arrays import Array
from ensembles.engine import threads
from ensembles.engine.ranking import by_feature
from ensembles.engine.sampling import Samples
from ensembles.engine.trees import Trees, empty_nodes, join
from ensembles.kernels.growing.grow import grow_trees
from ensembles.kernels.growing.workspace import Rules, Sizes, Table, Workspace, allocate, sizes_for
from ensembles.kernels.support.layout import Packed
from ensembles.kernels.support.leaves import leaf_mask

_ROWS_AT_ONCE = 1 << 15
_TOO_LONG_TO_WAIT = 500_000_000
_SMALL = 2048


def _unit(values: Array) -> float:
    """A power of two that brings extreme values to where their squares neither vanish nor overflow.

    It is 1 for ordinary values, and dividing by it is exact.
    """
    exponent = math.frexp(np.abs(values).max())[1]
    return 2.0 ** (64 * int(exponent / 64) - 1) if abs(exponent) >= 64 else 1.0


def _first_scores(columns: Array, n_levels: Array, present: Array, most_searched: float) -> Array:
    """Make room for the scores of each feature whose rows have too many levels to search."""
    many = n_levels > most_searched
    if not many.any():
        return np.full(len(many), -1)
    for feature in np.flatnonzero(many * (not present.all())):
        many[feature] = len(np.unique(columns[feature, present])) > most_searched
    sizes = many * (n_levels + 1)
    return np.where(many, sizes.cumsum() - sizes, -1)


def _most_nodes(counts: Array, rules: Rules) -> int:
    """The most nodes that trees on these samples can have between them."""
    by_size = int(np.count_nonzero(counts)) // rules.min_leaf + len(counts) * (rules.min_leaf > 1)
    return 2 * min(by_size, len(counts) << min(rules.max_depth, 32)) - len(counts)


@functools.lru_cache(maxsize=8)
def _kept_workspace(thread: int, sizes: Sizes) -> Workspace:
    return allocate(sizes)


def _workspace(sizes: Sizes) -> Workspace:
    """Small ones are kept: making one is a tenth of a small fit, and those come by the thousand."""
    return (
        _kept_workspace(threading.get_ident(), sizes) if max(sizes) <= _SMALL else allocate(sizes)
    )


def _grow_span(
    table: Table,
    rules: Rules,
    samples: Samples,
    span: slice,
    work: Workspace,
    nodes: tuple[Array, Array],
    cancelled: Array,
) -> Packed:
    """Grow some of the trees into the arrays ``nodes``."""
    keys, rows, features = samples.keys[span], samples.rows[span], samples.features[span]
    pooled = table.n_levels.any() or rules.n_classes > 2
    pool = np.empty((len(keys) + 1) * (len(table.response) + rules.n_classes) if pooled else 0)
    first_node, first_pooled = np.zeros((2, len(keys) + 1), np.int64)
    done = 0
    while True:
        out = Packed(*nodes, pool, first_node[done:], first_pooled[done:])
        done += grow_trees(
            table, rules, keys[done:], rows[done:], features[done:], work, out, cancelled
        )
        if done == len(keys) or cancelled[0]:
            return Packed(*nodes, pool, first_node, first_pooled)
        pool = np.concatenate([pool, np.empty(3 * len(pool))])


def grow(
    X: Array,
    n_levels: Array,
    response: Array,
    weights: Array,
    rules: Rules,
    most_searched: float,
    samples: Samples,
    n_jobs: int | None,
) -> Trees:
    """Grow one tree for each sample. Subsets are searched of up to ``most_searched`` levels."""
    unit = _unit(response)
    features = by_feature(X, not rules.random_cuts, n_jobs)
    scores = _first_scores(features[0], n_levels, weights > 0, most_searched)
    table = Table(*features, n_levels, response / unit, weights / _unit(weights), scores)

    n_trees, depth = len(samples.keys), min(math.log2(len(X) + 1), rules.max_depth)
    tree_work = len(X) * (rules.max_features + 3) * depth
    n_threads = threads.count_threads(n_jobs, n_trees * tree_work)
    most = max(1, _ROWS_AT_ONCE // len(X))
    spans = threads.spans(n_trees, n_trees * tree_work, n_threads, most)
    starts = list(accumulate((_most_nodes(samples.rows[span], rules) for span in spans), initial=0))
    # Trees with a leaf for every row fill their room exactly, so they are grown in their final
    # place. Others get separate room, most of which is never touched and so costs no memory.
    full = rules.n_classes == 0 and rules.min_split == 2 and rules.max_depth > 2 * depth
    whole = empty_nodes(starts[-1] if full else 0)
    cancelled, local = np.zeros(1, bool), threading.local()

    def grow_block(block: int) -> Packed:
        if not hasattr(local, "work"):
            local.work = _workspace(sizes_for(table, rules))
        start, stop = starts[block : block + 2]
        nodes = (whole[0][start:stop], whole[1][start:stop]) if full else empty_nodes(stop - start)
        return _grow_span(table, rules, samples, spans[block], local.work, nodes, cancelled)

    # At worst a tree peels off one row at a time, and is as deep as it is allowed to be.
    worst_work = min(most, n_trees) * tree_work / depth * rules.max_depth
    cancel = (lambda: cancelled.fill(True)) if worst_work > _TOO_LONG_TO_WAIT else None
    blocks = threads.run(grow_block, range(len(spans)), n_threads, cancel)
    packed = join(blocks, n_jobs, whole)
    if unit != 1:
        packed.summaries["value"][leaf_mask(packed)] *= unit
    return Trees(packed, rules.n_classes, bool(n_levels.any()), unit * unit)
