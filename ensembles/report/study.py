"""A table made ready: the rows and columns that a model may see, and how it will be tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensembles.arrays import Array
from ensembles.ledger import Number
from ensembles.report import columns, response, splitting
from ensembles.report.errors import TableError
from ensembles.report.files import UNNAMED

FEWEST_ROWS = 30
MOST_COLUMNS = 2000
# A larger table is sampled down to these.
MOST_ROWS, MOST_CELLS = 200_000, 6_000_000


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    missing: Number
    n_levels: Number | None
    is_respelt: bool


@dataclass(frozen=True)
class Reading:
    """How the table was read and split. `left_out` gives the reason for each column."""

    target: str
    clusters: str | None
    time: str | None
    classes: list[tuple[str, Number]]
    n_titles: Number
    n_rows: Number
    n_without_response: Number
    n_unplaced: Number
    n_in_rare_classes: Number
    n_usable: Number
    n_used: Number
    n_tested: Number
    n_folds: Number
    n_clusters: Number | None
    n_columns: Number
    columns: dict[str, Column]
    left_out: dict[str, str]


class Study:
    """The features, response and folds of a table.

    Parameters
    ----------
    table : DataFrame
        From `read_table`, or any pandas frame.
    target : str
        The column to predict: classes if it holds text or just two values, and otherwise numbers.
    clusters : str, optional
        A column whose value related rows share. Whole clusters are then held out.
    time : str, optional
        A column of dates or numbers. The latest quarter of the rows is then held out.
    drop, keep, categories : list of str
        Columns to leave out, to use although they look like IDs, and to read as levels.
    seed : int

    Attributes
    ----------
    X : DataFrame
        Floats, dates and categoricals, indexed by position in the table.
    y : ndarray
        Floats, or positions in `classes`.
    classes : list of str
        Empty for a numeric response.
    folds : list
        Each has the positions in `X` of its `train` and `test` rows.
    clusters, blocks : ndarray or None
        Labels of related rows, and of rows that are near in time.
    reading : Reading
    """

    def __init__(
        self,
        table: pd.DataFrame,
        *,
        target: str,
        clusters: str | None = None,
        time: str | None = None,
        drop: Sequence[str] = (),
        keep: Sequence[str] = (),
        categories: Sequence[str] = (),
        seed: int = 0,
    ) -> None:
        table = table.rename(columns=str).reset_index(drop=True)
        roles = [name for name in (target, clusters, time) if name is not None]
        columns.require([*roles, *drop, *keep, *categories], table.columns)
        if target in (clusters, time, *drop):
            raise TableError(f"The target {target!r} cannot have a second role.")
        names = [name for name in table if name not in (*roles, *drop)]
        _require_size(len(table), len(names))
        self.seed, rng = seed, np.random.default_rng(seed)

        y = response.read_response(table[target], target in categories)
        places = {name: _placing(table[name], name == time) for name in roles[1:]}
        has_response = y.notna().to_numpy()
        is_placed = np.all([has_response, *(each.notna() for each in places.values())], axis=0)
        is_rare = response.in_rare_class(y.where(is_placed))
        usable = np.flatnonzero(is_placed & ~is_rare)
        _require_size(len(usable), len(names))
        n_used = min(len(usable), MOST_ROWS, MOST_CELLS // len(names))
        rows = np.sort(rng.choice(usable, n_used, replace=False))

        self.X, left_out = _features(table[names].iloc[rows], len(table), keep, categories)
        self.classes: list[str] = []
        self.y = y.iloc[rows].to_numpy()
        if columns.kind_of(y) == "levels":
            self.classes, self.y = response.number_classes(y.iloc[rows])
        labels, times = (places[name].iloc[rows] if name else None for name in (clusters, time))
        self._split(labels, times, rng)
        self.reading = Reading(
            target=target,
            clusters=clusters,
            time=time,
            classes=[
                (name, Number(np.mean(self.y == k), ".1%")) for k, name in enumerate(self.classes)
            ],
            n_titles=Number(table.attrs.get("n_titles", 0)),
            n_rows=Number(len(table)),
            n_without_response=Number(np.sum(~has_response)),
            n_unplaced=Number(np.sum(has_response & ~is_placed)),
            n_in_rare_classes=Number(is_rare.sum()),
            n_usable=Number(len(usable)),
            n_used=Number(n_used),
            n_tested=Number.draw(len(self.tested)),
            n_folds=Number(len(self.folds)),
            n_clusters=None if self.clusters is None else Number(self.clusters.max() + 1),
            n_columns=Number(self.X.shape[1]),
            columns={self.key(name): _describe(self.X[name]) for name in self.X},
            left_out=dict.fromkeys(drop, "dropped on request") | left_out,
        )

    def _split(
        self, clusters: pd.Series | None, times: pd.Series | None, rng: np.random.Generator
    ) -> None:
        self.clusters, self.blocks = splitting.twins(self.X, rng), None
        self.has_twins = self.clusters is not None
        if clusters is not None:
            self.clusters = splitting.codes(clusters)
            if self.clusters.max() + 1 < splitting.FEWEST_UNITS:
                raise TableError(
                    f"--clusters needs at least {splitting.FEWEST_UNITS} clusters to estimate an "
                    f"error, but {clusters.name!r} has {self.clusters.max() + 1}."
                )
        if times is None:
            strata = self.y if self.classes else np.zeros(len(self.y))
            self.folds = splitting.at_random(strata, self.X.shape[1], self.clusters, rng)
        else:
            self.folds, self.blocks = splitting.by_time(times.to_numpy())
        self.tested = np.concatenate([fold.test for fold in self.folds])
        for part in (self.tested, *(fold.train for fold in self.folds)):
            if len(part) < 5 or np.ptp(self.y[part]) == 0:
                raise TableError(
                    "The target does not vary among the rows that are held out, or among the rest. "
                    "A report needs more rows that differ, in more clusters or at more times."
                )

    def related(self, rows: Array) -> Array | None:
        """The labels by which trees should draw these rows, if they are not independent."""
        for labels in (self.clusters, self.blocks):
            if labels is not None and len(np.unique(labels[rows])) >= splitting.FEWEST_UNITS:
                return splitting.codes(labels[rows])
        return None

    def key(self, name: str) -> str:
        """A column's name in the ledger, where its position keeps it apart from any other."""
        return f"{self.X.columns.get_loc(name) + 1} {name[:40]}"


def _require_size(n_rows: int, n_columns: int) -> None:
    if n_rows < FEWEST_ROWS:
        raise TableError(f"A report needs {FEWEST_ROWS} usable rows, and this table has {n_rows}.")
    if not 1 <= n_columns <= MOST_COLUMNS:
        raise TableError(
            f"A report takes from 1 to {MOST_COLUMNS:,} columns beside the target, "
            f"not {n_columns:,}."
        )


def _placing(cells: pd.Series, is_time: bool) -> pd.Series:
    column = columns.typed(cells, as_levels=not is_time)
    if is_time and columns.kind_of(column) == "levels":
        raise TableError(
            f"--time needs dates or numbers, but {cells.name!r} holds {column.dropna().iloc[0]!r}. "
            "If those are dates, give their format with --dates."
        )
    return column


def _features(
    cells: pd.DataFrame, n_table_rows: int, keep: Sequence[str], categories: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    used, left_out, problems = {}, {}, []
    for name in cells:
        try:
            column = columns.typed(cells[name], name in categories)
        except TableError as error:
            problems.append(str(error))
            continue
        if name == UNNAMED and name not in keep:
            left_out[name] = "the labels of the rows"
        elif reason := columns.reason_to_leave_out(column, n_table_rows, name not in keep):
            left_out[name] = reason
        else:
            used[name] = column
    if problems:
        more = [f"And {len(problems) - 5} more columns."] * (len(problems) > 5)
        raise TableError("\n".join(problems[:5] + more))
    if not used:
        raise TableError(f"No column is left to predict from: {left_out}. See --keep.")
    return pd.DataFrame(used), left_out


def _describe(column: pd.Series) -> Column:
    kind = columns.kind_of(column)
    n_levels = Number(column.nunique()) if kind == "levels" else None
    is_respelt = kind == "levels" and columns.respellings(column) is not None
    return Column(str(column.name), kind, Number(column.isna().mean(), ".1%"), n_levels, is_respelt)
