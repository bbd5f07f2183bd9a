"""Share the tests among processes so that nothing costly is done twice, or left to the end."""

import pytest

from ensembles.experiments import BOOK

SLOWEST = (BOOK.slowest, "test_bounds", "test_build", "test_listings")


def group_of(item):
    """The experiment that a test of published results reruns, or else the test's file."""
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
