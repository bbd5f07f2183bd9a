"""What does impurity importance tend to, and can out-of-bag rows take the noise out of it?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1, LinearNormal, RegressionProblem
from ensembles.experiments._shared.scores import positive
from ensembles.experiments._shared.segments import SEGMENTS
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/10-importance-limits.qmd"
SETTING = "bags on 250 and on 2,000 rows of a noisy linear problem, and the seven-segment display"

PROBLEM = LinearNormal([2, 1, 0], noise=2.0)
N_ROWS, FACTOR, N_TREES, N_SETS, N_DIGIT_TREES = 250, 8, 10, 20, 20_000
WIDER = {
    "on Friedman 1": {"problem": Friedman1(noise=3.0, n_features=6)},
    "with 1,000 and 8,000 rows": {"n_rows": 1000},
}


@dataclass(frozen=True)
class ImpurityLimit(Result):
    sizes: tuple[Number, Number]
    n_sets: Number
    noise_variance: Number
    explained: tuple[Number, ...]
    scores: dict[str, dict[str, tuple[Number, ...]]]  # by rows used, then by size
    is_the_same_sum: Claim
    noise_keeps_its_share: Claim
    repair_works: Claim
    segment: dict[str, dict[int, Number]]  # by name, then by number of candidates
    masking: Claim


def credits(
    tree: en.Structure, leaves: np.ndarray, y: np.ndarray, w: np.ndarray, d: int
) -> np.ndarray:
    """Each feature's steps in the prediction, times the responses of the rows that take them."""
    sums = np.bincount(leaves, w * (y - np.average(y, weights=w)), tree.node_count) / w.sum()
    found, means = np.zeros(d), tree.value[:, 0]
    for depth in range(tree.depth.max())[::-1]:
        nodes = np.flatnonzero((tree.depth == depth) & (tree.feature >= 0))
        for children in tree.children_left[nodes], tree.children_right[nodes]:
            sums[nodes] += sums[children]
            np.add.at(found, tree.feature[nodes], (means[children] - means[nodes]) * sums[children])
    return found


def one_bag(problem: RegressionProblem, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """The credits on the drawn rows and on the others, and the library's impurity importance."""
    X, y = problem.sample(n_rows, rng)
    bag = en.BaggingRegressor(n_estimators=N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    found = [
        [credits(member.tree_, leaves, y, w, X.shape[1]) for w in (counts, counts == 0)]
        for member, leaves, counts in zip(
            bag.estimators_, bag.apply(X).T, bag.inbag_counts_, strict=True
        )
    ]
    return np.vstack([np.mean(found, axis=0), en.impurity_importance(bag).importances_mean])


def run(seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = N_ROWS) -> ImpurityLimit:
    sizes = {"few": n_rows, "many": FACTOR * n_rows}
    studies = [
        replicate(partial(one_bag, problem, n), N_SETS, seed, n_jobs=1) for n in sizes.values()
    ]
    drawn, left_out, library = np.transpose(studies, (2, 1, 0, 3))  # data sets × sizes × features
    digits = {
        m: en.impurity_importance(
            en.ExtraTreesClassifier(
                N_DIGIT_TREES, criterion="entropy", max_features=m, random_state=seed
            ).fit(SEGMENTS, np.arange(len(SEGMENTS)))
        )
        for m in (1, 7)
    }
    segment = {
        name: {
            m: Number(s.importances_mean[j], ".2f", s.standard_error[j]) for m, s in digits.items()
        }
        for name, j in {"lower_left": 4, "lower_right": 5}.items()
    }
    strong, weak = (own[7].value / own[1].value for own in segment.values())
    return ImpurityLimit(
        sizes=(Number(N_ROWS), Number(FACTOR * N_ROWS)),
        n_sets=Number(N_SETS),
        noise_variance=Number(PROBLEM.noise**2),
        explained=tuple(map(Number, PROBLEM.slopes**2)),
        scores={
            rows: {
                size: tuple(Number.mean(each, ".1f") for each in table[:, k].T)
                for k, size in enumerate(sizes)
            }
            for rows, table in {"drawn": drawn, "left_out": left_out}.items()
        },
        is_the_same_sum=Claim.proved(
            "is exactly the impurity importance", np.allclose(drawn, library)
        ),
        noise_keeps_its_share=Claim.general(
            "more rows do not take the idle feature's credit away",
            positive(drawn[:, 1, -1] - 0.7 * drawn[:, 0, -1]),
        ),
        repair_works=Claim.general(
            "the idle feature falls to about zero",
            bool((abs(left_out[..., -1].mean(axis=0)) < drawn[..., -1].mean(axis=0) / 8).all()),
        ),
        segment=segment,
        masking=Claim("the strong features mask the weak", strong > 1.2 and weak < 0.6),
    )
