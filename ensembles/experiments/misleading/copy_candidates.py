"""How does the number of candidate features divide the credit between a feature and its copy?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import NearCopy
from ensembles.experiments._shared.scores import positive, spread
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "1,000 rows of a linear problem with a near-copy"

N_ROWS, N_TREES, LEAF, N_SETS = 1000, 50, 5, 40
CANDIDATES = (4, 3, 2, 1)
PROBLEM = NearCopy()


class CurvedCopy(NearCopy):
    def truth(self, X: np.ndarray) -> np.ndarray:
        return 2 * np.sin(2 * X[:, 0]) + np.abs(X[:, 2])


WIDER = {
    "on curved effects with a looser copy": {"problem": CurvedCopy(0.95)},
    "with 4,000 rows": {"n_rows": 4000},
}


@dataclass(frozen=True)
class Row:
    original: Number
    copy: Number
    second: Number
    together: Number


@dataclass(frozen=True)
class CopyCandidates(Result):
    n_sets: Number
    by_m: dict[int, Row]
    original_sd: Number
    evens_out: Claim
    sum_shrinks: Claim
    together_steadier: Claim


def measure(problem: NearCopy, n_rows: int, rng: np.random.Generator) -> list[np.ndarray]:
    (X, y), test = problem.sample(n_rows, rng), problem.sample(n_rows, rng)
    return [
        en.permutation_importance(
            en.RandomForestRegressor(
                N_TREES, max_features=m, min_samples_leaf=LEAF, random_state=rng, n_jobs=1
            ).fit(X, y),
            *test,
            loss="squared_error",
            groups=[0, 1, 2, [0, 1]],
            n_repeats=1,
            random_state=rng,
            n_jobs=1,
        ).importances_mean
        for m in CANDIDATES
    ]


def run(seed: int = 0, problem: NearCopy = PROBLEM, n_rows: int = N_ROWS) -> CopyCandidates:
    scores = np.array(replicate(partial(measure, problem, n_rows), N_SETS, seed))
    original, copy, _, together = np.moveaxis(scores, -1, 0)
    means = together.mean(axis=0)
    return CopyCandidates(
        n_sets=Number(N_SETS),
        by_m={
            m: Row(*(Number.mean(column, ".1f") for column in scores[:, i].T))
            for i, m in enumerate(CANDIDATES)
        },
        original_sd=spread(original[:, 0], ".1f"),
        evens_out=Claim.general(
            "the fewer the candidates, the more evenly the two share the credit",
            bool(np.all(np.diff((original - copy).mean(axis=0)) < 0)),
        ),
        sum_shrinks=Claim(
            "their two scores add up to less than the score of the pair",
            positive(together - original - copy),
        ),
        together_steadier=Claim(
            "the pair's score changes far less with the number of candidates",
            np.ptp(means) / means.max() < 0.5 * np.ptp(original.mean(axis=0)) / original.mean(0)[0],
        ),
    )
