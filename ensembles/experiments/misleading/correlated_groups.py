"""Does a signal look less important when more features measure it?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

import ensembles as en
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "400 rows of a linear function of three hidden signals"

N_ROWS, N_TREES, N_SETS = 400, 50, 40
SIZES, SMALL = (2, 4, 8, 16), 2
WEAK_SLOPE, BLUR, NOISE = 0.6, 0.2, 0.5
MEASURES = ("impurity", "permutation", "grouped")
WIDER = {
    "on the absolute values of the signals": {"effect": np.abs},
    "with 1,600 rows": {"n_rows": 1600},
}


@dataclass(frozen=True)
class CorrelatedGroups(Result):
    n_rows: Number
    n_sets: Number
    small: Number
    largest: Number
    weak_slope: Number
    correlation: Number
    sizes: np.ndarray
    scores: dict[str, np.ndarray]
    """By measure: sizes × (growing group, small group, lone feature)."""
    member_ratio: Number
    group_ratio: Number
    members_fade: Claim
    weak_overtakes: Claim
    grouping_restores: Claim


def measure(effect: np.ufunc, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Measures × sizes × (growing group, small group, lone feature)."""
    signals = rng.standard_normal((2 * n_rows, 3))
    truth = effect(signals) @ [1, 1, WEAK_SLOPE]
    y, y_test = np.split(truth + NOISE * rng.normal(size=len(signals)), 2)
    scores = np.empty((len(MEASURES), len(SIZES), 3))
    for k, size in enumerate(SIZES):
        source = np.repeat([0, 1, 2], [size, SMALL, 1])
        readings = signals[:, source] + BLUR * rng.standard_normal((len(signals), len(source)))
        X, X_test = np.split(readings, 2)
        groups = [np.flatnonzero(source == signal).tolist() for signal in range(3)]
        forest = en.RandomForestRegressor(N_TREES, random_state=rng, n_jobs=1).fit(X, y)
        alone, together = (
            en.permutation_importance(
                forest,
                X_test,
                y_test,
                loss="squared_error",
                groups=each,
                n_repeats=1,
                random_state=rng,
                n_jobs=1,
            ).importances_mean
            for each in (None, groups)
        )
        for row, by_feature in enumerate([forest.feature_importances_, alone]):
            scores[row, k] = [by_feature[group].mean() for group in groups]
        scores[2, k] = together
    return scores


def run(seed: int = 0, effect: np.ufunc = np.positive, n_rows: int = N_ROWS) -> CorrelatedGroups:
    sets = np.array(replicate(partial(measure, effect, n_rows), N_SETS, seed))
    large, small, lone = np.moveaxis(sets[:, :, -1], -1, 0)
    return CorrelatedGroups(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        small=Number(SMALL),
        largest=Number(SIZES[-1]),
        weak_slope=Number(WEAK_SLOPE),
        correlation=Number(1 / (1 + BLUR**2), ".2f"),
        sizes=np.array(SIZES),
        scores=dict(zip(MEASURES, sets.mean(axis=0), strict=True)),
        member_ratio=Number.mean(large[:, 1] / small[:, 1], ".0%"),
        group_ratio=Number.mean(large[:, 2] / small[:, 2], ".1f"),
        members_fade=Claim.general(
            "the larger a group, the lower each of its members scores",
            positive(-np.diff(sets[:, :2, :, 0])),
        ),
        weak_overtakes=Claim(
            "the weak lone feature outranks the average member of the large group on both measures",
            positive((lone - large)[:, :2]),
        ),
        grouping_restores=Claim(
            "both strong signals are back above the weak one at every size",
            positive(sets[:, 2, :, :2] - sets[:, 2, :, 2:]),
        ),
    )
