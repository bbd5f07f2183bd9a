"""Every claim of the book says how far it reaches."""

import inspect

import pytest

from ensembles.experiments import BOOK
from ensembles.ledger.catalogue import experiment_files, load_experiment
from ensembles.ledger.entries import ClaimEntry
from ensembles.ledger.scope import wider_designs


@pytest.mark.parametrize("name", experiment_files(BOOK))
def test_claims_name_their_setting_and_their_wider_designs(name):
    module, record = load_experiment(BOOK, name), BOOK.read(name)
    claims = [entry for entry in record.entries.values() if isinstance(entry, ClaimEntry)]
    if any(claim.reach != "proved" for claim in claims):
        assert module.SETTING
    designs = wider_designs(module)
    # Another problem, and more rows.
    assert {each.split()[0] for each in designs} == (
        {"on", "with"} if record.general_claims() else set()
    )
    for arguments in designs.values():
        inspect.signature(module.run).bind(0, **arguments)
