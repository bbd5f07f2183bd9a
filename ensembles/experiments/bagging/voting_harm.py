"""Can a vote misclassify more often than its members?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ensembles import BaggingClassifier, theory
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "300 rows of a logistic problem with a rare class"

N_ROWS = 300
N_TEST_ROWS = 1_000
N_TREES = 51
N_SETS = 150
SLOPES = np.array([1.5, 1.0, 0.0, 0.0, 0.0])
INTERCEPT = -3.0
EASY_SHARE, EASY_ERROR, HARD_ERROR = 0.9, 0.1, 0.6


@dataclass(frozen=True)
class Scores:
    error: Number
    rare_error: Number
    brier: Number
    row_errors: np.ndarray


@dataclass(frozen=True)
class VotingHarm(Result):
    n_rows: Number
    n_test_rows: Number
    n_trees: Number
    n_sets: Number
    rare_share: Number
    member: Scores
    vote: Scores
    amplifies: Claim
    rare_class_suffers: Claim
    near_base_rate: Claim
    easy_share: Number
    easy_error: Number
    hard_error: Number
    one_voter_error: Number
    best_size: Number
    best_error: Number
    limit_error: Number
    is_rare: np.ndarray
    sizes: np.ndarray
    error_by_size: np.ndarray


def sample(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    X = rng.standard_normal((n, len(SLOPES)))
    return X, rng.random(n) < expit(INTERCEPT + X @ SLOPES)


def summarise(wrong: np.ndarray, brier: np.ndarray, is_rare: np.ndarray) -> Scores:
    return Scores(
        error=Number.mean(wrong.mean(axis=1), ".1%"),
        rare_error=Number.mean(wrong[:, is_rare].mean(axis=1), ".0%"),
        brier=Number.mean(brier.mean(axis=1), ".3f"),
        row_errors=wrong.mean(axis=0),
    )


def run(seed: int = 0) -> VotingHarm:
    # The test rows are part of the question, so they do not change with the seed.
    X_test, is_rare = sample(N_TEST_ROWS, np.random.default_rng(0))

    def share_of_trees_wrong(rng: np.random.Generator) -> np.ndarray:
        bag = BaggingClassifier(n_estimators=N_TREES, voting="hard", n_jobs=1)
        bag.set_params(random_state=int(rng.integers(2**31))).fit(*sample(N_ROWS, rng))
        return np.abs(bag.predict_proba(X_test)[:, 1] - is_rare)

    wrong = np.array(replicate(share_of_trees_wrong, N_SETS, seed, prefer="processes"))
    # A tree with pure leaves says 0 or 1, so its Brier score is its error rate.
    member = summarise(wrong, wrong, is_rare)
    vote = summarise(wrong > 0.5, wrong**2, is_rare)
    change = vote.row_errors - member.row_errors

    sizes = np.arange(1, 202, 2)
    errors = EASY_SHARE * theory.vote_error(EASY_ERROR, sizes)
    errors += (1 - EASY_SHARE) * theory.vote_error(HARD_ERROR, sizes)
    return VotingHarm(
        n_rows=Number(N_ROWS),
        n_test_rows=Number(N_TEST_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        rare_share=Number(is_rare.mean(), ".0%"),
        member=member,
        vote=vote,
        amplifies=Claim(
            "the vote helps where a tree is usually right, and hurts where it is usually wrong",
            np.mean(change[member.row_errors < 0.4] < 0) > 0.95
            and np.mean(change[member.row_errors > 0.6] > 0) > 0.95,
        ),
        rare_class_suffers=Claim(
            "the vote makes fewer mistakes in all, and misses more of the rare class",
            vote.error.value < member.error.value
            and vote.rare_error.value > member.rare_error.value,
        ),
        near_base_rate=Claim(
            "about what it would score by always naming the common class",
            abs(vote.error.value - is_rare.mean()) < 0.01,
        ),
        easy_share=Number(EASY_SHARE, ".0%"),
        easy_error=Number(EASY_ERROR),
        hard_error=Number(HARD_ERROR),
        one_voter_error=Number(errors[0], ".1%"),
        best_size=Number(sizes[errors.argmin()]),
        best_error=Number(errors.min(), ".1%"),
        limit_error=Number(1 - EASY_SHARE, ".1%"),
        is_rare=is_rare,
        sizes=sizes,
        error_by_size=errors,
    )
