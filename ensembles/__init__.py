"""Bagging, random forests and feature importance."""

from ensembles.diagnostics.error_curves import error_curve, oob_error_curve
from ensembles.diagnostics.imputation import impute
from ensembles.diagnostics.intervals import prediction_intervals
from ensembles.diagnostics.margins import margins, oob_margins
from ensembles.diagnostics.proximity import outlier_scores, proximities
from ensembles.diagnostics.standard_errors import prediction_standard_errors
from ensembles.diagnostics.weights import effective_neighbours, forest_quantiles, forest_weights
from ensembles.estimators.bagging import BaggingClassifier, BaggingRegressor
from ensembles.estimators.forest import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ensembles.estimators.importing import from_sklearn
from ensembles.estimators.reference import ReferenceForestRegressor
from ensembles.estimators.structure import Structure
from ensembles.estimators.tree import DecisionTreeClassifier, DecisionTreeRegressor
from ensembles.explanations.accumulated import accumulated_effects
from ensembles.explanations.dependence import partial_dependence
from ensembles.explanations.effect import Effect
from ensembles.explanations.interactions import interaction_strength
from ensembles.explanations.loss_shares import shapley_importance
from ensembles.explanations.shapley import shapley_values
from ensembles.explanations.shapley_result import ShapleyValues
from ensembles.importance import (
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
    "drop_column_importance",
    "effective_neighbours",
    "error_curve",
    "forest_quantiles",
    "forest_weights",
    "from_sklearn",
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
