"""How should a forest be given a category with many levels, if they matter and if they do not?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensembles import DecisionTreeRegressor
from ensembles.experiments._shared import encoders
from ensembles.experiments._shared.scores import positive
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/17-awkward-tables.qmd"
SETTING = "600 rows of a linear problem with one category"

N_ROWS, N_TEST, N_SETS = 600, 600, 20
LUCKY_LEVELS, LUCKY_ROWS, N_LUCKY_SETS = 100, 1000, 200
LEVELS, EFFECTS = (4, 12, 40, 150), {"useless": 0.0, "useful": 1.0}


@dataclass(frozen=True)
class ManyLevels(Result):
    n_rows: Number
    n_sets: Number
    n_trees: Number
    most_levels: Number
    target_on_test: Number
    target_out_of_bag: Number
    few_levels_agree: Claim
    two_fit_noise: Claim
    ordinal_misses: Claim
    two_do_well: Claim
    target_fools_the_bag: Claim
    lucky_levels: Number
    lucky_rows: Number
    lucky_subset: Number
    lucky_cut: Number
    lucky_formula: Number
    levels: np.ndarray
    errors: dict[str, np.ndarray]  # methods × levels


def one_data_set(rng: np.random.Generator) -> np.ndarray:
    """Effects × methods × levels × (test error, out-of-bag error)."""
    n, seed = N_ROWS + N_TEST, int(rng.integers(2**31))
    X = pd.DataFrame(rng.standard_normal((n, 5))).add_prefix("x")
    rest = (X["x0"] + X["x1"]).to_numpy() + rng.standard_normal(n)
    found = np.empty((len(EFFECTS), len(encoders.METHODS), len(LEVELS), 2))
    for k, n_levels in enumerate(LEVELS):
        codes, effects = rng.integers(n_levels, size=n), rng.standard_normal(n_levels)
        table = X.assign(level=pd.Categorical(codes))
        for e, size in enumerate(EFFECTS.values()):
            y = rest + size * ((effects - effects.mean()) / effects.std())[codes]
            for m, method in enumerate(encoders.METHODS):
                tested, out_of_bag = encoders.errors(method, table, y, N_ROWS, seed)
                found[e, m, k] = tested.mean(), out_of_bag
    return found


def luckiest_splits(rng: np.random.Generator) -> list[float]:
    """The fall in the sum of squares of pure noise, at the best subset and at the best cut."""
    y, stump = (
        rng.standard_normal(LUCKY_ROWS),
        DecisionTreeRegressor(max_depth=1, max_subset_levels=None),
    )
    levels = pd.DataFrame({"level": pd.Categorical(np.arange(LUCKY_ROWS) % LUCKY_LEVELS)})
    return [
        LUCKY_ROWS * stump.fit(X, y).tree_.decrease[0]
        for X in (levels, rng.random((LUCKY_ROWS, 1)))
    ]


def run(seed: int = 0) -> ManyLevels:
    found = np.array(replicate(one_data_set, N_SETS, seed, prefer="processes"))
    lucky = np.array(replicate(luckiest_splits, N_LUCKY_SETS, (seed, 1), n_jobs=1))
    tested = found[..., 0]
    useless, useful = (
        dict(zip(encoders.METHODS, tested[:, e, :, -1].T, strict=True)) for e in (0, 1)
    )
    target_out_of_bag = found[:, 0, encoders.METHODS.index("target"), -1, 1]
    means = tested.mean(axis=0)
    careful = [encoders.METHODS.index(method) for method in ("cross_fitted", "ordered")]
    return ManyLevels(
        n_rows=Number(N_ROWS),
        n_sets=Number(N_SETS),
        n_trees=Number(encoders.N_TREES),
        most_levels=Number(LEVELS[-1]),
        target_on_test=Number.mean(useless["target"], ".2f"),
        target_out_of_bag=Number.mean(target_out_of_bag, ".2f"),
        few_levels_agree=Claim(
            "with four levels the method matters little",
            (means[..., 0].max(axis=1) < 1.1 * means[..., 0].min(axis=1)).all(),
        ),
        two_fit_noise=Claim(
            "subset search and plain target encoding pay dearly for useless levels",
            all(positive(useless[m] - 1.08 * useless["ordinal"]) for m in ("subsets", "target")),
        ),
        ordinal_misses=Claim(
            "ordinal encoding wastes most of what useful levels know",
            positive(useful["ordinal"] - useless["ordinal"] - 0.5),
        ),
        two_do_well=Claim(
            "cross-fitted target encoding and the cautious order stay near the best throughout",
            (means[:, careful] < 1.12 * means.min(axis=1, keepdims=True)).all(),
        ),
        target_fools_the_bag=Claim(
            "the out-of-bag error is clearly lower",
            positive(useless["target"] - target_out_of_bag),
        ),
        lucky_levels=Number(LUCKY_LEVELS),
        lucky_rows=Number(LUCKY_ROWS),
        lucky_subset=Number.mean(lucky[:, 0], ".0f"),
        lucky_cut=Number.mean(lucky[:, 1], ".0f"),
        lucky_formula=Number(2 / np.pi * (LUCKY_LEVELS - 1), ".0f"),
        levels=np.array(LEVELS),
        errors=dict(zip(EFFECTS, means, strict=True)),
    )
