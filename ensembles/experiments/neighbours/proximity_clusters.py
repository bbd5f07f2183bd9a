"""Can a forest's proximities find groups among rows that have no labels?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata, zscore
from sklearn.metrics import adjusted_rand_score

from ensembles import RandomForestClassifier, proximities
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/06-neighbours.qmd"
SETTING = "300 rows of skewed features in three groups"

CENTRES = 1.5 * np.array([[1, 1, 0, 0, -1, -1], [-1, -1, 1, 1, 0, 0], [0, 0, -1, -1, 1, 1]])
N_ROWS, N_IDLE, N_TREES, LEAF = 300, 10, 200, 5
N_REPLICATIONS = 40


@dataclass(frozen=True)
class ProximityClusters(Result):
    n_rows: Number
    n_groups: Number
    n_telling: Number
    n_idle: Number
    n_replications: Number
    forest: Number
    standardised: Number
    ranked: Number
    forest_beats_standardising: Claim
    ranks_do_as_well: Claim
    groups: np.ndarray
    forest_map: np.ndarray
    standardised_map: np.ndarray


def distances(rng: np.random.Generator) -> tuple[np.ndarray, list[np.ndarray]]:
    """The true groups, and the rows' distances by proximity, standardised features and ranks."""
    groups = rng.integers(len(CENTRES), size=N_ROWS)
    telling = CENTRES[groups] + rng.standard_normal((N_ROWS, CENTRES.shape[1]))
    X = np.exp(np.hstack([telling, rng.standard_normal((N_ROWS, N_IDLE))]))
    forest = RandomForestClassifier(N_TREES, min_samples_leaf=LEAF, random_state=rng, n_jobs=1)
    forest.fit(np.vstack([X, rng.permuted(X, axis=0)]), np.repeat(["real", "shuffled"], N_ROWS))
    by_forest = squareform(np.sqrt(1 - proximities(forest, X).toarray()))
    return groups, [by_forest, pdist(zscore(X)), pdist(rankdata(X, axis=0))]


def agreement(groups: np.ndarray, between: np.ndarray) -> float:
    return adjusted_rand_score(groups, fcluster(linkage(between, "ward"), len(CENTRES), "maxclust"))


def flat_map(between: np.ndarray) -> np.ndarray:
    """Classical scaling: the two directions along which the rows lie furthest apart."""
    inner = -(squareform(between) ** 2) / 2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, vectors = eigh(inner, subset_by_index=[N_ROWS - 2, N_ROWS - 1])
    return (vectors * np.sign(vectors[0]) * np.sqrt(values))[:, ::-1]


def run(seed: int = 0) -> ProximityClusters:
    draws = replicate(distances, N_REPLICATIONS, seed)
    forest, standardised, ranked = np.transpose(
        [list(map(partial(agreement, groups), kinds)) for groups, kinds in draws]
    )
    groups, (by_forest, by_features, _) = draws[0]
    return ProximityClusters(
        n_rows=Number(N_ROWS),
        n_groups=Number(len(CENTRES)),
        n_telling=Number(CENTRES.shape[1]),
        n_idle=Number(N_IDLE),
        n_replications=Number(N_REPLICATIONS),
        forest=Number.mean(forest, ".2f"),
        standardised=Number.mean(standardised, ".2f"),
        ranked=Number.mean(ranked, ".2f"),
        forest_beats_standardising=Claim(
            "the proximities recover the groups far better", np.mean(forest - standardised) > 0.15
        ),
        ranks_do_as_well=Claim(
            "does at least as well as the forest", ranked.mean() > forest.mean() - 0.02
        ),
        groups=groups,
        forest_map=flat_map(by_forest),
        standardised_map=flat_map(by_features),
    )
