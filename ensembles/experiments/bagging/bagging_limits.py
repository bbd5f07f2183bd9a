"""Which learners does bagging help, leave alone, or harm?"""

from dataclasses import dataclass

from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from ensembles import BaggingRegressor, DecisionTreeRegressor
from ensembles.datasets import Friedman1, Friedman3, RegressionProblem, SineJump
from ensembles.diagnostics.bias_variance import BiasVariance, bias_variance, paired
from ensembles.experiments._shared.scores import above, below
from ensembles.experiments._shared.sine import GRID_SIZE
from ensembles.experiments._shared.terms import N_INPUTS, fixed_inputs, ratio, term
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/03-bagging.qmd"
SETTING = "bags of 25 on 200 rows of Friedman 1, and for large leaves on 100 rows of the sine"

PROBLEM = Friedman1()
N_MEMBERS = 25
N_NEIGHBOURS = 10
FRIEDMAN_ROWS = 200
SINE_ROWS = 100
LEAF = 15
SMALLER_LEAF = 9
WIDER = {
    "on Friedman 3": {"problem": Friedman3()},
    "with 800 rows": {"n_rows": 800},
}


@dataclass(frozen=True)
class Row:
    """The error of one fit to all the rows, and the others as multiples of it."""

    single: Number
    member: Number
    bag: Number


@dataclass(frozen=True)
class BaggingLimits(Result):
    n_members: Number
    n_inputs: Number
    n_neighbours: Number
    friedman_rows: Number
    leaf: Number
    tree: Row
    stump: Row
    neighbours: Row
    least_squares: Row
    large_leaves: Row
    smaller_leaf: Number
    smaller_leaves_ratio: Number
    tree_correlation: Number
    stump_correlation: Number
    stumps_are_alike: Claim
    deep_trees_gain: Claim
    tree_squared_bias: Number
    bag_squared_bias: Number
    large_leaves_squared_bias: Number
    large_leaves_bag_squared_bias: Number
    beats_members: Claim
    tree_gains_most: Claim
    stable_gain_nothing: Claim
    stump_stays_poor: Claim
    bias_rises: Claim
    large_leaves_lose: Claim
    smaller_leaves_win: Claim


def alone_and_bagged(
    learner: object, problem: RegressionProblem, n_rows: int, n_sets: int, seed: int
) -> tuple[BiasVariance, BiasVariance]:
    X = problem.grid(GRID_SIZE) if isinstance(problem, SineJump) else fixed_inputs(problem)
    single, bag = (
        bias_variance(
            model, problem, X, n_rows=n_rows, n_sets=n_sets, seed=seed, prefer="processes"
        )
        for model in (learner, BaggingRegressor(learner, N_MEMBERS))
    )
    return single, bag


def row(single: BiasVariance, bag: BiasVariance, format: str = ".1f") -> Row:
    member, member_error = paired(lambda one, many: many.member_error / one.error, single, bag)
    return Row(
        single=term(single, "error", format),
        member=Number(member, ".2f", member_error),
        bag=ratio("error", bag, single),
    )


def run(
    seed: int = 0, problem: RegressionProblem = PROBLEM, n_rows: int = FRIEDMAN_ROWS
) -> BaggingLimits:
    tree, stump, neighbours, least_squares = (
        alone_and_bagged(learner, problem, n_rows, n_sets, seed)
        for learner, n_sets in [
            (DecisionTreeRegressor(), 150),
            (DecisionTreeRegressor(max_depth=1), 150),
            (KNeighborsRegressor(N_NEIGHBOURS, algorithm="kd_tree"), 20),
            (LinearRegression(), 30),
        ]
    )
    coarse = DecisionTreeRegressor(min_samples_leaf=LEAF)
    leaves = alone_and_bagged(coarse, SineJump(), SINE_ROWS, 500, seed)
    finer = DecisionTreeRegressor(min_samples_leaf=SMALLER_LEAF)
    _, finer_bag = alone_and_bagged(finer, SineJump(), SINE_ROWS, 500, seed)
    pairs = tree, stump, neighbours, least_squares, leaves
    ratios = [bag.error / single.error for single, bag in pairs]
    return BaggingLimits(
        n_members=Number(N_MEMBERS),
        n_inputs=Number(N_INPUTS),
        n_neighbours=Number(N_NEIGHBOURS),
        friedman_rows=Number(FRIEDMAN_ROWS),
        leaf=Number(LEAF),
        tree=row(*tree),
        stump=row(*stump),
        neighbours=row(*neighbours),
        least_squares=row(*least_squares),
        large_leaves=row(*leaves, ".2f"),
        smaller_leaf=Number(SMALLER_LEAF),
        smaller_leaves_ratio=ratio("error", finer_bag, leaves[0]),
        tree_correlation=term(tree[1], "correlation", ".2f"),
        stump_correlation=term(stump[1], "correlation", ".2f"),
        stumps_are_alike=Claim(
            "the shallowest trees are the more correlated",
            above(ratio("correlation", stump[1], tree[1]), 1),
        ),
        deep_trees_gain=Claim.general(
            "bagging takes away much of a deep tree's error, and none of that of least squares",
            ratios[0] < 0.7 and ratios[3] > 0.96,
        ),
        tree_squared_bias=term(tree[0], "squared_bias", ".1f"),
        bag_squared_bias=term(tree[1], "squared_bias", ".1f"),
        large_leaves_squared_bias=term(leaves[0], "squared_bias", ".2f"),
        large_leaves_bag_squared_bias=term(leaves[1], "squared_bias", ".2f"),
        beats_members=Claim.general(
            "a member is worse than the single fit, and the bag is better than a member",
            all(bag.member_error > max(single.error, bag.error) for single, bag in pairs),
        ),
        tree_gains_most=Claim("the fully grown tree loses over half its error", ratios[0] < 0.5),
        stable_gain_nothing=Claim(
            "least squares and nearest neighbours end almost where they began",
            all(abs(value - 1) < 0.04 for value in ratios[2:4]),
        ),
        stump_stays_poor=Claim(
            "bagged stumps improve a little and remain far behind the other learners",
            0.8 < ratios[1] < 1 and stump[1].error > 1.5 * neighbours[1].error,
        ),
        bias_rises=Claim(
            "bagging raises the squared bias", above(ratio("squared_bias", tree[1], tree[0]), 1)
        ),
        large_leaves_lose=Claim(
            "the added bias outweighs the variance saved",
            above(ratio("error", leaves[1], leaves[0]), 1)
            and leaves[1].variance < leaves[0].variance,
        ),
        smaller_leaves_win=Claim(
            "the bag now wins", below(ratio("error", finer_bag, leaves[0]), 1)
        ),
    )
