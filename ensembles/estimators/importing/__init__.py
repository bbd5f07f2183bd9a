"""Turn fitted scikit-learn trees and forests into ours, or say why that cannot be done."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from ensembles.engine.trees import Trees, join
from ensembles.estimators import forest, tree
from ensembles.estimators.base import Model
from ensembles.estimators.fitted import Fit
from ensembles.estimators.importing.draws import recover_draws
from ensembles.estimators.importing.nodes import pack_trees
from ensembles.estimators.importing.probing import require_same_predictions
from ensembles.estimators.importing.settings import adopt_settings
from ensembles.inputs import parameters
from ensembles.inputs.schema import Schema

IMPORTABLE = {
    kind.__name__: kind
    for kind in (
        tree.DecisionTreeRegressor,
        tree.DecisionTreeClassifier,
        forest.RandomForestRegressor,
        forest.RandomForestClassifier,
        forest.ExtraTreesRegressor,
        forest.ExtraTreesClassifier,
    )
}


def from_sklearn(fitted: Any, *, n_rows: int = 0) -> Model:
    """Import a fitted scikit-learn tree or forest, with its predictions and in-bag counts.

    Parameters
    ----------
    fitted : estimator
        A decision tree, random forest or extra-trees model with a single output.
    n_rows : int, optional
        The number of training rows, which scikit-learn does not publish. Needed only if
        ``max_samples`` was so small that no tree drew the last row.

    Returns
    -------
    estimator
        Our estimator of the same name, fitted. It works with every out-of-bag measure, forest
        weights and proximities. It and its clones are refitted by our grower or, if that lacks
        one of the settings in use, by scikit-learn's.

    Raises
    ------
    ValueError
        If the import would not predict as the model does. The message gives the reason.
    """
    names = [
        base.__name__ for base in type(fitted).__mro__ if base.__module__.startswith("sklearn.")
    ]
    kind: Any = next((IMPORTABLE[name] for name in names if name in IMPORTABLE), None)
    if kind is None:
        raise TypeError(
            f"Expected scikit-learn's {', '.join(IMPORTABLE)}; got {type(fitted).__name__}."
        )
    check_is_fitted(fitted)
    if fitted.n_outputs_ != 1:
        raise ValueError(f"The model has {fitted.n_outputs_} outputs; only one is supported.")
    n_rows = parameters.integer("n_rows", n_rows, 0)
    model, classes = kind(), getattr(fitted, "classes_", None)
    n_classes = 0 if classes is None else len(classes)
    is_forest = isinstance(model, forest.Forest)
    members = list(fitted.estimators_) if is_forest else [fitted]
    packed = pack_trees(fitted, members, n_classes)
    trees = Trees(join(packed), n_classes, has_categories=False)
    draws = recover_draws(fitted, trees, n_rows) if is_forest else None
    adopt_settings(model, fitted, draws.counts.shape[1] if draws else 1)
    require_same_predictions(fitted, members, packed, n_classes)
    schema = Schema(fitted.n_features_in_, tuple(getattr(fitted, "feature_names_in_", ())) or None)
    model._replace_fit(Fit(schema, classes, trees, draws))
    return model
