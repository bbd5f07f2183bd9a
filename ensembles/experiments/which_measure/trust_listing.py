"""What do three measures, read together, say about one table?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import ensembles as en
from ensembles.datasets import trials
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/12-which-measure.qmd"
SETTING = "500 rows of the near-copy problem"

N_ROWS, N_TREES = 500, 200


@dataclass(frozen=True)
class TrustListing(Result):
    lines: dict[str, dict[str, tuple[Number, Number]]]
    weak_leads: Claim
    pair_matters: Claim


def run(seed: int = 0) -> TrustListing:
    X, y = trials.near_copy(N_ROWS, np.random.default_rng(seed))
    X = pd.DataFrame(X[:, :4], columns=["strong", "copy", "weaker", "noise"])
    forest = en.RandomForestRegressor(N_TREES, max_features=2, random_state=0).fit(X, y)
    settings: dict[str, dict] = {
        "plain": {},
        "conditional": {"conditional": True},
        "grouped": {"groups": "auto"},
    }
    results = {
        name: en.oob_permutation_importance(forest, X, y, random_state=0, **options)
        for name, options in settings.items()
    }
    return TrustListing(
        lines={
            name: {
                str(position): (Number.draw(score, ".3f"), Number.draw(error, ".3f"))
                for position, (score, error) in enumerate(
                    zip(result.importances_mean, result.standard_error, strict=True)
                )
            }
            for name, result in results.items()
        },
        weak_leads=Claim.draw(
            "the plain scores suggest three useful features, and put the weaker cause first",
            results["plain"].ranking[0] == "weaker"
            and (results["plain"].interval()[0][:3] > 0).all(),
        ),
        pair_matters=Claim(
            "the pair matters most, and either member can do nearly all of its work",
            results["grouped"].ranking[0] == "strong + copy"
            and results["conditional"]["strong"] < 0.05 * results["grouped"]["strong + copy"],
        ),
    )
