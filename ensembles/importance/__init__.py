"""Feature importance: one module a measure, and one result type."""

from ensembles.importance.aggregation import (
    average_decreases,
    average_increases,
    loss_increases,
    scale_increases,
    sse_decrease,
    weighted_decrease,
)
from ensembles.importance.corrected import (
    corrected_impurity_importance,
    partial_permutation_importance,
)
from ensembles.importance.correlated import correlated_groups
from ensembles.importance.drop_column import drop_column_importance
from ensembles.importance.impurity import impurity_importance
from ensembles.importance.machinery.shuffles import sklearn_shuffles
from ensembles.importance.out_of_bag import oob_permutation_importance, oob_shuffles
from ensembles.importance.permutation import permutation_importance
from ensembles.importance.result import Importance
from ensembles.importance.selection import select_features
from ensembles.importance.selection_result import Selection
from ensembles.importance.significance import importance_test
from ensembles.importance.sobol import sobol_importance

__all__ = [
    "Importance",
    "Selection",
    "average_decreases",
    "average_increases",
    "corrected_impurity_importance",
    "correlated_groups",
    "drop_column_importance",
    "importance_test",
    "impurity_importance",
    "loss_increases",
    "oob_permutation_importance",
    "oob_shuffles",
    "partial_permutation_importance",
    "permutation_importance",
    "scale_increases",
    "select_features",
    "sklearn_shuffles",
    "sobol_importance",
    "sse_decrease",
    "weighted_decrease",
]
