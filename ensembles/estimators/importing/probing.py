"""Check on made-up rows that imported trees predict as the original ones do.

This catches what no setting announces: a subclass's own ``predict``, or a later scikit-learn that
reads its nodes in another way.
"""

import copy
from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine.trees import Trees, join
from ensembles.estimators.importing.errors import NotImportableError
from ensembles.kernels.support.layout import Packed

_N_ROWS = 64
_LARGEST = np.finfo(np.float32).max


def require_same_predictions(
    fitted: Any, members: list[Any], packed: list[Packed], n_classes: int
) -> None:
    """Raise unless the first and the last tree predict together as they do inside ``fitted``."""
    original, ours = copy.copy(fitted), Trees(join([packed[0], packed[-1]]), n_classes, False)
    vars(original).pop("feature_names_in_", None)
    if hasattr(fitted, "estimators_"):
        original.estimators_, original.n_jobs, original.verbose = [members[0], members[-1]], 1, 0
    predict = original.predict_proba if n_classes else original.predict
    random = np.random.default_rng(0)
    X = _on_thresholds([members[0].tree_, members[-1].tree_], random)
    for rows, has_gaps in ((X, False), (np.where(random.random(X.shape) < 0.2, np.nan, X), True)):
        try:
            expected = np.asarray(predict(rows), float).reshape(len(rows), -1)
        except Exception as error:
            if has_gaps:  # some settings rule them out
                return
            reason = f"its own predict fails on a table of numbers ({error})"
            raise NotImportableError.of(fitted, reason) from error
        found = ours.average(frozen(rows), False, 1)
        tolerance = 1e-9 * np.abs(found).max()
        if found.shape != expected.shape or not np.allclose(found, expected, 0, tolerance):
            raise NotImportableError.of(
                fitted, "it does not predict the plain average of its trees"
            )


def _on_thresholds(sources: list[Any], random: np.random.Generator) -> Array:
    """Rows whose values lie on or beside thresholds, where a difference in rounding would show."""
    X = np.zeros((_N_ROWS, sources[0].n_features))
    for source in sources:
        usable = np.flatnonzero((source.children_left > 0) & (abs(source.threshold) < _LARGEST / 2))
        if len(usable):
            nodes = random.choice(usable, (_N_ROWS, min(len(usable), 4 * X.shape[1])))
            shifts = random.choice([1 - 1e-3, 1 - 1e-9, 1, 1 + 1e-9, 1 + 1e-3], nodes.shape)
            X[np.arange(_N_ROWS)[:, None], source.feature[nodes]] = source.threshold[nodes] * shifts
    return X
