"""The reproduction report takes fresh values, runs nothing twice, and confirms what it prints."""

import json
import os

import pytest

from ensembles.experiments import BOOK
from ensembles.experiments.averaging import bootstrap_counts
from ensembles.ledger.errors import LedgerError
from ensembles.publishing import page
from figures.chapters import reproduction

KEY = "bootstrap_counts.left_out.12"


@pytest.fixture
def record(tmp_path, monkeypatch):
    """The file in which a chapter has just recorded an experiment."""
    path = tmp_path / "experiments/bootstrap_counts.json"
    path.parent.mkdir()
    monkeypatch.setattr(page, "GENERATED", tmp_path)
    monkeypatch.setattr(page, "_write", lambda name, text: (tmp_path / name).write_text(text))
    page.source(bootstrap_counts.run())
    reproduction._computed.cache_clear()
    yield path
    reproduction._computed.cache_clear()


def spoil(path):
    content = json.loads(path.read_text())
    content["entries"][KEY]["value"] = 0.4
    path.write_text(json.dumps(content))


def test_a_chapters_values_are_not_computed_again(record, monkeypatch):
    result = bootstrap_counts.run()
    monkeypatch.delattr(bootstrap_counts, "run")
    assert reproduction.ours(KEY) == result.left_out[12]
    assert reproduction.ours(result.distinct_share.key) == result.distinct_share
    claim = result.counts_are_poisson
    assert reproduction.finding(claim.key).markdown == claim.markdown


@pytest.mark.parametrize("age", [lambda path: os.utime(path, (0, 0)), os.remove])
def test_a_stale_or_missing_record_is_computed_afresh(record, age):
    spoil(record)
    age(record)
    assert reproduction.ours(KEY).value == pytest.approx((11 / 12) ** 12)


def test_a_value_that_no_longer_agrees_stops_the_page(record):
    spoil(record)
    with pytest.raises(LedgerError, match=KEY):
        reproduction.agreement(KEY)


def test_an_unknown_key_is_named(record):
    with pytest.raises(LedgerError, match="no number or claim"):
        reproduction.ours("bootstrap_counts.nothing")


def test_every_value_of_a_chapter_has_a_row(record, monkeypatch):
    values = [value for value in BOOK.source_values() if value.experiment == "bootstrap_counts"]
    monkeypatch.setattr(type(BOOK), "source_values", lambda self: values)
    rows = [line for line in reproduction.chapter_tables().splitlines() if "data-key" in line]
    for value, row in zip(values, rows, strict=True):
        assert all(part in row for part in (value.key, f"[{value.printed}]", value.kind))
