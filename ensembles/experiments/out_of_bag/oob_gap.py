"""How much of the gap between out-of-bag and test error is systematic, and how much is luck?"""

from dataclasses import dataclass

import numpy as np

from ensembles import BaggingRegressor, error_curve, oob_error_curve
from ensembles.datasets import Friedman1
from ensembles.experiments._shared.oob_against_test import (
    N_ROWS,
    N_TEST,
    N_TREES,
    cost_of_fewer_trees,
)
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/04-out-of-bag.qmd"
SETTING = "bags of 200 on 500 rows of Friedman 1"

N_SETS, FEW, FIRST_DRAWN = 100, 20, 10


@dataclass(frozen=True)
class OobGap(Result):
    n_sets: Number
    n_trees: Number
    few: Number
    spread: Number
    mean_gap: Number
    gap_sd: Number
    fewer_trees: Number
    mean_gap_with_few: Number
    share_below: Number
    oob_sd: Number
    usual_standard_error: Number
    formula_fits: Claim
    scatter_stays: Claim
    sizes: np.ndarray
    gaps: np.ndarray
    predicted_gap: np.ndarray
    oob_errors: np.ndarray
    test_errors: np.ndarray


def one_data_set(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float, float, float]:
    (X, y), (X_test, y_test) = Friedman1().sample(N_ROWS, rng), Friedman1().sample(N_TEST, rng)
    bag = BaggingRegressor(n_estimators=N_TREES, random_state=rng, n_jobs=1).fit(X, y)
    oob, test = oob_error_curve(bag, X, y), error_curve(bag, X_test, y_test)
    spread = bag.predict_members(X_test[:200]).var(axis=0, ddof=1).mean()
    return oob.errors, test.errors, oob.standard_error, spread, cost_of_fewer_trees(bag, X)


def run(seed: int = 0) -> OobGap:
    outcomes = replicate(one_data_set, N_SETS, seed, prefer="processes")
    oob, test, standard_errors, spreads, costs = map(np.array, zip(*outcomes, strict=True))
    gaps, sizes = oob - test, np.arange(1, N_TREES + 1)
    predicted = (np.e - 1) * spreads.mean() / sizes
    final, drawn = gaps[:, -1], slice(FIRST_DRAWN - 1, None)

    def deviation(samples: np.ndarray, format: str) -> Number:
        value, error = jackknife(lambda kept: kept.std(ddof=1), samples)
        return Number(value, format, error)

    # Differences between two sizes of the same bags are free of the data sets' luck.
    closing = gaps[:, 2 * FEW - 1] - final
    return OobGap(
        n_sets=Number(N_SETS),
        n_trees=Number(N_TREES),
        few=Number(FEW),
        spread=Number.mean(spreads, ".1f"),
        mean_gap=Number.mean(final, ".2f"),
        gap_sd=deviation(final, ".1f"),
        fewer_trees=Number.mean(costs, ".2f"),
        mean_gap_with_few=Number.mean(gaps[:, FEW - 1], ".1f"),
        share_below=Number.mean(final < 0, ".0%"),
        oob_sd=deviation(oob[:, -1], ".2f"),
        usual_standard_error=Number.mean(standard_errors, ".2f"),
        formula_fits=Claim(
            "the mean gap closes as the formula says",
            abs(closing.mean() / (predicted[2 * FEW - 1] - predicted[-1]) - 1) < 0.3,
        ),
        scatter_stays=Claim(
            "the scatter around it remains", final.std() > 0.6 * gaps[:, FEW - 1].std()
        ),
        sizes=sizes[drawn],
        gaps=gaps[:, drawn],
        predicted_gap=predicted[drawn],
        oob_errors=oob[:, -1],
        test_errors=test[:, -1],
    )
