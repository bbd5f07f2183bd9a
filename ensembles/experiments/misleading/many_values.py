"""Does a feature earn importance just by having many values?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import ensembles as en
from ensembles.experiments._shared.scores import centred, means, positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "300 rows of independent features, with two classes"

N_ROWS, N_TREES, N_SETS = 300, 50, 100
LEVELS = (2, 4, 10, 20)
FEATURES = (*map(str, LEVELS), "continuous")
AGREEMENT = 0.7
WIDER = {
    "on a regression with the same features": {"kind": en.RandomForestRegressor},
    "with 1,500 rows": {"n_rows": 1500},
}


@dataclass(frozen=True)
class ManyValues(Result):
    n_rows: Number
    n_sets: Number
    levels: tuple[Number, ...]
    null_scores: dict[str, np.ndarray]
    null_shares: dict[str, Number]
    impurity_rises: Claim
    permutation_centred: Claim
    permutation_spreads: Claim

    agreement: Number
    signal_scores: dict[str, np.ndarray]
    signal_first: dict[str, Number]
    signal_loses: Claim


def measure(kind: Any, n_rows: int, agreement: float, rng: np.random.Generator) -> np.ndarray:
    """Score five independent features; the label matches the binary one with chance `agreement`."""
    X = np.column_stack([rng.integers(LEVELS, size=(n_rows, len(LEVELS))), rng.random(n_rows)])
    y, loss = (X[:, 0] == 1) == (rng.random(n_rows) < agreement), "misclassification"
    if kind is en.RandomForestRegressor:
        y, loss = y + rng.standard_normal(n_rows), "squared_error"
    forest = kind(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    shuffled = en.oob_permutation_importance(
        forest, X, y, loss=loss, averaging="per_tree", random_state=rng, n_jobs=1
    )
    return np.array([forest.feature_importances_, shuffled.importances_mean])


def run(seed: int = 0, kind: Any = en.RandomForestClassifier, n_rows: int = N_ROWS) -> ManyValues:
    null, signal = (
        dict(
            zip(
                ("impurity", "out_of_bag"),
                np.stack(
                    replicate(partial(measure, kind, n_rows, agreement), N_SETS, seed), axis=1
                ),
                strict=True,
            )
        )
        for agreement in (0.5, AGREEMENT)
    )
    return ManyValues(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        levels=tuple(map(Number, LEVELS)),
        null_scores=null,
        null_shares=means(null["impurity"][:, [0, -1]], ("binary", "continuous"), ".0%"),
        impurity_rises=Claim.general(
            "impurity importance ranks the features by their number of values",
            positive(np.diff(null["impurity"])),
        ),
        permutation_centred=Claim.general(
            "out-of-bag permutation importance is centred on zero for all of them",
            centred(null["out_of_bag"]),
        ),
        permutation_spreads=Claim(
            "the scores of many-valued noise scatter more widely than those of binary noise",
            null["out_of_bag"][:, 2:].std(axis=0).mean() > 1.2 * null["out_of_bag"][:, 0].std(),
        ),
        agreement=Number(AGREEMENT, ".0%"),
        signal_scores=signal,
        signal_first={
            # One data set in N_SETS is the finest that a share of none or all can resolve.
            name: Number(first.mean(), ".0%", max(first.std() / np.sqrt(N_SETS), 1 / N_SETS))
            for name, scores in signal.items()
            for first in [scores.argmax(axis=1) == 0]
        },
        signal_loses=Claim(
            "the only real feature has less impurity importance than continuous noise",
            positive(signal["impurity"][:, -1] - signal["impurity"][:, 0]),
        ),
    )
