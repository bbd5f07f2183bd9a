"""When no feature matters, which scores are centred on zero, and does the test keep its level?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import contingency

import ensembles as en
from ensembles.datasets import trials
from ensembles.experiments._shared.scores import above, below, share
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/11-remedies.qmd"
SETTING = "small forests on 120 rows of noise"

N_REPLICATIONS = 800
N_ROWS = 120
N_TREES = 8
N_PERMUTATIONS = 19
LEVEL = 0.05


@dataclass(frozen=True)
class PureNoise(Result):
    n_replications: Number
    n_rows: Number
    n_trees: Number
    n_permutations: Number
    level: Number
    levels: tuple[Number, ...]
    impurity_ratio: Number
    unbiased_ratio: Number
    root_best: Number
    root_unbiased: Number
    rejections: tuple[Number, ...]
    any_unadjusted: Number
    any_adjusted: Number
    false_associations: dict[str, Number]
    repeats_mislead: Claim
    centred: Claim
    keeps_level: Claim
    roots_even: Claim
    bias_stays: Claim
    means: dict[str, np.ndarray]
    errors: dict[str, np.ndarray]


def one_data_set(rng: np.random.Generator) -> dict[str, Any]:
    X, y = trials.no_signal(N_ROWS, rng)
    seed = int(rng.integers(2**31))
    forest, unbiased = (
        en.RandomForestClassifier(
            N_TREES, split_selection=how, max_subset_levels=None, random_state=seed
        ).fit(X, y)
        for how in ("best", "unbiased")
    )
    tested = en.importance_test(
        forest, X, y, measure="impurity", n_permutations=N_PERMUTATIONS, random_state=seed
    )
    results = {
        "impurity": tested,
        "unbiased": en.impurity_importance(unbiased),
        "corrected": en.corrected_impurity_importance(forest, X, y, n_repeats=1, random_state=seed),
        "partial": en.partial_permutation_importance(forest, X, y, n_repeats=2, random_state=seed),
        "out_of_bag": en.oob_permutation_importance(
            forest, X, y, loss="misclassification", averaging="per_tree", random_state=seed
        ),
    }
    return {name: result.importances_mean for name, result in results.items()} | {
        "p": tested.p_values,
        "adjusted": tested.adjusted_p_values,
        "roots": [each.estimators_[0].tree_.feature[0] for each in (forest, unbiased)],
    }


def associations(rng: np.random.Generator) -> list[bool]:
    """Whether a chi-squared test finds the feature with most levels related to the label."""
    X, y = trials.no_signal(10 * N_ROWS, rng)
    codes, n = np.unique(X[:, len(trials.LEVELS) - 1], return_inverse=True)[1], len(y)
    samples = rng.integers(n, size=n), rng.permutation(n)[: round(0.632 * n)]
    tables = (contingency.crosstab(codes[rows], y[rows]).count for rows in samples)
    return [contingency.chi2_contingency(table).pvalue <= LEVEL for table in tables]


def ratio(scores: np.ndarray) -> Number:
    """The mean score of the feature with most levels over that of the binary one."""
    many, two = scores[:, len(trials.LEVELS) - 1], scores[:, 0]
    value = many.mean() / two.mean()
    return Number(value, ".0f", (many - value * two).std() / two.mean() / np.sqrt(len(two)))


def run(seed: int = 0) -> PureNoise:
    outcomes = replicate(one_data_set, N_REPLICATIONS, seed, prefer="processes")
    scores = {name: np.array([each[name] for each in outcomes]) for name in outcomes[0]}
    rejected, adjusted = scores.pop("p") <= LEVEL, scores.pop("adjusted") <= LEVEL
    roots = scores.pop("roots")
    means = {name: table.mean(axis=0) for name, table in scores.items()}
    errors = {
        name: table.std(axis=0, ddof=1) / np.sqrt(len(table)) for name, table in scores.items()
    }
    rates = np.append(rejected.mean(axis=0), adjusted.any(axis=1).mean())
    most_levels, root_shares = len(trials.LEVELS) - 1, np.bincount(roots[:, 1]) / len(roots)
    bootstrap, subsample = map(
        share, np.transpose(replicate(associations, 200, (seed, 1), n_jobs=1))
    )
    return PureNoise(
        n_replications=Number(N_REPLICATIONS),
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_permutations=Number(N_PERMUTATIONS),
        level=Number(LEVEL, ".0%"),
        levels=tuple(map(Number, trials.LEVELS)),
        impurity_ratio=ratio(scores["impurity"]),
        unbiased_ratio=ratio(scores["unbiased"]),
        root_best=Number.mean(roots[:, 0] == most_levels, ".0%"),
        root_unbiased=Number.mean(roots[:, 1] == most_levels, ".0%"),
        rejections=tuple(Number.mean(column, ".0%") for column in rejected.T),
        any_unadjusted=Number.mean(rejected.any(axis=1), ".0%"),
        any_adjusted=Number.mean(adjusted.any(axis=1), ".0%"),
        false_associations={"bootstrap": bootstrap, "subsample": subsample},
        repeats_mislead=Claim(
            "the repeats pass for evidence", above(bootstrap, 0.5) and below(subsample, 3 * LEVEL)
        ),
        centred=Claim(
            "corrected impurity, partial permutation and out-of-bag permutation are all centred on "
            "zero, within simulation error",
            all(
                (np.abs(means[name]) < 3.6 * errors[name]).all()
                for name in ("corrected", "partial", "out_of_bag")
            ),
        ),
        # About this table only: by chance, one of its six rates strays on about 1% of seeds.
        keeps_level=Claim.draw(
            "the test keeps its level for every kind of feature, within simulation error",
            bool((np.abs(rates - LEVEL) < 3.3 * np.sqrt(LEVEL * (1 - LEVEL) / len(roots))).all()),
        ),
        roots_even=Claim(
            "each feature now gets about its fifth of the roots",
            bool((np.abs(root_shares - 0.2) < 0.07).all()),
        ),
        bias_stays=Claim(
            "impurity importance keeps its bias",
            ratio(scores["unbiased"]).value > 0.7 * ratio(scores["impurity"]).value,
        ),
        means=means,
        errors=errors,
    )
