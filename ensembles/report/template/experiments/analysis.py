"""What does a forest learn from this table, and how far can it be trusted?"""

from dataclasses import dataclass
from typing import Any

import ensembles as en
from ensembles import report
from ensembles.ledger import Result

CHAPTER = "index.qmd"
SETTING = "this table's training and test rows"

TABLE = "data/table.csv"
# The options of `ensembles report`, by the same names.
FILE: dict[str, Any] = {}
COLUMNS: dict[str, Any] = {}
# Whether the site may print the values of single rows.
SHOW_ROWS = False


@dataclass(frozen=True)
class Analysis(Result):
    reading: report.Reading
    cautions: report.Cautions
    accuracy: report.Accuracy
    calibration: report.Calibration | report.Coverage
    reliance: report.Reliance | None
    effects: dict[str, report.Shape]
    examples: report.Examples | None


def run(seed: int = 0) -> Analysis:
    study = report.Study(report.read_table(TABLE, **FILE), **COLUMNS, seed=seed)
    kind = en.RandomForestClassifier if study.classes else en.RandomForestRegressor
    trial = report.Trial(study, kind(n_estimators=200, random_state=seed))
    accuracy = report.measure_accuracy(trial)

    # A forest that predicts nothing still ranks its columns, so it is not asked to.
    reliance, effects, examples = None, {}, None
    if accuracy.found:
        reliance = report.measure_reliance(trial)
        effects = report.trace_effects(trial, reliance)
        examples = report.explain_examples(trial, reliance, SHOW_ROWS)

    return Analysis(
        reading=study.reading,
        cautions=report.find_cautions(trial),
        accuracy=accuracy,
        calibration=report.check_calibration(trial),
        reliance=reliance,
        effects=effects,
        examples=examples,
    )
