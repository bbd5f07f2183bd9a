"""Forests in which every feature competes with a shuffled copy of itself."""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.estimators.training import Encoded
from ensembles.importance.aggregation import average_decreases
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.shuffles import moved_rows
from ensembles.inputs import alignment, parameters, targets
from ensembles.inputs.schema import Schema
from ensembles.progress import progress
from ensembles.views import Predictor, Recipe, clusters_for, tables


class Contest:
    """A forest's settings and a checked table, ready to be fitted among shadows."""

    def __init__(
        self,
        forest: Predictor,
        X: Any,
        y: Any,
        groups: Any,
        sample_weight: Any,
        clusters: Any,
        random_state: Any,
    ) -> None:
        self.seed = parameters.seed(random_state)
        self.recipe = Recipe.of_members(forest, self.seed)
        alignment.require_same_order(X=X, y=y, sample_weight=sample_weight, clusters=clusters)
        self.X, self.names = tables.read_table(X, self.recipe.feature_names)
        self.groups = read_groups(groups, self.names, self.X)
        self.y, self.sample_weight = y, sample_weight
        self.present = targets.read_weights(sample_weight, self.X.shape[0]) > 0
        self.clusters = clusters_for(forest, self.X, clusters)
        self.criterion = ""

    def play(self, n_rounds: int, share: float = 1.0) -> tuple[Array, Array]:
        """The groups' decreases in impurity, and their shadows': each is rounds × groups.

        ``share`` is that of the rows which are shuffled.
        """
        table, d = Encoded.read(self.X), len(self.names)
        recipe = self.recipe.with_candidates_for(d).with_columns_twice()
        encodings = {j + shift: e for j, e in table.schema.encodings.items() for shift in (0, d)}
        scores = np.empty((n_rounds, 2 * d))
        shuffles = moved_rows(self.seed, n_rounds, self.present, self.clusters, share)
        with progress(n_rounds, "Refitting") as bar:
            for k, donors in enumerate(shuffles):
                doubled = np.hstack([table.values, table.values[donors]])
                both = Encoded(doubled, Schema(2 * d, None, encodings), frozen(doubled))
                fitted = recipe.fit(both, self.y, self.sample_weight, self.seed + k, self.clusters)
                model = fitted.of_members()
                decreases = average_decreases(model.trees.decreases(2 * d))
                scores[k], self.criterion = decreases * model.trees.impurity_unit, model.criterion
                bar.update()
        return self.groups.total(scores[:, :d]), self.groups.total(scores[:, d:])
