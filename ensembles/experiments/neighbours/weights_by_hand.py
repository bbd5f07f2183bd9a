"""How do three small trees share their weight among eight rows?"""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor, effective_neighbours, forest_weights, proximities
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "three stumps on eight rows"

X = np.arange(1.0, 9.0)[:, None]
Y = np.array([1.0, 2.0, 2.0, 4.0, 5.0, 7.0, 8.0, 8.0])
QUERY = np.array([[4.2]])
N_TREES = 3


@dataclass(frozen=True)
class WeightsByHand(Result):
    n_rows: Number
    n_trees: Number
    query: Number
    prediction: Number
    weighted_sum: Number
    neighbours: Number
    some_get_nothing: Claim
    x: np.ndarray
    y: np.ndarray
    counts: np.ndarray
    in_leaf: np.ndarray
    weights: np.ndarray
    proximities: np.ndarray


def run(seed: int = 0) -> WeightsByHand:
    forest = RandomForestRegressor(N_TREES, max_depth=1, random_state=seed).fit(X, Y)
    weights = forest_weights(forest, X, QUERY).toarray()[0]
    return WeightsByHand(
        n_rows=Number(len(Y)),
        n_trees=Number(N_TREES),
        query=Number(QUERY.item()),
        prediction=Number.draw(forest.predict(QUERY).item(), ".3f"),
        weighted_sum=Number.draw(np.sum(weights * Y), ".3f"),
        neighbours=Number.draw(effective_neighbours(forest, X, QUERY).item(), ".1f"),
        some_get_nothing=Claim.draw(
            "a row that a tree did not draw gets nothing from it, even inside the leaf",
            bool(((forest.apply(X) == forest.apply(QUERY)).T & (forest.inbag_counts_ == 0)).any()),
        ),
        x=X[:, 0],
        y=Y,
        counts=forest.inbag_counts_,
        in_leaf=(forest.apply(X) == forest.apply(QUERY)).T,
        weights=weights,
        proximities=proximities(forest, QUERY, X).toarray()[0],
    )
