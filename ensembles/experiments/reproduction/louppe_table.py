"""Do totally randomised trees give the importances that Louppe and others (2013) derived?"""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy.stats import entropy

from ensembles import ExtraTreesClassifier, impurity_importance
from ensembles.experiments._shared.segments import SEGMENTS
from ensembles.ledger import Claim, Number, Result

CHAPTER = "appendices/reproduction.qmd"
SETTING = "the seven-segment display"

N_TREES = 200_000


@dataclass(frozen=True)
class LouppeTable(Result):
    n_trees: Number
    formula: dict[int, Number]
    forest: dict[int, Number]
    formula_total: Number
    forest_total: Number
    forest_matches_formula: Claim
    totals_are_the_entropy: Claim


def bits(segments: tuple[int, ...]) -> float:
    """The entropy of the pattern that these segments show, over the ten digits."""
    patterns = SEGMENTS[:, list(segments)] @ 2 ** np.arange(len(segments))
    return entropy(np.bincount(patterns), base=2)


def limit(j: int) -> float:
    """The MDI of segment `j` in infinitely many trees: what it adds to each set of the others."""
    d = SEGMENTS.shape[1]
    return sum(
        (bits((*known, j)) - bits(known)) / (d * comb(d - 1, size))
        for size in range(d)
        for known in combinations(sorted(set(range(d)) - {j}), size)
    )


def run(seed: int = 0) -> LouppeTable:
    forest = ExtraTreesClassifier(N_TREES, criterion="entropy", max_features=1, random_state=seed)
    found = impurity_importance(forest.fit(SEGMENTS, np.arange(len(SEGMENTS))))
    scores, errors = found.importances_mean, found.standard_error
    limits = np.array([limit(j) for j in range(len(scores))])
    return LouppeTable(
        n_trees=Number(N_TREES),
        formula={j + 1: Number(value, ".4f") for j, value in enumerate(limits)},
        forest={j + 1: Number(scores[j], ".3f", errors[j]) for j in range(len(scores))},
        formula_total=Number(limits.sum(), ".4f"),
        forest_total=Number(scores.sum(), ".4f"),
        forest_matches_formula=Claim.proved(
            "the forest agrees with the formula to within its Monte Carlo error",
            bool((np.abs(scores - limits) < 3.5 * errors).all()),
        ),
        totals_are_the_entropy=Claim.proved(
            "both columns add up to the entropy of the digit",
            bool(np.allclose([limits.sum(), scores.sum()], np.log2(len(SEGMENTS)))),
        ),
    )
