"""How close is out-of-bag error to test error on one Friedman 1 data set?"""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import make_friedman1

from ensembles import BaggingRegressor, ReferenceForestRegressor, error_curve, oob_error_curve
from ensembles.datasets import Friedman1
from ensembles.experiments._shared.oob_against_test import (
    N_ROWS,
    N_TEST,
    N_TREES,
    Bag,
    cost_of_fewer_trees,
)
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "a bag of 200 on 500 rows of Friedman 1"

N_FRESH, N_SEEDS, N_SHOWN = 100_000, 12, 30


@dataclass(frozen=True)
class Column:
    distinct_share: Number
    trees_per_row: Number
    tree_error: Number
    test_error: Number
    oob_error: Number


@dataclass(frozen=True)
class OobListing(Result):
    n_rows: Number
    n_test: Number
    n_trees: Number
    n_features: Number
    listing: Column
    training_error: Number
    halves: Claim

    n_seeds: Number
    fast: Column
    fast_sd: Column
    growers_agree: Claim

    n_fresh: Number
    true_error: Number
    gap: Number
    fewer_trees: Number
    training_luck: Number
    test_luck: Number
    mostly_luck: Claim
    oob_curve: np.ndarray
    test_curve: np.ndarray
    training_curve: np.ndarray

    n_shown: Number
    response: Number
    in_bag_mean: Number
    oob_mean: Number
    shown_predictions: np.ndarray
    shown_left_out: np.ndarray


def run(seed: int = 0) -> OobListing:
    inputs, responses = make_friedman1(N_ROWS + N_TEST, noise=1.0, random_state=seed)
    (X, X_test), (y, y_test) = np.split(inputs, [N_ROWS]), np.split(responses, [N_ROWS])

    def measure(tree: Bag, bag: Bag) -> list[float]:
        left_out = bag.fit(X, y).inbag_counts_ == 0
        return [
            1 - left_out.mean(),
            left_out.sum(axis=0).mean(),
            np.mean((tree.fit(X, y).predict(X_test) - y_test) ** 2),
            np.mean((bag.predict(X_test) - y_test) ** 2),
            np.mean((bag.predict_oob(X) - y) ** 2),
        ]

    def measure_fast(rng: np.random.Generator) -> list[float]:
        tree = BaggingRegressor(n_estimators=1, bootstrap=False, random_state=rng)
        return measure(tree, BaggingRegressor(n_estimators=N_TREES, random_state=rng, n_jobs=1))

    rng = np.random.default_rng(seed)
    bag = ReferenceForestRegressor(
        samples=[rng.integers(0, N_ROWS, N_ROWS) for _ in range(N_TREES)]
    )
    listing = measure(ReferenceForestRegressor(samples=[np.arange(N_ROWS)]), bag)
    fast = np.array(replicate(measure_fast, N_SEEDS, seed))
    fast_mean, fast_sd = fast.mean(axis=0), fast.std(axis=0, ddof=1)
    oob, test = oob_error_curve(bag, X, y), error_curve(bag, X_test, y_test)
    training = error_curve(bag, X, y)

    X_fresh, y_fresh = Friedman1().sample(N_FRESH, rng)
    true_error = Number.mean((bag.predict(X_fresh) - y_fresh) ** 2, ".2f")
    fewer_trees, gap = cost_of_fewer_trees(bag, X), oob.error - test.error

    # To show how the two kinds of tree differ, take a row with a largish out-of-bag error.
    row = np.argsort(oob.row_losses)[3 * N_ROWS // 4]
    shown = bag.predict_members(X[[row]])[:N_SHOWN, 0]
    left_out = bag.inbag_counts_[:N_SHOWN, row] == 0

    formats = (".3f", ".1f", ".2f", ".2f", ".2f")
    errors = (None, None, None, test.standard_error, oob.standard_error)
    return OobListing(
        n_rows=Number(N_ROWS),
        n_test=Number(N_TEST),
        n_trees=Number(N_TREES),
        n_features=Number(X.shape[1]),
        listing=Column(*map(Number.draw, listing, formats, errors, strict=True)),
        training_error=Number.draw(training.error, ".2f"),
        halves=Claim.draw("bagging more than halves the test error", test.error < listing[2] / 2),
        n_seeds=Number(N_SEEDS),
        fast=Column(*map(Number.draw, fast_mean, formats, strict=True)),
        fast_sd=Column(*map(Number.draw, fast_sd, formats, strict=True)),
        growers_agree=Claim.draw(
            "every value of the listing lies within three of these standard deviations",
            bool(np.all(np.abs(listing - fast_mean) < 3 * fast_sd)),
        ),
        n_fresh=Number(N_FRESH),
        true_error=Number.draw(true_error.value, ".2f", true_error.standard_error),
        gap=Number.draw(gap, ".2f"),
        fewer_trees=Number.draw(fewer_trees, ".2f"),
        training_luck=Number.draw(oob.error - fewer_trees - true_error.value, ".2f"),
        test_luck=Number.draw(true_error.value - test.error, ".2f"),
        mostly_luck=Claim.draw("most of the gap is luck", 0 < fewer_trees < gap / 2),
        oob_curve=oob.errors,
        test_curve=test.errors,
        training_curve=training.errors,
        n_shown=Number(N_SHOWN),
        response=Number.draw(y[row], ".1f"),
        in_bag_mean=Number.draw(shown[~left_out].mean(), ".1f"),
        oob_mean=Number.draw(shown[left_out].mean(), ".1f"),
        shown_predictions=shown,
        shown_left_out=left_out,
    )
