"""The description of each estimator parameter, written once for all the estimators that have it."""

import inspect
import textwrap
from typing import Any

_PARAMETERS = {
    "estimator": (
        "scikit-learn estimator or None",
        "The base learner; None means a fully grown tree.",
    ),
    "n_estimators": (
        "int",
        "The number of members. With the same seed, a larger ensemble extends a smaller one.",
    ),
    "criterion": (
        "str",
        "The impurity that splits lower: 'squared_error' for a regressor; 'gini' or 'entropy' "
        "(in bits; also called 'log_loss') for a classifier.",
    ),
    "splitter": (
        "{'best', 'random'}",
        "Search every threshold of a candidate feature, or draw one uniformly from its range.",
    ),
    "split_selection": (
        "{'best', 'unbiased'}",
        "Split on the candidate with the largest fall in impurity, which favours features with "
        "many values, or on the one most significantly related to the response (an analysis of "
        "variance over its levels or quartiles, counting each distinct row once).",
    ),
    "max_features": (
        "int, float, 'sqrt', 'log2' or None",
        "The features drawn as candidates at each split: a count, a share (rounded down, at least "
        "one), or None for all. More are drawn if none of them varies within the node.",
    ),
    "max_depth": ("int or None", "The most splits on any path."),
    "min_samples_leaf": (
        "int or float",
        "The fewest distinct rows in a leaf, as a count or a share of the training rows.",
    ),
    "min_samples_split": ("int or float", "The fewest distinct rows in a node that is split."),
    "min_weight_fraction_leaf": ("float", "The smallest share of a tree's weight in a leaf."),
    "max_subset_levels": (
        "int or None",
        "A categorical feature with up to this many levels is split by the best subset in each "
        "node. More levels would fit noise, so they are put in one cautious order for each tree, "
        "and an ID column is ignored. None always searches subsets, as CART does.",
    ),
    "bootstrap": ("bool", "Draw each member's rows with replacement, or without."),
    "max_samples": (
        "int, float or None",
        "The rows drawn for each member: a count, a share (rounded down), or None for as many as "
        "there are. With `clusters`, it counts clusters.",
    ),
    "oob_score": (
        "bool, str or callable",
        "Compute the out-of-bag predictions and `oob_score_` while fitting: R² or accuracy; a "
        "classifier's 'roc_auc' or 'average_precision'; or `oob_score(y_true, y_pred)`, which gets "
        "probabilities if it ranks rows or takes nothing else. "
        "Rows that no member left out are NaN and are not scored.",
    ),
    "voting": (
        "{'soft', 'hard'}",
        "Average the members' class probabilities, or give each member one vote.",
    ),
    "class_weight": (
        "dict, 'balanced' or None",
        "A factor for the weight of each class's rows; 'balanced' gives each class the same total. "
        "In an ensemble, each member also sees fewer rows of the lighter classes, so that the "
        "weights act on fully grown trees too. Scores are not weighted by it.",
    ),
    "balanced_draws": (
        "bool",
        "Draw for each member as many rows from every class as the smallest class has, or the "
        "`max_samples` share of that.",
    ),
    "random_state": ("int, NumPy generator or None", "The source of all randomness."),
    "n_jobs": (
        "int or None",
        "The most threads to use; -1 means one for each core. Results do not depend on it.",
    ),
}


def public[Estimator: type](estimator: Estimator) -> Estimator:
    """Make pickles name the class as ``ensembles.<name>``, so that its module is free to move."""
    estimator.__module__ = "ensembles"
    return estimator


def document[Estimator: type](estimator: Estimator) -> Estimator:
    """Make it `public`, with a Parameters section in which its ``_meanings`` take precedence."""
    meanings: dict[str, Any] = _PARAMETERS | getattr(estimator, "_meanings", {})
    lines = [inspect.cleandoc(estimator.__doc__ or ""), "", "Parameters", "----------"]
    for name, parameter in inspect.signature(estimator).parameters.items():
        kind, meaning = meanings[name]
        lines.append(f"{name} : {kind}, default={parameter.default!r}")
        lines.append(textwrap.indent(textwrap.fill(meaning, 88), "    "))
    estimator.__doc__ = "\n".join(lines) + "\n"
    return public(estimator)
