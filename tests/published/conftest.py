"""Run each experiment once for all the tests of what the book publishes."""

import functools

import pytest

from ensembles.experiments import BOOK
from ensembles.ledger.catalogue import run_experiment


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
