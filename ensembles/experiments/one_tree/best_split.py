"""Which of all possible cuts does a regression tree make first?"""

from dataclasses import dataclass

import numpy as np

from ensembles import DecisionTreeRegressor
from ensembles.datasets import SineJump
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/01-one-tree.qmd"
SETTING = "the sine with a jump"

N_ROWS = 100


@dataclass(frozen=True)
class BestSplit(Result):
    n_rows: Number
    n_cuts: Number
    frequency: Number
    phase: Number
    jump: Number
    jump_at: Number
    noise: Number
    impurity: Number
    cut: Number
    decrease: Number
    grower_agrees: Claim
    x: np.ndarray
    y: np.ndarray
    grid: np.ndarray
    truth: np.ndarray
    stump: np.ndarray
    cuts: np.ndarray
    decreases: np.ndarray


def run(seed: int = 0) -> BestSplit:
    problem = SineJump()
    X, y = problem.sample(N_ROWS, seed)
    x, grid = X[:, 0], problem.grid(1000)
    cuts = (np.sort(x)[:-1] + np.sort(x)[1:]) / 2
    after = [sum(side.mean() * y[side].var() for side in (x <= cut, x > cut)) for cut in cuts]
    decreases = y.var() - np.array(after)
    cut = cuts[decreases.argmax()]
    stump = DecisionTreeRegressor(max_depth=1).fit(X, y)
    return BestSplit(
        n_rows=Number(N_ROWS),
        n_cuts=Number(len(cuts)),
        frequency=Number(problem.frequency),
        phase=Number(problem.phase),
        jump=Number(problem.jump),
        jump_at=Number(problem.jump_at),
        noise=Number(problem.noise),
        impurity=Number.draw(y.var(), ".3f"),
        cut=Number.draw(cut, ".3f"),
        decrease=Number.draw(decreases.max(), ".3f"),
        grower_agrees=Claim.proved(
            "the library's tree makes the same cut", np.isclose(stump.tree_.threshold[0], cut)
        ),
        x=x,
        y=y,
        grid=grid[:, 0],
        truth=problem.truth(grid),
        stump=stump.predict(grid),
        cuts=cuts,
        decreases=decreases,
    )
