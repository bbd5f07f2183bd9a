"""Solutions to the exercises on where importance misleads."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from ensembles.ledger import Number, Result

CHAPTER = "chapters/09-misleading-importance.qmd"

SLOPE = 2


@dataclass(frozen=True)
class MisleadingExercises(Result):
    one_of_four: Number
    sum_of_four: Number
    all_four: Number
    dropped: Number
    correlation_for_half: Number
    opposed_original: Number
    opposed_copy: Number
    one_voter: Number
    all_voters: Number


def shuffled(weight: float) -> float:
    """The cost of shuffling a standard normal feature on which a perfect model puts `weight`."""
    return 2 * weight**2


def vote_error(n_shuffled: int, n_voters: int = 5) -> float:
    """The chance that a majority is wrong when some of its perfect voters toss coins."""
    return float(binom.sf(n_voters // 2, n_shuffled, 0.5))


def run(seed: int = 0) -> MisleadingExercises:
    return MisleadingExercises(
        one_of_four=Number(shuffled(SLOPE / 4)),
        sum_of_four=Number(4 * shuffled(SLOPE / 4)),
        all_four=Number(shuffled(SLOPE)),
        dropped=Number(SLOPE**2 * (1 - 0.9**2), ".2f"),
        correlation_for_half=Number(np.sqrt(0.5), ".2f"),
        opposed_original=Number(shuffled(SLOPE + 3)),
        opposed_copy=Number(shuffled(-3)),
        one_voter=Number(vote_error(1)),
        all_voters=Number(vote_error(5)),
    )
