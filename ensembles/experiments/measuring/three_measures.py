"""What do the importance measures make of three real features and two of pure noise?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.datasets import ClassificationProblem, Logistic, Ringnorm
from ensembles.experiments._shared.scores import centred, means, positive, spread
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/07-measuring-importance.qmd"
SETTING = "1,000 rows of a logistic problem with independent features"

N_ROWS, N_TREES, N_SHUFFLES, N_SETS = 1000, 100, 20, 40
SLOPES = (1.5, 1.0, 0.7)
PROBLEM = Logistic([*SLOPES, 0])
FEATURES = ("x1", "x2", "x3", "continuous", "three_level")
WEAKEST, CONTINUOUS, THREE_LEVEL = 2, 3, 4
LOSSES = ("misclassification", "brier", "log_loss", "roc_auc")
WIDER = {
    "on ringnorm with three features": {"problem": Ringnorm(3)},
    "with 4,000 rows": {"n_rows": 4000},
}


@dataclass(frozen=True)
class Uncertainty:
    """Three answers to how far one data set's held-out score can be trusted."""

    over_shuffles: Number
    over_rows: Number
    over_data_sets: Number


@dataclass(frozen=True)
class ThreeMeasures(Result):
    n_rows: Number
    n_trees: Number
    n_shuffles: Number
    slopes: tuple[Number, ...]

    shown: dict[str, dict[str, Number]]
    training_error: Number
    test_error: Number
    training_by_shuffle: np.ndarray
    held_out_by_shuffle: np.ndarray
    by_loss: dict[str, dict[str, Number]]
    losses_agree: Claim

    n_sets: Number
    mean: dict[str, dict[str, Number]]
    impurity_sd: dict[str, Number]
    all_order_signals: Claim
    training_credits_noise: Claim
    unseen_rows_do_not: Claim

    held_out_by_set: np.ndarray
    share_negative: Number
    uncertainty: dict[str, Uncertainty]
    shuffles_understate: Claim


def sample(
    problem: ClassificationProblem, n_rows: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Draw the three features that matter, then a continuous and a three-level one that do not."""
    X, y = problem.sample(n_rows, rng)
    if X.shape[1] == CONTINUOUS:
        X = np.column_stack([X, rng.standard_normal(n_rows)])
    return np.column_stack([X, rng.integers(3, size=n_rows)]), y


def measure(
    problem: ClassificationProblem, n_rows: int, rng: np.random.Generator, *, in_full: bool = False
) -> dict[str, en.Importance]:
    """Score one new forest. `in_full` adds the other losses, and shuffles of training rows."""
    (X, y), test = sample(problem, n_rows, rng), sample(problem, n_rows, rng)
    forest = en.RandomForestClassifier(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    shuffle_seed = rng.integers(2**31)

    def shuffled(rows: tuple[np.ndarray, np.ndarray], n: int, loss: str) -> en.Importance:
        return en.permutation_importance(
            forest, *rows, loss=loss, n_repeats=n, random_state=shuffle_seed, n_jobs=1
        )

    scores = {
        "impurity": en.impurity_importance(forest, scaling="normalised_by_tree"),
        "training": shuffled((X, y), N_SHUFFLES if in_full else 1, "misclassification"),
        "held_out": shuffled(test, N_SHUFFLES if in_full else 5, "misclassification"),
        "out_of_bag": en.oob_permutation_importance(
            forest, X, y, loss="misclassification", averaging="per_tree", random_state=rng, n_jobs=1
        ),
    }
    return scores | {loss: shuffled(test, N_SHUFFLES, loss) for loss in LOSSES[1:] if in_full}


def run(
    seed: int = 0, problem: ClassificationProblem = PROBLEM, n_rows: int = N_ROWS
) -> ThreeMeasures:
    one = measure(problem, n_rows, np.random.default_rng(seed), in_full=True)
    one["misclassification"] = one["held_out"]
    sets = replicate(partial(measure, problem, n_rows), N_SETS, seed)
    scores = {name: np.array([each[name].importances_mean for each in sets]) for name in sets[0]}
    held_out = scores["held_out"]

    def drawn(name: str, format: str) -> dict[str, Number]:
        values = one[name].importances_mean
        return {FEATURES[j]: Number.draw(value, format) for j, value in enumerate(values)}

    by_shuffle = np.array([each["held_out"].importances for each in sets])
    shuffle_errors = by_shuffle.std(axis=2, ddof=1) / np.sqrt(by_shuffle.shape[2])
    row_errors = np.array([each["held_out"].standard_error for each in sets])
    return ThreeMeasures(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_shuffles=Number(N_SHUFFLES),
        slopes=tuple(map(Number, SLOPES)),
        shown={
            "impurity": drawn("impurity", ".2f"),
            "training": drawn("training", ".3f"),
            "held_out": drawn("held_out", ".3f"),
        },
        training_error=Number.draw(one["training"].baseline or 0, ".0%"),
        test_error=Number.draw(one["held_out"].baseline or 0, ".0%"),
        training_by_shuffle=one["training"].importances,
        held_out_by_shuffle=one["held_out"].importances,
        by_loss={loss: drawn(loss, ".3f") for loss in LOSSES},
        losses_agree=Claim.draw(
            "all four losses put the real features first and in the right order",
            all(one[loss].ranking[:3] == ["x0", "x1", "x2"] for loss in LOSSES),
        ),
        n_sets=Number(N_SETS),
        mean={name: means(table, FEATURES, ".3f") for name, table in scores.items()},
        impurity_sd={
            FEATURES[j]: spread(scores["impurity"][:, j], ".3f") for j in (WEAKEST, CONTINUOUS)
        },
        all_order_signals=Claim(
            "every measure puts the three real features in the right order",
            all(positive(-np.diff(table[:, :3])) for table in scores.values()),
        ),
        training_credits_noise=Claim.general(
            "both measures that use the training rows give credit to noise",
            positive(scores["impurity"][:, CONTINUOUS:])
            and positive(scores["training"][:, CONTINUOUS:]),
        ),
        unseen_rows_do_not=Claim.general(
            "on held-out and on out-of-bag rows the noise features average zero, to within chance",
            centred(held_out[:, CONTINUOUS:]) and centred(scores["out_of_bag"][:, CONTINUOUS:]),
        ),
        held_out_by_set=held_out,
        share_negative=Number.mean((held_out[:, CONTINUOUS:] < 0).mean(axis=1), ".0%"),
        uncertainty={
            FEATURES[j]: Uncertainty(
                Number.mean(shuffle_errors[:, j], ".3f"),
                Number.mean(row_errors[:, j], ".3f"),
                spread(held_out[:, j], ".3f"),
            )
            for j in (0, WEAKEST, CONTINUOUS)
        },
        shuffles_understate=Claim.general(
            "the shuffles alone show less than half of the real uncertainty",
            np.mean(shuffle_errors.mean(axis=0) / held_out.std(axis=0, ddof=1)) < 0.5,
        ),
    )
