"""Do outlier scores find the rows whose labels are wrong?"""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestClassifier, outlier_scores
from ensembles.datasets import Waveform
from ensembles.experiments._shared.scores import above
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "300 rows of waveform, with labels changed at random"

PROBLEM = Waveform()
N_ROWS, N_WRONG, N_TREES = 300, 15, 200
N_REPLICATIONS = 40


@dataclass(frozen=True)
class ProximityOutliers(Result):
    n_rows: Number
    n_wrong: Number
    n_classes: Number
    n_replications: Number
    found: Number
    found_by_chance: Number
    found_by_probability: Number
    finds_most: Claim
    probability_does_better: Claim
    scores: np.ndarray
    labels: np.ndarray
    is_wrong: np.ndarray


def suspicions(rng: np.random.Generator) -> np.ndarray:
    """Spoil the first rows' labels; return the labels and two measures of suspicion."""
    X, y = PROBLEM.sample(N_ROWS, rng)
    y[:N_WRONG] = (y[:N_WRONG] + rng.integers(1, PROBLEM.n_classes, N_WRONG)) % PROBLEM.n_classes
    forest = RandomForestClassifier(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    doubt = 1 - forest.predict_oob(X)[np.arange(N_ROWS), y]
    return np.array([y, outlier_scores(forest, X, y), doubt])


def run(seed: int = 0) -> ProximityOutliers:
    draws = np.array(replicate(suspicions, N_REPLICATIONS, seed))
    # Ties go to later rows, so that they never favour the spoilt ones.
    worst = np.argsort(draws[:, 1:], kind="stable")[..., -N_WRONG:]
    by_score, by_doubt = np.sum(worst < N_WRONG, axis=2).T
    return ProximityOutliers(
        n_rows=Number(N_ROWS),
        n_wrong=Number(N_WRONG),
        n_classes=Number(PROBLEM.n_classes),
        n_replications=Number(N_REPLICATIONS),
        found=Number.mean(by_score, ".1f"),
        found_by_chance=Number(N_WRONG**2 / N_ROWS, ".2f"),
        found_by_probability=Number.mean(by_doubt, ".1f"),
        finds_most=Claim("most of the wrong labels", by_score.mean() > N_WRONG / 2),
        probability_does_better=Claim(
            "does better still", above(Number.mean(by_doubt - by_score, ".1f"), 0)
        ),
        scores=draws[0, 1],
        labels=draws[0, 0],
        is_wrong=np.arange(N_ROWS) < N_WRONG,
    )
