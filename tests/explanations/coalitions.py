"""Shapley values from their definition: every coalition, one node at a time."""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd


def shapley(worth, players):
    """``worth`` takes a set of features, and a player is a list of them."""
    n = len(players)
    coalitions = [c for size in range(n + 1) for c in combinations(range(n), size)]
    worths = {frozenset(c): worth({j for p in c for j in players[p]}) for c in coalitions}
    shares = [
        sum((worths[c | {p}] - worths[c]) / (n * comb(n - 1, len(c))) for c in worths if p not in c)
        for p in range(n)
    ]
    return np.stack(shares, axis=1), worths[frozenset()]


def output(model, X):
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)[:, None]


def mixed(model, X, background):
    """The interventional game. It asks the model for predictions, and knows nothing of trees."""
    own = X.iloc[np.repeat(np.arange(len(X)), len(background))].reset_index(drop=True)
    lent = background.iloc[np.tile(np.arange(len(background)), len(X))].reset_index(drop=True)

    def worth(known):
        rows = pd.DataFrame({c: (own if j in known else lent)[c] for j, c in enumerate(X)})
        return output(model, rows).reshape(len(X), len(background), -1).mean(axis=1)

    return worth


def goes_left(tree, node, column):
    if node not in tree.left_levels:
        return np.where(
            column.isna(), tree.missing_go_to_left[node], column <= tree.threshold[node]
        )
    listed = [level for level in tree.left_levels[node] if level is not None]
    gaps_go_left = None in tree.left_levels[node]
    if getattr(column.dtype, "ordered", False):
        gaps_go_left = tree.missing_go_to_left[node]
    return np.where(column.isna(), gaps_go_left, column.isin(listed))


def averaged(model, X):
    """The path-dependent game, from each tree's public structure."""
    trees = [member.tree_ for member in getattr(model, "estimators_", [model])]
    lefts = [
        {node: goes_left(tree, node, X.iloc[:, j]) for node, j in enumerate(tree.feature) if j >= 0}
        for tree in trees
    ]

    def expect(tree, left_at, node, known):
        if tree.feature[node] < 0:
            value = tree.value[node]
            if getattr(model, "voting", "") == "hard":
                value = np.eye(len(value))[value.argmax()]
            return np.tile(value, (len(X), 1))
        left, right = tree.children_left[node], tree.children_right[node]
        share = tree.weighted_n_node_samples[left] / tree.weighted_n_node_samples[node]
        if tree.feature[node] in known:
            share = left_at[node][:, None].astype(float)
        below = [expect(tree, left_at, child, known) for child in (left, right)]
        return share * below[0] + (1 - share) * below[1]

    return lambda known: np.mean([expect(*t, 0, known) for t in zip(trees, lefts, strict=True)], 0)
