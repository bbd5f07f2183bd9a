"""How does a forest's neighbourhood change as the query moves around a hill?"""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor, effective_neighbours, forest_weights
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "600 rows of a flat-topped hill"

N_ROWS, N_TREES, LEAF, NOISE = 600, 200, 5, 0.1
RADIUS, EDGE = 0.3, 0.05
PLACES = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True)
class MovingQuery(Result):
    n_rows: Number
    follows_the_slope: Claim
    X: np.ndarray
    places: np.ndarray
    contour_radii: np.ndarray
    # The rest have an entry for each place along x1 and along x2.
    weights: np.ndarray
    reach: np.ndarray
    neighbours: np.ndarray


def hill(X: np.ndarray) -> np.ndarray:
    """A round, flat-topped hill in the middle of the unit square."""
    return np.tanh((RADIUS - np.linalg.norm(X - 0.5, axis=1)) / EDGE)


def run(seed: int = 0) -> MovingQuery:
    rng = np.random.default_rng(seed)
    X = rng.random((N_ROWS, 2))
    y = hill(X) + NOISE * rng.standard_normal(N_ROWS)
    forest = RandomForestRegressor(
        N_TREES, max_features=None, min_samples_leaf=LEAF, random_state=rng
    ).fit(X, y)

    queries = np.array([(x1, x2) for x1 in PLACES for x2 in PLACES])
    weights = forest_weights(forest, X, queries).toarray()
    reach = np.sqrt((weights[..., None] * (X - queries[:, None]) ** 2).sum(axis=1))

    offsets = np.abs(queries - 0.5)
    on_slope = np.abs(hill(queries)) < 0.9
    sides, ends = (on_slope & (offsets[:, j] < 0.12) for j in (1, 0))
    tallness = reach[:, 1] / reach[:, 0]
    shape = (len(PLACES), len(PLACES))
    return MovingQuery(
        n_rows=Number(N_ROWS),
        follows_the_slope=Claim(
            "the neighbourhood is tall on the left and right slopes, and wide on the upper and "
            "lower ones",
            np.median(tallness[sides]) > 1.5 and np.median(tallness[ends]) < 1 / 1.5,
        ),
        X=X,
        places=PLACES,
        contour_radii=RADIUS - EDGE * np.arctanh([-0.8, 0, 0.8]),
        weights=weights.reshape(*shape, N_ROWS),
        reach=reach.reshape(*shape, 2),
        neighbours=effective_neighbours(forest, X, queries).reshape(shape),
    )
