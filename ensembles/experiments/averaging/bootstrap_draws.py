"""How much does the share of distinct rows change from one bootstrap sample to the next?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.experiments._shared.bootstrap import draw_counts
from ensembles.ledger import Claim, Result

CHAPTER = "chapters/02-averaging.qmd"
SETTING = "bootstrap samples of 5 to 100 rows"

SIZES = (5, 10, 20, 50, 100)
N_SAMPLES = 40


@dataclass(frozen=True)
class BootstrapDraws(Result):
    scatter_shrinks: Claim
    counts: dict[int, np.ndarray]  # samples × rows, at each n
    distinct_share: np.ndarray  # sizes × samples
    running_mean: np.ndarray
    expected_share: np.ndarray


def run(seed: int = 0) -> BootstrapDraws:
    counts = {n: draw_counts(n, N_SAMPLES, seed) for n in SIZES}
    shares = np.array([(drawn > 0).mean(axis=1) for drawn in counts.values()])
    return BootstrapDraws(
        scatter_shrinks=Claim(
            "the more rows there are, the less the share varies",
            bool(np.all(np.diff([theory.distinct_share_variance(n) for n in SIZES]) < 0)),
        ),
        counts=counts,
        distinct_share=shares,
        running_mean=shares.cumsum(axis=1) / np.arange(1, N_SAMPLES + 1),
        expected_share=1 - theory.left_out_probability(np.array(SIZES)),
    )
