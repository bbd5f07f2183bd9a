"""Which features of one table beat their shadows, and which of those are needed?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.experiments._shared.stand_ins import CORRELATION, KINDS, SLOPES, StandIns
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/13-selecting-features.qmd"
SETTING = "500 rows with three causes, three stand-ins and fourteen features of noise"

N_ROWS = 500


@dataclass(frozen=True)
class OneSelection(Result):
    n_rows: Number
    n_noise: Number
    n_rounds: Number
    slopes: tuple[Number, ...]
    correlation: Number
    finds_the_related: Claim
    n_kept: Number
    search_is_greedy: Claim
    kinds: tuple[str, ...]
    gains: np.ndarray
    shadows: np.ndarray
    is_relevant: np.ndarray
    sets: tuple[tuple[int, ...], ...]
    losses: np.ndarray
    chosen: np.ndarray


def run(seed: int = 0) -> OneSelection:
    X, y = StandIns().sample(N_ROWS, seed)
    found = en.select_features(en.RandomForestRegressor(), X, y, minimal=True, random_state=seed)
    is_relevant = np.isin(found.feature_names, found.relevant)
    without_weakest = next((names for names, _ in found.path if "x2" not in names), [])
    return OneSelection(
        n_rows=Number(N_ROWS),
        n_noise=Number(np.sum(KINDS == "noise")),
        n_rounds=Number(found.shadow_importances.shape[1]),
        slopes=tuple(map(Number, SLOPES)),
        correlation=Number(CORRELATION),
        finds_the_related=Claim.draw(
            "the causes and their stand-ins are selected, and no noise",
            (is_relevant == (KINDS != "noise")).all(),
        ),
        n_kept=Number.draw(len(found.selected)),
        search_is_greedy=Claim.draw(
            "the weakest cause is dropped while two stand-ins remain",
            len({"x3", "x4", "x5"}.intersection(without_weakest)) == 2,
        ),
        kinds=tuple(KINDS),
        gains=found.importances,
        shadows=found.shadow_importances,
        is_relevant=is_relevant,
        sets=tuple(tuple(map(found.feature_names.index, names)) for names, _ in found.path),
        losses=np.array([loss for _, loss in found.path]),
        chosen=found.support,
    )
