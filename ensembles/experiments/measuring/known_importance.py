"""What does each measure estimate, on a linear problem where the answers are known?"""

from dataclasses import dataclass

import numpy as np

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/07-measuring-importance.qmd"
SETTING = "bags on 1,000 rows of a linear problem with three features and little noise"

N_ROWS, N_TREES, N_SETS, N_SHOWN = 1000, 50, 40, 250
PROBLEM = LinearNormal([2, 1, 0], noise=0.5)
FEATURES = ("x1", "x2", "x3")
FORMATS = (".1f", ".2f", ".2f")


@dataclass(frozen=True)
class KnownImportance(Result):
    n_rows: Number
    n_trees: Number
    n_sets: Number
    noise: Number
    explained: dict[str, Number]
    doubled: dict[str, Number]
    response_variance: Number
    mean: dict[str, dict[str, Number]]
    impurity_total: Number
    share: Number
    share_by_tree: Number
    adds_up: Claim
    shuffling_doubles: Claim
    dropping_does_not: Claim
    forest_halves: Claim
    pooling_is_minor: Claim

    listing: dict[str, tuple[Number, ...]]
    responses: np.ndarray
    predictions: dict[str, np.ndarray]
    errors: dict[str, Number]


def listing(seed: int) -> tuple[dict[str, en.Importance], np.ndarray, dict[str, np.ndarray]]:
    """The chapter's listing; and its test responses, with predictions before and after shuffles."""
    (X, y), (X_test, y_test) = (PROBLEM.sample(N_ROWS, 2 * seed + part) for part in (0, 1))
    forest = en.RandomForestRegressor(200, max_features=None, random_state=seed).fit(X, y)
    scores = {
        "impurity": en.impurity_importance(forest),
        "held_out": en.permutation_importance(
            forest, X_test, y_test, loss="squared_error", random_state=seed
        ),
        "per_tree": en.oob_permutation_importance(
            forest, X, y, loss="squared_error", averaging="per_tree", random_state=seed
        ),
        "drop_column": en.drop_column_importance(
            forest, X, y, X_test, y_test, loss="squared_error"
        ),
    }
    donors = X_test[np.random.default_rng(seed).permutation(N_ROWS)]
    return (
        scores,
        y_test,
        {
            name: forest.predict(np.where(np.equal(FEATURES, name), donors, X_test))
            for name in ("intact", "x2", "x1")
        },
    )


def measure(rng: np.random.Generator) -> dict[str, np.ndarray]:
    (X, y), test = PROBLEM.sample(N_ROWS, rng), PROBLEM.sample(N_ROWS, rng)
    seed = rng.integers(2**31)
    forest = en.RandomForestRegressor(N_TREES, max_features=None, random_state=seed, n_jobs=1)
    forest.fit(X, y)
    scores = {
        "impurity": en.impurity_importance(forest),
        "share_by_tree": en.impurity_importance(forest, scaling="normalised_by_tree"),
        "held_out": en.permutation_importance(
            forest, *test, loss="squared_error", n_repeats=2, random_state=seed, n_jobs=1
        ),
        **{
            averaging: en.oob_permutation_importance(
                forest, X, y, loss="squared_error", averaging=averaging, random_state=seed, n_jobs=1
            )
            for averaging in ("per_tree", "pooled", "forest")
        },
        "drop_column": en.drop_column_importance(forest, X, y, *test, loss="squared_error"),
    }
    root = np.mean([np.cov(y, fweights=counts, ddof=0) for counts in forest.inbag_counts_])
    return {name: each.importances_mean for name, each in scores.items()} | {"root": np.array(root)}


def run(seed: int = 0) -> KnownImportance:
    sets = replicate(measure, N_SETS, seed)
    scores = {name: np.array([each[name] for each in sets]) for name in sets[0]}
    roots, totals = scores.pop("root"), scores["impurity"].sum(axis=1)
    by_tree = scores.pop("share_by_tree")
    listed, responses, predictions = listing(seed)
    explained = PROBLEM.slopes**2
    dropped = scores["drop_column"].mean(axis=0)[:2] / explained[:2]

    def near(name: str, target: np.ndarray, share: float) -> bool:
        return np.allclose(scores[name].mean(axis=0)[:2], target[:2], rtol=share)

    return KnownImportance(
        n_rows=Number(N_ROWS),
        n_trees=Number(N_TREES),
        n_sets=Number(N_SETS),
        noise=Number(PROBLEM.noise),
        explained=dict(zip(FEATURES, map(Number, explained), strict=True)),
        doubled=dict(zip(FEATURES, map(Number, 2 * explained), strict=True)),
        response_variance=Number(explained.sum() + PROBLEM.noise**2),
        mean={
            name: dict(zip(FEATURES, map(Number.mean, table.T, FORMATS, strict=True), strict=True))
            for name, table in scores.items()
        },
        impurity_total=Number.mean(totals, ".1f"),
        share=Number.mean(scores["impurity"][:, 0] / totals, ".3f"),
        share_by_tree=Number.mean(by_tree[:, 0], ".3f"),
        adds_up=Claim.proved(
            "in every forest the scores add up to the trees' mean root impurity",
            np.allclose(totals, roots),
        ),
        shuffling_doubles=Claim(
            "shuffling costs about twice the variance that a feature explains",
            near("held_out", 2 * explained, 0.15) and near("per_tree", 2 * explained, 0.15),
        ),
        dropping_does_not=Claim(
            "dropping a feature costs a little more than the variance it explains",
            1 < dropped.min() <= dropped.max() < 4 / 3,
        ),
        forest_halves=Claim(
            "scoring the whole forest gives little more than half as much",
            near("forest", 0.55 * scores["per_tree"].mean(axis=0), 0.1),
        ),
        pooling_is_minor=Claim(
            "pooling changes almost nothing", near("pooled", scores["per_tree"].mean(axis=0), 0.002)
        ),
        listing={
            name: tuple(Number.draw(score, ".2f") for score in each.importances_mean)
            for name, each in listed.items()
        },
        responses=responses[:N_SHOWN],
        predictions={name: each[:N_SHOWN] for name, each in predictions.items()},
        errors={
            name: Number.draw(np.mean((each - responses) ** 2), ".1f")
            for name, each in predictions.items()
        },
    )
