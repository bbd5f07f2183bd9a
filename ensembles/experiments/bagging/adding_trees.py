"""How does a bag built by hand change as its trees are added?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, DecisionTreeRegressor
from ensembles.datasets import SineJump
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "the sine with a jump, with 100 rows"

N_ROWS = 100
SIZES = np.array([*range(1, 11), 15, 20, 30, 50, 100, 200])


@dataclass(frozen=True)
class AddingTrees(Result):
    error: Number
    tree_error: Number
    library_error: Number
    levels_off: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    truth: np.ndarray
    sizes: np.ndarray
    newest: np.ndarray
    averages: np.ndarray
    errors: np.ndarray


def run(seed: int = 0) -> AddingTrees:
    problem = SineJump()
    X, y = problem.sample(N_ROWS, seed)
    grid = problem.grid(1000)
    truth = problem.truth(grid)
    samples = np.random.default_rng(seed + 1).integers(N_ROWS, size=(SIZES[-1], N_ROWS))
    trees = np.array([DecisionTreeRegressor().fit(X[i], y[i]).predict(grid) for i in samples])
    averages = trees.cumsum(axis=0)[SIZES - 1] / SIZES[:, None]
    errors = ((averages - truth) ** 2).mean(axis=1)
    tree = DecisionTreeRegressor().fit(X, y).predict(grid)
    library = BaggingRegressor(n_estimators=len(trees), random_state=seed).fit(X, y).predict(grid)
    shown = slice(None, None, 3)
    return AddingTrees(
        error=Number.draw(errors[-1], ".3f"),
        tree_error=Number.draw(np.mean((tree - truth) ** 2), ".3f"),
        library_error=Number.draw(np.mean((library - truth) ** 2), ".3f"),
        levels_off=Claim.draw(
            "the error falls quickly and then stops, well above zero",
            errors[9] < 1.25 * errors[-1] and errors[0] / 4 < errors[-1] < errors[0] / 1.5,
        ),
        x=X[:, 0],
        y=y,
        grid=grid[shown, 0],
        truth=truth[shown],
        sizes=SIZES,
        newest=trees[SIZES - 1, shown],
        averages=averages[:, shown],
        errors=errors,
    )
