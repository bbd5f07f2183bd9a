"""Read and write the published records: one JSON file an experiment, one line an entry."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from ensembles.ledger.entries import ClaimEntry, Entry, NumberEntry, Record
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.fingerprint import Fingerprint
from ensembles.ledger.number import Kind, last_place


def load(path: Path) -> Record:
    """Read the record in the file `path`."""
    try:
        content = json.loads(path.read_text("utf-8"))
        entries = {key: _parse(entry) for key, entry in content["entries"].items()}
        return Record(str(content["chapter"]), entries)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
        raise LedgerError(
            f"{path} is damaged ({type(error).__name__}: {error}). Restore it from version control."
        ) from error


def save(path: Path, record: Record) -> None:
    """Write `record` to `path`. An interruption leaves the old file whole."""
    lines = ",\n".join(
        f"    {_json(key)}: {_json(_without_defaults(entry))}"
        for key, entry in record.entries.items()
    )
    text = f'{{\n  "chapter": {_json(record.chapter)},\n  "entries": {{\n{lines}\n  }}\n}}\n'
    draft = path.with_suffix(".draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, "utf-8", newline="\n")
        draft.replace(path)
    except OSError as error:
        raise LedgerError(f"Cannot write {path}: {error.strerror}.") from error


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _without_defaults(entry: Entry) -> dict[str, Any]:
    return {
        field.name: getattr(entry, field.name)
        for field in fields(entry)
        if getattr(entry, field.name) != field.default
    }


def _parse(content: dict[str, Any]) -> Entry:
    if "claim" in content:
        return ClaimEntry(**content)
    if "shape" in content:
        summaries = {name: float(content[name]) for name in ("mean", "sd", "trend", "pattern")}
        return Fingerprint(content["shape"], content["missing"], **summaries)
    entry = NumberEntry(**content)
    last_place(entry.printed)
    if entry.kind not in get_args(Kind) or not (
        isinstance(entry.value, int | float) and isinstance(entry.standard_error, float | None)
    ):
        raise ValueError(f"{content} is not a number's entry")
    return entry
