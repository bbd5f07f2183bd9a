"""The `ensembles` command, which works on the book wherever it finds no other project."""

from collections.abc import Sequence

from ensembles.experiments import BOOK
from ensembles.ledger import commands


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    return commands.main(arguments, default=BOOK)
