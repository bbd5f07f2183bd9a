"""How far does averaging lower the variance of correlated predictions?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/02-averaging.qmd"
SETTING = "averages of normal errors with one common correlation"

CORRELATIONS = (0.0, 0.1, 0.3, 0.6)
EXAMPLE = 0.3
SIZES = (1, 2, 5, 10, 20, 50, 100, 200)
N_REPLICATIONS = 10_000
N_PATHS = 20
WITHIN = 0.1


@dataclass(frozen=True)
class Row:
    """The formula at one correlation, in units of one member's variance."""

    correlation: Number
    with_few: Number
    with_many: Number
    members_needed: Number


@dataclass(frozen=True)
class CorrelatedAverage(Result):
    n_replications: Number
    n_paths: Number
    few: Number
    many: Number
    within: Number
    rows: dict[float, Row]
    independent_equivalent: Number
    formula_fits: Claim
    weaker_needs_more: Claim
    sizes: np.ndarray
    formula: dict[float, np.ndarray]
    simulated_sizes: np.ndarray
    simulated: dict[float, np.ndarray]
    paths: dict[float, np.ndarray]


def running_averages(correlation: float, rng: np.random.Generator) -> np.ndarray:
    """Average the first 1, 2, … members, each a shared error plus one of its own."""
    shared = np.sqrt(correlation) * rng.standard_normal((N_REPLICATIONS, 1))
    own = np.sqrt(1 - correlation) * rng.standard_normal((N_REPLICATIONS, SIZES[-1]))
    return (shared + own).cumsum(axis=1) / np.arange(1, SIZES[-1] + 1)


def row(correlation: float, few: int, many: int) -> Row:
    return Row(
        correlation=Number(correlation),
        with_few=Number(theory.variance_of_average(1, correlation, few), ".3f"),
        with_many=Number(theory.variance_of_average(1, correlation, many), ".3f"),
        members_needed=Number(theory.members_needed(correlation, WITHIN)),
    )


def run(seed: int = 0) -> CorrelatedAverage:
    rng = np.random.default_rng(seed)
    averages = {rho: running_averages(rho, rng) for rho in CORRELATIONS}
    sizes, marked = np.arange(1, SIZES[-1] + 1), np.array(SIZES)
    formula = {rho: theory.variance_of_average(1, rho, sizes) for rho in CORRELATIONS}
    simulated = {rho: averages[rho][:, marked - 1].var(axis=0, ddof=1) for rho in CORRELATIONS}
    ratios = np.array([simulated[rho] / formula[rho][marked - 1] for rho in CORRELATIONS])
    relative_error = np.sqrt(2 / (N_REPLICATIONS - 1))

    few, many = 10, 100
    rows = {rho: row(rho, few, many) for rho in (0.02, *CORRELATIONS[1:])}
    needed = [entry.members_needed.value for entry in rows.values()]
    return CorrelatedAverage(
        n_replications=Number(N_REPLICATIONS),
        n_paths=Number(N_PATHS),
        few=Number(few),
        many=Number(many),
        within=Number(WITHIN, ".0%"),
        rows=rows,
        independent_equivalent=Number(1 / EXAMPLE, ".1f"),
        formula_fits=Claim.proved(
            "the simulated variances fall on the curves",
            bool(np.all(np.abs(ratios - 1) < 4.5 * relative_error)),
        ),
        weaker_needs_more=Claim.proved(
            "the lower the floor, the more members it takes to get near it",
            bool(np.all(np.diff(needed) < 0)),
        ),
        sizes=sizes,
        formula=formula,
        simulated_sizes=marked,
        simulated=simulated,
        paths={rho: averages[rho][:N_PATHS] for rho in (0.0, EXAMPLE)},
    )
