"""Can every feature of an accurate forest look unimportant?"""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import load_breast_cancer

import ensembles as en
from ensembles.experiments._shared.scores import means
from ensembles.ledger import Claim, Number, Result
from ensembles.replication import replicate

CHAPTER = "chapters/09-misleading-importance.qmd"
SETTING = "the Wisconsin breast cancer table"

N_TREES, N_SPLITS = 100, 30
KINDS = {
    "size": ("radius", "perimeter", "area"),
    "shape": ("compactness", "concav", "smoothness", "symmetry", "fractal"),
    "texture": ("texture",),
}


@dataclass(frozen=True)
class HiddenFeatures(Result):
    n_rows: Number
    n_features: Number
    n_splits: Number
    accuracy: Number
    guessing: Number
    highest: Number
    alone: np.ndarray
    members: dict[str, np.ndarray]
    n_size: Number
    size_sum: Number
    together: dict[str, Number]
    size_dropped: Number
    none_stands_out: Claim
    group_exceeds_sum: Claim


def run(seed: int = 0) -> HiddenFeatures:
    data = load_breast_cancer()
    X, y, names = data.data, data.target, data.feature_names.tolist()
    groups = {
        kind: [j for j, name in enumerate(names) if any(word in name for word in words)]
        for kind, words in KINDS.items()
    }

    def measure(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float, float]:
        train, test = np.split(rng.permutation(len(y)), [2 * len(y) // 3])
        forest = en.RandomForestClassifier(N_TREES, random_state=rng.integers(2**31), n_jobs=1)
        forest.fit(X[train], y[train])
        alone, together = (
            en.permutation_importance(
                forest,
                X[test],
                y[test],
                loss="misclassification",
                groups=each,
                n_repeats=3,
                random_state=rng,
                n_jobs=1,
            ).importances_mean
            for each in (None, groups)
        )
        dropped = en.drop_column_importance(
            forest,
            X[train],
            y[train],
            X[test],
            y[test],
            loss="misclassification",
            groups={"size": groups["size"]},
        )
        return alone, together, forest.score(X[test], y[test]), dropped["size"]

    alone, together, accuracy, dropped = map(
        np.array, zip(*replicate(measure, N_SPLITS, seed), strict=True)
    )
    best = alone.mean(axis=0).argmax()
    size_sum = alone[:, groups["size"]].sum(axis=1)
    return HiddenFeatures(
        n_rows=Number(len(y)),
        n_features=Number(len(names)),
        n_splits=Number(N_SPLITS),
        accuracy=Number.mean(accuracy, ".0%"),
        guessing=Number(np.bincount(y).max() / len(y), ".0%"),
        highest=Number.mean(alone[:, best], ".3f"),
        alone=alone.mean(axis=0),
        members={kind: np.array(columns) for kind, columns in groups.items()},
        n_size=Number(len(groups["size"])),
        size_sum=Number.mean(size_sum, ".2f"),
        together=means(together, list(groups), ".2f"),
        size_dropped=Number.mean(dropped, ".2f"),
        none_stands_out=Claim("no single feature matters much", alone.mean(axis=0).max() < 0.02),
        group_exceeds_sum=Claim(
            "far more than the sum of their separate scores",
            together[:, 0].mean() > 5 * abs(size_sum.mean()),
        ),
    )
