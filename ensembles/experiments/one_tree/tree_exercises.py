"""What are the answers to the exercises on a single tree?"""

from dataclasses import dataclass

import numpy as np

from ensembles import DecisionTreeClassifier, DecisionTreeRegressor
from ensembles.datasets import SineJump
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/01-one-tree.qmd"
SETTING = "the exercises' own small problems"

N_ROWS = 100
N_SETS = 1_000


@dataclass(frozen=True)
class TreeExercises(Result):
    impurity: Number
    decreases: tuple[Number, ...]
    cut: Number
    leaves: tuple[Number, ...]
    error_rate: Number
    gini_before: Number
    gini_after: Number
    board_decrease: Number
    two_levels_solve: Claim
    n_sets: Number
    many_values_win: Number
    logarithm_is_harmless: Claim
    stays_flat: Claim
    squared_bias: Number
    variance: Number
    test_error: Number


def picks_continuous(rng: np.random.Generator) -> bool:
    """Whether the root prefers continuous noise to two-valued noise."""
    X = np.column_stack([rng.integers(2, size=N_ROWS), rng.random(N_ROWS)])
    stump = DecisionTreeRegressor(max_depth=1, random_state=0).fit(X, rng.normal(size=N_ROWS))
    return stump.tree_.feature[0] == 1


def run(seed: int = 0) -> TreeExercises:
    x, y = np.arange(1.0, 5), np.array([1.0, 3, 8, 12])
    decreases = [k * (4 - k) / 16 * (y[:k].mean() - y[k:].mean()) ** 2 for k in (1, 2, 3)]
    stump = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_

    corners, colours = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    board = DecisionTreeClassifier(max_depth=2, random_state=0).fit(corners, colours)

    X, response = SineJump().sample(N_ROWS, seed)
    plain, logged = (DecisionTreeRegressor(max_depth=4).fit(Z, response) for Z in (X, np.log(X)))

    predictions, truth, noise_variance = np.array([4.0, 6, 8]), 5, 2
    squared_bias = (predictions.mean() - truth) ** 2
    return TreeExercises(
        impurity=Number(y.var()),
        decreases=tuple(Number(decrease, ".2f") for decrease in decreases),
        cut=Number(stump.threshold[0]),
        leaves=tuple(Number(value) for value in stump.value[1:, 0]),
        error_rate=Number(20 / 80),
        gini_before=Number(2 * (20 / 80) * (60 / 80)),
        gini_after=Number(50 / 80 * 2 * (20 / 50) * (30 / 50)),
        board_decrease=Number(board.tree_.decrease[0]),
        two_levels_solve=Claim.proved(
            "two levels classify all four corners correctly", board.score(corners, colours) == 1
        ),
        n_sets=Number(N_SETS),
        many_values_win=Number.mean(replicate(picks_continuous, N_SETS, seed, n_jobs=1), ".0%"),
        logarithm_is_harmless=Claim.proved(
            "every training row gets the same prediction as before",
            np.allclose(plain.predict(X), logged.predict(np.log(X))),
        ),
        stays_flat=Claim.proved(
            "the prediction stays at that of the last training row",
            np.allclose(plain.predict([[2.0], [100.0]]), plain.predict([[X.max()]])),
        ),
        squared_bias=Number(squared_bias),
        variance=Number(predictions.var(), ".2f"),
        test_error=Number(np.mean((predictions - truth) ** 2) + noise_variance, ".2f"),
    )
