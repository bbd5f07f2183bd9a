"""What shape is a forest's neighbourhood when only one feature matters?"""

from dataclasses import dataclass

import numpy as np

from ensembles import RandomForestRegressor, forest_weights
from ensembles.datasets import SineRidge
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "500 rows of a sine along one of two features"

PROBLEM = SineRidge()
N_ROWS, N_TREES, LEAF, N_NEAREST = 500, 200, 5, 20
SLOPE, CREST = np.array([0.5, 0.5]), np.array([0.25, 0.5])
N_REPLICATIONS = 100


@dataclass(frozen=True)
class Measure:
    drawn: Number  # on the training set of the figure
    mean: Number
    sd: Number


@dataclass(frozen=True)
class ThinStrip(Result):
    n_rows: Number
    n_trees: Number
    leaf: Number
    noise: Number
    n_nearest: Number
    n_replications: Number
    query_coordinate: Number
    crest_coordinate: Number
    n_weighted: Number
    neighbours: Measure
    forest_across: Measure
    forest_along: Measure
    nearest_across: Measure
    nearest_along: Measure
    crest_across: Number
    is_a_strip: Claim
    widens_at_crest: Claim
    X: np.ndarray
    weights: np.ndarray
    nearest: np.ndarray
    contours: np.ndarray


def neighbourhoods(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw a training set; weigh it by the forest, by distance, and by the forest at the crest."""
    X, y = PROBLEM.sample(N_ROWS, rng)
    forest = RandomForestRegressor(
        N_TREES, max_features=None, min_samples_leaf=LEAF, random_state=rng, n_jobs=1
    ).fit(X, y)
    slope, crest = forest_weights(forest, X, [SLOPE, CREST]).toarray()
    nearest = np.zeros(N_ROWS)
    nearest[np.argsort(((X - SLOPE) ** 2).sum(axis=1))[:N_NEAREST]] = 1 / N_NEAREST
    return X, np.array([slope, nearest, crest])


def measure(X: np.ndarray, weights: np.ndarray) -> list[float]:
    """The effective count, then each neighbourhood's root-mean-square reach along each feature."""
    offsets = X - np.array([SLOPE, SLOPE, CREST])[:, None]
    reach = np.sqrt((weights[..., None] * offsets**2).sum(axis=1))
    return [1 / np.sum(weights[0] ** 2), *reach.ravel()]


def summarise(values: np.ndarray, format: str) -> Measure:
    sd, error = jackknife(lambda v: v.std(ddof=1), values)
    return Measure(
        Number.draw(values[0], format), Number.mean(values, format), Number(sd, format, error)
    )


def run(seed: int = 0) -> ThinStrip:
    draws = replicate(neighbourhoods, N_REPLICATIONS, seed)
    count, across, along, near_across, near_along, crest, _ = np.array(
        [measure(*draw) for draw in draws]
    ).T
    X, (weights, nearest, _) = draws[0]
    # Where the true function takes evenly spaced values.
    rising = np.arcsin(np.linspace(-0.8, 0.8, 5)) / (2 * np.pi)
    return ThinStrip(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        leaf=Number(LEAF),
        noise=Number(PROBLEM.noise),
        n_nearest=Number(N_NEAREST),
        n_replications=Number(N_REPLICATIONS),
        query_coordinate=Number(SLOPE[0]),
        crest_coordinate=Number(CREST[0]),
        n_weighted=Number.draw(int(np.count_nonzero(weights))),
        neighbours=summarise(count, ".0f"),
        forest_across=summarise(across, ".3f"),
        forest_along=summarise(along, ".2f"),
        nearest_across=summarise(near_across, ".3f"),
        nearest_along=summarise(near_along, ".3f"),
        crest_across=Number.mean(crest, ".3f"),
        is_a_strip=Claim(
            "less than half as wide as the disc and more than three times as tall",
            across.mean() < near_across.mean() / 2 and along.mean() > 3 * near_along.mean(),
        ),
        widens_at_crest=Claim("the strip is wider there", crest.mean() > 1.2 * across.mean()),
        X=X,
        weights=weights,
        nearest=nearest,
        contours=np.sort(np.concatenate([rising % 1, 0.5 - rising])),
    )
