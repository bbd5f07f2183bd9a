"""Random forests and extremely randomised trees."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from ensembles.engine.sampling import Samples
from ensembles.estimators.base import Classifier, Regressor
from ensembles.estimators.docs import document
from ensembles.estimators.ensemble import Ensemble
from ensembles.estimators.fitted import Fit
from ensembles.estimators.growth import grow_as
from ensembles.estimators.training import TrainingSet
from ensembles.estimators.tree import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Ensemble):
    """An ensemble of trees that draw their candidate features afresh at each split."""

    _splitter: ClassVar[str] = "best"

    n_estimators: int = field(default=100, kw_only=False)
    max_depth: int | None = None
    min_samples_leaf: int | float = 1
    min_samples_split: int | float = 2
    min_weight_fraction_leaf: float = 0.0
    max_subset_levels: int | None = 8

    def _fit_members(self, data: TrainingSet, samples: Samples) -> Fit:
        trees = grow_as(self, self._splitter == "random", data, samples, self._n_jobs)
        return Fit(data.schema, data.classes, trees)

    def _unfitted_tree(self) -> DecisionTree:
        kind = DecisionTreeClassifier if isinstance(self, Classifier) else DecisionTreeRegressor
        shared = {item.name for item in fields(kind)} & vars(self).keys()
        return kind(splitter=self._splitter, **{name: getattr(self, name) for name in shared})


@dataclass(eq=False, repr=False, kw_only=True)
class ForestRegressor(Regressor, Forest):
    """The parameters of a forest for regression."""

    criterion: str = "squared_error"
    max_features: int | float | str | None = 1 / 3


@dataclass(eq=False, repr=False, kw_only=True)
class ForestClassifier(Classifier, Forest):
    """The parameters of a forest for classification."""

    criterion: str = "gini"
    max_features: int | float | str | None = "sqrt"
    voting: str = "soft"
    class_weight: Any = None
    balanced_draws: bool = False


@document
@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(ForestRegressor):
    """A random forest for a numeric response. With ``max_features=None`` it is bagged trees."""

    split_selection: str = "best"


@document
@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(ForestClassifier):
    """A random forest for class labels. With ``max_features=None`` it is bagged trees."""

    split_selection: str = "best"


@document
@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesRegressor(ForestRegressor):
    """Extremely randomised regression trees: each candidate gets one random threshold."""

    _splitter: ClassVar[str] = "random"
    bootstrap: bool = False


@document
@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesClassifier(ForestClassifier):
    """Extremely randomised classification trees: each candidate gets one random threshold."""

    _splitter: ClassVar[str] = "random"
    bootstrap: bool = False
