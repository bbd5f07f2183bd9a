"""Whether the forest's probabilities, or its intervals, mean what they say."""

from dataclasses import dataclass

import numpy as np

from ensembles.arrays import Array
from ensembles.ledger import Claim, Number
from ensembles.report.trial import COVERAGE, Trial
from ensembles.report.wording import digits_for, estimate, verdict

_MOST_BINS, _ROWS_IN_A_BIN = 10, 40
_SLACK = 0.03  # a smaller gap is of no consequence, however sure it is


@dataclass(frozen=True)
class Calibration:
    """Rows in bins by their predicted chance: of the second class, or of the likeliest of many."""

    verdict: Claim
    mean_gap: Number
    predicted: np.ndarray
    observed: np.ndarray
    margins: np.ndarray


@dataclass(frozen=True)
class Coverage:
    """How often intervals held the response: in all, and in the narrower and the wider half."""

    verdict: Claim
    promised: Number
    covered: dict[str, Number]
    width: dict[str, Number]


def check_calibration(trial: Trial) -> Calibration | Coverage:
    """Set what the forest promised beside what happened, on the tested rows."""
    return _calibration(trial) if trial.intervals is None else _coverage(trial, *trial.intervals)


def _calibration(trial: Trial) -> Calibration:
    chances = trial.predicted["forest"]
    rows = np.arange(len(chances))
    shown = 1 if chances.shape[1] == 2 else chances.argmax(axis=1)
    chances, happened = chances[rows, shown], trial.truth[rows, shown]
    n_bins = np.clip(len(rows) // _ROWS_IN_A_BIN, 2, _MOST_BINS)
    # Ties fall in any order but the table's, which may be sorted by the response.
    order = np.lexsort([np.random.default_rng(trial.study.seed).random(len(rows)), chances])
    bins = np.array_split(order, n_bins)
    predicted = np.array([chances[each].mean() for each in bins])
    observed, _, margins = np.array([trial.mean(happened, each) for each in bins]).T
    # A bin in which nothing happened has no spread of its own.
    margins = np.maximum(margins, 2 * np.sqrt(predicted * (1 - predicted) / len(bins[0])))
    gaps = np.abs(observed - predicted)
    return Calibration(
        verdict=verdict(
            (
                (gaps > np.maximum(1.5 * margins, _SLACK)).any(),
                "Some of its probabilities are clearly off, and should be recalibrated",
            ),
            (margins.mean() > 0.1, "There are too few rows to check its probabilities closely"),
            (True, "Its probabilities agree with what happened, as closely as the test can tell"),
        ),
        mean_gap=Number.draw(100 * gaps.mean(), ".1f"),
        predicted=predicted,
        observed=observed,
        margins=margins,
    )


def _coverage(trial: Trial, low: Array, high: Array) -> Coverage:
    truth, widths = trial.truth[:, 0], high - low
    is_covered, order = (low <= truth) & (truth <= high), np.argsort(widths, kind="stable")
    parts = {"all": order} | dict(zip(("narrow", "wide"), np.array_split(order, 2), strict=True))
    share, _, margin = trial.mean(is_covered)
    reach, form = max(margin, _SLACK), digits_for(max(np.median(widths), 1e-3 * truth.std()))
    return Coverage(
        verdict=verdict(
            (share < COVERAGE - reach, "Its prediction intervals are too narrow"),
            (share > COVERAGE + reach, "Its prediction intervals are on the safe side"),
            (True, "Its prediction intervals keep their promise, as closely as the test can tell"),
        ),
        promised=Number(COVERAGE, ".0%"),
        covered={
            name: estimate(trial.mean(is_covered, rows), ".0%") for name, rows in parts.items()
        },
        width={name: Number.draw(np.median(widths[rows]), form) for name, rows in parts.items()},
    )
