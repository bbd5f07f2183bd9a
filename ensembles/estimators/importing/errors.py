"""The error that says why a model cannot be imported."""

from typing import Any


class NotImportableError(ValueError):
    """The model works through its own ``predict``, but our trees could not stand in for it."""

    @classmethod
    def of(cls, fitted: Any, reason: str) -> NotImportableError:
        return cls(
            f"This {type(fitted).__name__} cannot be imported: {reason}. "
            "permutation_importance and drop_column_importance work with any model."
        )
