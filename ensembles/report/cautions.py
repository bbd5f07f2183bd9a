"""Signs that the test is kinder than real use will be."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import ensembles as en
from ensembles.arrays import Array
from ensembles.ledger import Number
from ensembles.report.accuracy import agreement_by_row
from ensembles.report.columns import is_named_as_id, kind_of
from ensembles.report.trial import Trial

# An AUC or a rank correlation. One column seldom comes this near by honest means, nor do all.
_NEAR_ALONE, _NEAR_TOGETHER = 0.97, 0.998
_MOST_ROWS = 5000


@dataclass(frozen=True)
class Cautions:
    """`leaks` holds the columns that all but give the response away, with their scores alone."""

    leaks: dict[str, tuple[str, Number]]
    is_near_perfect: bool
    n_repeated: Number
    are_repeats_suspect: bool
    repeated_ids: list[str]
    dates: list[str]


def find_cautions(trial: Trial) -> Cautions:
    """Look for leaks, repeated rows, and clusters or times that were not declared."""
    study, X = trial.study, trial.study.X
    alone = {name: _score_alone(trial, name) for name in X}
    suspects = sorted((name for name in X if alone[name] >= _NEAR_ALONE), key=lambda n: -alone[n])
    return Cautions(
        leaks={study.key(name): (name, Number.draw(alone[name], ".2f")) for name in suspects},
        is_near_perfect=_agreement(trial.truth, trial.predicted["forest"]) >= _NEAR_TOGETHER,
        n_repeated=Number(pd.util.hash_pandas_object(X, index=False).duplicated().sum()),
        are_repeats_suspect=study.has_twins,
        repeated_ids=[
            name
            for name in X
            if study.reading.clusters is None and is_named_as_id(name) and X[name].nunique() >= 10
        ],
        dates=[name for name in X if study.blocks is None and kind_of(X[name]) == "dates"],
    )


def _score_alone(trial: Trial, name: str) -> float:
    """How well a small forest on this one column predicts the rows that are tested."""
    study, rng = trial.study, np.random.default_rng(trial.study.seed)
    kind = en.RandomForestClassifier if study.classes else en.RandomForestRegressor
    forest, X = kind(5, min_samples_leaf=3, random_state=study.seed), study.X[[name]]
    tested, predicted = [], []
    for fold in study.folds:
        train, test = (rng.permutation(rows)[:_MOST_ROWS] for rows in (fold.train, fold.test))
        predicted.append(trial.predict(forest.fit(X.iloc[train], study.y[train]), X.iloc[test]))
        tested.append(trial.targets[test])
    return _agreement(np.concatenate(tested), np.concatenate(predicted))


def _agreement(truth: Array, predicted: Array) -> float:
    return float(agreement_by_row(truth, predicted).mean()) if np.ptp(truth, axis=0).any() else 0.0
