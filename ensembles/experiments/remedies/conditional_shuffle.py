"""What does a conditional shuffle do to the rows that a model is asked about?"""

from dataclasses import dataclass, field

import numpy as np

import ensembles as en
from ensembles.datasets import LinearNormal
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/11-remedies.qmd"
SETTING = "a perfect model of 4,000 rows, with two normal features"

CORRELATION = 0.9
PROBLEM = LinearNormal([1, 0], [[1, CORRELATION], [CORRELATION, 1]], noise=0.5)
N_ROWS, N_SHOWN = 4000, 400


@dataclass(frozen=True)
class ConditionalShuffle(Result):
    correlation: Number
    n_rows: Number
    exact: dict[str, Number]
    measured: dict[str, Number]
    agrees: Claim
    rows: dict[str, np.ndarray]


@dataclass
class Witness:
    """The true function, which keeps every table that it is asked about."""

    seen: list[np.ndarray] = field(default_factory=list)

    def predict(self, X: np.ndarray) -> np.ndarray:
        self.seen.append(X)
        return PROBLEM.truth(X)


def run(seed: int = 0) -> ConditionalShuffle:
    X, y = PROBLEM.sample(N_ROWS, seed)
    rows, measured = {"original": X[:N_SHOWN]}, {}
    for name in ("plain", "conditional"):
        model = Witness()
        result = en.permutation_importance(
            model,
            X,
            y,
            loss="squared_error",
            groups=[0],
            conditional=name == "conditional",
            random_state=seed,
        )
        rows[name] = model.seen[-1][:N_SHOWN]
        measured[name] = Number(result["x0"], ".2f", result.standard_error[0])
    exact = {"plain": Number(2.0, ".2f"), "conditional": Number(2 * (1 - CORRELATION**2), ".2f")}
    return ConditionalShuffle(
        correlation=Number(CORRELATION),
        n_rows=Number(N_ROWS),
        exact=exact,
        measured=measured,
        agrees=Claim(
            "the library's shuffles come close to both",
            all(abs(measured[name].value / exact[name].value - 1) < 0.15 for name in exact),
        ),
        rows=rows,
    )
