"""How many trees does a forest need, and can its out-of-bag error choose m?"""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import make_classification

from ensembles import RandomForestClassifier, error_curve, oob_error_curve
from ensembles.datasets import Waveform
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import jackknife, replicate

CHAPTER = "chapters/05-random-forests.qmd"
SETTING = "400 rows of two-class clouds with 20 features, and for the listing 500 of waveform"

N_ROWS, N_FEATURES, N_INFORMATIVE, FLIPPED = 400, 20, 8, 0.05
N_TREES, N_SETS, FEW, ENOUGH = 300, 50, 10, 100
CANDIDATES, DEFAULT = (1, 4, 20), 4


@dataclass(frozen=True)
class Final:
    oob: Number
    oob_sd: Number
    test: Number
    chosen: Number


@dataclass(frozen=True)
class ForestCurves(Result):
    n_rows: Number
    n_features: Number
    n_informative: Number
    flipped: Number
    n_trees: Number
    n_sets: Number
    few: Number
    enough: Number
    default: Number
    early_gap: Number
    late_gap: Number
    late_gain: Number
    standard_error: Number
    levels_off: Claim
    by_m: dict[int, Final]
    lead: Number
    one_is_worst: Claim
    too_close: Claim
    first_oob: np.ndarray
    first_test: np.ndarray
    mean_oob: dict[int, np.ndarray]

    listing: dict[int, Number]
    listing_is_close: Claim


def one_data_set(rng: np.random.Generator) -> list[list[np.ndarray]]:
    """Return the out-of-bag and the test curve for each m."""
    inputs, labels = make_classification(
        2 * N_ROWS,
        N_FEATURES,
        n_informative=N_INFORMATIVE,
        n_redundant=0,
        flip_y=FLIPPED,
        random_state=int(rng.integers(2**31)),
    )
    training, test = zip(np.split(inputs, 2), np.split(labels, 2), strict=True)
    curves = []
    for m in CANDIDATES:
        forest = RandomForestClassifier(N_TREES, max_features=m, random_state=rng, n_jobs=1)
        forest.fit(*training)
        curves.append(
            [oob_error_curve(forest, *training).errors, error_curve(forest, *test).errors]
        )
    return curves


def listing(seed: int) -> dict[int, Number]:
    X, y = Waveform().sample(500, seed)
    numbers = {}
    for m in (1, 4, 21):
        forest = RandomForestClassifier(500, max_features=m, random_state=seed).fit(X, y)
        curve = oob_error_curve(forest, X, y)
        numbers[m] = Number.draw(curve.error, ".1%", curve.standard_error)
    return numbers


def run(seed: int = 0) -> ForestCurves:
    # Each is m × data sets × trees.
    oob, test = np.array(replicate(one_data_set, N_SETS, seed)).transpose(2, 1, 0, 3)
    default, final = CANDIDATES.index(DEFAULT), oob[..., -1]
    gaps, own = oob[default] - test[default], test[default]
    rate, winners = final[default].mean(), final.argmin(axis=0)
    by_m = {}
    for index, m in enumerate(CANDIDATES):
        deviation, error = jackknife(lambda kept: kept.std(ddof=1), final[index])
        by_m[m] = Final(
            oob=Number.mean(final[index], ".2f"),
            oob_sd=Number(deviation, ".2f", error),
            test=Number.mean(test[index, :, -1], ".2f"),
            chosen=Number.mean(winners == index, ".0%"),
        )
    lead, listed = final[-1] - final[default], listing(seed)
    values = [number.value for number in listed.values()]
    return ForestCurves(
        n_rows=Number(N_ROWS),
        n_features=Number(N_FEATURES),
        n_informative=Number(N_INFORMATIVE),
        flipped=Number(FLIPPED, ".0%"),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        few=Number(FEW),
        enough=Number(ENOUGH),
        default=Number(DEFAULT),
        early_gap=Number.mean(gaps[:, FEW - 1], ".3f"),
        late_gap=Number.mean(gaps[:, ENOUGH - 1], ".3f"),
        late_gain=Number.mean(own[:, ENOUGH - 1] - own[:, -1], ".3f"),
        standard_error=Number.draw(np.sqrt(rate * (1 - rate) / N_ROWS), ".3f"),
        levels_off=Claim(
            "the error levels off and does not turn upwards",
            0
            < np.mean(own[:, ENOUGH - 1] - own[:, -1])
            < 0.2 * np.mean(own[:, FEW - 1] - own[:, -1]),
        ),
        by_m=by_m,
        lead=Number.mean(lead, ".3f"),
        one_is_worst=Claim(
            "a single candidate is clearly worst",
            all(
                each[0, :, -1].mean() > each[1:, :, -1].mean(axis=1).max() + 0.01
                for each in (oob, test)
            ),
        ),
        too_close=Claim(
            "the other two are too close for one data set to rank",
            abs(lead.mean()) < lead.std(),
        ),
        first_oob=oob[default, 0],
        first_test=test[default, 0],
        mean_oob=dict(zip(CANDIDATES, oob.mean(axis=1), strict=True)),
        listing=listed,
        listing_is_close=Claim.draw(
            "the three lie within two standard errors of one another",
            np.ptp(values) < 2 * listed[DEFAULT].error.value,
        ),
    )
