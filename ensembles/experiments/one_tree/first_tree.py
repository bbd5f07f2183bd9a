"""What does a small classification tree look like, and what does its first split gain?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import entr

from ensembles import DecisionTreeClassifier
from ensembles.experiments._shared.two_classes import N_ROWS, PROBLEM
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/01-one-tree.qmd"
SETTING = "a logistic problem with two features"


@dataclass(frozen=True)
class Group:
    """The rows of one node."""

    size: Number
    positives: Number
    gini: Number


@dataclass(frozen=True)
class FirstTree(Result):
    root: Group
    left: Group
    right: Group
    decrease: Number
    grower_agrees: Claim
    X: np.ndarray
    y: np.ndarray
    tree: Any
    shares: np.ndarray
    impurities: dict[str, np.ndarray]


def group(y: np.ndarray) -> Group:
    gini = 2 * y.mean() * (1 - y.mean())
    return Group(Number.draw(len(y)), Number.draw(y.sum()), Number.draw(gini, ".3f"))


def run(seed: int = 0) -> FirstTree:
    X, y = PROBLEM.sample(N_ROWS, seed)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y).tree_
    goes_left = X[:, tree.feature[0]] <= tree.threshold[0]
    root, left, right = group(y), group(y[goes_left]), group(y[~goes_left])
    after = sum(child.size.value * child.gini.value for child in (left, right)) / N_ROWS
    p = np.linspace(0, 1, 201)
    return FirstTree(
        root=root,
        left=left,
        right=right,
        decrease=Number.draw(root.gini.value - after, ".3f"),
        grower_agrees=Claim.proved(
            "the decrease that the fitted tree records",
            np.isclose(root.gini.value - after, tree.decrease[0]),
        ),
        X=X,
        y=y,
        tree=tree,
        shares=p,
        impurities={
            "entropy": (entr(p) + entr(1 - p)) / np.log(2),
            "Gini": 2 * p * (1 - p),
            "error rate": np.minimum(p, 1 - p),
        },
    )
