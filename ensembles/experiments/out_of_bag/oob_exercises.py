"""What are the answers to the exercises on out-of-bag error?"""

import math
from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestClassifier
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "20 rows with 200 useless features"

RESPONSES = np.array([2, 4, 6, 9])
COUNTS = np.array([[2, 1, 1, 0], [0, 2, 0, 2], [0, 4, 0, 0]])
PREDICTIONS = np.array([[2, 4, 6, 6], [4, 4, 9, 9], [4, 4, 4, 4]])
N_SETS = 200


@dataclass(frozen=True)
class OobExercises(Result):
    predictions: dict[int, Number]
    by_hand_error: Number
    training_error: Number

    excess: Number
    trees_needed: Number
    subsample_excess: Number

    standard_error: Number
    rows_needed: Number

    twin_seen: Number
    four_twins_seen: Number

    n_sets: Number
    balanced_error: Number
    worse_than_guessing: Claim


def balanced_noise(rng: np.random.Generator) -> float:
    bag = RandomForestClassifier(oob_score=True, random_state=rng, n_jobs=1)
    return 1 - bag.fit(rng.random((20, 200)), np.arange(20) % 2).oob_score_


def run(seed: int = 0) -> OobExercises:
    scored = np.flatnonzero((COUNTS == 0).any(axis=0))
    oob = PREDICTIONS[:, scored].mean(axis=0, where=COUNTS[:, scored] == 0)
    spread, error_rate = 6, 0.16
    balanced = Number.mean(replicate(balanced_noise, N_SETS, seed, prefer="processes"), ".0%")
    return OobExercises(
        predictions={
            row + 1: Number(value) for row, value in zip(scored.tolist(), oob, strict=True)
        },
        by_hand_error=Number(np.mean((oob - RESPONSES[scored]) ** 2), ".2f"),
        training_error=Number(np.mean((PREDICTIONS.mean(axis=0) - RESPONSES) ** 2), ".2f"),
        excess=Number((math.e - 1) * spread / 100, ".2f"),
        trees_needed=Number(math.ceil((math.e - 1) * spread / 0.02)),
        subsample_excess=Number((1 / (1 - 0.9) - 1) * spread / 100, ".2f"),
        standard_error=Number(math.sqrt(error_rate * (1 - error_rate) / 400), ".1%"),
        rows_needed=Number(round(error_rate * (1 - error_rate) / 0.005**2)),
        twin_seen=Number(1 - math.exp(-1), ".0%"),
        four_twins_seen=Number(1 - math.exp(-4), ".0%"),
        n_sets=Number(N_SETS),
        balanced_error=balanced,
        worse_than_guessing=Claim("it is worse than guessing", balanced.value > 0.55),
    )
