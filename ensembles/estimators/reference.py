"""Regression trees with scikit-learn's tie-breaking, for reproducing its listings to the digit.

Only the growing differs from our other estimators: it is slower, rounds features to float32, and
takes no missing values, categories or weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.limits import require_ensemble_within
from ensembles.engine.threads import count_threads, run
from ensembles.engine.trees import Trees, join
from ensembles.estimators.base import Regressor
from ensembles.estimators.docs import public
from ensembles.estimators.draws import Draws
from ensembles.estimators.ensemble import Ensemble
from ensembles.estimators.fitted import Fit
from ensembles.estimators.importing.draws import as_counts
from ensembles.estimators.importing.nodes import for_unrounded_values
from ensembles.estimators.training import TrainingSet
from ensembles.estimators.tree import DecisionTreeRegressor
from ensembles.inputs import parameters
from ensembles.kernels.growing.sklearn_ties import grow_reference
from ensembles.kernels.support.layout import SPLIT, SUMMARY, Packed

_SEEDS = 2**31 - 1
_LARGEST, _LARGEST_RESPONSE = float(np.finfo(np.float32).max), 1e140  # sums of it are squared


def _grow(data: TrainingSet, rows: Array, weights: Array, seed: int, m: int, leaf: int) -> Packed:
    columns = np.array(data.X.T, np.float32, order="C")
    size, features = 2 * len(rows), np.arange(len(columns))
    out = Packed(
        np.empty(size, SPLIT), np.empty(size, SUMMARY), np.empty(0), *np.zeros((2, 2), np.int64)
    )
    state, pending = (
        int(np.random.RandomState(seed).randint(0, _SEEDS)),
        np.empty((size, 4), np.int64),
    )
    grow_reference(
        columns,
        data.response,
        weights,
        rows.astype(np.int64),
        state,
        m,
        leaf,
        features,
        features.copy(),
        pending,
        out,
    )
    splits = out.splits[: out.first_node[1]]
    splits["threshold"] = for_unrounded_values(splits["threshold"])
    return out


@public
@dataclass(eq=False, repr=False, kw_only=True)
class ReferenceForestRegressor(Regressor, Ensemble):
    """The forest that scikit-learn's ``RandomForestRegressor`` grows from the same seed.

    Where a feature repeats values, rounding can break a tie between splits the other way.

    Parameters
    ----------
    n_estimators, max_features, min_samples_leaf, oob_score, random_state, n_jobs
        As in ``RandomForestRegressor``, but ``max_features`` defaults to all the features and
        ``random_state`` is an integer.
    samples : sequence of index arrays, optional
        Grow instead the trees ``DecisionTreeRegressor(random_state=random_state + b)`` fitted to
        the rows ``samples[b]``, repeats included.
    """

    n_estimators: int = field(default=100, kw_only=False)
    max_features: int | float | str | None = None
    min_samples_leaf: int = 1
    random_state: int = 0
    samples: Sequence[Array] | None = None

    def _learn(self, data: TrainingSet) -> Fit:
        if not np.isfinite(data.X).all() or data.schema.encodings or (data.weights != 1).any():
            raise ValueError("The reference grower takes only finite numbers, without weights.")
        if not self.bootstrap or self.max_samples is not None or data.clusters is not None:
            raise ValueError(
                "The reference grower draws full bootstrap samples of rows, or takes `samples`."
            )
        if np.abs(data.X).max() > _LARGEST or np.abs(data.response).max() > _LARGEST_RESPONSE:
            raise ValueError(
                f"The reference grower takes features up to {_LARGEST:.2g} in size, the most that "
                f"float32 holds, and responses up to {_LARGEST_RESPONSE:g}."
            )
        m = parameters.part("max_features", self.max_features, data.schema.n_features)
        leaf = parameters.integer("min_samples_leaf", self.min_samples_leaf, 1)
        plans = list(self._plans(len(data.X)))
        n_threads = count_threads(self._n_jobs, 100 * len(plans) * data.X.size)
        blocks = run(lambda plan: _grow(data, *plan, m, leaf), plans, n_threads)
        counts = [np.bincount(rows, weights[rows], len(data.X)) for rows, weights, _ in plans]
        fit = Fit(data.schema, None, Trees(join(blocks), 0, False))
        return self._with_draws(fit, Draws.of(as_counts(np.array(counts)), data), data)

    def _plans(self, n_rows: int) -> Iterator[tuple[Array, Array, int]]:
        """Each tree's rows, the weight of every training row, and its seed."""
        first_seed = parameters.integer("random_state", self.random_state, 0) % 2**32
        if self.samples is not None:
            if len(self.samples) == 0:
                raise ValueError("`samples` must hold at least one sample.")
            for offset, sample in enumerate(self.samples):
                rows = np.arange(n_rows)[sample]
                if rows.ndim != 1 or len(rows) == 0:
                    raise ValueError("Each of `samples` must list at least one row.")
                yield rows, np.ones(n_rows), (first_seed + offset) % 2**32
            return
        seeds = np.random.RandomState(first_seed)
        n_trees = parameters.integer("n_estimators", self.n_estimators, 1)
        require_ensemble_within(n_trees, n_rows, 1)
        for _ in range(n_trees):
            seed = int(seeds.randint(_SEEDS))
            counts = np.bincount(
                np.random.RandomState(seed).randint(0, n_rows, n_rows), minlength=n_rows
            )
            yield np.flatnonzero(counts), counts.astype(float), seed

    def _unfitted_tree(self) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(
            max_features=self.max_features, min_samples_leaf=self.min_samples_leaf
        )
