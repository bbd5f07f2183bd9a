"""How do the two importance measures turn a few trees' numbers into scores?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ensembles.importance import (
    average_decreases,
    average_increases,
    loss_increases,
    scale_increases,
    sse_decrease,
    weighted_decrease,
)
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/08-importance-by-hand.qmd"
SETTING = "the chapter's given numbers"

Numbers = tuple[Number, ...]


@dataclass(frozen=True)
class Shuffled:
    """Out-of-bag permutation importance, step by step. Tuples have one entry for each tree."""

    n_rows: Number
    summed: dict[str, Numbers]
    mean: dict[str, Numbers]
    increase: dict[str, Numbers]
    score: dict[str, Number]


@dataclass(frozen=True)
class Splits:
    by_tree: dict[str, Numbers]
    score: dict[str, Number]


@dataclass(frozen=True)
class GiniSplit:
    parent: Number
    left: Number
    right: Number
    decrease: Number
    error_decrease: Number


@dataclass(frozen=True)
class WorkedExamples(Result):
    regression: Shuffled
    scaled: dict[str, dict[str, Number]]
    n_fitted: Number
    removed: dict[str, Numbers]
    regression_splits: Splits
    normalised: dict[str, Number]
    tree_shares: dict[str, Numbers]
    normalised_by_tree: dict[str, Number]
    regression_disagrees: Claim
    ranking_flips: Claim

    classification: Shuffled
    gini: GiniSplit
    classification_splits: Splits
    classification_disagrees: Claim

    small: Number
    negative: Number

    two_features: dict[str, Number]
    one_tree: Number
    one_split: Number
    two_impurities: dict[str, Number]
    below_zero: Number
    unequal_per_tree: Number
    unequal_pooled: Number


def _scores(names: str, values: ArrayLike, format: str = "") -> dict[str, Number]:
    return {
        name: Number(value, format) for name, value in zip(names, np.ravel(values), strict=True)
    }


def _columns(names: list[str] | str, table: ArrayLike, format: str = "") -> dict[str, Numbers]:
    return {
        name: tuple(Number(value, format) for value in column)
        for name, column in zip(names, np.transpose(table), strict=True)
    }


def _shuffled(names: str, original: list[int], permuted: list[list[int]], n_rows: int) -> Shuffled:
    summed = np.column_stack([original, permuted])
    increases = loss_increases(original, permuted, n_rows)
    return Shuffled(
        n_rows=Number(n_rows),
        summed=_columns(["intact", *names], summed),
        mean=_columns(["intact", *names], summed / n_rows),
        increase=_columns(names, increases),
        score=_scores(names, average_increases(increases)),
    )


def _splits(names: str, decreases: ArrayLike, format: str = "") -> Splits:
    scores = average_decreases(decreases)
    return Splits(_columns(names, decreases, format), _scores(names, scores, format))


def _gini_split(left: list[int], right: list[int], n_tree: int) -> GiniSplit:
    counts = np.array([np.add(left, right), left, right])
    shares = counts / counts.sum(axis=1, keepdims=True)
    gini, error = 1 - (shares**2).sum(axis=1), 1 - shares.max(axis=1)
    decrease, error_decrease = (
        weighted_decrease(each[0], each[1], each[2], sum(left), sum(right), n_tree)
        for each in (gini, error)
    )
    return GiniSplit(*(Number(value, ".2f") for value in (*gini, decrease, error_decrease)))


def _winner(scores: dict[str, Number]) -> str:
    return max(scores, key=lambda name: scores[name].value)


def run(seed: int = 0) -> WorkedExamples:
    n_rows, original, permuted = 4, [4, 2], [[12, 8], [18, 2]]
    regression = _shuffled("AB", original, permuted, n_rows)
    increases = loss_increases(original, permuted, n_rows)
    n_fitted, removed = 4, np.array([[8, 2], [4, 12]])
    decreases = removed / n_fitted
    regression_splits = _splits("AB", decreases)
    by_tree = _scores("AB", average_decreases(decreases, "normalised_by_tree"), ".3f")

    classification = _shuffled("CD", [2, 1], [[6, 3], [5, 2]], 10)
    classification_splits = _splits("CD", [[0.08, 0.12], [0.04, 0.10]], ".2f")
    unequal_sizes = [2, 8]
    unequal = loss_increases([2, 8], [14, 16], unequal_sizes)
    return WorkedExamples(
        regression=regression,
        scaled={
            scaling: _scores(
                "AB",
                average_increases(scale_increases(increases, scaling, np.divide(original, n_rows))),
                ".2f",
            )
            for scaling in ("raw", "ratio", "sd", "standard_error")
        },
        n_fitted=Number(n_fitted),
        removed=_columns("AB", removed),
        regression_splits=regression_splits,
        normalised=_scores("AB", average_decreases(decreases, "normalised"), ".3f"),
        tree_shares=_columns(
            "AB", [average_decreases([tree], "normalised") for tree in decreases], ".2f"
        ),
        normalised_by_tree=by_tree,
        regression_disagrees=Claim(
            "impurity importance ranks B first, where permutation importance ranked A first",
            (_winner(regression_splits.score), _winner(regression.score)) == ("B", "A"),
        ),
        ranking_flips=Claim("now A is ahead", _winner(by_tree) == "A"),
        classification=classification,
        gini=_gini_split([5, 0], [3, 2], n_tree=20),
        classification_splits=classification_splits,
        classification_disagrees=Claim(
            "the shuffles favour C and the splits favour D",
            (_winner(classification.score), _winner(classification_splits.score)) == ("C", "D"),
        ),
        small=Number(average_increases([0.12, -0.03, 0]), ".2f"),
        negative=Number(average_increases([0.02, -0.05, 0]), ".2f"),
        two_features=_scores("AB", average_increases([[0.6, 0.1], [0.2, 0.5]])),
        one_tree=Number(average_increases(loss_increases([3], [7], 20))),
        one_split=Number(sse_decrease(40, 24, 8, n_tree=8)),
        two_impurities=_scores("ST", average_decreases([[0.10, 0.06], [0.04, 0.14]]), ".2f"),
        below_zero=Number(average_increases([0.04, -0.10, 0]), ".2f"),
        unequal_per_tree=Number(average_increases(unequal)),
        unequal_pooled=Number(average_increases(unequal, unequal_sizes)),
    )
