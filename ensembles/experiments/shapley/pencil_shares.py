"""How is one prediction of the pencil forest shared between its two features?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import ensembles as en
from ensembles.experiments._shared import pencil
from ensembles.experiments._shared.coalitions import over_all_orders
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/15-shapley.qmd"
SETTING = "two trees on eight rows"

ROW = pencil.X[1]
KNOWN = {"neither": (), "x1": (0,), "x2": (1,), "both": (0, 1)}


@dataclass(frozen=True)
class PencilShares(Result):
    worth: dict[str, dict[str, Number]]  # by model, and by what is known
    shares: dict[str, tuple[Number, ...]]
    steps: dict[str, tuple[Number, ...]]  # of the first tree, by the feature that is told first
    path_worth: dict[str, Number]
    path_shares: tuple[Number, ...]
    library_agrees: Claim


def over_the_rows(model: Any, known: tuple[int, ...]) -> float:
    """The mean prediction when every row is given the known values."""
    return float(model.predict(np.where(np.isin([0, 1], known), ROW, pencil.X)).mean())


def down_the_tree(tree: en.Structure, known: tuple[int, ...], node: int = 0) -> float:
    """The prediction when a split on an unknown feature is taken both ways, by its draws."""
    feature, sides = tree.feature[node], [tree.children_left[node], tree.children_right[node]]
    if feature < 0:
        return float(tree.value[node].item())
    if feature in known:
        return down_the_tree(tree, known, sides[int(ROW[feature] > tree.threshold[node])])
    below = [down_the_tree(tree, known, side) for side in sides]
    return float(np.average(below, weights=tree.weighted_n_node_samples[sides]))


def run(seed: int = 0) -> PencilShares:
    forest = pencil.grow()
    first, second = forest.estimators_
    games = {
        name: partial(over_the_rows, model)
        for name, model in {"first": first, "second": second, "forest": forest}.items()
    }
    path = partial(down_the_tree, first.tree_)
    shares = {name: over_all_orders(game, 2) for name, game in games.items()}
    path_shares = over_all_orders(path, 2)
    neither, x1, x2, both = map(games["first"], KNOWN.values())

    def numbers(values: Any) -> tuple[Number, ...]:
        return tuple(Number(value, ".6g") for value in values)

    return PencilShares(
        worth={
            name: {label: Number(game(known)) for label, known in KNOWN.items()}
            for name, game in games.items()
        },
        shares={name: numbers(values) for name, values in shares.items()},
        steps={"x1": numbers([x1 - neither, both - x1]), "x2": numbers([both - x2, x2 - neither])},
        path_worth={label: Number(path(KNOWN[label])) for label in ("neither", "x1", "x2")},
        path_shares=numbers(path_shares),
        library_agrees=Claim.proved(
            "the library finds the same values of both kinds",
            np.allclose(en.shapley_values(forest, [ROW], pencil.X).values, shares["forest"])
            and np.allclose(en.shapley_values(first, [ROW]).values, path_shares),
        ),
    )
