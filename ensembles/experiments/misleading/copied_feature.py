"""What does a near-copy of the best feature do to each measure, on one data set?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.importance import sklearn_shuffles
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "1,000 rows of a linear problem with a near-copy"

N_ROWS, N_TREES, LEAF, N_SHUFFLES = 1000, 200, 5, 10
SLOPES, NOISE, COPY_NOISE = np.array([2.0, 1.0, 0.0]), 0.5, 0.1
FEATURES = ("x1", "copy", "x2", "x3")
N_SHOWN = 250


@dataclass(frozen=True)
class Design:
    test_error: Number
    impurity: dict[str, Number]
    permutation: dict[str, Number]
    dropped: Number


@dataclass(frozen=True)
class CopiedFeature(Result):
    n_rows: Number
    copy_noise: Number
    correlation: Number
    alone: Design
    copied: Design
    as_accurate: Claim
    target_shuffled: tuple[Number, Number]
    target_dropped: Number
    target_dropped_with_copy: Number

    real_pairs: np.ndarray
    shuffled_pairs: np.ndarray
    unseen: Number
    grid: np.ndarray
    surfaces: dict[int, np.ndarray]
    errors: dict[int, Number]


def run(seed: int = 0) -> CopiedFeature:
    rng = np.random.default_rng(seed + 1)
    Z = rng.normal(size=(2 * N_ROWS, 3))
    y, y_test = np.split(2 * Z[:, 0] + Z[:, 1] + NOISE * rng.normal(size=len(Z)), 2)
    with_copy = np.insert(Z, 1, Z[:, 0] + COPY_NOISE * rng.normal(size=len(Z)), axis=1)
    shuffles = sklearn_shuffles(N_ROWS, N_SHUFFLES)

    def fit(X: np.ndarray, m: int | None = None) -> en.ReferenceForestRegressor:
        forest = en.ReferenceForestRegressor(
            n_estimators=N_TREES, max_features=m, min_samples_leaf=LEAF
        )
        return forest.fit(X[:N_ROWS], y)

    def error(forest: en.ReferenceForestRegressor, X: np.ndarray) -> float:
        return float(np.mean((forest.predict(X[N_ROWS:]) - y_test) ** 2))

    def design(forest: en.ReferenceForestRegressor, X: np.ndarray, names: list[str]) -> Design:
        def named(scores: np.ndarray) -> dict[str, Number]:
            return {name: Number.draw(scores[j], ".2f") for j, name in enumerate(names)}

        shuffled = en.permutation_importance(
            forest, X[N_ROWS:], y_test, loss="squared_error", shuffles=shuffles
        )
        return Design(
            test_error=Number.draw(error(forest, X), ".2f"),
            impurity=named(forest.feature_importances_),
            permutation=named(shuffled.importances_mean),
            dropped=Number.draw(error(fit(X[:, 1:]), X[:, 1:]) - error(forest, X), ".2f"),
        )

    forests = {m: fit(with_copy, m) for m in (4, 1)}
    alone = design(fit(Z), Z, ["x1", "x2", "x3"])
    copied = design(forests[4], with_copy, list(FEATURES))

    pairs = with_copy[N_ROWS:, :2]
    shuffled_pairs = np.column_stack([pairs[shuffles[0], 0], pairs[:, 1]])
    widest = np.abs(np.diff(with_copy[:N_ROWS, :2])).max()
    grid = np.linspace(-3, 3, 41)
    plane = np.zeros((len(grid) ** 2, 4))
    plane[:, :2] = np.reshape(np.meshgrid(grid, grid), (2, -1)).T
    r_squared = 1 / (1 + COPY_NOISE**2)
    return CopiedFeature(
        n_rows=Number(N_ROWS),
        copy_noise=Number(COPY_NOISE),
        correlation=Number(np.sqrt(r_squared), ".3f"),
        alone=alone,
        copied=copied,
        as_accurate=Claim.draw(
            "the forest predicts just as well", alone.test_error.digits == copied.test_error.digits
        ),
        target_shuffled=(Number(2 * SLOPES[0] ** 2), Number(2 * SLOPES[1] ** 2)),
        target_dropped=Number(SLOPES[0] ** 2),
        target_dropped_with_copy=Number(SLOPES[0] ** 2 * (1 - r_squared), ".4f"),
        real_pairs=pairs[:N_SHOWN],
        shuffled_pairs=shuffled_pairs[:N_SHOWN],
        unseen=Number.draw(np.mean(np.abs(np.diff(shuffled_pairs)) > widest), ".0%"),
        grid=grid,
        surfaces={m: each.predict(plane).reshape(len(grid), -1) for m, each in forests.items()},
        errors={m: Number.draw(error(each, with_copy), ".2f") for m, each in forests.items()},
    )
