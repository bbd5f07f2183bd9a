"""Why is the correlation between bootstrap trees of one feature a little under a half?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, DecisionTreeRegressor, theory
from ensembles.datasets import LinearNormal, RegressionProblem, SineJump
from ensembles.diagnostics.bias_variance import BiasVariance, bias_variance, paired
from ensembles.experiments._shared.terms import term
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "100 rows with one feature"

N_ROWS = 100
N_SETS = 1_000
N_MEMBERS = 10
N_TREES = 2_000
N_RANKS = 6
PURE_NOISE = LinearNormal([0.0])
SINE = SineJump()


@dataclass(frozen=True)
class BaggedNeighbours(Result):
    n_trees: Number
    weights: dict[int, Number]
    limit: Number
    neighbours_worth: Number
    noise_correlation: Number
    noise_variance: Number
    placement_variance: Number
    placement_correlation: Number
    mixed_correlation: Number
    half_sample_limit: Number
    half_sample_correlation: Number
    matching_fraction: Number
    tree_is_neighbour: Claim
    weights_fit: Claim
    vote_is_neighbour: Claim
    measured_weights: np.ndarray
    formula_weights: np.ndarray


def study(problem: RegressionProblem, seed: tuple[int, int], **sampling: object) -> BiasVariance:
    bag = BaggingRegressor(n_estimators=N_MEMBERS).set_params(**sampling)
    grid = SINE.grid(200)
    return bias_variance(
        bag, problem, grid, n_rows=N_ROWS, n_sets=N_SETS, seed=seed, prefer="processes"
    )


def mixed_correlation(noise: BiasVariance, placement: BiasVariance) -> float:
    """ρ on the noisy sine, from its two sources of variance; `noise` was run at variance 1."""
    floor = SINE.noise**2 * noise.floor + placement.floor
    return floor / (SINE.noise**2 * noise.member_variance + placement.member_variance)


def run(seed: int = 0) -> BaggedNeighbours:
    X, y = SINE.sample(N_ROWS, seed)
    grid = SINE.grid(200)
    nearest = y[np.argsort(np.abs(grid - X.T), axis=1)]  # inputs × responses, nearest first
    tree = DecisionTreeRegressor().fit(X, y).predict(grid)
    bag = BaggingRegressor(n_estimators=N_TREES, random_state=seed).fit(X, y)
    # The responses all differ, so a tree's prediction tells which row it came from.
    copied = np.abs(bag.predict_members(grid)[..., None] - nearest[:, :N_RANKS]) < 1e-9
    shares = copied.mean(axis=0)
    formula = (1 - 1 / np.e) * np.exp(-np.arange(N_RANKS))

    noise = study(PURE_NOISE, (seed, 1))
    halves = study(PURE_NOISE, (seed, 2), bootstrap=False, max_samples=0.5)
    placement = study(SineJump(noise=0), (seed, 3))
    mixed, mixed_error = paired(mixed_correlation, noise, placement)
    limit = theory.nearest_neighbour_correlation()
    return BaggedNeighbours(
        n_trees=Number(N_TREES),
        weights={rank: Number(formula[rank - 1], ".0%") for rank in (1, 2, 3)},
        limit=Number(limit, ".3f"),
        neighbours_worth=Number(1 / limit, ".1f"),
        noise_correlation=term(noise, "correlation", ".2f"),
        noise_variance=Number(SINE.noise**2, ".4f"),
        placement_variance=term(placement, "member_variance"),
        placement_correlation=term(placement, "correlation", ".2f"),
        mixed_correlation=Number(mixed, ".2f", mixed_error),
        half_sample_limit=Number(theory.nearest_neighbour_correlation(0.5, replace=False), ".3f"),
        half_sample_correlation=term(halves, "correlation", ".3f"),
        matching_fraction=Number(2 * limit / (1 + limit), ".1%"),
        tree_is_neighbour=Claim.proved(
            "a fully grown tree predicts the response of the nearest training row",
            np.allclose(tree, nearest[:, 0]),
        ),
        weights_fit=Claim(
            "the trees' choices match the formula",
            np.abs(shares.mean(axis=0) - formula).max() < 0.01,
        ),
        vote_is_neighbour=Claim.proved(
            "the nearest row holds an outright majority at every input", shares[:, 0].min() > 0.5
        ),
        measured_weights=shares.mean(axis=0),
        formula_weights=formula,
    )
