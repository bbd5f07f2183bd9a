"""Does Friedman's H² find the pair that interacts, or a pair of noise features?"""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/14-effects.qmd"
SETTING = "Friedman 1 and a product problem, each with 300 and with 2,000 rows"

SETTINGS = {"base": (300, 100), "rows": (2000, 100), "trees": (300, 400)}  # rows, trees
N_SETS, N_READ, N_FEATURES = 14, 150, 10
SCALINGS = ("pair", "prediction")
GROUPS = {"real": [0, 1], "noise": [7, 8, 9]}


@dataclass(frozen=True)
class NoisyPairs(Result):
    settings: dict[str, tuple[Number, Number]]
    n_sets: Number
    n_pairs: Number
    true_score: dict[str, Number]
    score: dict[str, dict[str, dict[str, dict[str, Number]]]]  # design, setting, scaling, group
    original_is_fooled: Claim
    trees_help: Claim
    share_is_not: Claim
    understated: Claim
    every_pair: np.ndarray  # scalings × pairs; the first pair is the one that interacts
    n_useless: np.ndarray  # in each pair


def product(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    X = rng.standard_normal((n, N_FEATURES))
    return X, X[:, :3].sum(axis=1) + 0.5 * X[:, 0] * X[:, 1] + rng.standard_normal(n)


DESIGNS = {"friedman": Friedman1().sample, "product": product}


def scores(
    design: str, setting: str, groups: list[list[int]], rng: np.random.Generator
) -> list[list[np.ndarray]]:
    """One forest's scores, under each scaling, for the pairs within each group."""
    n_rows, n_trees = SETTINGS[setting]
    X, y = DESIGNS[design](n_rows, rng)
    forest = en.RandomForestRegressor(n_trees, random_state=rng, n_jobs=1).fit(X, y)
    measure = partial(en.interaction_strength, forest, X[:N_READ], n_jobs=1)
    return [[measure(groups=g, scaling=s).importances_mean for g in groups] for s in SCALINGS]


def highest(design: str, setting: str, rng: np.random.Generator) -> list[list[float]]:
    found = scores(design, setting, list(GROUPS.values()), rng)
    return [[pairs.max() for pairs in scaling] for scaling in found]


def true_scores() -> tuple[float, float]:
    """The interaction of x₁ and x₂ in Friedman 1, on a fine grid, under both scalings."""
    x = (np.arange(1000) + 0.5) / 1000
    joint = 10 * np.sin(np.pi * x * x[:, None])
    excess = (joint - joint.mean(axis=0) - joint.mean(axis=1, keepdims=True)).var()
    others = (20 * (x - 0.5) ** 2).var() + (10 * x).var() + (5 * x).var()
    return excess / joint.var(), excess / (joint.var() + others)


def summary(table: np.ndarray) -> dict[str, dict[str, Number]]:
    return {
        scaling: {
            g: Number.mean(table[:, j, k], ".5f" if j and k else ".3f")
            for k, g in enumerate(GROUPS)
        }
        for j, scaling in enumerate(SCALINGS)
    }


def run(seed: int = 0) -> NoisyPairs:
    # designs × settings × training sets × scalings × groups
    found = np.array(
        [[replicate(partial(highest, d, s), N_SETS, seed) for s in SETTINGS] for d in DESIGNS]
    )
    means, truth = found.mean(axis=2), true_scores()
    noise_over_real, original_noise = means[..., 1] / means[..., 0], found[..., 0, 1]
    features = list(range(N_FEATURES))
    every_pair = np.array(scores("friedman", "base", [features], np.random.default_rng(seed)))[:, 0]
    return NoisyPairs(
        settings={name: (Number(n, ","), Number(size)) for name, (n, size) in SETTINGS.items()},
        n_sets=Number(N_SETS),
        n_pairs=Number(every_pair.shape[1]),
        true_score={s: Number(value, ".3f") for s, value in zip(SCALINGS, truth, strict=True)},
        score={
            design: dict(zip(SETTINGS, map(summary, tables), strict=True))
            for design, tables in zip(DESIGNS, found, strict=True)
        },
        original_is_fooled=Claim(
            "noise rivals the real pair", bool((noise_over_real[:, :2, 0] > 0.6).all())
        ),
        trees_help=Claim(
            "more trees lower the score of noise",
            positive(np.log(original_noise[:, 0] / original_noise[:, 2]).reshape(-1, 1)),
        ),
        share_is_not=Claim(
            "noise stays far below the real pair in every setting",
            bool((noise_over_real[..., 1] < 0.1).all()),
        ),
        understated=Claim("the forests understate it", positive(truth[1] - found[0, :, :, 1, 0].T)),
        every_pair=every_pair,
        n_useless=(np.array(list(combinations(features, 2))) >= 5).sum(axis=1),
    )
