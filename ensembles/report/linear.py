"""The linear baseline: ridge or logistic regression, on a table with levels and gaps."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeCV

from ensembles.arrays import Array
from ensembles.report.columns import kind_of

MOST_ROWS = 20_000
_MOST_INDICATORS = 600
_PENALTIES = np.logspace(-1, 5, 13)


def predict(X: pd.DataFrame, y: Array, X_new: pd.DataFrame, n_classes: int) -> Array:
    """Fit, with a penalty chosen by leaving one out, and predict values or probabilities."""
    n_with_levels = sum(kind_of(column) == "levels" for _, column in X.items())
    most_levels = max(2, _MOST_INDICATORS // max(n_with_levels, 1))
    parts = [_encoded(X[name], X_new[name], most_levels) for name in X]
    design, new = (sparse.hstack(each, format="csr") for each in zip(*parts, strict=True))
    if not n_classes:
        return RidgeCV(_PENALTIES).fit(design.toarray(), y).predict(new)
    # Near the base rates, a logistic fit is a ridge fit to the indicators with a scaled penalty.
    indicators = np.eye(n_classes)[y]
    penalty = RidgeCV(_PENALTIES).fit(design.toarray(), indicators).alpha_
    model = LogisticRegression(alpha=max(penalty * indicators.var(axis=0).mean(), 0.1), tol=1e-9)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.set_params(max_iter=2000).fit(design, y)
    probabilities = np.zeros((len(X_new), n_classes))
    probabilities[:, model.classes_] = model.predict_proba(new)
    return probabilities


def _encoded(train: pd.Series, new: pd.Series, most_levels: int) -> list[sparse.csr_array]:
    """An indicator for each common level; or the number, standardised, and one for its gaps."""
    if kind_of(train) == "levels":
        levels, counts = np.unique(train.cat.codes, return_counts=True)
        common = levels[np.argsort(-counts, kind="stable")[:most_levels]]
        return [
            sparse.csr_array(each.cat.codes.to_numpy()[:, None] == common, dtype=float)
            for each in (train, new)
        ]
    if kind_of(train) == "dates":
        train, new = ((each - train.min()).dt.total_seconds() for each in (train, new))
    known = train.dropna() if train.notna().any() else pd.Series([0.0])
    # One wild value would otherwise decide the whole comparison.
    low, high = known.quantile([0.001, 0.999])
    filled = [each.fillna(known.median()).clip(low, high) for each in (train, new)]
    centre, spread = filled[0].mean(), filled[0].std() if high > low else 1.0
    return [
        sparse.csr_array(
            np.column_stack([(values - centre) / spread, *[each.isna()] * int(train.hasnans)])
        )
        for values, each in zip(filled, (train, new), strict=True)
    ]
