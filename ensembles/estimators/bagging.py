"""Bagging, pasting and random subspaces of any base learner."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import get_tags

from ensembles.engine.sampling import Samples
from ensembles.estimators.base import Classifier, Regressor
from ensembles.estimators.docs import document
from ensembles.estimators.ensemble import Ensemble
from ensembles.estimators.fitted import Fit
from ensembles.estimators.growth import grow_as
from ensembles.estimators.learners import fit_learners
from ensembles.estimators.training import TrainingSet
from ensembles.estimators.tree import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor
from ensembles.inputs import parameters


@dataclass(eq=False, repr=False, kw_only=True)
class _Learner:
    """Puts the base learner first among the parameters, as scikit-learn does."""

    estimator: Any = field(default=None, kw_only=False)


@dataclass(eq=False, repr=False, kw_only=True)
class Bagging(Ensemble, _Learner):
    """An ensemble of copies of one learner. Our own trees are all grown in one call."""

    _meanings: ClassVar[dict[str, tuple[str, str]]] = {
        "max_features": (
            "int, float, 'sqrt', 'log2' or None",
            "The features drawn once for each member, which sees no others. With "
            "`bootstrap=False` this is the random subspace method.",
        )
    }

    n_estimators: int = field(default=100, kw_only=False)
    max_features: int | float | str | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            accepted = get_tags(self.estimator).input_tags
            tags.input_tags.allow_nan, tags.input_tags.sparse = accepted.allow_nan, accepted.sparse
        return tags

    def _features_per_member(self, n_features: int) -> int:
        return parameters.part("max_features", self.max_features, n_features)

    def _fit_members(self, data: TrainingSet, samples: Samples) -> Fit:
        base = self._base_learner()
        task, suits = (
            ("regressor", is_regressor) if data.classes is None else ("classifier", is_classifier)
        )
        if not hasattr(base, "__sklearn_tags__") or not suits(base):
            raise ValueError(f"The 'estimator' parameter must be a {task} or None; got {base!r}.")
        if not isinstance(base, DecisionTree):
            members: Any = fit_learners(base, data, samples, self._n_jobs)
        else:
            members = grow_as(base, base._random_cuts, data, samples, self._n_jobs)
        features = list(samples.features.nonzero()[1].reshape(len(samples.features), -1))
        return Fit(data.schema, data.classes, members, extras={"estimators_features_": features})

    @property
    def _criterion(self) -> str:
        return getattr(self._base_learner(), "criterion", "")

    @property
    def _reads_text(self) -> bool:
        return isinstance(self._base_learner(), DecisionTree)

    def _base_learner(self) -> Any:
        if self.estimator is not None:
            return self.estimator
        return DecisionTreeClassifier() if isinstance(self, Classifier) else DecisionTreeRegressor()

    def _unfitted_tree(self) -> DecisionTree:
        return clone(self._base_learner())


@document
class BaggingRegressor(Regressor, Bagging):
    """The average of a regressor's fits to random samples of the rows."""


@document
@dataclass(eq=False, repr=False, kw_only=True)
class BaggingClassifier(Classifier, Bagging):
    """The mean probabilities, or the vote, of a classifier fitted to random samples of the rows.

    A base learner without ``predict_proba`` always votes.
    """

    voting: str = "soft"
    balanced_draws: bool = False

    def _class_weight(self) -> Any:
        # Any other base learner applies its own class weights.
        base = self.estimator
        return base.class_weight if isinstance(base, DecisionTreeClassifier) else None
