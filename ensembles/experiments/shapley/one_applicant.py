"""Why does a forest think that this applicant for credit is a bad risk?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

import ensembles as en
from ensembles.experiments._shared import credit
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/15-shapley.qmd"
SETTING = "the table credit_data"

N_BACKGROUND, N_EXPLAINED, N_NAMED, N_LISTED, N_REFITS, N_REFUSED = 100, 300, 7, 3, 8, 30
SWARMED = ("Income", "Records", "Seniority", "Amount", "Assets")


@dataclass(frozen=True)
class OneApplicant(Result):
    n_training: Number
    n_features: Number
    n_background: Number
    n_explained: Number
    n_refits: Number
    n_refused: Number
    auc: dict[str, Number]
    base: Number
    predicted: Number
    listed: tuple[Number, ...]
    gap_leads: Claim
    directions: Claim
    control_step: Number
    control_explains_too: Claim
    same_reason: dict[str, Number]
    reasons_move: Claim
    names: tuple[str, ...]
    steps: np.ndarray  # from zero: the base value, then each share
    swarm: dict[str, np.ndarray]  # each row's share, and its rank in the feature; -1 for a gap


def shares(forest: Any, rows: Any, background: Any) -> np.ndarray:
    return en.shapley_values(forest, rows, background).values[..., 1]


def described(row: Any, name: str) -> str:
    value = row.dropna().get(name, "missing")
    return f"{name}: {value if isinstance(value, str) else format(value, ',.0f')}"


def run(seed: int = 0) -> OneApplicant:
    X, X_test, y, y_test = credit.applicants(seed)
    rng, background, rows = np.random.default_rng(seed), X[:N_BACKGROUND], X_test[:N_EXPLAINED]
    forests = {"real": credit.fit(X, y, seed), "shuffled": credit.fit(X, rng.permutation(y), seed)}
    risks = {name: forest.predict_proba(X_test)[:, 1] for name, forest in forests.items()}
    values, refused = shares(forests["real"], rows, background), np.flatnonzero(risks["real"] > 0.5)
    own, applicant = values[refused[0]], X_test.iloc[refused[0]]
    order = np.argsort(-np.abs(own), kind="stable")
    base = risks["real"][refused[0]] - own.sum()
    control = shares(forests["shuffled"], X_test.iloc[[risks["shuffled"].argmax()]], background)

    # The main reason for a refusal is its largest share. Does it survive a change of set-up?
    cases = X_test.iloc[refused[:N_REFUSED]]
    reasons = shares(forests["real"], cases, background).argmax(axis=1)

    def agreement(forest: Any, compared_with: Any) -> float:
        return float(np.mean(shares(forest, cases, compared_with).argmax(axis=1) == reasons))

    samples = rng.integers(len(y), size=(N_REFITS, len(y)))
    same = {
        "background": [agreement(forests["real"], X.iloc[s[:N_BACKGROUND]]) for s in samples],
        "training": [agreement(credit.fit(X.iloc[s], y[s], seed), background) for s in samples],
    }
    ranks = rows[list(SWARMED)].rank(pct=True).fillna(-1)
    swarm = {name: np.array([values[:, X.columns.get_loc(name)], ranks[name]]) for name in SWARMED}
    trends = [np.corrcoef(each[:, each[1] >= 0])[0, 1] for each in swarm.values()]
    return OneApplicant(
        n_training=Number(len(y)),
        n_features=Number(X.shape[1]),
        n_background=Number(N_BACKGROUND),
        n_explained=Number(N_EXPLAINED),
        n_refits=Number(N_REFITS),
        n_refused=Number(N_REFUSED),
        auc={name: Number.draw(roc_auc_score(y_test, p), ".2f") for name, p in risks.items()},
        base=Number.draw(base, ".2f"),
        predicted=Number.draw(risks["real"][refused[0]], ".2f"),
        listed=tuple(Number.draw(value, "+.2f") for value in np.sort(own)[::-1][:N_LISTED]),
        gap_leads=Claim.draw(
            "the largest step is for an income that was not recorded",
            described(applicant, X.columns[order[0]]) == "Income: missing",
        ),
        directions=Claim(
            "a past record and a large loan raise the risk, while income, years in the job and "
            "assets lower it",
            bool((np.multiply(trends, [-1, 1, -1, 1, -1]) > 0.5).all()),
        ),
        control_step=Number.draw(control.max(), ".2f"),
        control_explains_too=Claim("gets reasons too", control.max() > 0.03),
        same_reason={name: Number.draw(sum(each) / N_REFITS, ".0%") for name, each in same.items()},
        reasons_move=Claim(
            "the main reason is less firm than an exact method suggests",
            np.mean(same["training"]) < 0.95,
        ),
        names=(*(described(applicant, name) for name in X.columns[order[:N_NAMED]]), "The others"),
        steps=np.array([base, *own[order[:N_NAMED]], own[order[N_NAMED:]].sum()]),
        swarm=swarm,
    )
