"""The answers to the exercises on forest weights and proximities."""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor, effective_neighbours, forest_weights
from ensembles.datasets import Friedman1
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "200 rows of Friedman 1"

RESPONSES = np.array([2, 4, 6, 12])
COUNTS_IN_LEAF = np.array([[2, 1, 1, 0], [0, 0, 1, 1]])
N_ROWS, N_TREES, N_REPLICATIONS = 200, 200, 20


@dataclass(frozen=True)
class NeighbourExercises(Result):
    weights: tuple[Number, ...]
    prediction: Number
    neighbours: Number
    median: Number
    nearest_weight: Number
    bagged_nearest_count: Number
    own_weight: Number
    training_error: Number
    out_of_bag_error: Number
    residuals_shrink: Claim
    listed_rows: Number
    listed_neighbours: Number
    listed_prediction: Number


def own_weight_and_errors(rng: np.random.Generator) -> list[float]:
    X, y = Friedman1().sample(N_ROWS, rng)
    forest = RandomForestRegressor(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    errors = [np.mean((y - p) ** 2) for p in (forest.predict(X), forest.predict_oob(X))]
    return [forest_weights(forest, X, X).diagonal().mean(), *errors]


def run(seed: int = 0) -> NeighbourExercises:
    weights = (COUNTS_IN_LEAF / COUNTS_IN_LEAF.sum(axis=1, keepdims=True)).mean(axis=0)
    by_rank = (1 - np.exp(-1)) * np.exp(-np.arange(40))
    own, training, out_of_bag = np.transpose(replicate(own_weight_and_errors, N_REPLICATIONS, seed))

    X, y = Friedman1().sample(501, 0)
    forest = RandomForestRegressor(min_samples_leaf=5, random_state=0).fit(X[1:], y[1:])
    return NeighbourExercises(
        weights=tuple(map(Number, weights)),
        prediction=Number(np.sum(weights * RESPONSES)),
        neighbours=Number(1 / np.sum(weights**2), ".2f"),
        median=Number(np.quantile(RESPONSES, 0.5, weights=weights, method="inverted_cdf")),
        nearest_weight=Number(by_rank[0], ".3f"),
        bagged_nearest_count=Number(1 / np.sum(by_rank**2), ".2f"),
        own_weight=Number.mean(own, ".2f"),
        training_error=Number.mean(training, ".2f"),
        out_of_bag_error=Number.mean(out_of_bag, ".1f"),
        residuals_shrink=Claim.proved(
            "the ratio is close to $e^{-2}$",
            abs(training.mean() / out_of_bag.mean() - np.exp(-2)) < 0.01,
        ),
        listed_rows=Number.draw(forest_weights(forest, X[1:], X[:1]).nnz),
        listed_neighbours=Number.draw(effective_neighbours(forest, X[1:], X[:1]).item(), ".0f"),
        listed_prediction=Number.draw(forest.predict(X[:1]).item(), ".4f"),
    )
