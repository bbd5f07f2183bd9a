"""What does bagging do to a single yes-or-no decision?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "the mean of 50 normal values"

N_ROWS = 50
N_SAMPLES = 200
N_SETS = 4_000
DISTANCES = np.arange(-3.0, 3.5)
FAR = 3.0


@dataclass(frozen=True)
class BaggedIndicator(Result):
    n_rows: Number
    n_samples: Number
    n_sets: Number
    plain_variance: Number
    bagged_variance: Number
    simulated_variance: Number
    variance_crossing: Number
    error_crossing: Number
    far: Number
    far_plain_variance: Number
    far_bagged_variance: Number
    removes_two_thirds: Claim
    simulation_agrees: Claim
    distances: np.ndarray
    bagged: np.ndarray
    plain_variances: np.ndarray
    bagged_variances: np.ndarray
    simulated_distances: np.ndarray
    simulated_variances: np.ndarray  # the plain decision's, then the bagged one's


def decide(rng: np.random.Generator) -> np.ndarray:
    """Ask whether a sample's mean is at most c, and then ask its bootstrap samples."""
    y = rng.standard_normal(N_ROWS)
    thresholds = -DISTANCES / np.sqrt(N_ROWS)
    means = y[rng.integers(N_ROWS, size=(N_SAMPLES, N_ROWS))].mean(axis=1)
    return np.array([y.mean() <= thresholds, (means[:, None] <= thresholds).mean(axis=0)])


def run(seed: int = 0) -> BaggedIndicator:
    decisions = np.array(replicate(decide, N_SETS, seed, prefer="processes"))
    simulated, errors = jackknife(lambda sets: sets.var(axis=0, ddof=1), decisions)
    formulas = theory.indicator_variance, theory.bagged_indicator_variance
    expected = np.array([variance(DISTANCES) for variance in formulas])
    plain, bagged = (variance(0.0) for variance in formulas)
    at_threshold = (1, len(DISTANCES) // 2)
    distances = np.linspace(-4, 4, 161)
    return BaggedIndicator(
        n_rows=Number(N_ROWS),
        n_samples=Number(N_SAMPLES),
        n_sets=Number(N_SETS),
        plain_variance=Number(plain, ".3f"),
        bagged_variance=Number(bagged, ".3f"),
        simulated_variance=Number(simulated[at_threshold], ".3f", errors[at_threshold]),
        variance_crossing=Number(theory.indicator_variance_crossing(), ".2f"),
        error_crossing=Number(theory.indicator_mse_crossing(), ".2f"),
        far=Number(FAR),
        far_plain_variance=Number(theory.indicator_variance(FAR), ".4f"),
        far_bagged_variance=Number(theory.bagged_indicator_variance(FAR), ".4f"),
        removes_two_thirds=Claim.proved(
            "bagging removes two thirds of the variance", abs(bagged / plain - 1 / 3) < 1e-9
        ),
        simulation_agrees=Claim(
            "a real bootstrap follows the curves", np.abs(simulated - expected).max() < 0.02
        ),
        distances=distances,
        bagged=theory.bagged_indicator(distances),
        plain_variances=theory.indicator_variance(distances),
        bagged_variances=theory.bagged_indicator_variance(distances),
        simulated_distances=DISTANCES,
        simulated_variances=simulated,
    )
