"""What every estimator shares: fitting in one piece, predicting, saving, and the two tasks."""

import functools
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
lazy from sklearn.metrics import accuracy_score, r2_score

from ensembles.arrays import Array
from ensembles.engine.trees import Trees
from ensembles.estimators import storage
from ensembles.estimators.fitted import Fit
from ensembles.estimators.training import Encoded, TrainingSet, within_range
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.clusters import read_clusters
from ensembles.kernels.growing.workspace import ENTROPY, GINI, SQUARED_ERROR
lazy from ensembles.estimators.importing.refitting import learn_with_sklearn

_FIT = "_fit_"


class Model(BaseEstimator):
    """An average of one or more fitted members.

    Each method reads ``_fit`` once, since another thread may replace it at any moment.
    """

    criteria: ClassVar[dict[str, int]]
    n_features_in_: int
    # Set on an imported model that only scikit-learn can refit: the settings that we lack.
    _sklearn_settings: dict[str, Any] | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, clusters: Any = None) -> Self:
        """Fit the model. An error or an interruption leaves an earlier fit as it was.

        Parameters
        ----------
        X : array, list of rows, or data frame
            Numbers, booleans, times, text or categories, with or without missing values.
        y : array-like of shape (n_rows,)
            The responses or labels.
        sample_weight : array-like of shape (n_rows,), optional
            Multiplies a row's term in every sum: impurities, leaf values and the out-of-bag
            score. It does not change a row's chance of being drawn, except that a row of
            weight 0 is treated as absent.
        clusters : array-like of shape (n_rows,), optional
            A label that related rows share: their subject, or their block of time. Members then
            draw whole clusters, so that out-of-bag measures speak of new clusters. A single tree
            draws nothing, and is not changed by it.
        """
        data = self._read(X, y, sample_weight, clusters)
        if self._sklearn_settings is None:
            self._replace_fit(self._learn(data))
        else:
            self._replace_fit(learn_with_sklearn(self, data))
        return self

    def predict_members(self, X: Any) -> Array:
        """What each member contributes to the average.

        Returns
        -------
        ndarray
            Members × rows for a regressor. Members × rows × classes for a classifier: class
            probabilities, or ones and zeros if ``voting="hard"``.
        """
        fit = self._fit
        return self._shape(fit.members.each(self._prepare(fit, X), self._votes, self._n_jobs))

    def apply(self, X: Any) -> Array:
        """The index of the leaf that each row reaches: rows × trees."""
        fit = self._fit
        return self._trees(fit).leaves(self._prepare(fit, X), self._n_jobs).T.astype(np.intp)

    @property
    def feature_importances_(self) -> Array:
        """Mean decrease in impurity as scikit-learn reports it: each tree's shares, averaged.

        The scores sum to 1, or are all 0 if no tree has a split that lowers impurity.
        """
        fit = self._fit
        return as_shares(as_shares(self._trees(fit).decreases(fit.schema.n_features)).mean(axis=0))

    @classmethod
    @functools.cache
    def _get_param_names(cls) -> list[str]:
        """scikit-learn reads the signature for each clone, which takes as long as a small fit."""
        return super()._get_param_names()

    def __sklearn_is_fitted__(self) -> bool:
        return _FIT in vars(self)

    def __sklearn_clone__(self) -> Self:
        clone = super().__sklearn_clone__()
        if self._sklearn_settings is not None:
            clone._sklearn_settings = self._sklearn_settings
        return clone

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        fit = state.pop(_FIT, None)
        derived = fit.attributes if fit else {}
        return storage.save({name: state[name] for name in state if name not in derived}, fit)

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings, fit = storage.load(state)
        self.__dict__ = settings | ({**fit.attributes, _FIT: fit} if fit else {})

    def _read(self, X: Any, y: Any, sample_weight: Any, clusters: Any) -> TrainingSet:
        alignment.require_same_order(X=X, y=y, sample_weight=sample_weight, clusters=clusters)
        table = Encoded.read(X, self._reads_text)
        weights = targets.read_weights(sample_weight, len(table.values))
        response, classes, factors = self._read_target(y, weights)
        return TrainingSet(
            table.original,
            table.schema,
            table.values,
            response,
            classes,
            sample_weights=weights,
            weights=within_range(
                weights if factors is None else weights * factors[response.astype(np.intp)]
            ),
            class_factors=factors,
            clusters=read_clusters(clusters, len(weights)),
        )

    def _replace_fit(self, fit: Fit) -> None:
        settings = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        self.__dict__ = settings | fit.attributes | {_FIT: fit}

    @property
    def _fit(self) -> Fit:
        if (fit := vars(self).get(_FIT)) is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call 'fit' first.")
        return fit

    def _prepare(self, fit: Fit, X: Any) -> Any:
        """``X``, checked, in the form that the members take."""
        return fit.for_members(X, self._encode(fit, X))

    def _encode(self, fit: Fit, X: Any) -> Array:
        encoded = fit.schema.encode(X, type(self).__name__)
        alignment.warn_if_unnamed(fit.schema.names, type(self).__name__, X)
        return encoded

    def _average(self, fit: Fit, X: Any) -> Array:
        return self._shape(fit.members.average(self._prepare(fit, X), self._votes, self._n_jobs))

    def _trees(self, fit: Fit) -> Trees:
        if not isinstance(fit.members, Trees):
            raise AttributeError(f"The members of this {type(self).__name__} are not our trees.")
        return fit.members

    @property
    def _reads_text(self) -> bool:
        """False if the members get the table as it is, and make of its text what they will."""
        return True

    @property
    def _n_jobs(self) -> int | None:
        return parameters.jobs(getattr(self, "n_jobs", 1))

    @property
    def _votes(self) -> bool:
        return (
            parameters.option("voting", getattr(self, "voting", "soft"), ("soft", "hard")) == "hard"
        )

    @property
    def _criterion(self) -> str:
        """The impurity by which the trees are grown."""
        return getattr(self, "criterion", "squared_error")

    def _learn(self, data: TrainingSet) -> Fit:
        raise NotImplementedError

    def _read_target(self, y: Any, weights: Array) -> tuple[Array, Array | None, Array | None]:
        """The response, the classes, and their factors if those are not all 1."""
        raise NotImplementedError

    def _shape(self, predictions: Array) -> Array:
        raise NotImplementedError


def as_shares(scores: Array) -> Array:
    """Divide each row by its sum, unless that is zero."""
    totals = scores.sum(axis=-1, keepdims=True)
    return scores / np.where(totals > 0, totals, 1)


class Regressor(RegressorMixin, Model):
    """A model of a numeric response."""

    criteria: ClassVar[dict[str, int]] = {"squared_error": SQUARED_ERROR}

    def predict(self, X: Any) -> Array:
        """The mean of the members' predictions for each row."""
        return self._average(self._fit, X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of the predictions for these rows."""
        alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
        truth, predicted = targets.for_metrics(y), self.predict(X)
        return r2_score(truth, predicted, sample_weight=sample_weight)

    def _read_target(self, y: Any, weights: Array) -> tuple[Array, None, None]:
        return targets.read_response(y, len(weights)), None, None

    def _shape(self, predictions: Array) -> Array:
        return predictions[..., 0]


class Classifier(ClassifierMixin, Model):
    """A model of a class label."""

    criteria: ClassVar[dict[str, int]] = {"gini": GINI, "entropy": ENTROPY, "log_loss": ENTROPY}
    classes_: Array

    def predict_proba(self, X: Any) -> Array:
        """The members' mean class probabilities, or shares of the vote: rows × ``classes_``."""
        return self._average(self._fit, X)

    def predict(self, X: Any) -> Array:
        """The most probable class for each row; the first of ``classes_`` wins a tie."""
        fit = self._fit
        return np.asarray(fit.classes)[self._average(fit, X).argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of these rows whose class is predicted."""
        alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
        truth, predicted = targets.for_metrics(y), targets.for_metrics(self.predict(X))
        return accuracy_score(truth, predicted, sample_weight=sample_weight)

    def _class_weight(self) -> Any:
        return vars(self)["class_weight"] if self._sklearn_settings is None else None

    def _read_target(self, y: Any, weights: Array) -> tuple[Array, Array, Array | None]:
        classes, codes = targets.read_labels(y, len(weights))
        targets.refuse_measurements(classes, codes)
        factors = targets.read_class_weight(self._class_weight(), classes, codes, weights)
        return codes.astype(float), classes, None if (factors == 1).all() else factors

    def _shape(self, predictions: Array) -> Array:
        return predictions
