from . import diagnostics, explanations, importance
from .diagnostics.error_curves import error_curve, oob_error_curve
from .diagnostics.imputation import impute
from .diagnostics.intervals import prediction_intervals
from .diagnostics.margins import margins, oob_margins
from .diagnostics.proximity import outlier_scores, proximities
from .diagnostics.standard_errors import prediction_standard_errors
from .diagnostics.weights import effective_neighbours, forest_quantiles, forest_weights
from .estimators.bagging import BaggingClassifier, BaggingRegressor
from .estimators.forest import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .estimators.importing import from_sklearn
from .estimators.reference import ReferenceForestRegressor
from .estimators.structure import Structure
from .estimators.tree import DecisionTreeClassifier, DecisionTreeRegressor
from .explanations.accumulated import accumulated_effects
from .explanations.dependence import partial_dependence
from .explanations.effect import Effect
from .explanations.interactions import interaction_strength
from .explanations.loss_shares import shapley_importance
from .explanations.shapley import shapley_values
from .explanations.shapley_result import ShapleyValues
from .importance import (
    Importance,
    Selection,
    corrected_impurity_importance,
    correlated_groups,
    drop_column_importance,
    importance_test,
    impurity_importance,
    oob_permutation_importance,
    partial_permutation_importance,
    permutation_importance,
    select_features,
    sobol_importance,
)

__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Effect",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "Importance",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "ReferenceForestRegressor",
    "Selection",
    "ShapleyValues",
    "Structure",
    "accumulated_effects",
    "corrected_impurity_importance",
    "correlated_groups",
    "diagnostics",
    "drop_column_importance",
    "effective_neighbours",
    "error_curve",
    "explanations",
    "forest_quantiles",
    "forest_weights",
    "from_sklearn",
    "importance",
    "importance_test",
    "impurity_importance",
    "impute",
    "interaction_strength",
    "margins",
    "oob_error_curve",
    "oob_margins",
    "oob_permutation_importance",
    "outlier_scores",
    "partial_dependence",
    "partial_permutation_importance",
    "permutation_importance",
    "prediction_intervals",
    "prediction_standard_errors",
    "proximities",
    "select_features",
    "shapley_importance",
    "shapley_values",
    "sobol_importance",
]
