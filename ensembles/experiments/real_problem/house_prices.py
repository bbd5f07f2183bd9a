"""Tune a forest on the Ames house sales, test it, give it intervals and ask what it relies on."""

from dataclasses import dataclass

import numpy as np

from ensembles import correlated_groups, forest_quantiles, permutation_importance
from ensembles.experiments._shared import ames
from ensembles.experiments._shared.ames import rmse, share
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/14-real-problem.qmd"

COVERAGE, N_BANDS, N_LISTED, N_DRAWN = 0.9, 4, 3, 7
TAILS = np.arange(1, 26) / 100


@dataclass(frozen=True)
class Table:
    n_rows: Number
    n_training: Number
    n_test: Number
    n_features: Number
    n_categorical: Number
    n_with_gaps: Number
    complete_rows: Number
    first_year: Number
    last_year: Number
    impossible_year: Number


@dataclass(frozen=True)
class Tuning:
    n_trial_trees: Number
    n_trees: Number
    candidates: Number
    leaf: Number
    error: Number
    runner_up_gap: Number
    worst_gap: Number
    default_will_do: Claim
    candidates_tried: np.ndarray
    errors: np.ndarray


@dataclass(frozen=True)
class Evaluation:
    out_of_bag: Number
    test: Number
    typical_miss: Number
    unusual_share: Number
    unusual_error_share: Number
    normal_error: Number
    estimates_agree: Claim
    prices: np.ndarray
    predicted: np.ndarray
    is_normal: np.ndarray


@dataclass(frozen=True)
class Interval:
    coverage: Number
    ratio: Number  # of the upper price to the lower, for the median house
    by_band: np.ndarray


@dataclass(frozen=True)
class Intervals:
    promised: Number
    raw_out_of_bag: Number
    low: Number
    high: Number
    raw: Interval
    tuned: Interval
    constant: Interval
    constant_when_unsure: Number
    tuned_when_unsure: Number
    raw_overcovers: Claim
    tuned_is_right: Claim
    constant_fails_when_unsure: Claim
    nominal: np.ndarray
    out_of_bag: np.ndarray


@dataclass(frozen=True)
class HousePrices(Result):
    table: Table
    tuning: Tuning
    evaluation: Evaluation
    intervals: Intervals
    n_grouped: Number
    n_groups: Number
    leaders: tuple[Number, ...]
    three_lead: Claim
    names: tuple[str, ...]
    scores: np.ndarray
    score_errors: np.ndarray


def describe(study: ames.Study) -> Table:
    X, _ = ames.features_and_response()
    return Table(
        n_rows=Number(len(X)),
        n_training=Number(len(study.y)),
        n_test=Number(len(study.y_test)),
        n_features=Number(X.shape[1]),
        n_categorical=Number(X.select_dtypes(exclude="number").shape[1]),
        n_with_gaps=Number(X.isna().any().sum()),
        complete_rows=Number(len(X.dropna())),
        first_year=Number(X["Yr.Sold"].min(), "d"),
        last_year=Number(X["Yr.Sold"].max(), "d"),
        impossible_year=Number(X["Garage.Yr.Blt"].max(), "d"),
    )


def tuning(study: ames.Study) -> Tuning:
    errors = np.sqrt(np.mean(study.trial_errors**2, axis=2))
    ranked = study.trial_errors.reshape(errors.size, -1)[np.argsort(errors, axis=None)]
    default = errors[ames.SHARES.index(1 / 3), ames.LEAVES.index(1)]
    d = study.X.shape[1]
    return Tuning(
        n_trial_trees=Number(ames.N_TRIAL_TREES),
        n_trees=Number(ames.N_TREES),
        candidates=Number.draw(int(study.forest.get_params()["max_features"] * d)),
        leaf=Number.draw(study.forest.min_samples_leaf),
        error=rmse(ranked[0]),
        runner_up_gap=rmse(ranked[1], ranked[0]),
        worst_gap=rmse(ranked[-1], ranked[0]),
        default_will_do=Claim(
            "the default settings would have done as well", default < 1.02 * errors.min()
        ),
        candidates_tried=(np.array(ames.SHARES) * d).astype(int),
        errors=errors,
    )


def evaluation(study: ames.Study) -> Evaluation:
    predicted = study.forest.predict(study.X_test)
    errors = predicted - study.y_test
    out_of_bag, test = rmse(study.forest.predict_oob(study.X) - study.y), rmse(errors)
    normal = (ames.sales().loc[study.X_test.index, "Sale.Condition"] == "Normal").to_numpy()
    spread = np.hypot(out_of_bag.error.value, test.error.value)
    return Evaluation(
        out_of_bag=out_of_bag,
        test=test,
        typical_miss=ames.typical_miss(errors),
        unusual_share=share(~normal),
        unusual_error_share=Number.draw(np.sum(errors[~normal] ** 2) / np.sum(errors**2), ".0%"),
        normal_error=rmse(errors[normal]),
        estimates_agree=Claim.draw(
            "the two differ by no more than chance would explain",
            abs(out_of_bag.value - test.value) < 2 * spread,
        ),
        prices=np.exp(study.y_test),
        predicted=np.exp(predicted),
        is_normal=normal,
    )


def intervals(study: ames.Study) -> Intervals:
    forest, X, y = study.forest, study.X, study.y
    low, high = np.split(forest_quantiles(forest, X, y, levels=[*TAILS, *(1 - TAILS)]), 2)
    covered = np.mean((low <= y) & (y <= high), axis=1)
    nominal, tail = (1 - COVERAGE) / 2, TAILS[np.argmin(np.abs(covered - COVERAGE))]

    raw, tuned = (
        forest_quantiles(forest, X, y, study.X_test, levels=[t, 1 - t]) for t in (nominal, tail)
    )
    margins = np.quantile(y - forest.predict_oob(X), [nominal, 1 - nominal])
    constant = forest.predict(study.X_test) + margins[:, None]
    # Rounding keeps equal widths equal, whatever the last bit of a logarithm.
    rank = np.argsort(np.argsort((raw[1] - raw[0]).round(9), kind="stable"))
    band = rank * N_BANDS // len(rank)
    hits = [(low <= study.y_test) & (study.y_test <= high) for low, high in (raw, tuned, constant)]
    kinds = [
        Interval(
            share(inside),
            Number.draw(np.exp(np.median(bounds[1] - bounds[0])), ".2f"),
            np.bincount(band, inside) / np.bincount(band),
        )
        for bounds, inside in zip((raw, tuned, constant), hits, strict=True)
    ]
    unsure = band == N_BANDS - 1
    return Intervals(
        promised=Number(COVERAGE, ".0%"),
        raw_out_of_bag=Number.draw(np.interp(nominal, TAILS, covered), ".0%"),
        low=Number.draw(tail, ".0%"),
        high=Number.draw(1 - tail, ".0%"),
        raw=kinds[0],
        tuned=kinds[1],
        constant=kinds[2],
        constant_when_unsure=share(hits[2][unsure]),
        tuned_when_unsure=share(hits[1][unsure]),
        raw_overcovers=Claim("wider than they need to be", hits[0].mean() > COVERAGE + 0.03),
        tuned_is_right=Claim("keep the promise", abs(hits[1].mean() - COVERAGE) < 0.035),
        constant_fails_when_unsure=Claim(
            "the interval of one width fails just where a warning is needed",
            hits[2][unsure].mean() < min(COVERAGE, hits[1][unsure].mean()) - 0.05,
        ),
        nominal=1 - 2 * TAILS,
        out_of_bag=covered,
    )


def run(seed: int = 0) -> HousePrices:
    study = ames.study(seed)
    groups = correlated_groups(study.X)
    scores = permutation_importance(
        study.forest,
        study.X_test,
        study.y_test,
        loss="squared_error",
        groups=groups,
        random_state=seed,
    )
    leading = {column for name in scores.ranking[:N_LISTED] for column in groups[name]}
    top = scores.to_frame().head(N_DRAWN)
    return HousePrices(
        table=describe(study),
        tuning=tuning(study),
        evaluation=evaluation(study),
        intervals=intervals(study),
        n_grouped=Number.draw(sum(len(group) for group in groups.values() if len(group) > 1)),
        n_groups=Number.draw(sum(len(group) > 1 for group in groups.values())),
        leaders=tuple(Number.draw(v, ".3f", error) for v, error in top.to_numpy()[:N_LISTED]),
        three_lead=Claim(
            "the groups that hold the overall quality, the living area and the neighbourhood lead",
            leading >= {"Overall.Qual", "area", "Neighborhood"},
        ),
        names=tuple(top.index),
        scores=top["importance"].to_numpy(),
        score_errors=top["standard_error"].to_numpy(),
    )
