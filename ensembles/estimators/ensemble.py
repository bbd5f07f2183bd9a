"""What forests and bagging share: resampling, and predicting out of bag."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine import limits, sampling
from ensembles.engine.trees import Trees
from ensembles.estimators import oob_scoring
from ensembles.estimators.base import Classifier, Model
from ensembles.estimators.draws import Draws
from ensembles.estimators.fitted import Fit
from ensembles.estimators.resampling import draw_rows
from ensembles.estimators.training import TrainingSet
from ensembles.estimators.tree import DecisionTree
from ensembles.inputs import parameters


@dataclass(eq=False, repr=False, kw_only=True)
class Ensemble(Model):
    """An average of members fitted to random samples of the rows."""

    n_estimators: int = 100
    bootstrap: bool = True
    max_samples: int | float | None = None
    oob_score: Any = False
    random_state: Any = None
    n_jobs: int | None = -1

    @property
    def inbag_counts_(self) -> Array:
        """How often each training row was drawn for each member: members × rows."""
        return _draws(self._fit).counts.astype(np.intp)

    @property
    def estimators_(self) -> list[Any]:
        """The fitted members."""
        fit = self._fit
        if not isinstance(fit.members, Trees):
            return list(fit.members.learners)
        trees = [self._unfitted_tree() for _ in range(len(fit.members))]
        for index, tree in enumerate(trees):
            tree._replace_fit(Fit(fit.schema, fit.classes, fit.members[index : index + 1]))
        return trees

    def predict_oob(self, X: Any) -> Array:
        """For each training row, the average over the members that did not draw it.

        Parameters
        ----------
        X : array, list of rows, or data frame
            The training rows, in their order.

        Returns
        -------
        ndarray
            Predictions for a regressor, rows × classes probabilities for a classifier. NaN for
            a row that every member drew.
        """
        fit = self._fit
        encoded, draws = self._encode(fit, X), _draws(fit)
        draws.require_left_out()
        draws.require_training_rows(fit.members, encoded)
        X = fit.for_members(X, encoded)
        return self._shape(fit.members.average(X, self._votes, self._n_jobs, draws.seen))

    def _learn(self, data: TrainingSet) -> Fit:
        _ = self._votes
        sampler = sampling.Sampler(
            parameters.seed(self.random_state),
            parameters.integer("n_estimators", self.n_estimators, 1),
            self._n_jobs,
        )
        limits.require_ensemble_within(sampler.n_members, *data.X.shape)
        counts, data, holds_out = draw_rows(
            sampler,
            data,
            self.max_samples,
            parameters.flag("bootstrap", self.bootstrap),
            parameters.flag("balanced_draws", getattr(self, "balanced_draws", False)),
        )
        draws, n_features = Draws.of(counts, data, holds_out), data.schema.n_features
        if self._scores_out_of_bag:
            draws.require_left_out()
        samples = sampler.samples(counts, n_features, self._features_per_member(n_features))
        return self._with_draws(self._fit_members(data, samples), draws, data)

    @property
    def _scores_out_of_bag(self) -> bool:
        return oob_scoring.is_wanted(self.oob_score, isinstance(self, Classifier))

    def _with_draws(self, fit: Fit, draws: Draws, data: TrainingSet) -> Fit:
        scores = self._score_out_of_bag(fit, draws, data) if self._scores_out_of_bag else {}
        return replace(fit, draws=draws, extras=fit.extras | scores)

    def _score_out_of_bag(self, fit: Fit, draws: Draws, data: TrainingSet) -> dict[str, Any]:
        X = fit.for_members(data.original, data.X)
        average = fit.members.average(X, self._votes, self._n_jobs, draws.seen)
        return oob_scoring.attributes(self.oob_score, average, data, draws.sample_weights)

    def _features_per_member(self, n_features: int) -> int:
        return n_features

    def _fit_members(self, data: TrainingSet, samples: sampling.Samples) -> Fit:
        raise NotImplementedError

    def _unfitted_tree(self) -> DecisionTree:
        """A tree with the parameters by which the members are grown."""
        raise NotImplementedError


def _draws(fit: Fit) -> Draws:
    assert fit.draws is not None, "every ensemble records its draws"
    return fit.draws
