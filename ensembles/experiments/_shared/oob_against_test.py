"""The sizes at which out-of-bag error is set against test error, and one cause of their gap."""

import numpy as np

from ensembles import BaggingRegressor, ReferenceForestRegressor

N_ROWS, N_TEST, N_TREES = 500, 1000, 200

Bag = BaggingRegressor | ReferenceForestRegressor


def cost_of_fewer_trees(bag: Bag, X: np.ndarray) -> float:
    """Estimate how much lower the out-of-bag MSE would be if B trees had left out every row."""
    predictions, left_out = bag.predict_members(X), bag.inbag_counts_ == 0
    spread = predictions.var(axis=0, ddof=1, where=left_out)
    return float(np.mean(spread * (1 / left_out.sum(axis=0) - 1 / len(predictions))))
