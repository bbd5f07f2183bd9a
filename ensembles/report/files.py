"""Read a file into a frame of its cells. Text stays text here: `columns` decides what it means."""

import datetime
import itertools
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import python_calamine
from pyarrow import parquet

from ensembles.report import spelling
from ensembles.report.errors import TableError
from ensembles.report.spelling import TEXT

UNNAMED = "(unnamed)"
_TEXT_FILES, _WORKBOOKS = (".csv", ".tsv", ".tab", ".txt"), (".xlsx", ".xlsm", ".xls", ".ods")
# The reader may choose the delimiter, and nothing that would change a cell.
_AS_WRITTEN = """header=false, all_varchar=true, quote='"', escape='"', comment=''"""
_OFFLINE: Any = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def read_table(
    path: str | Path,
    *,
    encoding: str = "utf-8-sig",
    delimiter: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    missing: Sequence[str] = (),
    skip: int = 0,
    footer: int = 0,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Parquet or xlsx file for a `Study`.

    Empty rows and a title above the header are passed over. Where a file can be read in two ways,
    a `TableError` names the argument that settles it.

    Parameters
    ----------
    path : str or Path
    encoding, delimiter : str
        Of a text file. DuckDB finds a comma, semicolon, tab or bar by itself.
    decimal : {".", ","}, optional
        The decimal mark. The other mark, a space or an apostrophe then groups thousands.
    dates : str, optional
        How dates are written, as for `strptime`.
    missing : list of str
        Further spellings of a missing value.
    skip, footer : int
        Lines above the header, and filled rows at the end, to leave out.
    sheet : str, optional
        Needed if a workbook has several.
    """
    path = Path(path)
    if not path.is_file():
        raise TableError(
            f"There is no file {path}. A report's data folder is ignored by git, so in a fresh "
            "clone the table must be put back."
        )
    if min(skip, footer) < 0:
        raise TableError("--skip and --footer count rows, so they cannot be negative.")
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        table = _parquet(path)
    elif suffix in _WORKBOOKS:
        table = _with_header(_workbook(path, sheet)[skip:], footer)
    elif suffix in _TEXT_FILES:
        cells, delimiter = _text_file(path, encoding, delimiter, skip)
        table = _with_header(cells, footer)
    else:
        raise TableError(f"{path.name} must end in .csv, .tsv, .txt, .parquet or .xlsx.")
    if repeated := [name for name, count in Counter(table.columns).items() if count > 1]:
        raise TableError(f"Two columns are called {repeated[0]!r}. Rename or remove one.")
    table = table.iloc[: max(len(table) - footer, 0)].reset_index(drop=True)
    if suffix in _WORKBOOKS:
        table = table.apply(_as_one_type)
    return spelling.standardise(table, delimiter, decimal, dates, missing)


def _text_file(
    path: Path, encoding: str, delimiter: str | None, skip: int
) -> tuple[pd.DataFrame, str]:
    with tempfile.TemporaryDirectory() as folder:
        # The copy has one encoding and one kind of line end, and its name is no pattern.
        copy = Path(folder) / "table.csv"
        try:
            with path.open(encoding=encoding) as source, copy.open("w", encoding="utf-8") as target:
                for _ in itertools.islice(source, skip):
                    pass
                shutil.copyfileobj(source, target)
        except (UnicodeError, LookupError) as error:
            raise TableError(
                f"{path.name} cannot be read as {encoding.removesuffix('-sig')} ({error}). Name "
                "its encoding: Excel writes --encoding cp1252, or for Unicode text utf-16."
            ) from None
        with duckdb.connect(config=_OFFLINE | {"temp_directory": folder}) as database:
            try:
                return _parse(database, str(copy), delimiter)
            except duckdb.Error as error:
                cause = " ".join(str(error).split("\n\n")[0].split("Possible ")[0].split())
                raise TableError(
                    f"{path.name} is not a regular table. Check its rows, or try --delimiter or "
                    f"--skip. The reader says: {cause.replace(str(copy), path.name)}"
                ) from None


def _parse(database: Any, file: str, delimiter: str | None) -> tuple[pd.DataFrame, str]:
    chosen = "" if delimiter is None else ", delim=$delimiter"
    given = {"file": file} | ({} if delimiter is None else {"delimiter": delimiter})
    # The sniffer may pass over rows that it does not like, so the file is then read from its top.
    sniff = f"sniff_csv($file, {_AS_WRITTEN}, null_padding=true{chosen})"
    ((found, columns),) = database.execute(
        f"SELECT Delimiter, Columns FROM {sniff}", given
    ).fetchall()
    cells = database.sql(
        f"FROM read_csv($file, {_AS_WRITTEN}, auto_detect=false, parallel=false, "
        # No cell is read as null, so that the padding of a short row can be told from a gap.
        "null_padding=true, nullstr='\n', delim=$delimiter, columns=$columns)",
        params={
            "file": file,
            "delimiter": found,
            "columns": {column["name"]: "VARCHAR" for column in columns},
        },
    ).to_arrow_table()
    return cells.to_pandas(types_mapper={pa.string(): TEXT}.get), found


def _workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    try:
        with python_calamine.load_workbook(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise TableError(f"{path.name} has no sheet {sheet!r}, only {book.sheet_names}.")
            names = book.sheet_names if sheet is None else [sheet]
            read = partial(book.get_sheet_by_name, load_merged_cells=False)
            filled = [each for each in map(read, names) if each.height]
    except python_calamine.CalamineError as error:
        raise TableError(f"{path.name} cannot be read as a workbook: {error}") from None
    if len(filled) > 1:
        raise TableError(
            f"{path.name} has the sheets {[each.name for each in filled]}. Choose one with --sheet."
        )
    return pd.DataFrame(filled[0].to_python(skip_empty_area=False) if filled else [], dtype=object)


def _as_one_type(cells: pd.Series) -> pd.Series:
    """A sheet's column as numbers if it holds nothing else, and otherwise as a CSV file has it."""
    if all(cell == "" or type(cell) in (int, float) for cell in cells):
        return pd.to_numeric(cells.mask(cells == "")).astype(float)
    return cells.map(_written).astype(TEXT)


def _written(cell: Any) -> str:
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _parquet(path: Path) -> pd.DataFrame:
    try:
        table = parquet.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{path.name} cannot be read as Parquet: {error}") from None
    as_text = dict.fromkeys([pa.string(), pa.large_string(), pa.string_view()], TEXT)
    return table.to_pandas(types_mapper=as_text.get, ignore_metadata=True, date_as_object=False)


def _with_header(cells: pd.DataFrame, footer: int) -> pd.DataFrame:
    """Name the columns by the first row that is no title, and drop empty rows and margins."""
    filled = pd.DataFrame({j: _is_filled(column) for j, column in cells.items()})
    rows, columns = filled.any(axis=1), filled.any()
    cells, counts = cells.loc[rows, columns], filled[rows].sum(axis=1)
    if cells.shape[1] < 2 or counts.max() < 2:
        raise TableError(
            "The file has no table of two columns or more. If it does, try --delimiter or --skip."
        )
    n_titles = int((counts.to_numpy() > 1).argmax())
    header, cells = cells.iloc[n_titles], cells.iloc[n_titles + 1 :]
    names = ["" if pd.isna(name) else " ".join(_written(name).split()) for name in header]
    if "" in names[1:]:
        raise TableError(
            f"The row that begins {[name for name in names if name][:3]} has no name for column "
            f"{names.index('', 1) + 1}. If it is not the header, pass over the lines above the "
            "header with --skip. If it is, name that column, or mend the row that is too long."
        )
    _refuse_short_rows(cells[: max(len(cells) - footer, 0)])
    table = cells.set_axis([names[0] or UNNAMED, *names[1:]], axis=1)
    table.attrs["n_titles"] = n_titles
    return table


def _is_filled(column: pd.Series) -> pd.Series:
    return (column.astype(TEXT).str.strip().fillna("") != "").astype(bool)


def _refuse_short_rows(cells: pd.DataFrame) -> None:
    """A row that lacks a cell may lack any one, so that the rest stand in the wrong columns."""
    is_short = cells.iloc[:, -1].isna().to_numpy()
    if is_short.any():
        raise TableError(
            f"Row {is_short.argmax() + 1:,} below the header, which begins "
            f"{cells.iloc[is_short.argmax(), 0]!r}, has too few cells. Mend it or, if it is a note "
            "at the end, leave it out with --footer."
        )
