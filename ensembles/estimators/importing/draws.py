"""Recover which rows the trees of a scikit-learn forest drew, and how it weighed them.

Its weights are the probabilities of a bootstrap's draws; without a bootstrap they multiply.
"""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.sampling import COUNT
from ensembles.engine.trees import Trees
from ensembles.estimators.draws import Draws
from ensembles.estimators.importing.errors import NotImportableError


def as_counts(counts: Array) -> Array:
    """In-bag counts in the usual small type, unless one of them would wrap in it."""
    return frozen(counts, COUNT if counts.max() <= np.iinfo(COUNT).max else np.int64)


def recover_draws(fitted: Any, trees: Trees, n_rows: int) -> Draws:
    """The draws of the forest ``fitted``, whose imported trees are ``trees``."""
    kept = getattr(fitted, "_sample_weight", None)
    counts = _inbag_counts(fitted, max(n_rows, 0 if kept is None else len(kept)))
    weights = scored = None
    if kept is not None and (kept != 1).any():
        present = None if kept.all() else frozen(kept > 0, float)
        weights = present if fitted.bootstrap else frozen(kept, float)
        # Class weights do not weigh a score, but the product of both kinds cannot be taken apart.
        by_class = fitted.class_weight is not None and len(set(kept[kept > 0])) <= trees.n_classes
        scored = present if by_class else frozen(kept, float)
    return Draws(
        counts,
        weights,
        leaves_are_means=fitted.criterion != "absolute_error" and fitted.monotonic_cst is None,
        sample_weights=scored,
        obstacle=_obstacle(fitted, trees, counts, weights),
    )


def _inbag_counts(fitted: Any, n_rows: int) -> Array:
    try:
        samples = fitted.estimators_samples_
    except (AttributeError, TypeError, ValueError) as error:
        reason = f"scikit-learn cannot list the rows that its trees drew ({error})"
        raise NotImportableError.of(fitted, reason) from error
    # The number of rows is public only by these routes.
    out_of_bag = getattr(fitted, "oob_prediction_", getattr(fitted, "oob_decision_function_", ()))
    n_rows = max(n_rows, len(out_of_bag), max(int(sample.max()) + 1 for sample in samples))
    if fitted.max_samples is None:
        n_rows = max(n_rows, len(samples[0]))
    return as_counts(np.stack([np.bincount(sample, minlength=n_rows) for sample in samples]))


def _obstacle(fitted: Any, trees: Trees, counts: Array, weights: Array | None) -> str:
    """Why the counts and weights are not those that the trees were grown with, if they are not."""
    if fitted.bootstrap and fitted.class_weight == "balanced_subsample":
        return (
            "With class_weight='balanced_subsample', each tree weighs the classes in its own way, "
            "which scikit-learn does not keep."
        )
    drawn = counts if weights is None else counts * weights
    n_rows = [member.tree_.n_node_samples[0] for member in fitted.estimators_]
    if (np.count_nonzero(drawn, axis=1) != n_rows).any():
        return (
            "Some trees did not draw the rows that the forest lists for them: they come from "
            "another fit (merged, or added by warm_start), or rows had a weight of 0 that "
            "scikit-learn did not keep."
        )
    recorded = trees.packed.summaries["weight"]
    if not np.allclose(drawn.sum(axis=1), recorded[trees.packed.first_node[:-1]], 1e-9, 0) or (
        weights is None and (recorded != np.rint(recorded)).any()
    ):
        return "The trees were fitted with row or class weights that scikit-learn did not keep."
    return ""
