"""Respell a file's numbers and dates in the plain way, where that can be done in one way only."""

import warnings
from collections.abc import Sequence

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from ensembles.inputs.text import MARKERS
from ensembles.report.errors import TableError

TEXT = pd.StringDtype("pyarrow")
_ROWS_CONSULTED = 5000
_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '\u2019\u00a0\u202f"


def standardise(
    table: pd.DataFrame,
    delimiter: str | None,
    decimal: str | None,
    dates: str | None,
    missing: Sequence[str],
) -> pd.DataFrame:
    """Trim the text of a table, and rewrite the columns that are all numbers or all dates."""
    texts = {name: cells.str.strip() for name, cells in table.items() if cells.dtype == TEXT}
    texts = {name: cells.mask(cells.isin(["", *missing])) for name, cells in texts.items()}
    samples = {name: present(cells.dropna()[:_ROWS_CONSULTED]) for name, cells in texts.items()}
    samples = {name: sample for name, sample in samples.items() if len(sample)}
    if decimal is None and delimiter != ",":
        decimal = _evident_decimal(samples)
    for name, sample in samples.items():
        if decimal and _matches(sample, _number(decimal)).mean() > 0.5:
            texts[name] = _plain_numbers(texts[name], decimal)
        elif form := _date_format(sample, dates):
            texts[name] = _iso_dates(texts[name], form)
    table = table.copy(deep=False)
    for name, cells in texts.items():
        table[name] = cells
    return table


def present(cells: pd.Series) -> pd.Series:
    """The cells of a text column that are not a way of writing a gap."""
    return cells[cells.notna() & ~cells.str.lower().isin(MARKERS)]


def _matches(cells: pd.Series, pattern: str) -> pd.Series:
    return cells.str.fullmatch(pattern).fillna(False).astype(bool)


def _number(decimal: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]}{_SPACERS}]\d{{3}})+"
    return rf"[-+]?(\d*|{grouped})([{decimal}]\d+)?([eE][-+]?\d+)?"


def _evident_decimal(samples: dict[str, pd.Series]) -> str | None:
    """The mark that some column needs, if no column needs the other: 3,5 is no thousands."""
    fits = {
        name: {mark for mark in ".," if _matches(sample, _number(mark)).all()}
        for name, sample in samples.items()
    }
    needed = {mark for marks in fits.values() if len(marks) == 1 for mark in marks}
    if len(needed) == 1:
        return needed.pop()
    for name, marks in fits.items():
        if len(marks) == 2 and len(dotted := samples[name][_matches(samples[name], r".*\..*")]):
            raise TableError(
                f"In column {name!r}, the point of {dotted.iloc[0]!r} may mark decimals or "
                "thousands. Say which is the decimal mark: --decimal . or --decimal ,"
            )
    return None


def _plain_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    plain = cells.str.replace(f"[{_OTHER_MARK[decimal]}{_SPACERS}]", "", regex=True)
    return plain.str.replace(",", ".").where(_matches(cells, _number(decimal)), cells)


def _date_format(sample: pd.Series, given: str | None) -> str | None:
    """The given format if most cells have it, or else the only one that pandas sees in them all."""
    if given is not None:
        try:
            is_read = pd.to_datetime(sample, format=given, errors="coerce", utc=True).notna()
        except ValueError as error:
            raise TableError(f"--dates is no format of dates: {error}") from None
        return given if is_read.mean() > 0.5 else None
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(sample.iloc[0], dayfirst=first) for first in (False, True)}
    readings = {
        tuple(times): form
        for form in sorted(filter(None, guesses))
        # Eight digits may be a code, and ISO dates are read as they stand.
        if "%Y" in form and "%d" in form and not form.startswith(("%Y%", "%Y-", "%Y/%d", "%Y.%d"))
        if (times := pd.to_datetime(sample, format=form, errors="coerce", utc=True)).notna().all()
    }
    return readings.popitem()[1] if len(readings) == 1 else None


def _iso_dates(cells: pd.Series, form: str) -> pd.Series:
    """A cell that does not fit stays, for the error that will name it."""
    times = pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    return times.astype(TEXT).where(times.notna(), cells)
