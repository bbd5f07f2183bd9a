"""Every figure still plots the data, and says the words, that were published."""

import pytest

from ensembles.ledger.report import as_text
from tools.checking import figure_data

FIGURES = figure_data.figure_functions()


@pytest.mark.parametrize(("experiment", "figure"), [(FIGURES[key][1], key) for key in FIGURES])
def test_figure_plots_what_was_published(experiment, figure, outcome_of):
    advice = f"If that is intended, run: make accept EXPERIMENTS={experiment}"
    assert figure_data.path_of(figure).exists(), f"{figure} is new. {advice}"
    record = figure_data.record_of(FIGURES[figure][0], outcome_of(experiment))
    if found := figure_data.figure_changes(figure, record):
        pytest.fail(f"{figure} in {as_text(found)}\n{advice}", pytrace=False)


def test_every_record_has_its_figure():
    assert {path.stem for path in figure_data.FOLDER.glob("*.json")} <= FIGURES.keys()
