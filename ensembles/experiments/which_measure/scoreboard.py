"""How often does each importance measure get a known answer right?"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

import ensembles as en
from ensembles.datasets import trials
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/10-which-measure.qmd"

N_REPLICATIONS = 60
N_ROWS, N_BLOCK_ROWS = 120, 200
N_TREES, N_EXPLAINED = 40, 64
N_PERMUTATIONS, N_CORRECTED, N_PARTIAL = 19, 3, 10
LEVEL, CRITICAL = 0.05, 1.645

PROBLEMS = {
    "no_signal": (trials.no_signal, N_ROWS),
    "weak_signal": (trials.weak_signal, N_ROWS),
    "block": (trials.correlated_block, N_BLOCK_ROWS),
    "copy": (trials.near_copy, N_ROWS),
    "groups": (trials.unequal_groups, N_ROWS),
    "interaction": (trials.interaction, N_ROWS),
    "leak": (trials.leak, N_ROWS),
}
# The problem, the features that should rank higher, and those that they should all beat.
CONTESTS = {
    "levels": ("no_signal", [0], [3]),
    "weak": ("weak_signal", [0], [1, 2, 3, 4]),
    "interaction": ("interaction", [0, 1], [2, 3, 4, 5, 6, 7]),
    "leak": ("leak", [0], [1]),
    "bystander": ("block", [6], [3]),
    "copy": ("copy", [2], [1]),
    "original": ("copy", [0], [2]),
    "group": ("groups", [1], [0]),
}
# The problem and the feature. The first three add nothing to the others; the rest do.
SUSPECTS = {
    "noise": ("no_signal", 3),
    "bystander": ("block", 3),
    "copy": ("copy", 1),
    "leak": ("leak", 1),
    "weak": ("weak_signal", 0),
    "small": ("block", 6),
    "interaction": ("interaction", 0),
    "member": ("groups", 1),
}
TESTS = ("permutation_test", "impurity_test")
FAIR = (
    "corrected",
    "partial",
    "held_out",
    "out_of_bag",
    "default",
    "conditional",
    "grouped",
    *TESTS,
)
UNIQUE = ("conditional", "drop_column")


@dataclass(frozen=True)
class Scoreboard(Result):
    n_replications: Number
    n_rows: Number
    n_block_rows: Number
    n_trees: Number
    n_permutations: Number
    n_corrected: Number
    n_partial: Number
    level: Number
    largest_error: Number
    group_size: Number
    weak_probabilities: tuple[Number, Number]
    block_correlation: Number
    right: dict[str, dict[str, Number]]  # by contest and measure
    alarms: dict[str, dict[str, Number]]  # by suspect and rule
    bystander_scores: dict[str, Number]
    small_score: Number
    dropped_noise: Number
    dropping_noise_helps: Claim
    impurity_fails: Claim
    remedies_find_weak: Claim
    permutation_finds_interaction: Claim
    leak_wins: Claim
    bystander_wins: Claim
    unique_measures_clear_it: Claim
    unique_measures_hide_original: Claim
    only_groups_recover: Claim
    default_lies_between: Claim
    default_misses_member: Claim
    no_measure_wins: Claim
    shuffle_errors_mislead: Claim
    reliance_flags: Claim
    copy_slips_through: Claim
    tests_miss: Claim
    leak_is_flagged: Claim
    member_divides_rules: Claim
    block_profiles: dict[str, np.ndarray]
    block_slopes: np.ndarray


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


def examine(problem: str, rng: np.random.Generator) -> dict[str, Any]:
    """Every measure's scores, and every rule's verdicts, on one new data set."""
    draw, n = PROBLEMS[problem]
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
        "shapley_size": en.shapley_values(forest, test[0][:N_EXPLAINED]).importance(),
        "shapley_loss": en.shapley_importance(forest, *test, n_repeats=2, random_state=seed),
    }
    scores = {name: result.importances_mean for name, result in results.items()}
    groups = en.correlated_groups(X)
    together = out_of_bag(groups=groups)
    group_of = {member: name for name, members in groups.items() for member in members}
    scores["grouped"] = np.array([together[group_of[f"x{j}"]] for j in range(X.shape[1])])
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
    for name in ("held_out", "out_of_bag", "default", *UNIQUE):
        verdicts[name] = scores[name] > CRITICAL * results[name].standard_error
    return {"scores": scores, "verdicts": verdicts}


def share(outcomes: np.ndarray) -> Number:
    """A share of the data sets; two added successes and failures keep its error above zero."""
    padded = (outcomes.sum() + 2) / (len(outcomes) + 4)
    return Number(outcomes.mean(), ".0%", np.sqrt(padded * (1 - padded) / len(outcomes)))


def wins(scores: np.ndarray, higher: list[int], lower: list[int]) -> np.ndarray:
    """For each data set: 1 if the order is right, 0 if it is wrong, and a half for a tie."""
    return (1 + np.sign(scores[:, higher].min(axis=1) - scores[:, lower].max(axis=1))) / 2


def run(seed: int = 0) -> Scoreboard:
    scores, verdicts = {}, {}
    for position, problem in enumerate(PROBLEMS):
        outcomes = replicate(
            partial(examine, problem), N_REPLICATIONS, (seed, position), prefer="processes"
        )
        scores[problem], verdicts[problem] = (
            {name: np.array([each[part][name] for each in outcomes]) for name in outcomes[0][part]}
            for part in ("scores", "verdicts")
        )
    right = {
        contest: {name: share(wins(table, *order)) for name, table in scores[problem].items()}
        for contest, (problem, *order) in CONTESTS.items()
    }
    alarms = {
        suspect: {rule: share(table[:, j]) for rule, table in verdicts[problem].items()}
        for suspect, (problem, j) in SUSPECTS.items()
    }
    block = {name: scores["block"][name] for name in ("out_of_bag", *UNIQUE)}
    dropped_noise = scores["copy"]["drop_column"][:, 3:].mean(axis=1)
    return Scoreboard(
        n_replications=Number(N_REPLICATIONS),
        n_rows=Number(N_ROWS),
        n_block_rows=Number(N_BLOCK_ROWS),
        n_trees=Number(N_TREES),
        n_permutations=Number(N_PERMUTATIONS),
        n_corrected=Number(N_CORRECTED),
        n_partial=Number(N_PARTIAL),
        level=Number(LEVEL, ".0%"),
        largest_error=Number(50 / np.sqrt(N_REPLICATIONS), ".0f"),
        group_size=Number(trials.GROUP_SIZE),
        weak_probabilities=(Number(0.5 - trials.WEAK_SHIFT), Number(0.5 + trials.WEAK_SHIFT)),
        block_correlation=Number(trials.BLOCK_CORRELATION),
        right=right,
        alarms=alarms,
        bystander_scores={
            "out_of_bag": Number.mean(block["out_of_bag"][:, 3], ".0f"),
            "conditional": Number.mean(block["conditional"][:, 3], ".1f"),
        },
        small_score=Number.mean(block["out_of_bag"][:, 6], ".1f"),
        dropped_noise=Number.mean(dropped_noise, ".2f"),
        dropping_noise_helps=Claim("the noise features score below zero", dropped_noise.mean() < 0),
        **findings(values(right), values(alarms)),
        block_profiles={name: table.mean(axis=0) for name, table in block.items()},
        block_slopes=np.array(trials.SLOPES),
    )


def values(board: dict[str, dict[str, Number]]) -> dict[str, dict[str, float]]:
    return {key: {name: cell.value for name, cell in cells.items()} for key, cells in board.items()}


def findings(right: dict[str, dict[str, float]], alarms: dict[str, dict[str, float]]) -> Any:
    measures = list(right["leak"])
    reliance = [name for name in measures if name not in (*UNIQUE, "default")]
    return {
        "impurity_fails": Claim(
            "impurity importance almost never puts the one real feature first, with ordinary "
            "splits or with unbiased ones",
            max(right["weak"][name] for name in ("impurity", "unbiased")) < 0.1,
        ),
        "remedies_find_weak": Claim(
            "the measures that compare with a shadow or a shuffle put it first far more often than "
            "the one time in five of a blind guess",
            min(right["weak"][name] for name in FAIR) > 0.4,
        ),
        "permutation_finds_interaction": Claim(
            "permutation importance finds the pair far more often than the measures with shadows",
            min(right["interaction"][name] for name in ("held_out", "out_of_bag"))
            > 0.3 + max(right["interaction"][name] for name in ("corrected", "partial")),
        ),
        "leak_wins": Claim(
            "no measure prefers the cause to the leak",
            max(right["leak"].values()) < 0.5,
        ),
        "bystander_wins": Claim(
            "every measure but three ranks the bystander above the real feature, nearly every time",
            max(right["bystander"][name] for name in reliance) < 0.2,
        ),
        "unique_measures_clear_it": Claim(
            "conditional permutation and drop-column importance usually get the order right",
            min(right["bystander"][name] for name in UNIQUE) > 0.55,
        ),
        "unique_measures_hide_original": Claim(
            "the two measures that see through the copy also bury the original",
            all(right["copy"][name] > 0.9 and right["original"][name] < 0.1 for name in UNIQUE),
        ),
        "only_groups_recover": Claim(
            "only shuffling the group as a whole reliably puts the stronger cause first",
            right["group"]["grouped"] > 0.9
            and max(right["group"][name] for name in measures if name != "grouped") < 0.85,
        ),
        "default_lies_between": Claim(
            "it usually sees through the bystander, but often ranks the original too low",
            right["bystander"]["default"] > 0.5 and right["original"]["default"] < 0.7,
        ),
        "default_misses_member": Claim(
            "it seldom flags noise or the bystander, and as seldom a member of the large group",
            max(alarms[suspect]["default"] for suspect in ("noise", "bystander", "member")) < 0.2,
        ),
        "no_measure_wins": Claim(
            "no measure gets all four contests about correlated features right",
            all(
                min(right[c][name] for c in ("bystander", "copy", "original", "group")) < 0.2
                for name in measures
            ),
        ),
        "shuffle_errors_mislead": Claim(
            "an error taken over the shuffles alone flags pure noise far too often",
            alarms["noise"]["over_shuffles"] > 2 * LEVEL,
        ),
        "reliance_flags": Claim(
            "plain permutation importance flags the bystander and the copy nearly every time",
            min(alarms[s][r] for s in ("bystander", "copy") for r in ("held_out", "out_of_bag"))
            > 0.85,
        ),
        "copy_slips_through": Claim(
            "both flag the copy too often",
            min(alarms["copy"][rule] for rule in UNIQUE) > LEVEL,
        ),
        "leak_is_flagged": Claim(
            "every rule flags the leak, nearly every time", min(alarms["leak"].values()) > 0.9
        ),
        "member_divides_rules": Claim(
            "out-of-bag permutation usually flags it, while the response tests and the two "
            "measures of what it adds usually do not",
            alarms["member"]["out_of_bag"] > 0.7
            and max(alarms["member"][rule] for rule in (*TESTS, *UNIQUE)) < 0.5,
        ),
        "tests_miss": Claim(
            "the response tests seldom find the small slope",
            max(alarms["small"][rule] for rule in TESTS) < 0.3,
        ),
    }
