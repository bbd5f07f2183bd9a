"""One typed view of a fitted model, whoever fitted it."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import NotFittedError

from ensembles.arrays import Array
from ensembles.engine.trees import Trees
from ensembles.estimators.base import Model
from ensembles.estimators.draws import Draws
from ensembles.estimators.fitted import Fit
from ensembles.estimators.importing import IMPORTABLE, from_sklearn
from ensembles.estimators.importing.errors import NotImportableError
from ensembles.estimators.learners import Learners
from ensembles.inputs import alignment
from ensembles.inputs.schema import Schema


class Predictor(Protocol):
    """Any regressor, classifier or pipeline."""

    def predict(self, X: Any, /) -> Any: ...


@dataclass(frozen=True, eq=False)
class View:
    """A model of which nothing is known but its predictions."""

    model: Any
    classes: Array | None  # None for a regressor
    feature_names: tuple[str, ...]  # empty if it was fitted without
    refusal: str = field(default="", kw_only=True)  # why it was not imported, if that was tried

    @property
    def name(self) -> str:
        return type(self.model).__name__

    @property
    def has_trees(self) -> bool:
        """Whether the kernels can walk it."""
        return False

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.model, "predict_proba")

    def predict(self, X: Any, as_vote: bool = False) -> Array:
        """Rows × one column for a regressor, and rows × classes for a classifier.

        A classifier gives probabilities, unless it has none or ``as_vote`` asks for ones and zeros.
        """
        with alignment.already_warned(self.feature_names, X):
            return self._ask(X, as_vote)

    def warn_if_unnamed(self, *tables: Any) -> None:
        """Warn of tables that lack the fitted names. An analysis calls this or `read_table`."""
        alignment.warn_if_unnamed(self.feature_names, self.name, *tables)

    def _ask(self, X: Any, as_vote: bool) -> Array:
        if self.classes is None:
            predictions = np.asarray(self.model.predict(X), float)
            if predictions.size != X.shape[0] or not np.isfinite(predictions).all():
                raise ValueError("The model must predict one finite number for each row.")
            return predictions.reshape(-1, 1)
        if as_vote or not self.has_probabilities:
            return (np.asarray(self.model.predict(X))[:, None] == self.classes).astype(float)
        return np.asarray(self.model.predict_proba(X), float)

    def class_scores(self, X: Any) -> Array:
        """Rows × classes numbers to rank rows by: probabilities, else margins, else votes."""
        if self.has_probabilities or not hasattr(self.model, "decision_function"):
            return self.predict(X)
        margins = np.asarray(self.model.decision_function(X), float)
        if margins.ndim == 1:
            return np.column_stack([-margins, margins])
        # A support vector machine can be set to give a margin for each pair of classes instead.
        settings: Any = getattr(self.model, "get_params", dict)().values()
        by_pair = any(isinstance(value, str) and value == "ovo" for value in settings)
        return self.predict(X) if by_pair else margins

    def of_members(self) -> MemberView:
        """This view, for an analysis that must see inside the model."""
        if self.refusal:
            raise NotImportableError(self.refusal)
        raise TypeError(
            f"A {self.name} shows neither its trees nor its draws, and so has no out-of-bag rows. "
            "This needs a tree, a forest or a bagged model of ensembles, or one of scikit-learn's "
            "trees or forests; convert a subclass of those with from_sklearn. "
            "permutation_importance works with any model."
        )


@dataclass(frozen=True, eq=False)
class MemberView(View):
    """A model that averages members, as it was at one moment: a refit does not change the view."""

    fit: Fit
    vote: bool  # whether members vote, in place of averaging their probabilities
    n_jobs: int | None
    criterion: str

    @property
    def schema(self) -> Schema:
        return self.fit.schema

    @property
    def members(self) -> Trees | Learners:
        return self.fit.members

    @property
    def width(self) -> int:
        """The columns of a prediction."""
        return 1 if self.classes is None else len(self.classes)

    @property
    def has_trees(self) -> bool:
        return isinstance(self.members, Trees)

    @property
    def trees(self) -> Trees:
        """The members, which must be trees. ``trees.nodes()`` has each node's weight and mean."""
        if not isinstance(self.members, Trees):
            raise TypeError(
                f"This needs a tree or a forest, but the members of this {self.name} are not trees "
                "of ensembles. permutation_importance works with any model."
            )
        return self.members

    @property
    def draws(self) -> Draws:
        """Which rows each member drew."""
        if self.fit.draws is None:
            raise TypeError(
                "A single tree keeps no record of its training rows, and has no out-of-bag rows. "
                "Measure it on held-out rows, or fit a forest with n_estimators=1 and "
                "max_features=None."
            )
        return self.fit.draws

    def encode(self, X: Any) -> Array:
        """``X``, checked against the training columns, as the trees read it."""
        return self.schema.encode(X, self.name)

    def require_training_rows(self, encoded: Array, response: Array | None = None) -> None:
        """Raise unless these are the rows, and the responses or class positions, of the fit."""
        self.draws.require_training_rows(self.members, encoded, response)

    def predict(self, X: Any, as_vote: bool = False) -> Array:
        X = self.fit.for_members(X, self.encode(X))
        average = self.members.average(X, self.vote, self.n_jobs)
        if as_vote and self.classes is not None:
            return np.eye(self.width)[average.argmax(axis=1)]
        return average

    def predict_out_of_bag(self, X: Any) -> Array:
        """`predict` for the training rows, each by the members that left it out; NaN if none."""
        X = self.fit.for_members(X, encoded := self.encode(X))
        self.require_training_rows(encoded)
        return self.members.average(X, self.vote, self.n_jobs, self.draws.seen)

    def of_members(self) -> MemberView:
        return self


def is_importable(model: object) -> bool:
    """Whether this is one of scikit-learn's trees or forests. A subclass may predict otherwise."""
    return type(model).__module__.startswith("sklearn.") and type(model).__name__ in IMPORTABLE


def view(model: Predictor) -> View:
    """Look at a fitted model. scikit-learn's trees and forests are imported on the way."""
    refusal = ""
    if is_importable(model):
        try:
            model = from_sklearn(model)  # type: ignore[assignment]
        except NotImportableError as error:
            refusal = str(error)
    if isinstance(model, Model):
        fit, settings = model._fit, (model._votes, model._n_jobs, model._criterion)
        return MemberView(model, fit.classes, fit.schema.names or (), fit, *settings)
    if not hasattr(model, "predict"):
        raise TypeError(
            f"Expected a fitted model with a predict method; got {type(model).__name__}."
        )
    classes = getattr(model, "classes_", None)
    if classes is None and isinstance(model, BaseEstimator) and is_classifier(model):
        raise NotFittedError(f"This {type(model).__name__} is not fitted yet. Call 'fit' first.")
    classes = None if classes is None else np.asarray(classes)
    return View(model, classes, fitted_names(model), refusal=refusal)


def fitted_names(model: object) -> tuple[str, ...]:
    """The columns that a model was fitted on; none if it is unfitted or they had no names."""
    return tuple(getattr(model, "feature_names_in_", ()))
