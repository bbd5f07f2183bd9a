"""The features that were selected, and the evidence."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import matplotlib.pyplot as plt
lazy import pandas as pd

from ensembles.arrays import Array

_ROWS_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Selection:
    """The outcome of `select_features`.

    Attributes
    ----------
    selected : list of str
        The names of the chosen features or groups, the strongest first.
    relevant : list of str
        Those that beat the shadows. The same as `selected`, unless a minimal set was asked for.
    feature_names : list of str
        The columns' names (x0, x1, ... if they have none), or the groups'.
    importances : ndarray of shape (n_features,)
        The decrease in impurity, averaged over the rounds.
    shadow_importances : ndarray of shape (n_features, n_rounds)
        That of the feature's shuffled copy in each round.
    p_values : ndarray of shape (n_features,)
        Corrected for testing all the features. None is below ``1 / (n_rounds + 1)``.
    alpha : float
        The largest p-value that is selected.
    path : list of (list of str, float)
        For a minimal set: each set that was tried, and one minus its out-of-bag AUC or correlation.
        These losses helped to choose, so they are too low as estimates.
    """

    selected: list[str]
    relevant: list[str]
    feature_names: list[str]
    importances: Array
    shadow_importances: Array
    p_values: Array
    alpha: float
    path: list[tuple[list[str], float]]

    @property
    def support(self) -> Array:
        """For each feature, whether it was selected: ``X[:, result.support]`` for an array."""
        return np.isin(self.feature_names, self.selected)

    def to_frame(self) -> Any:
        """A pandas frame indexed by name, the best evidence first."""
        frame = pd.DataFrame(self._columns, pd.Index(self.feature_names, name="feature"))
        return frame.iloc[self._order]

    def plot(self, ax: Any = None, top: int | None = 30) -> Any:
        """Draw each feature's gain beside those of its shadows, and return the matplotlib Axes."""
        shown = self._order[:top]
        if ax is None:
            ax = plt.subplots(figsize=(6.4, 1.4 + 0.25 * len(shown)), layout="constrained")[1]
        heights, shadows = -np.arange(len(shown)), self.shadow_importances[shown]
        beside = heights.repeat(shadows.shape[1])
        ax.plot(shadows.ravel(), beside, "|", color="grey", alpha=0.6, label="shuffled copies")
        chosen, gains = self.support[shown], self.importances[shown]
        for own, fill, label in ((chosen, "C0", "selected"), (~chosen, "none", "not selected")):
            if own.any():
                ax.plot(gains[own], heights[own], "o", color="C0", mfc=fill, label=label)
        ax.set_yticks(heights, [self.feature_names[j] for j in shown], parse_math=False)
        ax.set(xlabel="Decrease in impurity", xlim=(0, None))
        ax.legend(loc="lower right")
        return ax

    def __repr__(self) -> str:
        shown = self._order[:_ROWS_SHOWN]
        width = max(len(self.feature_names[j]) for j in shown)
        among = f", of {len(self.relevant)} that are relevant" * bool(self.path)
        lines = [
            f"{len(self.selected)} of {len(self.feature_names)} features selected{among}, "
            f"at alpha = {self.alpha:g}",
            " " * width + "".join(f"  {name:>10}" for name in self._columns),
        ]
        chosen, *numbers = self._columns.values()
        for j in shown:
            cells = "".join(f"  {column[j]:10.3g}" for column in numbers)
            lines.append(
                f"{self.feature_names[j]:{width}}  {'yes' if chosen[j] else 'no':>10}{cells}"
            )
        if hidden := len(self.feature_names) - len(shown):
            lines.append(f"... and {hidden} more: see to_frame()")
        return "\n".join(lines)

    @property
    def _order(self) -> Array:
        gains = self.importances - self.shadow_importances.mean(axis=1)
        return np.lexsort((-gains, self.p_values, ~self.support))

    @property
    def _columns(self) -> dict[str, Array]:
        return {
            "selected": self.support,
            "importance": self.importances,
            "shadow": self.shadow_importances.mean(axis=1),
            "p_value": self.p_values,
        }
