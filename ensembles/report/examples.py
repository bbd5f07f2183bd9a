"""A low, a middling and a high prediction, shared out among the columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import ensembles as en
from ensembles.ledger import Number
from ensembles.report.reliance import Reliance
from ensembles.report.trial import Trial
from ensembles.report.wording import digits_for

_LEVELS = {"low": 0.1, "middling": 0.5, "high": 0.9}
_BACKGROUND_ROWS, _MOST_GROUPS = 100, 6


@dataclass(frozen=True)
class Example:
    """`shares` follow `Examples.groups`. The row's own facts are there only on request."""

    shares: list[Number]
    rest: Number
    predicted: Number
    values: list[str]
    row: str
    response: str


@dataclass(frozen=True)
class Examples:
    of_class: str | None
    start: Number
    groups: list[list[str]]
    rows: dict[str, Example]


def explain_examples(trial: Trial, reliance: Reliance, show_rows: bool = False) -> Examples:
    """Interventional Shapley values of rows that the forest had not seen."""
    study, (forest, fold) = trial.study, trial.held_out
    X, classes = study.X, study.classes
    shown = -1 if len(classes) <= 2 else np.unique_counts(study.y[fold.train]).counts.argmax()
    tested = X.iloc[fold.test]
    predicted = forest.predict_proba(tested)[:, shown] if classes else forest.predict(tested)
    places = (np.array(list(_LEVELS.values())) * len(predicted)).astype(int)
    rows = fold.test[np.argsort(predicted, kind="stable")[places]]
    background = np.random.default_rng(study.seed).permutation(fold.train)[:_BACKGROUND_ROWS]
    leading = [group.columns for group in reliance.leading.values()][:_MOST_GROUPS]
    others = [names for names in reliance.groups if set(names) not in map(set, leading)]
    groups = {str(j): names for j, names in enumerate(leading + others)}
    found = en.shapley_values(forest, X.iloc[rows], X.iloc[background], groups=groups)
    shares, start = np.stack([found[name] for name in groups], axis=1), found.base_value
    if classes:
        shares, start = 100 * shares[..., shown], 100 * np.asarray(start)[shown]
    form = ".1f" if classes else digits_for(np.abs(shares).max())

    def example(row: int, own: np.ndarray) -> Example:
        response = classes[study.y[row]] if classes else _written(study.y[row])
        return Example(
            shares=[Number.draw(share, "+" + form) for share in own[: len(leading)]],
            rest=Number.draw(own[len(leading) :].sum(), "+" + form),
            predicted=Number.draw(start + own.sum(), form),
            values=[_written(X[names[0]].iloc[row]) for names in leading] if show_rows else [],
            row=f"{X.index[row] + 1:,}" if show_rows else "",
            response=response if show_rows else "",
        )

    return Examples(
        of_class=classes[forest.classes_[shown]] if classes else None,
        start=Number.draw(float(start), form),
        groups=leading,
        rows=dict(zip(_LEVELS, map(example, rows, shares, strict=True), strict=True)),
    )


def _written(value: object) -> str:
    if isinstance(value, float) and not np.isnan(value):
        return f"{value:.8g}"
    return "missing" if pd.isna(value) else str(value).removesuffix(" 00:00:00")
