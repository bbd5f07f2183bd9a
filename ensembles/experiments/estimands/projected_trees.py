"""Can a fitted forest do without a feature, and does that agree with refitting?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared import credit
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/10-importance-limits.qmd"
SETTING = "the table credit_data"

QUERY, N_LISTED = np.array([0.6, 0.75]), 4


@dataclass(frozen=True)
class ProjectedTrees(Result):
    n_features: Number
    listed: tuple[tuple[Number, Number], ...]
    agreement: Number
    agrees_with_refitting: Claim
    control_is_quiet: Claim
    X: np.ndarray
    query: np.ndarray
    boxes: np.ndarray  # leaves × features × (low, high)
    cell: np.ndarray  # the ends of the projected cell


def boxes(tree: en.Structure, box: np.ndarray, node: int = 0) -> list[np.ndarray]:
    if (j := tree.feature[node]) < 0:
        return [box]
    left, right = box.copy(), box.copy()
    left[j, 1] = right[j, 0] = tree.threshold[node]
    return boxes(tree, left, tree.children_left[node]) + boxes(
        tree, right, tree.children_right[node]
    )


def run(seed: int = 0) -> ProjectedTrees:
    rng = np.random.default_rng(seed)
    points = rng.normal(0.5, 0.18, (150, 1)) + rng.normal(0, 0.09, (150, 2))
    points = points[(np.abs(points - 0.5) < 0.5).all(axis=1)]
    tree = en.DecisionTreeRegressor(max_depth=3, random_state=seed).fit(points, points.sum(axis=1))
    leaves = np.array(boxes(tree.tree_, np.array([[0.0, 1], [0, 1]])))
    crossed = leaves[(leaves[:, 0, 0] < QUERY[0]) & (QUERY[0] <= leaves[:, 0, 1]), 0]

    X, _, y, _ = credit.applicants(seed)
    forest = credit.fit(X, y, seed)
    projected = en.sobol_importance(forest, X, y)
    dropped = en.drop_column_importance(forest, X, y, loss="brier")
    agreement = np.corrcoef(projected.importances_mean, dropped.importances_mean)[0, 1]
    noise = rng.permutation(y)
    control = en.sobol_importance(credit.fit(X, noise, seed), X, noise)
    return ProjectedTrees(
        n_features=Number(X.shape[1]),
        listed=tuple(
            (Number.draw(score, ".3f"), Number.draw(error, ".3f"))
            for score, error in projected.to_frame().to_numpy()[:N_LISTED]
        ),
        agreement=Number.draw(agreement, ".2f"),
        agrees_with_refitting=Claim("the two agree closely", agreement > 0.9),
        control_is_quiet=Claim(
            "it finds next to nothing",
            control.importances_mean.max() < projected.importances_mean.max() / 5,
        ),
        X=points,
        query=QUERY,
        boxes=leaves,
        cell=np.array([crossed[:, 0].max(), crossed[:, 1].min()]),
    )
