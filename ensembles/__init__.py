"""Bagging, random forests and feature importance."""

# Python refuses these imports once its main thread has ended, and another may yet fit a forest.
import concurrent.futures.process
import concurrent.futures.thread  # noqa: F401

# Lazy, so that commands can start without scikit-learn or numba.
lazy from . import diagnostics, explanations, importance  # noqa: F401
lazy from .diagnostics.error_curves import error_curve, oob_error_curve
lazy from .diagnostics.imputation import impute
lazy from .diagnostics.intervals import prediction_intervals
lazy from .diagnostics.margins import margins, oob_margins
lazy from .diagnostics.proximity import outlier_scores, proximities
lazy from .diagnostics.standard_errors import prediction_standard_errors
lazy from .diagnostics.weights import effective_neighbours, forest_quantiles, forest_weights
lazy from .estimators.bagging import BaggingClassifier, BaggingRegressor
lazy from .estimators.forest import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
lazy from .estimators.importing import from_sklearn
lazy from .estimators.reference import ReferenceForestRegressor
lazy from .estimators.structure import Structure
lazy from .estimators.tree import DecisionTreeClassifier, DecisionTreeRegressor
lazy from .explanations.accumulated import accumulated_effects
lazy from .explanations.dependence import partial_dependence
lazy from .explanations.effect import Effect
lazy from .explanations.interactions import interaction_strength
lazy from .explanations.loss_shares import shapley_importance
lazy from .explanations.shapley import shapley_values
lazy from .explanations.shapley_result import ShapleyValues
lazy from .importance import (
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
