"""Do rankings made of Shapley values escape the faults of other importance measures?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import ensembles as en
from ensembles.datasets import Friedman1, trials
from ensembles.experiments._shared import credit
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/15-shapley.qmd"
SETTING = "four simulated problems with 200 and with 2,000 rows, and the table credit_data"

SIZES, N_TREES, N_SETS, N_TEST, N_SIZED = (200, 2000), 30, 30, 300, 40
# The problem, and the features that are shown.
PROBLEMS: dict[str, Any] = {
    "noise": (trials.no_signal, [0, 1, 2, 3, 4]),
    "copy": (trials.near_copy, [0, 1, 2, 3]),
    "bystander": (trials.correlated_block, [0, 3, 4, 6, 7]),
    "friedman": (Friedman1().sample, [0, 1, 2, 3, 4, 5]),
}


@dataclass(frozen=True)
class ShapleyRankings(Result):
    sizes: tuple[Number, ...]
    n_sets: Number
    true_shares: tuple[Number, ...]
    found_shares: dict[str, tuple[Number, ...]]
    shares_approach: Claim
    size_credits_noise: Claim
    loss_does_not: Claim
    copy_shares: Claim
    bystander_shares: Claim
    planted_rank: dict[str, Number]
    n_real_features: Number
    shuffled_flags: dict[str, Number]
    real_agrees: Claim
    scores: dict[str, np.ndarray]  # sizes × (mean size, share of the loss) × features


def both_measures(forest: Any, X: Any, y: Any, seed: int) -> tuple[en.Importance, en.Importance]:
    return (
        en.shapley_values(forest, X[:N_SIZED], n_jobs=1).importance(),
        en.shapley_importance(forest, X, y, n_repeats=2, random_state=seed, n_jobs=1),
    )


def one_data_set(problem: str, n: int, rng: np.random.Generator) -> list[np.ndarray]:
    (draw, shown), seed = PROBLEMS[problem], int(rng.integers(2**31))
    kind = en.RandomForestClassifier if problem == "noise" else en.RandomForestRegressor
    forest = kind(N_TREES, random_state=seed, n_jobs=1).fit(*draw(n, rng))
    X, y = draw(N_TEST, rng)
    return [each.importances_mean[shown] for each in both_measures(forest, X, y, seed)]


def true_shares() -> np.ndarray:
    """Friedman 1: each term's variance, with the first split evenly between its two features."""
    x = (np.arange(1000) + 0.5) / 1000
    half = (10 * np.sin(np.pi * x * x[:, None])).var() / 2
    return np.array([half, half, (20 * (x - 0.5) ** 2).var(), (10 * x).var(), (5 * x).var(), 0])


def on_credit(seed: int) -> dict[str, tuple[en.Importance, en.Importance]]:
    """Both measures with a column of random numbers added, for true and for shuffled ratings."""
    (X, X_test, y, y_test), rng = credit.applicants(seed), np.random.default_rng(seed)
    X, X_test = (rows.assign(random=rng.random(len(rows))) for rows in (X, X_test))
    ratings = {"real": (y, y_test), "shuffled": (rng.permutation(y), rng.permutation(y_test))}
    return {
        name: both_measures(credit.fit(X, training, seed), X_test, test, seed)
        for name, (training, test) in ratings.items()
    }


def run(seed: int = 0) -> ShapleyRankings:
    found = {  # data sets × sizes × measures × features
        name: np.stack([replicate(partial(one_data_set, name, n), N_SETS, seed) for n in SIZES], 1)
        for name in PROBLEMS
    }
    noise, copy, block, friedman = found.values()
    truth, real, names = true_shares(), on_credit(seed), ("size", "loss")
    misses = np.abs(friedman[:, :, 1].mean(axis=0) - truth).sum(axis=1)
    flags = [int(np.sum(each.interval()[0] > 0)) for each in real["shuffled"]]
    d = len(real["real"][0].feature_names)
    return ShapleyRankings(
        sizes=tuple(Number(n) for n in SIZES),
        n_sets=Number(N_SETS),
        true_shares=tuple(Number(value, ".1f") for value in truth),
        found_shares={
            size: tuple(Number.mean(each, ".1f") for each in friedman[:, k, 1].T)
            for k, size in enumerate(("few", "many"))
        },
        shares_approach=Claim(
            "the forest's shares fall short, and close in as the rows grow",
            positive(truth.sum() - friedman[:, :, 1].sum(axis=2)) and misses[1] < misses[0] / 1.5,
        ),
        size_credits_noise=Claim(
            "the continuous feature scores above the binary one",
            positive(noise[:, :, 0, 4] - noise[:, :, 0, 0]),
        ),
        loss_does_not=Claim(
            "the shares of the loss average below zero",
            positive(-noise[:, :, 1].sum(axis=2)),
        ),
        copy_shares=Claim(
            "the copy takes over a third of the pair's credit",
            positive((2 * copy[..., 1] - copy[..., 0]).reshape(N_SETS, -1)),
        ),
        bystander_shares=Claim(
            "the bystander ranks above the feature with the small slope",
            positive((block[..., 1] - block[..., 3]).reshape(N_SETS, -1)),
        ),
        planted_rank={
            name: Number.draw(1 + list(each.ranking).index("random"))
            for name, each in zip(names, real["real"], strict=True)
        },
        n_real_features=Number(d),
        shuffled_flags={name: Number.draw(k) for name, k in zip(names, flags, strict=True)},
        real_agrees=Claim("the real table agrees", flags[0] == d and flags[1] <= 1),
        scores={name: table.mean(axis=0) for name, table in found.items()},
    )
