"""How much variance does bagging take from a tree, on a sine with a jump?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, DecisionTreeRegressor, theory
from ensembles.diagnostics.bias_variance import BiasVariance, bias_variance
from ensembles.experiments._shared.scores import below
from ensembles.experiments._shared.sine import GRID_SIZE, N_ROWS, N_TREES, PROBLEM
from ensembles.experiments._shared.terms import ratio, term
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "the sine with a jump, with 100 rows"

SIZES = (1, 2, 5, 10, 20, 50)
FEW = 10
SHALLOW = 3
# Enough training sets to settle the third decimal of the fully grown trees' two variances.
N_TREE_SETS = 20_000
N_BAG_SETS = 16_000
N_SHALLOW_SETS = 2_000


@dataclass(frozen=True)
class Comparison:
    """One tree on all the rows, against a bag of trees of the same depth."""

    tree_squared_bias: Number
    tree_variance: Number
    bag_squared_bias: Number
    bag_variance: Number
    member_variance: Number
    correlation: Number
    floor: Number


@dataclass(frozen=True)
class SineJump(Result):
    n_rows: Number
    n_inputs: Number
    n_trees: Number
    n_tree_sets: Number
    n_bag_sets: Number
    n_shallow_sets: Number
    shallow_depth: Number
    few: Number
    full: Comparison
    shallow: Comparison
    by_size: dict[int, Number]
    early_gain: Claim
    halves: Claim
    bias_stays_small: Claim
    member_varies_more: Claim
    near_floor: Claim
    formula_fits: Claim
    shallow_less_correlated: Claim
    shallow_loses_more: Claim
    shallow_bias_remains: Claim
    totals_are_close: Claim


def study(learner: object, n_sets: int, seed: int, sizes: tuple[int, ...] = ()) -> BiasVariance:
    grid = PROBLEM.grid(GRID_SIZE)
    return bias_variance(
        learner,
        PROBLEM,
        grid,
        n_rows=N_ROWS,
        n_sets=n_sets,
        seed=seed,
        sizes=sizes,
        prefer="processes",
    )


def compare(tree: BiasVariance, bag: BiasVariance, bias_format: str) -> Comparison:
    return Comparison(
        tree_squared_bias=term(tree, "squared_bias", bias_format),
        tree_variance=term(tree, "variance"),
        bag_squared_bias=term(bag, "squared_bias", bias_format),
        bag_variance=term(bag, "variance"),
        member_variance=term(bag, "member_variance"),
        correlation=term(bag, "correlation", ".2f"),
        floor=term(bag, "floor"),
    )


def run(seed: int = 0) -> SineJump:
    full, shallow = DecisionTreeRegressor(), DecisionTreeRegressor(max_depth=SHALLOW)
    tree = study(full, N_TREE_SETS, seed)
    bag = study(BaggingRegressor(full, N_TREES), N_BAG_SETS, seed, SIZES)
    shallow_tree = study(shallow, N_SHALLOW_SETS, seed)
    shallow_bag = study(BaggingRegressor(shallow, N_TREES), N_SHALLOW_SETS, seed)

    variances, errors = bag.variance_by_size, bag.standard_error("variance_by_size")
    forecast = theory.variance_of_average(variances[0], 2 * variances[1] / variances[0] - 1, SIZES)
    early_share = (tree.variance - variances[SIZES.index(FEW)]) / (tree.variance - bag.floor)
    return SineJump(
        n_rows=Number(N_ROWS),
        n_inputs=Number(GRID_SIZE),
        n_trees=Number(N_TREES),
        n_tree_sets=Number(N_TREE_SETS),
        n_bag_sets=Number(N_BAG_SETS),
        n_shallow_sets=Number(N_SHALLOW_SETS),
        shallow_depth=Number(SHALLOW),
        few=Number(FEW),
        full=compare(tree, bag, ".4f"),
        shallow=compare(shallow_tree, shallow_bag, ".3f"),
        by_size={
            size: Number(variance, ".3f", error)
            for size, variance, error in zip(SIZES, variances, errors, strict=True)
        },
        early_gain=Claim("about nine tenths of the possible gain", abs(early_share - 0.9) < 0.03),
        halves=Claim("bagging halves the variance", abs(bag.variance / tree.variance - 0.5) < 0.03),
        bias_stays_small=Claim(
            "the squared bias rises a little and stays negligible",
            tree.squared_bias < bag.squared_bias < bag.variance / 20,
        ),
        member_varies_more=Claim(
            "a bootstrap tree varies a little more than a tree grown on all the rows",
            1 < bag.member_variance / tree.variance < 1.1,
        ),
        near_floor=Claim(
            "the floor accounts for almost all of the bag's variance",
            bag.floor > 0.95 * bag.variance,
        ),
        formula_fits=Claim(
            "the first two dots alone would have forecast all the others",
            np.allclose(forecast, variances, rtol=0.02),
        ),
        shallow_less_correlated=Claim(
            "shallow trees are less correlated",
            below(term(shallow_bag, "correlation"), bag.correlation),
        ),
        shallow_loses_more=Claim(
            "bagging removes a larger share of their variance",
            below(ratio("variance", shallow_bag, shallow_tree), bag.variance / tree.variance),
        ),
        shallow_bias_remains=Claim(
            "their bias remains, and makes up nearly half of the bag's error",
            0.4 < shallow_bag.squared_bias / shallow_bag.error < 0.5,
        ),
        totals_are_close=Claim(
            "the two bags end up with about the same error",
            abs(shallow_bag.error / bag.error - 1) < 0.1,
        ),
    )
