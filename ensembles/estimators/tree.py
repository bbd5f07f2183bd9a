"""Single decision trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.sampling import COUNT, Sampler
from ensembles.estimators.base import Classifier, Model, Regressor
from ensembles.estimators.docs import document
from ensembles.estimators.fitted import Fit
from ensembles.estimators.growth import grow_as
from ensembles.estimators.structure import LEAF, Structure, unpack
from ensembles.estimators.training import TrainingSet
from ensembles.inputs import parameters


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTree(Model):
    """The parameters and methods of a tree for either task."""

    splitter: str = "best"
    split_selection: str = "best"
    max_features: int | float | str | None = None
    max_depth: int | None = None
    min_samples_leaf: int | float = 1
    min_samples_split: int | float = 2
    min_weight_fraction_leaf: float = 0.0
    max_subset_levels: int | None = 8
    random_state: Any = None

    @property
    def tree_(self) -> Structure:
        """The fitted nodes as plain arrays."""
        fit = self._fit
        return unpack(self._trees(fit), fit.schema)

    def get_depth(self) -> int:
        """The number of splits on the longest path."""
        return int(self.tree_.depth.max())

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return int(np.count_nonzero(self.tree_.feature == LEAF))

    def apply(self, X: Any) -> Array:
        """The index of the leaf that each row reaches."""
        return super().apply(X)[:, 0]

    @property
    def _random_cuts(self) -> bool:
        return parameters.option("splitter", self.splitter, ("best", "random")) == "random"

    def _learn(self, data: TrainingSet) -> Fit:
        sampler, n_features = Sampler(parameters.seed(self.random_state), 1, 1), data.X.shape[1]
        samples = sampler.samples((data.weights[None] > 0).astype(COUNT), n_features, n_features)
        return Fit(data.schema, data.classes, grow_as(self, self._random_cuts, data, samples, 1))


@document
@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeRegressor(Regressor, DecisionTree):
    """A regression tree with exact splits."""

    criterion: str = "squared_error"


@document
@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeClassifier(Classifier, DecisionTree):
    """A classification tree with exact splits."""

    criterion: str = "gini"
    class_weight: Any = None
