"""How optimistic is an out-of-bag error that was also used to make choices?"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import comb

from ensembles import BaggingClassifier, DecisionTreeClassifier, oob_error_curve
from ensembles.datasets import Logistic
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "100 rows, of a logistic problem and of pure noise"

N_ROWS, N_TREES, N_FRESH, N_SETS = 100, 50, 500, 100
SLOPES = (1.0, 1.0, 0.5, 0.5, 0.0, 0.0)
SETTINGS = tuple(product((1, 2, 4, 8), (0.4, 0.6, 0.8, 1.0)))  # leaf size, sample size
N_NOISE, N_KEPT = 1000, 10


@dataclass(frozen=True)
class OobSelection(Result):
    n_rows: Number
    n_trees: Number
    n_sets: Number
    n_settings: Number
    unchosen_oob: Number
    unchosen_true: Number
    winner_oob: Number
    winner_true: Number
    mostly_illusion: Claim
    oob_by_tries: np.ndarray
    true_by_tries: np.ndarray

    n_noise: Number
    n_kept: Number
    screened_oob: Number
    screened_true: Number
    screening_leaks: Claim
    screened: np.ndarray


def errors(
    bag: BaggingClassifier, X: np.ndarray, y: np.ndarray, X_fresh: np.ndarray, truth: np.ndarray
) -> tuple[float, float]:
    """Return the out-of-bag error, and the error on new rows whose class chances are `truth`."""
    bag.set_params(n_estimators=N_TREES, n_jobs=1).fit(X, y)
    right = truth[np.arange(len(truth)), bag.predict(X_fresh)]
    return oob_error_curve(bag, X, y).error, 1 - right.mean()


def try_settings(rng: np.random.Generator) -> list[tuple[float, float]]:
    problem = Logistic(SLOPES)
    (X, y), X_fresh = problem.sample(N_ROWS, rng), problem.inputs(N_FRESH, rng)
    bags = [
        BaggingClassifier(
            DecisionTreeClassifier(min_samples_leaf=leaf), max_samples=size, random_state=rng
        )
        for leaf, size in SETTINGS
    ]
    return [
        errors(bags[k], X, y, X_fresh, problem.truth(X_fresh)) for k in rng.permutation(len(bags))
    ]


def screen_noise(rng: np.random.Generator) -> tuple[float, float]:
    X, y = rng.standard_normal((N_ROWS, N_NOISE)), rng.integers(2, size=N_ROWS)
    kept = np.argsort(-np.abs(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)))[:N_KEPT]
    X_fresh, y_fresh = rng.standard_normal((N_FRESH, N_KEPT)), rng.integers(2, size=N_FRESH)
    return errors(BaggingClassifier(random_state=rng), X[:, kept], y, X_fresh, np.eye(2)[y_fresh])


def winners(tried: np.ndarray, n_tries: int) -> np.ndarray:
    """Average the errors of the out-of-bag winner over all subsets of `n_tries` settings."""
    ranked = np.take_along_axis(tried, np.argsort(tried[..., :1], axis=1, kind="stable"), axis=1)
    n_worse = np.arange(len(SETTINGS))[::-1]
    wins = comb(n_worse, n_tries - 1) / comb(len(SETTINGS), n_tries)
    return (ranked * wins[:, None]).sum(axis=1)


def run(seed: int = 0) -> OobSelection:
    tried = np.array(replicate(try_settings, N_SETS, (seed, 0), prefer="processes"))
    oob, true = np.array([winners(tried, k + 1) for k in range(len(SETTINGS))]).transpose(2, 0, 1)
    screened = np.array(replicate(screen_noise, N_SETS, (seed, 1), prefer="processes"))
    return OobSelection(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        n_settings=Number(len(SETTINGS)),
        unchosen_oob=Number.mean(oob[0], ".0%"),
        unchosen_true=Number.mean(true[0], ".0%"),
        winner_oob=Number.mean(oob[-1], ".0%"),
        winner_true=Number.mean(true[-1], ".0%"),
        mostly_illusion=Claim(
            "nearly all of the apparent gain is an illusion",
            np.mean(true[0] - true[-1]) < 0.2 * np.mean(oob[0] - oob[-1]),
        ),
        oob_by_tries=oob.mean(axis=1),
        true_by_tries=true.mean(axis=1),
        n_noise=Number(N_NOISE),
        n_kept=Number(N_KEPT),
        screened_oob=Number.mean(screened[:, 0], ".0%"),
        screened_true=Number.mean(screened[:, 1], ".0%"),
        screening_leaks=Claim(
            "the out-of-bag error reports skill where none can exist",
            screened[:, 0].mean() < 0.35 and abs(screened[:, 1].mean() - 0.5) < 0.01,
        ),
        screened=screened,
    )
