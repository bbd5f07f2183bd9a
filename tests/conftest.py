"""Run each experiment once, and share the tests among processes so that this stays so."""

import functools

import pytest

from ensembles.experiments import BOOK
from ensembles.ledger.catalogue import run_experiment

SLOWEST = (BOOK.slowest, "test_bounds", "test_build", "test_listings")


@pytest.fixture(scope="session")
def outcome_of():
    @functools.cache
    def attempt(name):
        try:
            return run_experiment(BOOK, name)
        except Exception as error:  # Kept, or each of its entries would run the experiment again.
            return error

    def outcome(name):
        if isinstance(found := attempt(name), Exception):
            raise RuntimeError(f"The experiment {name} failed.") from found
        return found

    return outcome


def group_of(item):
    """The experiment that a test reruns, or else the test's file."""
    if "outcome_of" in item.fixturenames and hasattr(item, "callspec"):
        first = next(iter(item.callspec.params.values()))  # an experiment, a key or a source value
        return getattr(first, "key", first).partition(".")[0]
    return item.name if item.originalname == "test_page_is_sound" else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        for item in items:
            item.add_marker(pytest.mark.xdist_group(group_of(item).replace("]", "")))
        items.sort(key=lambda item: group_of(item) not in SLOWEST)
