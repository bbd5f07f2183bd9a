"""What are the answers to the pencil-and-paper exercises on bagging?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Number, Result

CHAPTER = "chapters/03-bagging.qmd"


@dataclass(frozen=True)
class BaggingExercises(Result):
    correlation: Number
    floor: Number
    with_ten: Number
    mean_probability: Number
    vote_share: Number


def run(seed: int = 0) -> BaggingExercises:
    with_one, with_two = 8, 5
    correlation = 2 * with_two / with_one - 1
    probabilities = np.array([0.55, 0.6, 0.05])
    return BaggingExercises(
        correlation=Number(correlation),
        floor=Number(correlation * with_one),
        with_ten=Number(theory.variance_of_average(with_one, correlation, 10)),
        mean_probability=Number(probabilities.mean(), ".2f"),
        vote_share=Number((probabilities > 0.5).mean(), ".2f"),
    )
