"""Friedman and Popescu's (2008) H², of any fitted model."""

from itertools import combinations
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.explanations.machinery.substitution import AnyModel, read_rows
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.result import Importance
from ensembles.inputs import parameters
from ensembles.progress import progress
from ensembles.views import Predictor

_SCALINGS = {
    "prediction": "share of the predictions",
    "pair": "share of the pair",
    "raw": "raw",
}
_ROWS_FOR_TREES, _ROWS_FOR_OTHERS = 500, 200
_ROUNDING = 1e-12


def interaction_strength(
    model: Predictor,
    X: Any,
    *,
    pairs: bool = True,
    groups: Any = None,
    top: int = 10,
    scaling: str = "prediction",
    max_rows: int | None = None,
    sample_weight: Any = None,
    random_state: Any = None,
    n_jobs: int | None = -1,
) -> Importance:
    """Friedman's H²: how much of a joint effect is not the sum of the separate effects.

    It describes the model, which may have learnt interactions that the data lack, so check first
    that it predicts well. A classifier is measured on its probabilities, with the classes' sums of
    squares added up.

    Parameters
    ----------
    model : estimator
        Any fitted regressor, classifier or pipeline. Trees and forests take a much faster route.
    X : table
        The rows to measure on. Training rows will do for pairs. With ``pairs=False`` use held-out
        rows, or the noise that the model memorised counts as interaction.
    pairs : bool, default=True
        Score pairs, named like "age × income". If False, score each feature's interaction with
        all the others together.
    groups : dict or list, optional
        The features to consider, or groups that count as one, as in `permutation_importance`.
    top : int, default=10
        Form pairs among at most this many features: those that interact most with all the others.
    scaling : {"prediction", "pair", "raw"}, default="prediction"
        Divide the variance of an interaction by that of the predictions, by that of the pair's
        joint effect, or by nothing. The second is the original definition, under which two
        features that hardly matter can score highest. Use the third to compare models.
    max_rows : int, optional
        Use a random sample of this many rows: by default 500 for trees and 200 for other models,
        which must predict the square of this number for each feature and each pair.
    sample_weight : array-like of shape (n_rows,), optional
        Weighs each row. A row of weight 0 is treated as absent.
    random_state : int, generator or None
    n_jobs : int or None, default=-1
        Threads for walking trees. The result does not depend on it.

    Returns
    -------
    Importance
        With one replicate for each row. The standard error covers the rows at which the effects
        are read, but not the fitting of the model, so it is no test of an interaction in the data.
    """
    rows, names = read_rows(model, X, sample_weight, n_jobs)
    pairs, top = parameters.flag("pairs", pairs), parameters.integer("top", top, 2)
    if parameters.option("scaling", scaling, _SCALINGS) == "pair" and not pairs:
        raise ValueError('scaling="pair" needs pairs=True.')
    scored = read_groups(groups, names, rows.X)
    if pairs:
        _require_pairs(scored.columns, names)
    rows = _sample(rows, max_rows, parameters.seed(random_state))

    everyone = np.arange(rows.n_rows)
    predictions = rows.predict([], everyone, everyone)
    unit = np.abs(predictions).max() or 1.0

    def squares(effect: Array) -> Array:
        """Each row's part of an effect's variance."""
        centred = (effect - rows.mean(effect)) / unit
        centred[np.abs(centred) < _ROUNDING] = 0
        return (centred**2).sum(axis=1) * rows.weights

    n_kept, whole = min(top, len(scored)), squares(predictions)
    alone, parts = [], []
    with progress(len(scored) + pairs * n_kept * (n_kept - 1) // 2, "Interactions") as bar:
        for columns in scored.columns:
            if pairs and n_kept == len(scored):
                alone.append(rows.at_own_values(columns))
            else:
                own, others = rows.with_and_without(columns)
                alone.append(own)
                parts.append(squares(predictions - own - others))
            bar.update()
        labels, wholes = scored.names, [whole]
        if pairs:
            kept = np.argsort([-part.sum() for part in parts], kind="stable")[:top]
            labels, parts, joints = [], [], []
            for j, k in combinations(sorted(kept) if len(kept) else range(n_kept), 2):
                joint = rows.at_own_values(scored.columns[j] + scored.columns[k])
                labels.append(f"{scored.names[j]} × {scored.names[k]}")
                parts.append(squares(joint - alone[j] - alone[k]))
                joints.append(squares(joint))
                bar.update()
            wholes = joints if scaling == "pair" else wholes

    if scaling == "raw":
        wholes = [rows.weights / unit**2]
    shares, error = _ratios(np.array(parts), np.array(wholes))
    return Importance(
        feature_names=labels,
        importances_mean=shares.mean(axis=1),
        standard_error=error,
        error_covers="rows",
        importances=shares,
        replicates="rows",
        measure="interaction strength",
        loss="H²",
        averaging="pairs" if pairs else "each with all the others",
        scaling=_SCALINGS[scaling],
    )


def _require_pairs(groups: list[list[int]], names: list[str]) -> None:
    if len(groups) < 2:
        raise ValueError("Pairs need at least two features or groups.")
    counts = np.bincount(np.concatenate(groups))
    if counts.max() > 1:
        raise ValueError(f"Paired groups must not overlap, but {names[counts.argmax()]!r} recurs.")


def _sample(rows: AnyModel, max_rows: int | None, seed: int) -> AnyModel:
    if max_rows is None:
        max_rows = _ROWS_FOR_TREES if rows.model.has_trees else _ROWS_FOR_OTHERS
    if rows.n_rows < 2:
        raise ValueError("Measuring an interaction needs at least two rows.")
    if rows.n_rows <= parameters.integer("max_rows", max_rows, 2):
        return rows
    # Priority sampling: heavy rows are kept with their weights, and light ones stand for several.
    priorities = rows.weights / (1 - np.random.default_rng(seed).random(rows.n_rows))
    order = np.argsort(-priorities, kind="stable")
    kept = np.sort(order[:max_rows])
    weights = np.maximum(rows.weights[kept] / priorities[order[max_rows]], 1)
    return rows.on(kept, weights)


def _ratios(parts: Array, wholes: Array) -> tuple[Array, Array]:
    """Terms whose mean is the ratio of the sums over rows, and its error by the delta method."""
    n_rows, means = parts.shape[1], wholes.mean(axis=1, keepdims=True)
    means[means == 0] = np.inf
    terms = parts / means
    residuals = terms - terms.mean(axis=1, keepdims=True) * wholes / means
    return terms, residuals.std(axis=1, ddof=1) / np.sqrt(n_rows)
