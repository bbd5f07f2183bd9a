"""Refuse a stored fit whose parts do not agree, before a kernel follows its indices."""

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.trees import Trees
from ensembles.estimators.fitted import Fit
from ensembles.kernels.support.soundness import first_unsound


def require_sound(fit: Fit) -> None:
    """Raise if the fit is damaged in a way that could send a kernel outside an array."""
    if fault := _fault(fit):
        raise ValueError(f"This stored model is damaged: {fault}.")


def _fault(fit: Fit) -> str | None:
    members, draws = fit.members, fit.draws
    if isinstance(members, Trees) and (fault := _fault_in_trees(members, fit)):
        return fault
    if draws is not None:
        if draws.counts.ndim != 2 or len(draws.counts) != len(members):
            return "its in-bag counts do not match its members"
        by_row = draws.weights, draws.sample_weights, draws.clusters
        if any(each is not None and each.shape != draws.counts.shape[1:] for each in by_row):
            return "its weights or clusters do not match its in-bag counts"
    return None


def _fault_in_trees(trees: Trees, fit: Fit) -> str | None:
    splits, summaries, pool, first_node, first_pooled = trees.packed
    if not (
        all(part.ndim == 1 for part in trees.packed)
        and len(first_node) == len(first_pooled) > 1
        and len(splits) == len(summaries)
        and pool.dtype == float
        and _divides(first_node, len(splits), 1)
        and _divides(first_pooled, len(pool), 0)
    ):
        return "the arrays of its trees do not match each other"
    if trees.n_classes != (0 if fit.classes is None else len(fit.classes)):
        return "its trees do not match its classes"
    n_levels = frozen(fit.schema.n_levels * bool(trees.has_categories))
    tree = first_unsound(trees.packed, n_levels, trees.n_classes, np.zeros(len(splits), bool))
    return None if tree < 0 else f"tree {tree} points outside itself or the table"


def _divides(firsts: Array, size: int, least: int) -> bool:
    """Whether ``firsts`` cuts ``range(size)`` into runs of at least ``least``."""
    ordered = firsts.dtype == np.int64 and firsts.min() >= 0 and (np.diff(firsts) >= least).all()
    return bool(ordered and firsts[0] == 0 and firsts[-1] == size)
