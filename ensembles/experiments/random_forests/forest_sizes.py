"""What do the size of the leaves and the size of each tree's sample do to a forest?"""

from dataclasses import dataclass

import numpy as np

from ensembles.datasets import Friedman1
from ensembles.diagnostics.bias_variance import BiasVariance, paired
from ensembles.experiments._shared.forest_sweeps import curve, forest, sweep
from ensembles.experiments._shared.scores import above
from ensembles.experiments._shared.terms import ratio
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "200 rows of Friedman 1, with weak and with strong noise"

M, N_SETS, QUIET, NOISY = 7, 20, 1, 8
LEAVES, CLASSIC = (1, 2, 3, 5, 10, 20), 5
SHARES, HALF = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0), 0.5


@dataclass(frozen=True)
class ForestSizes(Result):
    m: Number
    n_sets: Number
    quiet: Number
    noisy: Number
    classic: Number
    quiet_cost: Number
    noisy_gain: Number
    split_rule_cost: Number
    leaves_follow_noise: Claim
    leaves: np.ndarray
    by_leaf: dict[int, np.ndarray]

    half_is_like_bootstrap: Claim
    large_subsamples_correlate: Claim
    smaller_helps_in_noise: Claim
    shares: np.ndarray
    errors: dict[str, np.ndarray]
    correlations: dict[str, np.ndarray]


def rise(study: BiasVariance, base: BiasVariance, sign: int = 1) -> Number:
    value, error = paired(lambda a, b: sign * (a.error / b.error - 1), study, base)
    return Number(value, ".0%", error)


def run(seed: int = 0) -> ForestSizes:
    by_leaf = {
        noise: sweep(
            lambda k: forest(M, min_samples_leaf=k), LEAVES, Friedman1(noise), N_SETS, seed
        )
        for noise in (QUIET, NOISY)
    }
    (split_rule,) = sweep(
        lambda k: forest(M, min_samples_split=k), [CLASSIC + 1], Friedman1(QUIET), N_SETS, seed
    ).values()

    def by_share(replace: bool) -> dict[float, BiasVariance]:
        return sweep(
            lambda share: forest(M, max_samples=share, bootstrap=replace),
            SHARES,
            Friedman1(NOISY),
            N_SETS,
            seed,
        )

    drawn = {"with": by_share(True), "without": by_share(False)}
    bootstrap, half = drawn["with"][1.0], drawn["without"][HALF]
    quiet, noisy = by_leaf[QUIET], by_leaf[NOISY]
    return ForestSizes(
        m=Number(M),
        n_sets=Number(N_SETS),
        quiet=Number(QUIET),
        noisy=Number(NOISY),
        classic=Number(CLASSIC),
        quiet_cost=rise(quiet[CLASSIC], quiet[1]),
        noisy_gain=rise(noisy[CLASSIC], noisy[1], sign=-1),
        split_rule_cost=rise(split_rule, quiet[1]),
        leaves_follow_noise=Claim(
            "larger leaves help only when the noise is strong",
            curve(quiet, "error")[1:].min() > 0.99 * quiet[1].error
            and curve(noisy, "error").min() < 0.95 * noisy[1].error,
        ),
        leaves=np.array(LEAVES),
        by_leaf={noise: curve(each, "error") / each[1].error for noise, each in by_leaf.items()},
        half_is_like_bootstrap=Claim(
            "half the rows, drawn without replacement, give only a little less of it",
            0.75 < half.correlation / bootstrap.correlation < 1,
        ),
        large_subsamples_correlate=Claim(
            "three quarters of the rows give more",
            above(ratio("correlation", drawn["without"][0.75], bootstrap), 1),
        ),
        smaller_helps_in_noise=Claim(
            "the best sample is well below the full size",
            all(curve(each, "error").argmin() <= SHARES.index(HALF) for each in drawn.values()),
        ),
        shares=np.array(SHARES),
        errors={name: curve(each, "error") for name, each in drawn.items()},
        correlations={name: curve(each, "correlation") for name, each in drawn.items()},
    )
