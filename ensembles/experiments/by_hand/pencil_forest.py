"""Can the two measures disagree in a forest small enough to check with a pencil?"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

import ensembles as en
from ensembles import Structure
from ensembles.experiments._shared.pencil import SAMPLES, X, Y, grow
from ensembles.importance import average_increases, loss_increases, sse_decrease
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/08-importance-by-hand.qmd"
SETTING = "the chapter's two trees on eight rows"

FEATURES = ("x1", "x2")

Numbers = tuple[Number, ...]


@dataclass(frozen=True)
class Split:
    feature: str
    parent: Number
    left: Number
    right: Number
    decrease: Number


@dataclass(frozen=True)
class Trial:
    """One tree on its out-of-bag rows: predictions, and the sum of their squared errors."""

    predictions: Numbers
    error: Number


@dataclass(frozen=True)
class Tree:
    structure: Structure
    errors: np.ndarray
    splits: tuple[Split, ...]
    left_out: tuple[int, ...]
    trials: dict[str, Trial]
    increases: dict[str, Number]


@dataclass(frozen=True)
class PencilForest(Result):
    rows: tuple[Numbers, ...]
    """The two features, the response, and how often each tree drew the row."""
    trees: tuple[Tree, ...]
    impurity: dict[str, Number]
    permutation: dict[str, Number]
    library_agrees: Claim
    rankings_differ: Claim
    n_shuffles: Number
    every_shuffle: dict[str, Number]


def node_errors(tree: Structure, rows: np.ndarray, node: int = 0) -> dict[int, float]:
    """The sum of squared errors in every node, from the rows that reach it."""
    errors = {node: float(len(rows) * Y[rows].var())}
    if tree.feature[node] >= 0:
        left = X[rows, tree.feature[node]] <= tree.threshold[node]
        errors |= node_errors(tree, rows[left], tree.children_left[node])
        errors |= node_errors(tree, rows[~left], tree.children_right[node])
    return errors


def by_hand(model: en.DecisionTreeRegressor, sample: np.ndarray) -> Tree:
    tree, errors = model.tree_, node_errors(model.tree_, sample)
    splits = []
    for node in errors:
        if tree.feature[node] >= 0:
            sums = [errors[t] for t in (node, tree.children_left[node], tree.children_right[node])]
            decrease = sse_decrease(sums[0], sums[1], sums[2], len(sample))
            splits.append(Split(FEATURES[tree.feature[node]], *map(Number, [*sums, decrease])))

    out = np.setdiff1d(np.arange(len(Y)), sample)
    trials = {}
    for name in ("intact", *FEATURES):
        predictions = model.predict(np.where(np.equal(FEATURES, name), X[np.roll(out, -1)], X[out]))
        error = np.sum((predictions - Y[out]) ** 2)
        trials[name] = Trial(tuple(map(Number, predictions)), Number(error))
    increases = loss_increases(
        [trials["intact"].error.value], [[trials[name].error.value for name in FEATURES]], len(out)
    )
    return Tree(
        structure=tree,
        errors=np.array([errors[node] for node in range(tree.node_count)]),
        splits=tuple(splits),
        left_out=tuple(out.tolist()),
        trials=trials,
        increases=_named(increases[0]),
    )


def _named(scores: np.ndarray, format: str = "") -> dict[str, Number]:
    return {name: Number(score, format) for name, score in zip(FEATURES, scores, strict=True)}


def run(seed: int = 0) -> PencilForest:
    forest = grow()
    trees = tuple(map(by_hand, forest.estimators_, SAMPLES, strict=True))
    impurity = np.array(
        [
            sum(s.decrease.value for tree in trees for s in tree.splits if s.feature == name)
            for name in FEATURES
        ]
    ) / len(trees)
    permutation = average_increases([[float(each) for each in t.increases.values()] for t in trees])

    def library(shuffles: object) -> np.ndarray:
        return en.oob_permutation_importance(
            forest, X, Y, loss="squared_error", averaging="per_tree", shuffles=shuffles
        ).importances_mean

    # A tree's increase depends on its own shuffle alone, so the trees can take theirs in step.
    every = [library(each) for each in zip(*(permutations(t.left_out) for t in trees), strict=True)]
    return PencilForest(
        rows=tuple(
            tuple(map(Number, row)) for row in np.column_stack([X, Y, forest.inbag_counts_.T])
        ),
        trees=trees,
        impurity=_named(impurity, ".2f"),
        permutation=_named(permutation, ".2f"),
        library_agrees=Claim.proved(
            "the library's scores are the ones we found by hand",
            np.allclose(impurity, en.impurity_importance(forest).importances_mean)
            and np.allclose(permutation, library([np.roll(t.left_out, -1) for t in trees])),
        ),
        rankings_differ=Claim(
            "the two measures rank the features in opposite orders",
            impurity.argmax() != permutation.argmax(),
        ),
        n_shuffles=Number(len(every)),
        every_shuffle=_named(np.mean(every, axis=0), ".2f"),
    )
