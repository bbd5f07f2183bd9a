"""Forest weights as the product of two sparse matrices, which meet at the leaves."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ensembles.arrays import Array
from ensembles.diagnostics.machinery import leaves
from ensembles.inputs import alignment, targets
from ensembles.views import MemberView


class Factors:
    """``queries(X) @ shares.T`` are the weights. Give ``y_train`` to have it read and checked."""

    def __init__(self, model: MemberView, X_train: Any, X: Any, y_train: Any = ...) -> None:
        model.warn_if_unnamed(X_train, X)
        self.model, self.training = model, model.encode(X_train)
        model.draws.require_means()
        if y_train is ...:
            model.require_training_rows(self.training)
        else:
            self.response = _read_response(model, X_train, y_train, len(self.training))
            model.require_training_rows(self.training, self.response)

    @cached_property
    def shares(self) -> sparse.csr_array:
        """Each training row's share in each leaf."""
        shares = leaves.membership(self.model, self.training, self.model.draws.weighted_counts())
        shares.data /= np.bincount(shares.indices, shares.data)[shares.indices]
        return shares

    def queries(self, X: Any) -> sparse.csr_array:
        """Each leaf's share in each prediction; without ``X``, for the training rows out of bag."""
        model = self.model
        if X is None:
            model.draws.require_left_out()
            queries = leaves.membership(model, self.training, model.draws.seen == 0)
        else:
            queries = leaves.membership(model, model.encode(X))
        n_trees = np.diff(queries.indptr)
        queries.data /= np.repeat(n_trees, n_trees)
        return queries


def _read_response(model: MemberView, X_train: Any, y_train: Any, n_rows: int) -> Array:
    if model.classes is not None:
        raise TypeError(f"Quantiles and intervals need a regressor, not a {model.name}.")
    alignment.require_same_order(X_train=X_train, y_train=y_train)
    return targets.read_response(y_train, n_rows)
