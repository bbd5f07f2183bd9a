"""What each column holds, and whether a model should see it."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from ensembles.inputs import text
from ensembles.inputs.columns import from_series
from ensembles.inputs.lookalikes import LookalikeError
from ensembles.report.errors import TableError

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_])|[a-z](Id|ID)$")
_MOST_NAMED = 12


def require(names: Iterable[str], known: Collection[str]) -> None:
    """Refuse a name that is no column's, and suggest the near ones."""
    folded = {name.casefold(): name for name in known}
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name.casefold(), folded, cutoff=0.6)
            near += [each for each in folded if name.casefold() in each and each not in near]
            listed = [folded[each] for each in near] or list(known)
            shown = ", ".join(map(repr, listed[:_MOST_NAMED])) + ", …" * (len(listed) > _MOST_NAMED)
            advice = f"Did you mean {shown}?" if near else f"The columns are {shown}."
            raise TableError(f"There is no column {name!r}. {advice}")


def typed(cells: pd.Series, as_levels: bool) -> pd.Series:
    """Floats, dates or a categorical of text, by the rules that the forests read tables by."""
    name = repr(cells.name)
    try:
        column = from_series(nw.from_native(cells, series_only=True), name, False)
        if column.is_text and not as_levels:
            column = text.interpret(column, name)
    except LookalikeError as error:
        cure = (
            "Give its format, as in --dates %d/%m/%Y or --dates %m/%d/%Y"
            if error.is_date
            else "If it has separators, name the mark before its decimals with --decimal; if that "
            "is a gap, say --missing; and take any unit or sign out of the file"
        )
        raise TableError(f"{error.problem} {cure}. Or use --categories or --drop.") from None
    except (TypeError, ValueError) as error:
        raise TableError(f"Column {name} cannot be read ({error}). Use --drop.") from None
    if column.kind is None:
        return pd.Series(np.nan, cells.index, name=cells.name)
    values = column.values
    if column.kind == "categories":
        labels = np.array([None if value is None else label(value) for value in values], object)
        order = [label(level) for level in column.order] or sorted(set(labels) - {None})
        values = pd.Categorical(column.by_row(labels), order, ordered=bool(column.order))
    elif as_levels or values.dtype == bool:
        return typed(cells.map(label, na_action="ignore").astype(object), as_levels=True)
    elif column.kind == "durations":
        values = values / np.timedelta64(1, "s")
    elif column.kind == "numbers":
        values = np.where(np.isinf(values := values.astype(float)), np.nan, values)
    return pd.Series(values, cells.index, name=cells.name)


def label(value: object) -> str:
    """A value as the name of a level: 1.0 is "1", and an accent is stored in one way."""
    is_whole = isinstance(value, float) and value.is_integer()
    return unicodedata.normalize("NFC", format(value, ".0f") if is_whole else str(value))


def respellings(column: pd.Series) -> tuple[str, str] | None:
    """Two levels that differ only in capitals, width or a full stop, if there are any."""
    first: dict[str, str] = {}
    for level in column.cat.categories:
        folded = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if first.setdefault(folded, level) != level:
            return first[folded], level
    return None


def kind_of(column: pd.Series) -> str:
    """One of "numbers", "dates" and "levels"."""
    return {"f": "numbers", "M": "dates"}.get(column.dtype.kind, "levels")


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def reason_to_leave_out(column: pd.Series, n_table_rows: int, may_be_id: bool) -> str | None:
    """Why a column can only harm or do nothing, if that is so."""
    values = column.dropna()
    n_distinct = values.nunique()
    if n_distinct + (len(values) < len(column)) < 2:
        return "the same in every row" if n_distinct else "empty"
    if not may_be_id or len(values) < len(column) / 2 or n_distinct < 0.9 * len(values):
        return None
    if kind_of(column) == "levels":
        return "an ID or free text"
    if kind_of(column) == "numbers" and (values % 1 == 0).all():
        # Measurements this crowded would often coincide, though less so in a sample of the rows.
        repeats = 1 - n_distinct / len(values)
        counts_rows = (
            np.ptp(values) < 2 * n_table_rows and repeats < 0.02 * len(column) / n_table_rows
        )
        if counts_rows or is_named_as_id(str(column.name)):
            return "an ID or a row number"
    return None


def refuse_totals(column: pd.Series) -> None:
    """Refuse a response whose last value is the sum of the others."""
    values = column.dropna().to_numpy()
    rest, last = values[:-1], values[-1]
    if abs(last) > 2 * np.abs(rest).max() and np.isclose(np.sum(rest), last, rtol=1e-4, atol=0):
        raise TableError(
            f"The last value of {column.name!r} is the sum of the others. Leave a row of totals "
            "out with --footer 1."
        )
