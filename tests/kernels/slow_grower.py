"""A slow, obvious tree grower that shares no code with the package: the fast one's oracle."""

from dataclasses import dataclass

import numpy as np

MASK = 2**64 - 1


def splitmix(key, counter):
    z = (key + (counter + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
    return z ^ z >> 31


def tree_key(seed, index):
    return splitmix(splitmix(splitmix(seed, 0), 2), index)


def shuffled_features(key, n_features):
    features = list(range(n_features))
    for i in range(n_features):
        j = i + int((splitmix(key, 2 + i) >> 11) / 2**53 * (n_features - i))
        features[i], features[j] = features[j], features[i]
        yield features[i]


def impurity_mass(y, w, criterion):
    """Impurity times weight, straight from the definition."""
    if criterion == "squared_error":
        return np.sum(w * (y - np.average(y, weights=w)) ** 2)
    shares = np.bincount(y, w) / w.sum()
    shares = shares[shares > 0]
    return w.sum() * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def fall(y, w, left, criterion):
    sides = (impurity_mass(y[side], w[side], criterion) for side in (left, ~left))
    return impurity_mass(y, w, criterion) - sum(sides)


@dataclass
class Node:
    rows: np.ndarray
    feature: int = -1
    fall: float = 0.0
    children: tuple = ()


def grow(X, y, w, key, criterion, max_features, min_leaf, min_split, max_depth, rows=None):
    rows = np.flatnonzero(w) if rows is None else rows
    node = Node(rows)
    if len(rows) < min_split or max_depth == 0 or len(set(y[rows])) == 1:
        return node
    tie = 1e-10 * impurity_mass(y[rows], w[rows], criterion)
    best, varied = None, False
    for n_tried, feature in enumerate(shuffled_features(key, X.shape[1])):
        if n_tried >= max_features and varied:
            break
        x = X[rows, feature]
        missing, values = np.isnan(x), np.unique(x[~np.isnan(x)])
        varied |= len(values) + missing.any() > 1
        orders = [[x <= value for value in values]]
        if missing.any():
            orders.append([missing] + [missing | (x <= value) for value in values])
        for order in orders:
            cuts = [left for left in order if min(left.sum(), (~left).sum()) >= min_leaf]
            falls = np.array([fall(y[rows], w[rows], left, criterion) for left in cuts])
            if cuts and (best is None or falls.max() > node.fall + tie):
                node.feature, node.fall = feature, falls.max()
                best = cuts[np.argmax(falls >= falls.max() - tie)]
    if best is not None:
        rules = criterion, max_features, min_leaf, min_split, max_depth - 1
        node.children = tuple(
            grow(X, y, w, splitmix(key, side), *rules, rows[part])
            for side, part in enumerate((best, ~best))
        )
    return node
