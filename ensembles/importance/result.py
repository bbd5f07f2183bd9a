"""The result that every importance measure returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit
lazy import matplotlib.pyplot as plt
lazy import pandas as pd

from ensembles.arrays import Array

_ROWS_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Importance:
    """One score for each feature or group, with the conventions behind it.

    ``result["age"]`` is the score of the feature or group of that name.

    Attributes
    ----------
    feature_names : list of str
        The columns' names (x0, x1, ... if they have none), or the groups'.
    importances_mean : ndarray of shape (n_features,)
        The scores.
    standard_error : ndarray of shape (n_features,)
        Their standard errors; NaN if there is only one replicate to go by.
    error_covers : str
        The randomness that `standard_error` accounts for. It accounts for no other.
    degrees_of_freedom : float
        Those of `interval`'s Student's t. Infinite, for a normal interval, unless the standard
        errors rest on clusters, on the rows of each class, or on shuffled copies.
    importances : ndarray of shape (n_features, n_replicates)
        The values that were averaged.
    replicates : str
        What a column of `importances` is: a tree, a shuffle or a refit.
    measure, loss, averaging, scaling : str
        How the scores were computed. For impurity measures `loss` is the split criterion.
    baseline : float or None
        The loss with every feature intact.
    by_class : dict or None
        With ``by_class=True``, a result like this one for each label.
    p_values, adjusted_p_values : ndarray of shape (n_features,) or None
        Tests only: for each feature alone, and corrected for testing them all.
    null_importances : ndarray of shape (n_features, n_permutations) or None
        Tests only: the scores on shuffled responses.
    """

    feature_names: list[str]
    importances_mean: Array
    standard_error: Array
    error_covers: str
    importances: Array
    replicates: str
    measure: str
    loss: str
    averaging: str
    scaling: str = "raw"
    baseline: float | None = None
    p_values: Array | None = None
    adjusted_p_values: Array | None = None
    null_importances: Array | None = None
    degrees_of_freedom: float = np.inf
    by_class: dict[Any, Importance] | None = None

    @property
    def importances_std(self) -> Array:
        """The standard deviation of `importances`, with scikit-learn's divisor: their number."""
        return self.importances.std(axis=1)

    @property
    def ranking(self) -> list[str]:
        """The names, from the highest score to the lowest."""
        return [self.feature_names[position] for position in self._order]

    def __getitem__(self, name: str) -> float:
        if name not in self.feature_names:
            raise KeyError(f"{name!r} is not among the scored features: {self.feature_names}.")
        return float(self.importances_mean[self.feature_names.index(name)])

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """The lower and upper ends of intervals for the randomness in `error_covers`."""
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")
        upper, freedom = (1 + level) / 2, self.degrees_of_freedom
        quantile = ndtri(upper) if np.isinf(freedom) else stdtrit(freedom, upper)
        reach = quantile * self.standard_error
        return self.importances_mean - reach, self.importances_mean + reach

    def to_frame(self) -> Any:
        """A pandas frame indexed by name, highest score first."""
        frame = pd.DataFrame(self._columns, pd.Index(self.feature_names, name="feature"))
        return frame.iloc[self._order]

    def plot(self, ax: Any = None, top: int | None = 30, level: float = 0.95) -> Any:
        """Draw the highest scores as bars with their intervals, and return the matplotlib Axes.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw; a new figure by default.
        top : int or None, default=30
            How many features to show.
        level : float, default=0.95
            The level of the intervals.
        """
        shown = self._order[:top]
        if ax is None:
            ax = plt.subplots(figsize=(6.4, 1.4 + 0.25 * len(shown)), layout="constrained")[1]
        reach = self.interval(level)[1] - self.importances_mean
        heights = -np.arange(len(shown))
        ax.barh(heights, self.importances_mean[shown], xerr=np.nan_to_num(reach[shown]))
        ax.axvline(0, color="grey", linewidth=0.8)
        ax.set_yticks(heights, [self.feature_names[j] for j in shown], parse_math=False)
        whiskers = f"{100 * level:g}% intervals over {self.error_covers}"
        ax.set_xlabel(f"{self.measure} ({self.loss}, {self.scaling})\n{whiskers}", parse_math=False)
        return ax

    def __repr__(self) -> str:
        shown = self._order[:_ROWS_SHOWN]
        width = max(len(self.feature_names[position]) for position in shown)
        lines = [
            f"{self.measure}: {self.loss}, {self.averaging}, {self.scaling}",
            f"standard errors cover {self.error_covers}",
            " " * width + "".join(f"  {name:>10}" for name in self._columns),
        ]
        for j in shown:
            cells = (
                f"  {column[j]:{max(10, len(name))}.3g}" for name, column in self._columns.items()
            )
            lines.append(self.feature_names[j].ljust(width) + "".join(cells))
        if hidden := len(self.feature_names) - len(shown):
            lines.append(f"... and {hidden} more: see to_frame()")
        return "\n".join(lines)

    @property
    def _order(self) -> Array:
        return np.argsort(-self.importances_mean, kind="stable")

    @property
    def _columns(self) -> dict[str, Array]:
        columns = {
            "importance": self.importances_mean,
            "standard_error": self.standard_error,
            "p_value": self.p_values,
            "adjusted_p_value": self.adjusted_p_values,
        }
        return {name: column for name, column in columns.items() if column is not None}
