"""Mean decrease in impurity."""

from typing import Any

from ensembles.importance.aggregation import average_decreases, scale_decreases
from ensembles.importance.machinery.groups import read_groups
from ensembles.importance.machinery.uncertainty import replicate_error
from ensembles.importance.result import Importance
from ensembles.views import Predictor, view


def impurity_importance(
    forest: Predictor, *, scaling: str = "raw", groups: Any = None
) -> Importance:
    """Mean decrease in impurity (MDI): what each feature's splits gained on the training rows.

    It is free, but credits splits that fit noise, and so favours features with many values.

    Parameters
    ----------
    forest : estimator
        A fitted tree or ensemble of trees, ours or scikit-learn's.
    scaling : {"raw", "normalised", "normalised_by_tree"}, default="raw"
        In units of impurity (bits, for entropy); as shares of their sum; or as the mean of each
        tree's shares, which is ``feature_importances_``.
    groups : dict or list, optional
        Features whose scores are added up, as in `permutation_importance`.

    Returns
    -------
    Importance
        With one replicate for each tree.
    """
    model = view(forest).of_members()
    trees, scored = model.trees, read_groups(groups, model.schema.feature_names)
    decreases = trees.decreases(model.schema.n_features)
    unit = trees.impurity_unit if scaling == "raw" else 1.0
    by_tree = scored.total(scale_decreases(decreases, scaling))
    return Importance(
        feature_names=scored.names,
        importances_mean=average_decreases(by_tree) * unit,
        standard_error=replicate_error(by_tree) * unit,
        error_covers="the trees",
        importances=by_tree.T * unit,
        replicates="trees",
        measure="mean decrease in impurity",
        loss=model.criterion,
        averaging="per_tree",
        scaling=scaling,
    )
