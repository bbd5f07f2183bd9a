"""What the forest relies on, with columns that go together scored together."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import ensembles as en
from ensembles.ledger import Number
from ensembles.report.trial import Trial

_FEWEST_SHOWN, _MOST_SHOWN = 3, 12
_MOST_ROWS_FOR_GROUPS = 20_000


@dataclass(frozen=True)
class Group:
    """Columns, the one that counts most coming first, and the loss from shuffling them together."""

    columns: list[str]
    score: Number
    margin: float
    is_clear: bool


@dataclass(frozen=True)
class Reliance:
    """The top few groups and any others that stand clear of chance, the highest first."""

    leading: dict[str, Group]
    n_clear: Number
    n_groups: Number
    groups: list[list[str]]


def measure_reliance(trial: Trial) -> Reliance:
    """Shuffle each group out of bag or, if the test rows are the latest, among those."""
    study = trial.study
    step = -(-len(study.X) // _MOST_ROWS_FOR_GROUPS)
    groups = list(en.correlated_groups(study.X[::step]).values())
    scores = _shuffle(trial, groups)
    means, margins = scores.importances_mean, scores.interval()[1] - scores.importances_mean
    # Among many groups a stricter level is needed, or noise would put some of them on the list.
    is_clear = scores.interval(1 - 0.05 * min(20 / len(groups), 1))[0] > 1e-9
    order = np.argsort(-means, kind="stable")
    best = [j for k, j in enumerate(order) if is_clear[j] or (k < _FEWEST_SHOWN and means[j] > 0)]
    leading = {}
    for j in best[:_MOST_SHOWN]:
        names = groups[j]
        if len(names) > 1:
            alone = _shuffle(trial, [[name] for name in names]).importances_mean
            names = [names[k] for k in np.argsort(-alone, kind="stable")]
        score = Number.draw(means[j], ".3f", scores.standard_error[j])
        leading[study.key(names[0])] = Group(names, score, margins[j], bool(is_clear[j]))
    return Reliance(leading, Number.draw(int(is_clear.sum())), Number(len(groups)), groups)


def _shuffle(trial: Trial, groups: list[list[str]]) -> en.Importance:
    study = trial.study
    options: Any = {"groups": {str(j): names for j, names in enumerate(groups)}}
    options |= {"random_state": study.seed, "n_repeats": 5 if len(trial.rows) <= 10_000 else 1}
    if study.blocks is None:
        rows = trial.rows
        return en.oob_permutation_importance(
            trial.forest, study.X.iloc[rows], study.y[rows], **options
        )
    rows = study.tested
    if study.classes:
        rows = rows[np.isin(study.y[rows], trial.forest.classes_)]
    return en.permutation_importance(
        trial.forest, study.X.iloc[rows], study.y[rows], clusters=study.related(rows), **options
    )
