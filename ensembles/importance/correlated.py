"""Groups of correlated columns."""

from typing import Any

from ensembles.importance.machinery.association import cluster
from ensembles.importance.machinery.groups import read_groups
from ensembles.views.tables import read_table


def correlated_groups(X: Any, threshold: float = 0.7) -> dict[str, list[str]]:
    """Cluster the columns of a table, for use as ``groups=``.

    Association is the size of Spearman's correlation, or for categorical columns the correlation
    ratio or Cramér's V, each less what chance would give. The response plays no part.

    Parameters
    ----------
    X : array, list of rows, or data frame
    threshold : float, default=0.7
        Two clusters merge while the mean association between their columns is at least this.

    Returns
    -------
    dict
        From a name for each cluster to its columns' names. Every column is in exactly one.
    """
    X, names = read_table(X)
    groups = [[names[j] for j in columns] for columns in cluster(X, threshold)]
    return read_groups(groups, names).by_name(names)
