"""How strongly the columns of a table go together, and the groups that this suggests."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import chdtrc
from scipy.stats import rankdata

from ensembles.arrays import Array
from ensembles.inputs.schema import Schema

# Beyond these, matrix products differ from one processor to the next.
_DECIMALS = 10


class Association:
    """The association of each pair of columns, from 0 to 1, less what chance alone would give.

    It is Spearman's correlation, without its sign, for two numbers; the correlation ratio of the
    ranks for a number and a category; and Cramér's V for two categories.
    """

    def __init__(self, X: Any) -> None:
        self.schema, self.encoded = Schema.learn(X)
        self.categorical = self.schema.n_levels > 0
        ranks = rankdata(self.encoded, axis=0, nan_policy="omit")
        middle = (np.count_nonzero(~np.isnan(ranks), axis=0) + 1) / 2
        self.ranks = np.nan_to_num(ranks - middle)
        self.freedom = np.maximum(self.schema.n_levels - 1, 1)
        self.squares = self._squares()

    def strength(self, column: int) -> Array:
        """The association of one column with each."""
        most = np.minimum(self.freedom[column], self.freedom)
        chance = self.freedom[column] * self.freedom / max(len(self.ranks) - 1, 1)
        excess = (self.squares[column] - chance) / np.where(most > chance, most - chance, np.inf)
        return np.sqrt(np.clip(excess, 0, 1)).round(_DECIMALS)

    def p_values(self, column: int, others: Array) -> Array:
        """Chi-squared tests that one column is independent of each of ``others``."""
        statistic = (len(self.ranks) - 1) * self.squares[column, others]
        return chdtrc(self.freedom[column] * self.freedom[others], statistic)

    def _squares(self) -> Array:
        """For each pair, the sum of its squared canonical correlations."""
        lengths = np.linalg.norm(self.ranks, axis=0)
        units = self.ranks / np.where(lengths > 0, lengths, 1)
        squares, rows = (units.T @ units) ** 2, np.arange(len(units))
        indicators = {}
        for column in np.flatnonzero(self.categorical):
            codes = self.encoded[:, column].astype(np.intp)
            indicators[column] = sparse.csr_array(
                (np.bincount(codes)[codes] ** -0.5, (codes, rows))
            )
            squares[column] = squares[:, column] = ((indicators[column] @ units) ** 2).sum(axis=0)
        for column, own in indicators.items():
            across = own.T.tocsr()
            for other in (other for other in indicators if other >= column):
                shared = max(((indicators[other] @ across).data ** 2).sum() - 1, 0)
                squares[column, other] = squares[other, column] = shared
        return squares


def cluster(X: Any, threshold: float = 0.7) -> list[list[int]]:
    """The positions of the columns in each cluster, in the order of their first columns."""
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must lie between 0 and 1; got {threshold!r}.")
    association = Association(X)
    distances = 1 - np.array([association.strength(j) for j in range(len(association.squares))])
    if len(distances) == 1:
        return [[0]]
    tree = linkage(squareform(distances, checks=False), "average")
    clusters: dict[int, list[int]] = {}
    for column, label in enumerate(fcluster(tree, 1 - threshold, "distance")):
        clusters.setdefault(label, []).append(column)
    return list(clusters.values())
