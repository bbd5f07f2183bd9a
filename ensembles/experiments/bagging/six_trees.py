"""What do bootstrap trees and their average look like on one training set?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, DecisionTreeRegressor
from ensembles.datasets import SineJump
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "the sine with a jump, with 100 rows"

N_ROWS = 100
N_TREES = 200
N_SHOWN = 6


@dataclass(frozen=True)
class SixTrees(Result):
    n_rows: Number
    n_trees: Number
    n_shown: Number
    tree_error: Number
    member_error: Number
    bag_error: Number
    bag_wins: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    truth: np.ndarray
    trees: np.ndarray
    average: np.ndarray


def run(seed: int = 0) -> SixTrees:
    problem = SineJump()
    X, y = problem.sample(N_ROWS, seed)
    grid = problem.grid(1000)
    truth = problem.truth(grid)
    tree = DecisionTreeRegressor().fit(X, y).predict(grid)
    bag = BaggingRegressor(n_estimators=N_TREES, random_state=seed).fit(X, y)
    members, average = bag.predict_members(grid), bag.predict(grid)
    tree_error, member_error, bag_error = (
        Number.draw(np.mean((prediction - truth) ** 2), ".3f")
        for prediction in (tree, members, average)
    )
    return SixTrees(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_shown=Number(N_SHOWN),
        tree_error=tree_error,
        member_error=member_error,
        bag_error=bag_error,
        bag_wins=Claim.draw(
            "the average beats both", bag_error.value < min(tree_error.value, member_error.value)
        ),
        x=X[:, 0],
        y=y,
        grid=grid[:, 0],
        truth=truth,
        trees=members[:N_SHOWN],
        average=average,
    )
