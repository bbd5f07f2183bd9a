"""How often does each importance measure get a known answer right?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ensembles.datasets import trials
from ensembles.experiments._shared.scores import positive, share
from ensembles.experiments.which_measure import _contests
from ensembles.experiments.which_measure._contests import LEVEL, PROBLEMS, TESTS, examine
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/12-which-measure.qmd"
SETTING = "the scoreboard's seven problems, with 120, 400 and 1,000 rows and forests of 40 trees"

REPLICATIONS = {120: 60, 400: 24, 1000: 16}  # by the number of rows
# The problem, the features that a reader expects to rank higher, and those they should all beat.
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
CORRELATED = ("leak", "bystander", "copy", "original", "group")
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
QUESTIONS = {
    "related": ("impurity", "unbiased", "corrected", "partial", *TESTS),
    "relied_on": ("held_out", "out_of_bag", "shapley_size", "shapley_loss"),
    "as_groups": ("grouped",),
    "adds": ("default", "conditional", "drop_column", "sobol"),
}
UNIQUE = ("conditional", "drop_column", "sobol")
Board = dict[str, dict[str, np.ndarray]]  # by contest and measure, a share for each size


@dataclass(frozen=True)
class Scoreboard(Result):
    sizes: tuple[Number, ...]
    n_sets: tuple[Number, ...]
    n_trees: Number
    n_permutations: Number
    n_corrected: Number
    n_partial: Number
    n_fresh: Number
    level: Number
    group_size: Number
    block_correlation: Number
    right: dict[str, dict[str, Number]]  # with the fewest rows, by contest and measure
    alarms: dict[str, dict[str, Number]]  # the same, by suspect and rule
    copy_alarms: dict[str, tuple[Number, ...]]  # by rule and size
    dropped_noise_alarms: Number
    findings: dict[str, Claim]
    measures: tuple[str, ...]
    as_expected: np.ndarray  # contests × sizes × measures
    on_target: np.ndarray
    block_profiles: dict[str, np.ndarray]
    block_slopes: np.ndarray


def wins(scores: np.ndarray, higher: list[int], lower: list[int]) -> np.ndarray:
    """For each data set: 1 if the order is right, 0 if it is wrong, and a half for a tie."""
    return (1 + np.sign(scores[..., higher].min(axis=-1) - scores[..., lower].max(axis=-1))) / 2


def linear_targets(problem: str) -> dict[str, np.ndarray]:
    """How strongly each feature of a linear problem is related to y, and what it adds."""
    X, y = PROBLEMS[problem](100_000, np.random.default_rng(0))
    precision = np.linalg.inv(np.cov(X.T))
    covariances = np.cov(X.T, y)[-1, :-1]
    return {
        "related": covariances**2 / X.var(axis=0),
        "adds": (precision @ covariances) ** 2 / np.diag(precision),
    }


def marks(contest: str, found: list[dict[str, Any]]) -> np.ndarray:
    """The share of wins, by a reader's order and by each measure's own: 2 × sizes × measures."""
    problem, *order = CONTESTS[contest]
    exact = linear_targets(problem) if contest in CORRELATED else None
    table: list[list[list[float]]] = []
    for own in (each[problem] for each in found):
        table.append([])
        for question, measures in QUESTIONS.items():
            target = 1 if exact is None else wins((own["targets"] | exact)[question], *order)
            for name in measures:
                won = wins(own["scores"][name], *order)
                table[-1].append([won.mean(), 1 - np.abs(won - target).mean()])
    return np.moveaxis(np.array(table), -1, 0)


def play(n_rows: int, seed: int) -> dict[str, Any]:
    """By problem, part and measure: data sets × features."""
    found = {}
    for k, problem in enumerate(PROBLEMS):
        study = partial(examine, problem, n_rows)
        sets = replicate(study, REPLICATIONS[n_rows], (seed, k), prefer="processes")
        found[problem] = {
            part: {name: np.array([each[part][name] for each in sets]) for name in names}
            for part, names in sets[0].items()
        }
    return found


def run(seed: int = 0) -> Scoreboard:
    found = [play(n_rows, seed) for n_rows in REPLICATIONS]
    measures = tuple(name for names in QUESTIONS.values() for name in names)
    as_expected, on_target = np.stack([marks(contest, found) for contest in CONTESTS], axis=1)
    right, own = (
        {
            c: dict(zip(measures, table.T, strict=True))
            for c, table in zip(CONTESTS, each, strict=True)
        }
        for each in (as_expected, on_target)
    )

    def flags(suspect: str, rule: str) -> list[np.ndarray]:
        problem, j = SUSPECTS[suspect]
        return [each[problem]["verdicts"][rule][:, j] for each in found]

    rules = [rule for rule in found[0]["leak"]["verdicts"] if rule != "sobol"]
    alarms = {
        suspect: {rule: np.mean(flags(suspect, rule)[0]) for rule in rules} for suspect in SUSPECTS
    }
    copy_alarms = {
        rule: tuple(map(share, flags("copy", rule))) for rule in (*UNIQUE, "drop_from_bag")
    }
    block = found[1]["block"]["scores"]
    noise = found[0]["copy"]["scores"]["drop_column"][:, 3:].mean(axis=1)
    dropped_noise = share(flags("noise", "drop_column")[-1])
    found_later = min(
        flags("small", rule)[-1].mean() for rule in ("held_out", "out_of_bag", "default")
    )
    tests_found = max(each.mean() for rule in TESTS for each in flags("small", rule))
    return Scoreboard(
        sizes=tuple(map(Number, REPLICATIONS)),
        n_sets=tuple(map(Number, REPLICATIONS.values())),
        n_trees=Number(_contests.N_TREES),
        n_permutations=Number(_contests.N_PERMUTATIONS),
        n_corrected=Number(_contests.N_CORRECTED),
        n_partial=Number(_contests.N_PARTIAL),
        n_fresh=Number(_contests.N_FRESH),
        level=Number(LEVEL, ".0%"),
        group_size=Number(trials.GROUP_SIZE),
        block_correlation=Number(trials.BLOCK_CORRELATION),
        right={
            contest: {m: share(wins(found[0][problem]["scores"][m], *order)) for m in measures}
            for contest, (problem, *order) in CONTESTS.items()
        },
        alarms={s: {rule: share(flags(s, rule)[0]) for rule in rules} for s in SUSPECTS},
        copy_alarms=copy_alarms,
        dropped_noise_alarms=dropped_noise,
        findings=on_orders(right, own)
        | on_verdicts(
            alarms, {rule: [each.value for each in row] for rule, row in copy_alarms.items()}
        )
        | {
            "dropping_noise_helps": Claim("the noise features score below zero", positive(-noise)),
            "dropping_noise_hurts": Claim(
                "drop-column flags pure noise", dropped_noise.value > 0.4
            ),
            "tests_miss": Claim(
                "the response tests seldom find it, at any size", tests_found < 0.3
            ),
            "rows_find_it": Claim("the shuffles nearly always do", found_later > 0.8),
        },
        measures=measures,
        as_expected=as_expected,
        on_target=on_target,
        block_profiles={
            m: block[m].mean(axis=0) for m in ("out_of_bag", "conditional", "drop_column")
        },
        block_slopes=np.array(trials.SLOPES),
    )


def on_orders(right: Board, own: Board) -> dict[str, Claim]:
    def rates(contest: str, *measures: str) -> np.ndarray:
        return np.array([right[contest][name] for name in measures or right[contest]])

    interaction = rates("interaction", "impurity", "corrected")
    about_correlation = np.array([rates(contest) for contest in CORRELATED[1:]])
    aimed = [
        [own[c][m][-1] for c in CORRELATED] for m in ("held_out", "out_of_bag", "grouped", *UNIQUE)
    ]
    others = [name for name in right["group"] if name != "grouped"]
    return {
        "bystander_wins": Claim(
            "a plain shuffle ranks the bystander above the real feature nearly every time",
            rates("bystander", "held_out", "out_of_bag").max() < 0.2,
        ),
        "unique_clear_it": Claim(
            "they nearly always get the order right", rates("bystander", *UNIQUE)[:, 1:].min() > 0.8
        ),
        "impurity_fails": Claim(
            "impurity importance almost never puts the one real feature first, at any size",
            rates("weak", "impurity", "unbiased").max() < 0.15,
        ),
        "remedies_find_weak": Claim(
            "shadows, shuffles and tests all find it once there are enough rows",
            rates("weak", "corrected", "held_out", "out_of_bag", "default", *TESTS)[:, -1].min()
            > 0.85,
        ),
        "interaction_needs_rows": Claim(
            "impurity and corrected impurity often miss the pair, which a shuffle finds",
            interaction[:, 0].max() < 0.7
            and rates("interaction", "held_out", "out_of_bag").min() > 0.9,
        ),
        "interaction_is_found": Claim("they find it too", interaction[:, 1:].min() > 0.75),
        "leak_wins": Claim("no measure prefers the cause to the leak", rates("leak").max() <= 0.6),
        "unique_hide_original": Claim(
            "the measures that see through the copy also bury the original",
            rates("copy", *UNIQUE).min() > 0.85 and rates("original", *UNIQUE).max() < 0.15,
        ),
        "only_groups_recover": Claim(
            "only shuffling the group as a whole reliably puts the stronger cause first",
            rates("group", "grouped").min() > 0.9 and rates("group", *others).max() < 0.8,
        ),
        "default_lies_between": Claim(
            "it usually sees through the bystander and the copy, and buries the original only some "
            "of the time",
            min(rates(c, "default")[0, 1:].min() for c in ("bystander", "copy")) > 0.55
            and 0.15 < rates("original", "default").mean() < 0.85,
        ),
        "no_measure_wins": Claim(
            "no measure wins all four contests about correlated features, at any size",
            about_correlation.min(axis=0).max() < 0.6,
        ),
        "targets_are_met": Claim(
            "the plain, grouped and conditional shuffles, drop-column and Sobol importance nearly "
            "always agree with their own targets",
            np.mean(aimed, axis=1).min() > 0.85,
        ),
    }


def on_verdicts(
    alarms: dict[str, dict[str, Any]], copy: dict[str, list[float]]
) -> dict[str, Claim]:
    return {
        "shuffle_errors_mislead": Claim(
            "an error taken over the shuffles alone flags pure noise far too often",
            alarms["noise"]["over_shuffles"] > 3 * LEVEL,
        ),
        "reliance_flags": Claim(
            "a plain shuffle flags the bystander and the copy nearly every time",
            min(alarms[s][r] for s in ("bystander", "copy") for r in ("held_out", "out_of_bag"))
            > 0.85,
        ),
        "refits_flag_the_copy": Claim(
            "drop-column and Sobol importance flag it far too often, even with more rows",
            min(np.mean(copy[rule][1:]) for rule in ("drop_column", "sobol")) > 4 * LEVEL,
        ),
        "bag_does_not": Claim(
            "the false alarms all but vanish", np.mean(copy["drop_from_bag"]) < 2 * LEVEL
        ),
        "conditional_is_nearer": Claim(
            "flags it far less often",
            np.mean(copy["conditional"][1:]) < np.mean(copy["drop_column"][1:]) / 2,
        ),
    }
