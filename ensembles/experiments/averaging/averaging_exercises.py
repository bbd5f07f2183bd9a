"""What are the answers to the exercises on averaging?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife

CHAPTER = "chapters/02-averaging.qmd"
SETTING = "the exercise's own numbers"

N_REPLICATIONS = 40_000


@dataclass(frozen=True)
class Terms:
    member_error: Number
    ensemble_error: Number
    ambiguity: Number


@dataclass(frozen=True)
class AveragingExercises(Result):
    variance_now: Number
    variance_with_more: Number
    variance_decorrelated: Number
    decorrelating_wins: Claim
    members_to_match: Number

    by_hand: Terms
    stretched: Terms

    half_size_share: Number
    draws_per_row: Number

    always_in: Number
    rows_always_in: Number
    samples_to_cover: Number

    n_replications: Number
    mean_correlation: Number
    simulated_mean_correlation: Number


def terms(members: np.ndarray, target: float) -> Terms:
    exact = theory.ambiguity_decomposition(members, target)
    return Terms(**{name: Number(value) for name, value in exact._asdict().items()})


def correlation_of_bootstrap_means(n: int, rng: np.random.Generator) -> Number:
    y = rng.standard_normal((N_REPLICATIONS, n))
    first, second = (
        np.take_along_axis(y, rng.integers(n, size=y.shape), axis=1).mean(axis=1) for _ in range(2)
    )
    correlation, error = jackknife(lambda a, b: np.corrcoef(a, b)[0, 1], first, second)
    return Number(correlation, ".2f", standard_error=error)


def run(seed: int = 0) -> AveragingExercises:
    sizes = np.arange(1, 101)
    with_more = theory.variance_of_average(4, 0.2, 1000)
    decorrelated = theory.variance_of_average(5, 0.1, 25)
    members = np.array([4, 5, 9, 10])
    always_in = (1 - theory.left_out_probability(500)) ** sizes
    return AveragingExercises(
        variance_now=Number(theory.variance_of_average(4, 0.2, 25), ".3f"),
        variance_with_more=Number(with_more, ".3f"),
        variance_decorrelated=Number(decorrelated, ".3f"),
        decorrelating_wins=Claim(
            "the worse members make the better ensemble", decorrelated < with_more
        ),
        members_to_match=Number(sizes[theory.variance_of_average(5, 0.1, sizes) < with_more][0]),
        by_hand=terms(members, 6),
        stretched=terms(2 * members - members.mean(), 6),
        half_size_share=Number(1 - np.exp(-1 / 2), ".1%"),
        draws_per_row=Number(-np.log(1 - 0.9), ".2f"),
        always_in=Number(always_in[sizes == 10][0], ".4f"),
        rows_always_in=Number(500 * always_in[sizes == 10][0], ".1f"),
        samples_to_cover=Number(sizes[500 * always_in < 0.01][0]),
        n_replications=Number(N_REPLICATIONS),
        mean_correlation=Number(20 / (2 * 20 - 1), ".3f"),
        simulated_mean_correlation=correlation_of_bootstrap_means(20, np.random.default_rng(seed)),
    )
