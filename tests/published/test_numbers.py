"""Every published number, claim and array, and every value of the sources, recomputed."""

import contextlib
from pathlib import Path

import pytest

from ensembles.experiments import BOOK
from ensembles.ledger.catalogue import experiment_files
from ensembles.ledger.compare import changes
from ensembles.ledger.errors import LedgerError


def published_keys():
    keys = []
    for name in experiment_files(BOOK):
        # An unreadable file fails its own test below, without stopping the others.
        with contextlib.suppress(LedgerError):
            keys += BOOK.read(name).entries
    return keys


@pytest.mark.parametrize("key", published_keys())
def test_entry_reproduces(key, outcome_of):
    name = key.partition(".")[0]
    for change in changes(BOOK.read(name), outcome_of(name).record):
        if change.key == key:
            pytest.fail(str(change), pytrace=False)


@pytest.mark.parametrize("name", experiment_files(BOOK))
def test_experiment_has_nothing_unpublished(name, outcome_of):
    published = BOOK.read(name)
    found = changes(published, outcome_of(name).record)
    assert [str(change) for change in found if change.key not in published.entries] == []
    assert (Path(__file__).parents[2] / published.chapter).is_file()


@pytest.mark.parametrize("value", BOOK.source_values(), ids=lambda value: value.key)
def test_source_value_holds(value, outcome_of):
    if change := value.disagreement(outcome_of(value.experiment).record):
        pytest.fail(str(change), pytrace=False)


def test_every_ledger_file_has_its_experiment():
    assert BOOK.published_names() == list(experiment_files(BOOK))
