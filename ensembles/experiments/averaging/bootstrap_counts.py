"""Which rows does a bootstrap sample contain, and how often?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binom, poisson

from ensembles import theory
from ensembles.experiments._shared.bootstrap import draw_counts
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/02-averaging.qmd"
SETTING = "bootstrap samples of 12 and of 1,000 rows"

N_ROWS, N_SAMPLES = 12, 8
MEDIUM, LARGE = 100, 1000
N_REPLICATIONS = 2000


@dataclass(frozen=True)
class BootstrapCounts(Result):
    n_rows: Number
    n_samples: Number
    n_cells: Number
    empty_cells: Number
    expected_empty_cells: Number
    empty_cells_sd: Number
    every_row_rests: Claim
    counts: np.ndarray

    medium: Number
    left_out: dict[int, Number]
    left_out_limit: Number
    distinct_limit: Number
    sizes: np.ndarray
    left_out_by_size: np.ndarray

    large: Number
    n_replications: Number
    distinct_share: Number
    expected_distinct_share: Number
    distinct_share_sd: Number
    repeated_share: Number
    shared_share: Number
    counts_are_poisson: Claim
    times_drawn: np.ndarray
    observed_shares: np.ndarray
    poisson_shares: np.ndarray


def run(seed: int = 0) -> BootstrapCounts:
    grid = draw_counts(N_ROWS, N_SAMPLES, seed)
    counts = draw_counts(LARGE, N_REPLICATIONS, seed)
    drawn = counts > 0
    times = np.arange(6)
    observed = np.array([np.mean(counts == k) for k in times])
    sizes = np.arange(2, LARGE + 1)
    return BootstrapCounts(
        n_rows=Number(N_ROWS),
        n_samples=Number(N_SAMPLES),
        n_cells=Number(grid.size),
        empty_cells=Number.draw(np.sum(grid == 0)),
        expected_empty_cells=Number(grid.size * theory.left_out_probability(N_ROWS), ".1f"),
        empty_cells_sd=Number(
            N_ROWS * np.sqrt(N_SAMPLES * theory.distinct_share_variance(N_ROWS)), ".1f"
        ),
        every_row_rests=Claim.draw(
            "every row is left out of at least one sample", bool((grid == 0).any(axis=0).all())
        ),
        counts=grid,
        medium=Number(MEDIUM),
        left_out={n: Number(theory.left_out_probability(n), ".3f") for n in (N_ROWS, MEDIUM)},
        left_out_limit=Number(np.exp(-1), ".3f"),
        distinct_limit=Number(1 - np.exp(-1), ".1%"),
        sizes=sizes,
        left_out_by_size=theory.left_out_probability(sizes),
        large=Number(LARGE),
        n_replications=Number(N_REPLICATIONS),
        distinct_share=Number.mean(drawn.mean(axis=1), ".1%"),
        expected_distinct_share=Number(1 - theory.left_out_probability(LARGE), ".1%"),
        distinct_share_sd=Number(np.sqrt(theory.distinct_share_variance(LARGE)), ".1%"),
        repeated_share=Number(binom.sf(1, LARGE, 1 / LARGE), ".0%"),
        shared_share=Number((1 - theory.left_out_probability(LARGE)) ** 2, ".0%"),
        counts_are_poisson=Claim.proved(
            "the counts follow a Poisson distribution with mean one",
            bool(np.allclose(observed, poisson.pmf(times, 1), rtol=0, atol=0.002)),
        ),
        times_drawn=times,
        observed_shares=observed,
        poisson_shares=poisson.pmf(times, 1),
    )
