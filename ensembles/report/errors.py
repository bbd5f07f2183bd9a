"""The error for a table that cannot be reported on as it stands."""

from ensembles.ledger.errors import LedgerError


class TableError(LedgerError, ValueError):
    """Names the cause, and the option that settles it if there is one."""
