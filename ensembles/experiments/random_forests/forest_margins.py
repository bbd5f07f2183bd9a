"""How do strength, correlation and Breiman's bound compare with a forest's real error?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ensembles import RandomForestClassifier, margins, oob_margins
from ensembles.datasets import ClassificationProblem, Twonorm, Waveform
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "300 rows of twonorm and of waveform"

N_ROWS, N_TEST, N_TREES, N_SETS = 300, 1000, 300, 16
CANDIDATES, DEFAULT = (1, 2, 4, 8, 20), 4
FORMATS = {"strength": ".2f", "correlation": ".2f", "bound": ".2f", "error": ".2f"}


@dataclass(frozen=True)
class Measures:
    strength: Number
    correlation: Number
    bound: Number
    error: Number


@dataclass(frozen=True)
class ForestMargins(Result):
    n_rows: Number
    n_test: Number
    n_trees: Number
    n_sets: Number
    n_features: Number
    default: Number
    table: dict[str, dict[str, Measures]]
    strength_levels_off: Claim
    bound_follows_error: Claim
    bound_is_loose: Claim
    oob_agrees: Claim
    m: np.ndarray
    oob: dict[str, np.ndarray]
    test: dict[str, np.ndarray]

    shown_strength: dict[int, Number]
    shown_error: dict[int, Number]
    shown_margins: dict[int, np.ndarray]


def one_data_set(
    problem: ClassificationProblem, candidates: tuple[int, ...], rng: np.random.Generator
) -> list[list[list[float]]]:
    """Return the four measures, out of bag and on test rows, for each m."""
    training, test = problem.sample(N_ROWS, rng), problem.sample(N_TEST, rng)
    measured = []
    for m in candidates:
        forest = RandomForestClassifier(N_TREES, max_features=m, random_state=rng, n_jobs=1)
        both = oob_margins(forest.fit(*training), *training), margins(forest, *test)
        measured.append([[getattr(found, name) for name in FORMATS] for found in both])
    return measured


def summarise(sets: np.ndarray) -> dict[str, Measures]:
    return {
        rows: Measures(*map(Number.mean, sets[:, index].T, FORMATS.values(), strict=True))
        for index, rows in enumerate(("out of bag", "test"))
    }


def run(seed: int = 0) -> ForestMargins:
    twonorm = np.array(replicate(partial(one_data_set, Twonorm(), CANDIDATES), N_SETS, (seed, 0)))
    waveform = np.array(replicate(partial(one_data_set, Waveform(), (DEFAULT,)), N_SETS, (seed, 1)))
    oob, test = (
        dict(zip(FORMATS, each, strict=True)) for each in twonorm.mean(axis=0).transpose(1, 2, 0)
    )
    default = CANDIDATES.index(DEFAULT)
    at_default = {"Twonorm": twonorm[:, default], "Waveform": waveform[:, 0]}
    means = np.array([sets.mean(axis=0) for sets in at_default.values()])

    rng = np.random.default_rng(seed)
    training, fresh = Twonorm().sample(N_ROWS, rng), Twonorm().sample(5 * N_TEST, rng)
    shown = {
        m: margins(
            RandomForestClassifier(N_TREES, max_features=m, random_state=rng).fit(*training), *fresh
        )
        for m in (CANDIDATES[-1], CANDIDATES[0])
    }
    return ForestMargins(
        n_rows=Number(N_ROWS),
        n_test=Number(N_TEST),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        n_features=Number(Twonorm().n_features),
        default=Number(DEFAULT),
        table={name: summarise(sets) for name, sets in at_default.items()},
        strength_levels_off=Claim(
            "the strength soon levels off, while the correlation keeps rising",
            abs(test["strength"][-1] / test["strength"][default] - 1) < 0.03
            and bool(np.all(np.diff(test["correlation"]) > 0)),
        ),
        bound_follows_error=Claim(
            "the bound and the error rise together",
            all(np.all(np.diff(test[name][1:]) > 0) for name in ("bound", "error")),
        ),
        bound_is_loose=Claim(
            "the bound is more than four times the error",
            bool(np.all(means[..., 2] > 4 * means[..., 3])),
        ),
        oob_agrees=Claim(
            "the out-of-bag votes give nearly the same strength and correlation as the test rows",
            bool(np.all(np.abs(means[:, 0, :2] - means[:, 1, :2]) < 0.025)),
        ),
        m=np.array(CANDIDATES),
        oob=oob,
        test=test,
        shown_strength={m: Number.draw(found.strength, ".2f") for m, found in shown.items()},
        shown_error={m: Number.draw(found.error, ".1%") for m, found in shown.items()},
        shown_margins={m: found.values for m, found in shown.items()},
    )
