"""Should bagged classifiers vote, or average their probabilities?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ensembles import BaggingClassifier, DecisionTreeClassifier
from ensembles.datasets import Logistic
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "leaves of 20, on 300 rows of a logistic problem with one feature"

PROBLEM = Logistic([1.5])
N_ROWS = 300
LEAF = 20
N_SETS = 600
SIZES = np.array([1, 3, 5, 9, 15, 25, 51])  # odd, so that no vote is tied
FEW = 5
# Equally likely values of the one normal feature: a mean over them is an expected value.
INPUTS = ndtri((np.arange(200) + 0.5) / 200)[:, None]
TRUTH = PROBLEM.truth(INPUTS)[:, 1]
PROBE = 0.8


@dataclass(frozen=True)
class Rule:
    """One way of combining the trees."""

    at_probe: Number
    error_with_few: Number
    error_with_all: Number
    mean_score: np.ndarray
    errors: np.ndarray


@dataclass(frozen=True)
class VotesOrProbabilities(Result):
    n_rows: Number
    leaf: Number
    n_sets: Number
    few: Number
    n_trees: Number
    probe: Number
    least_error: Number
    probabilities: Rule
    votes: Rule
    votes_exaggerate: Claim
    probabilities_classify_better: Claim
    pure_leaves_agree: Claim
    truth: np.ndarray
    sizes: np.ndarray


def scores(rng: np.random.Generator, leaf: int = LEAF) -> np.ndarray:
    """The score for class 1 from probabilities and from votes: 2 × sizes × inputs."""
    tree = DecisionTreeClassifier(min_samples_leaf=leaf)
    bag = BaggingClassifier(tree, int(SIZES[-1]), random_state=int(rng.integers(2**31)), n_jobs=1)
    soft = bag.fit(*PROBLEM.sample(N_ROWS, rng)).predict_members(INPUTS)
    hard = bag.set_params(voting="hard").predict_members(INPUTS)
    return np.array([soft, hard])[..., 1].cumsum(axis=1)[:, SIZES - 1] / SIZES[:, None]


def misclassified(score: np.ndarray) -> np.ndarray:
    # A mean of fractions can be exactly a half; rounding must not decide such a tie.
    return np.where(score > 0.5 + 1e-9, 1 - TRUTH, TRUTH).mean(axis=-1)


def summarise(score: np.ndarray) -> Rule:
    errors = misclassified(score)
    return Rule(
        at_probe=Number.mean([np.interp(PROBE, TRUTH, one) for one in score[:, -1]], ".2f"),
        error_with_few=Number.mean(errors[:, np.searchsorted(SIZES, FEW)], ".1%"),
        error_with_all=Number.mean(errors[:, -1], ".1%"),
        mean_score=score[:, -1].mean(axis=0),
        errors=errors.mean(axis=0),
    )


def run(seed: int = 0) -> VotesOrProbabilities:
    soft, hard = np.stack(replicate(scores, N_SETS, seed, prefer="processes"), axis=1)
    probabilities, votes = summarise(soft), summarise(hard)
    gaps = votes.errors - probabilities.errors
    return VotesOrProbabilities(
        n_rows=Number(N_ROWS),
        leaf=Number(LEAF),
        n_sets=Number(N_SETS),
        few=Number(FEW),
        n_trees=Number(SIZES[-1]),
        probe=Number(PROBE, ".2f"),
        least_error=Number(float(misclassified(TRUTH)), ".1%"),
        probabilities=probabilities,
        votes=votes,
        votes_exaggerate=Claim(
            "averaged probabilities track the truth, and votes exaggerate it",
            abs(probabilities.at_probe.value - PROBE) < 0.02 and votes.at_probe.value > PROBE + 0.1,
        ),
        probabilities_classify_better=Claim(
            "probabilities also classify slightly better, most of all in a small bag",
            bool(np.all(gaps[1:] > 0) and gaps.max() < 0.02 and SIZES[gaps.argmax()] <= 9),
        ),
        pure_leaves_agree=Claim.proved(
            "the two rules give the same scores",
            np.array_equal(*scores(np.random.default_rng(seed), leaf=1)),
        ),
        truth=TRUTH,
        sizes=SIZES,
    )
