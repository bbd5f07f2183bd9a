"""Tune a forest on the Ames house sales, test it, give it intervals and ask what it relies on."""

from dataclasses import dataclass

import numpy as np

from ensembles import correlated_groups, permutation_importance, prediction_intervals
from ensembles.experiments._shared import ames
from ensembles.experiments._shared.ames import rmse, share
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/18-real-problem.qmd"
SETTING = "the Ames house sales"

COVERAGE, N_LISTED, N_DRAWN = 0.9, 3, 7


@dataclass(frozen=True)
class Table:
    n_rows: Number
    n_training: Number
    n_test: Number
    n_features: Number
    n_categorical: Number
    n_with_gaps: Number
    no_row_is_whole: Claim
    first_year: Number
    last_year: Number
    impossible_year: Number


@dataclass(frozen=True)
class Tuning:
    n_trial_trees: Number
    n_trees: Number
    winner_is_default: Claim
    error: Number
    runner_up_gap: Number
    worst_gap: Number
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
class Intervals:
    promised: Number
    coverage: dict[str, Number]
    ratio: dict[str, Number]  # of the upper price to the lower, for the median house
    keep_the_promise: Claim
    hard_houses_need_more: Claim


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
        no_row_is_whole=Claim("not one row is complete", X.dropna().empty),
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
        winner_is_default=Claim.draw(
            "the winner is the default: a third of the features, and fully grown trees",
            default == errors.min(),
        ),
        error=rmse(ranked[0]),
        runner_up_gap=rmse(ranked[1], ranked[0]),
        worst_gap=rmse(ranked[-1], ranked[0]),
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
    low, high = prediction_intervals(study.forest, study.X, study.y, study.X_test, COVERAGE)
    hits, widths = (low <= study.y_test) & (study.y_test <= high), high - low
    quarters = np.array_split(np.argsort(widths.round(9), kind="stable"), 4)
    parts = {"all": np.arange(len(hits)), "narrowest": quarters[0], "widest": quarters[-1]}
    coverage = {name: share(hits[rows]) for name, rows in parts.items()}
    errors = np.abs(study.forest.predict(study.X_test) - study.y_test)
    return Intervals(
        promised=Number(COVERAGE, ".0%"),
        coverage=coverage,
        ratio={
            name: Number.draw(np.exp(np.median(widths[rows])), ".2f")
            for name, rows in parts.items()
        },
        keep_the_promise=Claim.draw(
            "within two standard errors of the promise",
            abs(hits.mean() - COVERAGE) < 2 * coverage["all"].error.value,
        ),
        hard_houses_need_more=Claim(
            "the houses with the widest intervals really are the ones that it misses by most",
            errors[quarters[-1]].mean() > 2 * errors[quarters[0]].mean(),
        ),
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
