"""How much can deleting one training row change a tree?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles import DecisionTreeClassifier
from ensembles.datasets import ClassificationProblem, Twonorm
from ensembles.experiments._shared.two_classes import N_ROWS, PROBLEM
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/01-one-tree.qmd"
SETTING = "trees of depth three, on 100 rows of a logistic problem with two features"

DEPTH = 3
N_SETS = 51
N_INPUTS = 1_000
WIDER = {
    "on twonorm with five features": {"problem": Twonorm(5)},
    "with 400 rows": {"n_rows": 400},
}


@dataclass(frozen=True)
class TreeInstability(Result):
    depth: Number
    n_sets: Number
    changed: Number
    tree_changed: Number
    line_changed: Number
    root_changes: Number
    tree_is_less_stable: Claim
    most_rows_do_nothing: Claim
    X: np.ndarray
    y: np.ndarray
    deleted: np.ndarray
    before: Any
    after: Any


def tree(X: np.ndarray, y: np.ndarray) -> DecisionTreeClassifier:
    # With a fixed seed, the data are all that differs between two fits.
    return DecisionTreeClassifier(max_depth=DEPTH, random_state=0).fit(X, y)


def line(X: np.ndarray, y: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Classify `inputs` by a straight boundary, fitted to the labels by least squares."""
    coefficients = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]
    return coefficients[0] + inputs @ coefficients[1:] > 0.5


def deletions(X: np.ndarray, y: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """For each deleted row: the inputs that a tree and a line reclassify, and a new root."""
    whole = tree(X, y)
    by_tree, by_line, root = whole.predict(inputs), line(X, y, inputs), whole.tree_.feature[0]
    effects = []
    for kept in ~np.eye(len(y), dtype=bool):
        refitted = tree(X[kept], y[kept])
        tree_changed = np.mean(refitted.predict(inputs) != by_tree)
        line_changed = np.mean(line(X[kept], y[kept], inputs) != by_line)
        effects.append([tree_changed, line_changed, refitted.tree_.feature[0] != root])
    return np.array(effects)


def run(
    seed: int = 0, problem: ClassificationProblem = PROBLEM, n_rows: int = N_ROWS
) -> TreeInstability:
    def draw(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return *problem.sample(n_rows, rng), problem.sample(N_INPUTS, rng)[0]

    sets = replicate(draw, N_SETS, seed, n_jobs=1)
    effects = np.array([deletions(*one) for one in sets])
    by_tree, by_line, new_root = effects.max(axis=1).T

    median = np.argsort(by_tree, kind="stable")[N_SETS // 2]
    X, y, _ = sets[median]
    changed = effects[median, :, 0]
    deleted = np.arange(n_rows) == changed.argmax()
    return TreeInstability(
        depth=Number(DEPTH),
        n_sets=Number(N_SETS),
        changed=Number.draw(changed.max(), ".0%"),
        tree_changed=Number.mean(by_tree, ".0%"),
        line_changed=Number.mean(by_line, ".1%"),
        root_changes=Number.mean(new_root, ".0%"),
        tree_is_less_stable=Claim.general(
            "is several times steadier", by_tree.mean() > 3 * by_line.mean()
        ),
        most_rows_do_nothing=Claim(
            "most rows can be deleted without changing a single prediction",
            np.mean(effects[..., 0] == 0) > 0.5,
        ),
        X=X,
        y=y,
        deleted=deleted,
        before=tree(X, y).tree_,
        after=tree(X[~deleted], y[~deleted]).tree_,
    )
