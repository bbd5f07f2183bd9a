"""Which kinds of information does the forest rely on, and which could it do without?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from ensembles import drop_column_importance, permutation_importance
from ensembles.experiments._shared import ames
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/18-real-problem.qmd"
SETTING = "the Ames house sales"

N_REFIT_TREES, N_REPEATS, LOSS = 150, 10, "squared_error"


@dataclass(frozen=True)
class HouseThemes(Result):
    n_refit_trees: Number
    n_size_columns: Number
    size: Number
    size_one_by_one: Number
    quality: Number
    location: Number
    size_dropped: Number
    quality_dropped: Number
    location_dropped: Number
    baseline: Number
    two_lead: Claim
    group_exceeds_parts: Claim
    all_are_replaceable: Claim
    date_is_idle: Claim
    names: tuple[str, ...]
    shuffled: np.ndarray  # scores, and their standard errors
    dropped: np.ndarray


def score(frame: Any, theme: str) -> Number:
    value, error = frame.loc[theme]
    return Number.draw(value, ".3f", error)


def run(seed: int = 0) -> HouseThemes:
    study = ames.study(seed)
    groups = ames.themes(study.X)
    together, singly = (
        permutation_importance(
            study.forest,
            study.X_test,
            study.y_test,
            loss=LOSS,
            groups=each,
            n_repeats=N_REPEATS,
            random_state=seed,
        )
        for each in (groups, groups["Size"])
    )
    smaller = clone(study.forest).set_params(n_estimators=N_REFIT_TREES, oob_score=False)
    refitted = drop_column_importance(
        smaller, study.X, study.y, study.X_test, study.y_test, loss=LOSS, groups=groups
    )
    shuffled, dropped = (scores.to_frame().loc[together.ranking] for scores in (together, refitted))

    assert together.baseline is not None
    return HouseThemes(
        n_refit_trees=Number(N_REFIT_TREES),
        n_size_columns=Number(len(groups["Size"])),
        size=score(shuffled, "Size"),
        size_one_by_one=Number.draw(singly.importances_mean.sum(), ".3f"),
        quality=score(shuffled, "Quality"),
        location=score(shuffled, "Location"),
        size_dropped=score(dropped, "Size"),
        quality_dropped=score(dropped, "Quality"),
        location_dropped=score(dropped, "Location"),
        baseline=Number.draw(together.baseline, ".3f"),
        two_lead=Claim(
            "size and quality stand well clear of the rest",
            min(together["Size"], together["Quality"]) > 2 * together[together.ranking[2]],
        ),
        group_exceeds_parts=Claim(
            "more than the sum of their separate scores",
            together["Size"] > 1.25 * singly.importances_mean.sum(),
        ),
        all_are_replaceable=Claim(
            "even the leading themes can mostly be replaced",
            2 * refitted.importances_mean.max() < min(together["Size"], together["Quality"]),
        ),
        date_is_idle=Claim(
            "the date of sale counts for next to nothing",
            max(abs(together["Date of sale"]), abs(refitted["Date of sale"])) < 0.001,
        ),
        names=tuple(together.ranking),
        shuffled=shuffled.to_numpy().T,
        dropped=dropped.to_numpy().T,
    )
