"""The scoreboard's problems, and what every measure makes of one data set."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

import ensembles as en
from ensembles.datasets import trials

N_TREES, N_EXPLAINED, N_FRESH = 40, 64, 1500
N_PERMUTATIONS, N_CORRECTED, N_PARTIAL = 19, 3, 10
LEVEL, CRITICAL = 0.05, 1.645
PROBLEMS = {
    "no_signal": trials.no_signal,
    "weak_signal": trials.weak_signal,
    "block": trials.correlated_block,
    "copy": trials.near_copy,
    "groups": trials.unequal_groups,
    "interaction": trials.interaction,
    "leak": trials.leak,
}
TESTS = ("permutation_test", "impurity_test")


def both_tests(forest: Any, X: np.ndarray, y: np.ndarray, seed: int) -> tuple[Any, Any]:
    """The standardised scores and the verdicts of the two `TESTS`, from one set of refits."""

    def side_by_side(forest: Any, X: np.ndarray, y: np.ndarray) -> en.Importance:
        shuffled = en.oob_permutation_importance(
            forest, X, y, averaging="per_tree", random_state=seed
        )
        scores = [shuffled.importances_mean, en.impurity_importance(forest).importances_mean]
        return replace(shuffled, importances_mean=np.concatenate(scores))

    tested = en.importance_test(
        forest, X, y, measure=side_by_side, n_permutations=N_PERMUTATIONS, random_state=seed
    )
    null, p_values = np.asarray(tested.null_importances), np.asarray(tested.p_values)
    # So few shuffles leave the p-values of all strong features tied, and so no use for ranking.
    standardised = (tested.importances_mean - null.mean(axis=1)) / null.std(axis=1)
    return standardised.reshape(2, -1), p_values.reshape(2, -1) <= LEVEL


def examine(problem: str, n: int, rng: np.random.Generator) -> dict[str, Any]:
    """Every measure's scores, and every rule's verdicts, on one new data set."""
    draw = PROBLEMS[problem]
    (X, y), test, seed = draw(n, rng), draw(n, rng), int(rng.integers(2**31))
    labelled = y.dtype.kind == "i"
    kind = en.RandomForestClassifier if labelled else en.RandomForestRegressor
    forest = kind(N_TREES, max_subset_levels=None, random_state=seed, n_jobs=1).fit(X, y)
    unbiased = clone(forest).set_params(split_selection="unbiased").fit(X, y)
    options: dict[str, Any] = {
        "loss": "brier" if labelled else "squared_error",
        "random_state": seed,
    }
    out_of_bag = partial(
        en.oob_permutation_importance, forest, X, y, averaging="per_tree", **options
    )
    results = {
        "impurity": en.impurity_importance(forest),
        "unbiased": en.impurity_importance(unbiased),
        "corrected": en.corrected_impurity_importance(
            forest, X, y, n_repeats=N_CORRECTED, random_state=seed
        ),
        "partial": en.partial_permutation_importance(
            forest, X, y, n_repeats=N_PARTIAL, random_state=seed
        ),
        "held_out": en.permutation_importance(forest, *test, **options),
        "out_of_bag": out_of_bag(),
        "default": en.oob_permutation_importance(forest, X, y, random_state=seed),
        "conditional": out_of_bag(conditional=True),
        "drop_column": en.drop_column_importance(forest, X, y, **options),
        "sobol": en.sobol_importance(forest, X, y),
        "shapley_size": en.shapley_values(forest, test[0][:N_EXPLAINED]).importance(),
        "shapley_loss": en.shapley_importance(forest, *test, n_repeats=2, random_state=seed),
    }
    scores = {name: result.importances_mean for name, result in results.items()}
    groups = en.correlated_groups(X)
    group_of = {member: name for name, members in groups.items() for member in members}

    def by_member(result: en.Importance) -> np.ndarray:
        return np.array([result[group_of[f"x{j}"]] for j in range(X.shape[1])])

    scores["grouped"] = by_member(out_of_bag(groups=groups))
    standardised, significant = both_tests(forest, X, y, seed)
    scores |= dict(zip(TESTS, standardised, strict=True))

    def beyond_replicates(result: en.Importance) -> np.ndarray:
        error = result.importances_std / np.sqrt(result.importances.shape[1] - 1)
        return result.importances_mean > CRITICAL * error

    verdicts = {
        **dict(zip(TESTS, significant, strict=True)),
        "over_shuffles": beyond_replicates(results["held_out"]),
        "over_trees": beyond_replicates(results["out_of_bag"]),
    }
    for name in ("held_out", "out_of_bag", "default", "conditional", "drop_column", "sobol"):
        verdicts[name] = scores[name] > CRITICAL * results[name].standard_error
    if problem == "copy":
        bag = clone(forest).set_params(max_features=None)
        dropped = en.drop_column_importance(bag, X, y, **options)
        verdicts["drop_from_bag"] = dropped.importances_mean > CRITICAL * dropped.standard_error

    # What this very forest relies on, measured on many new rows.
    reliance = partial(
        en.permutation_importance, forest, *draw(N_FRESH, rng), n_repeats=1, **options
    )
    targets = {
        "relied_on": reliance().importances_mean,
        "as_groups": by_member(reliance(groups=groups)),
    }
    return {"scores": scores, "verdicts": verdicts, "targets": targets}
