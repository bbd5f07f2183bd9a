"""What each public function is timed against: its direct recipe on scikit-learn's forest.

A recipe that repeats one costly step is timed on one step and multiplied. Recipes leave out cheap
final arithmetic, standard errors and checks of input, so each is a floor for its own way.
"""

import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats
from scipy.cluster import hierarchy
from sklearn import ensemble, inspection
from sklearn.base import clone

from ensembles.arrays import Array


class Baseline(NamedTuple):
    name: str
    step: Callable[[], Any]
    n_steps: float = 1


def _members(forest: Any, X: Array, method: str = "predict") -> Array:
    single = X.astype(np.float32)
    return np.array([getattr(tree, method)(single, check_input=False) for tree in forest])


def _counts(forest: Any) -> Array:
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in forest.estimators_samples_])


def _out_of_bag(forest: Any, X: Array, method: str = "predict") -> list[Array]:
    single = X.astype(np.float32)
    return [
        getattr(tree, method)(single[counts == 0], check_input=False)
        for tree, counts in zip(forest, _counts(forest), strict=True)
    ]


def _membership(forest: Any, X: Array, entries: Array | None = None) -> sparse.csr_array:
    firsts = np.cumsum([0, *(tree.tree_.node_count for tree in forest)])
    nodes = (forest.apply(X) + firsts[:-1]).ravel()
    values = np.ones(len(nodes)) if entries is None else entries.T.astype(float).ravel()
    return sparse.csr_array((values, nodes, np.arange(len(X) + 1) * len(forest)))


def _proximities(forest: Any, X: Array) -> sparse.csr_array:
    leaves = _membership(forest, X)
    return leaves @ leaves.T / len(forest)


def _weights(forest: Any, X: Array, out_of_bag: bool = True) -> sparse.csr_array:
    counts = _counts(forest)
    shares = _membership(forest, X, counts)
    shares.data /= np.bincount(shares.indices, shares.data)[shares.indices]
    return _membership(forest, X, counts == 0 if out_of_bag else None) @ shares.T


def _spreads(forest: Any, X: Array, y: Array) -> list[Array]:
    return [_weights(forest, X, left_out) @ np.c_[y, y**2] for left_out in (True, False)]


def _jackknife(forest: Any, X: Array) -> Array:
    counts, members = _counts(forest).astype(float), _members(forest, X)
    counts, members = counts - counts.mean(axis=0), members - members.mean(axis=0)
    return np.sum(members * (counts @ counts.T @ members), axis=0)


def _linkage(X: Array) -> Array:
    distances = 1 - np.abs(stats.spearmanr(X).statistic)
    return hierarchy.linkage(distances[np.triu_indices(X.shape[1], 1)], "average")


def baselines(X: Array, y: Array, labels: Array, settings: dict[str, Any]) -> dict[str, Baseline]:
    """By the names of `functions.calls`. Other modules time those with faster peers."""
    d, doubled = X.shape[1], np.hstack([X, np.random.default_rng(0).permuted(X, axis=0)])
    forest = ensemble.RandomForestRegressor(max_features=d // 3, **settings).fit(X, y)
    classifier = ensemble.RandomForestClassifier(**settings).fit(X, labels)

    def peer(step: Callable[[], Any]) -> Baseline:
        return Baseline("scikit-learn's own", step)

    def fits(count: float, table: Array = X) -> Baseline:
        name = f"{count:g} fits" + " with shuffled copies" * (table is doubled)
        return Baseline(name, lambda: clone(forest).fit(table, y), count)

    def predictions(count: float) -> Baseline:
        return Baseline(f"{count:g} predictions", lambda: forest.predict(X), count)

    def mixtures(n_rows: int) -> Baseline:
        return predictions(n_rows / len(X))._replace(name=f"Predicting {n_rows:,} rows")

    members = Baseline("A loop over the trees", lambda: _members(forest, X))
    left_out = members._replace(step=lambda: _out_of_bag(forest, X))
    weights = Baseline("A sparse product", lambda: _weights(forest, X))
    proximities = weights._replace(step=lambda: _proximities(forest, X))
    return {
        "fit": peer(lambda: clone(forest).fit(X, y)),
        "predict": peer(lambda: forest.predict(X)),
        "predict_proba": peer(lambda: classifier.predict_proba(X)),
        "predict_members": members,
        "predict_oob": left_out,
        "apply": peer(lambda: forest.apply(X)),
        "from_sklearn": Baseline("A copy by pickle", lambda: pickle.loads(pickle.dumps(forest))),
        "error_curve": members._replace(step=lambda: _members(forest, X).cumsum(axis=0)),
        "oob_error_curve": left_out,
        "margins": members._replace(step=lambda: _members(classifier, X, "predict_proba")),
        "oob_margins": members._replace(step=lambda: _out_of_bag(classifier, X, "predict_proba")),
        "forest_weights": weights,
        "effective_neighbours": weights,
        "forest_quantiles": weights,
        "prediction_intervals": Baseline("Two sparse products", lambda: _spreads(forest, X, y)),
        "prediction_standard_errors": Baseline("Matrix products", lambda: _jackknife(forest, X)),
        "proximities": proximities,
        "the same, a classifier": weights._replace(step=lambda: _proximities(classifier, X)),
        "outlier_scores": proximities,
        "impute": weights._replace(step=lambda: _proximities(forest, X) @ X[:, 1]),
        "correlated_groups": Baseline("SciPy's Spearman and linkage", lambda: _linkage(X)),
        "shapley_importance, 100 rows": mixtures(100 * 8 * 4 * (d + 1)),  # orders, donors, steps
        "impurity_importance": peer(lambda: forest.feature_importances_),
        "permutation_importance": peer(lambda: inspection.permutation_importance(forest, X, y)),
        "the same, 3 classes": peer(
            lambda: inspection.permutation_importance(classifier, X, labels)
        ),
        "oob_permutation_importance": left_out._replace(n_steps=d + 1),
        "the same, conditional": left_out._replace(n_steps=d + 1),
        "partial_dependence": predictions(50),
        "the same, individual": predictions(50),
        "the same, a pair": predictions(400),
        "accumulated_effects": predictions(2),
        "interaction_strength": mixtures((d + 45) * 500**2),  # features and pairs
        "corrected_impurity_importance": fits(5, doubled),
        "drop_column_importance": fits(d + 1),
        "sobol_importance": fits(d + 1),
        "partial_permutation_importance, 5 repeats": fits(5, doubled),
        "importance_test, 19 permutations": fits(20),
    }
