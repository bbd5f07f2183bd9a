"""How does a tree's error divide into bias and variance as the tree grows deeper?"""

from dataclasses import dataclass

import numpy as np

from ensembles import DecisionTreeRegressor
from ensembles.datasets import Friedman1, RegressionProblem, SineJump
from ensembles.diagnostics.bias_variance import bias_variance
from ensembles.experiments._shared.terms import fixed_inputs, term
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/01-one-tree.qmd"
SETTING = "the sine with a jump, with 100 rows"

PROBLEM = SineJump()
GRID = PROBLEM.grid(200)
N_ROWS = 100
N_SETS = 500
N_SHOWN = 12
DEPTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, None)
SHALLOW, MIDDLE = 2, 5
WIDER = {
    "on Friedman 1": {"problem": Friedman1()},
    "with 800 rows": {"n_rows": 800},
}


@dataclass(frozen=True)
class Depth:
    squared_bias: Number
    variance: Number
    test_error: Number
    training_error: Number
    fits: np.ndarray
    mean_fit: np.ndarray


@dataclass(frozen=True)
class TreeDepth(Result):
    n_sets: Number
    n_shown: Number
    noise_variance: Number
    shallow_depth: Number
    middle_depth: Number
    shallow: Depth
    middle: Depth
    full: Depth
    training_error_falls: Claim
    middle_is_best: Claim
    bump: Claim
    variance_dominates: Claim
    variance_is_noise: Claim
    depth_trades: Claim
    grid: np.ndarray
    truth: np.ndarray
    depths: np.ndarray  # of all but the last, fully grown, trees
    squared_biases: np.ndarray
    variances: np.ndarray
    test_errors: np.ndarray
    training_errors: np.ndarray


def measure(depth: int | None, seed: int, problem: RegressionProblem, n_rows: int) -> Depth:
    inputs = GRID if problem is PROBLEM else fixed_inputs(problem)
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0)
    study = bias_variance(tree, problem, inputs, n_rows=n_rows, n_sets=N_SETS, seed=seed, n_jobs=1)

    def fit(rng: np.random.Generator) -> tuple[float, np.ndarray]:
        X, y = problem.sample(n_rows, rng)
        return np.mean((tree.fit(X, y).predict(X) - y) ** 2), tree.predict(inputs)

    training_errors, fits = zip(*replicate(fit, N_SETS // 5, seed, n_jobs=1), strict=True)
    return Depth(
        squared_bias=term(study, "squared_bias", ".2f"),
        variance=term(study, "variance", ".2f"),
        test_error=Number.mean(study.errors + problem.noise**2, ".2f"),
        training_error=Number.mean(np.round(training_errors, 12), ".2f"),
        fits=np.array(fits[:N_SHOWN]),
        mean_fit=problem.truth(inputs) + study.bias_at,
    )


def run(seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS) -> TreeDepth:
    rows = {depth: measure(depth, seed, problem, n_rows) for depth in DEPTHS}
    biases, variances, test, training = (
        np.array([getattr(row, name).value for row in rows.values()])
        for name in ("squared_bias", "variance", "test_error", "training_error")
    )
    middle, noise = DEPTHS.index(MIDDLE), PROBLEM.noise**2
    return TreeDepth(
        n_sets=Number(N_SETS),
        n_shown=Number(N_SHOWN),
        noise_variance=Number(noise, ".2f"),
        shallow_depth=Number(SHALLOW),
        middle_depth=Number(MIDDLE),
        shallow=rows[SHALLOW],
        middle=rows[MIDDLE],
        full=rows[None],
        training_error_falls=Claim(
            "the training error falls all the way to zero",
            np.all(np.diff(training) < 0) and training[-1] == 0,
        ),
        middle_is_best=Claim(
            "the test error is least at about depth",
            test[middle] < 1.02 * test.min() and test[middle] < min(test[0], test[-1]),
        ),
        bump=Claim(
            "it has an early peak at depth two", variances[1] > max(variances[0], variances[2])
        ),
        variance_dominates=Claim(
            "even the best depth leaves far more variance than bias",
            variances[test.argmin()] > 5 * biases[test.argmin()],
        ),
        variance_is_noise=Claim(
            "its variance is a little more than that of the noise", 1 < variances[-1] / noise < 1.15
        ),
        depth_trades=Claim.general(
            "depth removes most of the bias, and a deep tree's error is mostly variance",
            biases[-1] < biases[0] / 2 and variances[-1] > 2 * biases[-1],
        ),
        grid=GRID[:, 0],
        truth=PROBLEM.truth(GRID),
        depths=np.array(DEPTHS[:-1]),
        squared_biases=biases,
        variances=variances,
        test_errors=test,
        training_errors=training,
    )
