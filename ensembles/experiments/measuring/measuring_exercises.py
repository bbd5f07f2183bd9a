"""Solutions to the exercises on measuring importance."""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/07-measuring-importance.qmd"
SETTING = "500 rows with one useful feature and one useless"

N_ROWS, N_TREES, N_SETS = 500, 50, 20
LEAF_SIZES = (1, 20)


@dataclass(frozen=True)
class MeasuringExercises(Result):
    shuffled: tuple[Number, Number]
    dropped: tuple[Number, Number]

    product_each: Number
    product_both: Number
    product_variance: Number

    n_sets: Number
    noise_share: dict[int, Number]
    large_leaves_help: Claim

    small_score_error: Number
    small_score_rows: Number


class Product:
    """The perfect model of a response that is the product of two features."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] * X[:, 1]


def noise_shares(rng: np.random.Generator) -> list[float]:
    X, y = LinearNormal([1, 0]).sample(N_ROWS, rng)
    forests = [
        en.RandomForestRegressor(
            N_TREES, max_features=None, min_samples_leaf=size, random_state=rng, n_jobs=1
        ).fit(X, y)
        for size in LEAF_SIZES
    ]
    return [forest.feature_importances_[1] for forest in forests]


def run(seed: int = 0) -> MeasuringExercises:
    explained = (np.array([3, 0.5]) * [1, 10]) ** 2

    # The four corners, with each row given each row's values in turn: an exact expectation.
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    product = Product().predict(corners)
    each, both = en.permutation_importance(
        Product(),
        corners,
        product,
        loss="squared_error",
        groups=[0, [0, 1]],
        shuffles=[np.roll(np.arange(4), step) for step in range(4)],
    ).importances_mean

    shares = np.array(replicate(noise_shares, N_SETS, seed))
    worse, better, n_test = 12, 8, 400
    changes = np.repeat([1, -1, 0], [worse, better, n_test - worse - better])
    return MeasuringExercises(
        shuffled=(Number(2 * explained[0]), Number(2 * explained[1])),
        dropped=(Number(explained[0]), Number(explained[1])),
        product_each=Number(each),
        product_both=Number(both),
        product_variance=Number(product.var()),
        n_sets=Number(N_SETS),
        noise_share={size: Number.mean(shares[:, i], ".0%") for i, size in enumerate(LEAF_SIZES)},
        large_leaves_help=Claim(
            "larger leaves take most of the false credit away",
            positive(shares[:, 0] - 2 * shares[:, 1]),
        ),
        small_score_error=Number(changes.std() / np.sqrt(n_test), ".3f"),
        small_score_rows=Number(round(changes.var() * (3 / changes.mean()) ** 2, -2), ",.0f"),
    )
