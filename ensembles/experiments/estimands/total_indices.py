"""Do a forest's scores come to the total Sobol effects of Friedman 1 as the rows grow?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1
from ensembles.experiments._shared.formula import Formula
from ensembles.experiments._shared.limits import MEASURES, as_variances
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/10-importance-limits.qmd"
SETTING = "default forests on 125 to 8,000 rows of Friedman 1"

SIZES, N_SETS, SHOWN, WORKED = (125, 500, 2000, 8000), 8, 500, 2


@dataclass(frozen=True)
class TotalIndices(Result):
    n_sets: Number
    shown: Number
    largest: Number
    variance: Number
    alone: tuple[Number, ...]
    total: tuple[Number, ...]
    doubled_bowl: Number
    forest_bowl: Number
    perfect_model_doubles: Claim
    all_fall_short: Claim
    rows_help: Claim
    sizes: np.ndarray
    shares_of_target: np.ndarray  # sizes × measures × features


def exact() -> tuple[np.ndarray, np.ndarray, float]:
    """Each feature's effect alone and in total, and the variance of the function."""
    x = (np.arange(1000) + 0.5) / 1000
    pair = 10 * np.sin(np.pi * x * x[:, None])
    others = [(20 * (x - 0.5) ** 2).var(), (10 * x).var(), (5 * x).var()]
    alone, total = pair.mean(axis=0).var(), pair.var(axis=0).mean()
    return np.r_[alone, alone, others], np.r_[total, total, others], pair.var() + sum(others)


def run(seed: int = 0) -> TotalIndices:
    problem, (alone, total, variance) = Friedman1(), exact()
    found = np.stack(
        [replicate(partial(as_variances, problem, n, 5), N_SETS, seed) for n in SIZES], 1
    )
    perfect = en.permutation_importance(
        Formula(problem.truth),
        *problem.sample(50_000, seed),
        loss="squared_error",
        random_state=seed,
    )
    shares = found / total
    overall = shares.mean(axis=3)
    return TotalIndices(
        n_sets=Number(N_SETS),
        shown=Number(SHOWN),
        largest=Number(SIZES[-1]),
        variance=Number(variance, ".1f"),
        alone=tuple(Number(value, ".1f") for value in alone),
        total=tuple(Number(value, ".1f") for value in total),
        doubled_bowl=Number(2 * total[WORKED], ".1f"),
        forest_bowl=Number.mean(
            2 * found[:, SIZES.index(SHOWN), MEASURES.index("shuffled"), WORKED], ".1f"
        ),
        perfect_model_doubles=Claim.proved(
            "shuffling the true function's inputs gives just that",
            np.allclose(perfect.importances_mean[:5], 2 * total, rtol=0.04),
        ),
        all_fall_short=Claim(
            "every measure falls short", positive(1 - overall.reshape(N_SETS, -1))
        ),
        rows_help=Claim(
            "all of them climb towards the target", positive(overall[:, -1] - overall[:, 1])
        ),
        sizes=np.array(SIZES),
        shares_of_target=shares.mean(axis=0),
    )
