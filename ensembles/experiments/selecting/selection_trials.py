"""How often does each way of selecting features find the causes, and how often noise?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.stats import binom

import ensembles as en
from ensembles.experiments._shared import knockoffs
from ensembles.experiments._shared.scores import above, below, share
from ensembles.experiments._shared.stand_ins import KINDS, StandIns
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/13-selecting-features.qmd"
SETTING = "300 rows with three linear causes, three stand-ins and fourteen features of noise"

N_ROWS, N_TREES, N_SETS, N_NULL_SETS, LEVEL = 300, 30, 30, 60, 0.05
MOST_ROUNDS = 50
METHODS = ("boruta", "shadows", "minimal", "elimination", "knockoffs")
WIDER = {"on curved effects": {"is_curved": True}, "with 1,200 rows": {"n_rows": 1200}}


@dataclass(frozen=True)
class SelectionTrials(Result):
    n_rows: Number
    n_trees: Number
    n_sets: Number
    n_null_sets: Number
    level: Number
    most_rounds: Number
    from_noise: dict[str, Number]
    kept: dict[str, dict[str, Number]]  # by method, then by kind of feature
    boruta_finds_luck: Claim
    elimination_keeps_something: Claim
    tests_keep_their_level: Claim
    shadows_keep_stand_ins: Claim
    others_drop_them: Claim
    minimal_loses_weak: Claim


def boruta(
    forest: en.RandomForestRegressor, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Count each feature's wins over the best shadow, until they are clearly over or under half."""
    d = X.shape[1]
    wins, verdicts = np.zeros((2, d), int)
    for n_rounds in range(1, MOST_ROUNDS + 1):
        alive = np.flatnonzero(verdicts >= 0)
        shadows = rng.permuted(X[:, np.resize(alive, max(len(alive), 5))], axis=0)
        gains = forest.fit(np.hstack([X[:, alive], shadows]), y).feature_importances_
        wins[alive] += gains[: len(alive)] > gains[len(alive) :].max()
        tails = binom.cdf([n_rounds - wins, wins], n_rounds, 0.5) <= LEVEL / d
        verdicts = np.where(verdicts, verdicts, np.subtract(*tails, dtype=int))
        if verdicts.all():
            break
    return verdicts > 0


def eliminated(forest: en.RandomForestRegressor, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Drop the worst third, again and again, and keep the set with the least out-of-bag error."""
    columns, tried = np.arange(X.shape[1]), []
    while len(columns):
        rows = X[:, columns]
        scores = en.oob_permutation_importance(
            forest.fit(rows, y), rows, y, random_state=0, n_jobs=1
        )
        tried.append((scores.baseline, columns))
        columns = columns[np.argsort(scores.importances_mean)[-(-len(columns) // 3) :]]
    return np.isin(np.arange(X.shape[1]), min(tried, key=lambda each: each[0] or 0)[1])


def selections(problem: StandIns, n_rows: int, rng: np.random.Generator) -> list[np.ndarray]:
    (X, y), seed = problem.sample(n_rows, rng), int(rng.integers(2**31))
    forest = en.RandomForestRegressor(N_TREES, min_samples_leaf=3, random_state=seed, n_jobs=1)
    found = en.select_features(forest, X, y, minimal=True, alpha=LEVEL, random_state=seed)
    return [
        boruta(forest, X, y, rng),
        np.isin(found.feature_names, found.relevant),
        found.support,
        eliminated(forest, X, y),
        knockoffs.p_values(forest, X, y, rng) <= LEVEL / X.shape[1],
    ]


def run(seed: int = 0, is_curved: bool = False, n_rows: int = N_ROWS) -> SelectionTrials:
    null, real = (
        np.array(replicate(partial(selections, problem, n_rows), n_sets, seed, prefer="processes"))
        for problem, n_sets in [
            (StandIns(strength=0), N_NULL_SETS),
            (StandIns(is_curved=is_curved), N_SETS),
        ]
    )
    from_noise = dict(zip(METHODS, map(share, null.max(axis=2).T), strict=True))
    counts = {
        kind: dict(zip(METHODS, real[..., kind == KINDS].sum(axis=2).T, strict=True))
        for kind in ("cause", "stand_in", "noise")
    }
    causes, stand_ins = counts["cause"], counts["stand_in"]

    def mean(values: np.ndarray) -> Number:
        # One feature in one data set is the finest that a count can resolve.
        return Number(values.mean(), ".1f", max(values.std(ddof=1), N_SETS**-0.5) / N_SETS**0.5)

    return SelectionTrials(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        n_null_sets=Number(N_NULL_SETS),
        level=Number(LEVEL, ".0%"),
        most_rounds=Number(MOST_ROUNDS),
        from_noise=from_noise,
        kept={m: {kind: mean(own[m]) for kind, own in counts.items()} for m in METHODS},
        boruta_finds_luck=Claim(
            "Boruta's rule selects something far more often than its tests suggest",
            above(from_noise["boruta"], LEVEL),
        ),
        elimination_keeps_something=Claim.proved(
            "elimination alone always selects something", from_noise["elimination"].value == 1
        ),
        tests_keep_their_level=Claim.general(
            "the other three seldom select anything",
            all(from_noise[m].value < 3 * LEVEL for m in ("shadows", "minimal", "knockoffs")),
        ),
        shadows_keep_stand_ins=Claim.general(
            "shadows keep most of the stand-ins", above(mean(stand_ins["shadows"]), 1.5)
        ),
        others_drop_them=Claim.general(
            "the minimal set and the knockoff test drop most of them",
            all(below(mean(stand_ins[m]), 1.5) for m in ("minimal", "knockoffs")),
        ),
        minimal_loses_weak=Claim(
            "the minimal set sometimes loses a cause", below(mean(causes["minimal"]), 3)
        ),
    )
