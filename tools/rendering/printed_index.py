"""Print the PDF's index of numbers as JSON in a string, for theme/print/typst-show.typ to set."""

import json
from typing import Any

from ensembles.ledger import Number
from ensembles.publishing.finishing.provenance import Experiments, experiments
from tools.cells import pages


def index(known: Experiments) -> dict[str, dict[str, Any]]:
    """Gather, by the file of each experiment, the numbers that another seed would change."""
    found = {}
    for name, record in known.items():
        rows = [
            _row(key, entry)
            for key, entry in record["entries"].items()
            if entry["kind"] in ("estimate", "draw")
        ]
        if rows:
            found[record["file"]] = {"name": name, "seed": record["seed"], "rows": rows}
    return found


def _row(key: str, entry: dict[str, Any]) -> list[str]:
    number = Number(entry["value"], entry["format"], entry["standard_error"])
    field = key.partition(".")[2]
    if number.standard_error is None:
        return [field, str(number), ""]
    return [field + " †" * (entry["kind"] == "draw"), str(number.fuller), f"± {number.error}"]


if __name__ == "__main__":
    print(json.dumps(json.dumps(index(experiments(pages())))))
