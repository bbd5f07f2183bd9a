"""The players among whom a prediction or a loss is shared."""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.importance.machinery.groups import Groups, read_groups
from ensembles.views import MemberView, Predictor, view


def view_trees(model: Predictor) -> MemberView:
    """The view of a model whose members are trees that the kernels can walk."""
    fitted = view(model)
    if fitted.has_trees:
        return fitted.of_members()
    if refusal := getattr(fitted, "refusal", ""):
        raise TypeError(refusal)
    hint = " Pass its last step, with the table as that step sees it." * hasattr(model, "steps")
    raise TypeError(
        "Shapley values need a tree, a forest or bagged trees of ensembles, or one of "
        f"scikit-learn's trees or forests; this {fitted.name} is none of those.{hint} "
        "permutation_importance works with any model."
    )


def read_players(groups: Any, feature_names: list[str], X: Any) -> tuple[Groups, Array]:
    """Check a ``groups=`` argument, and find each feature's player.

    Shares add up only if every feature plays exactly once, so those left out play alone.
    """
    named = read_groups(groups, feature_names, X)
    rest = np.flatnonzero(named.positions(feature_names) < 0).tolist()
    if taken := sorted({feature_names[j] for j in rest}.intersection(named.names)):
        raise ValueError(f"A group has the name of a feature that is in no group: {taken}.")
    players = Groups(
        named.names + [feature_names[j] for j in rest], named.columns + [[j] for j in rest]
    )
    return players, frozen(players.positions(feature_names))
