"""Bootstrap samples, as counts of their rows."""

import numpy as np


def draw_counts(n: int, n_samples: int, seed: int) -> np.ndarray:
    """Return how often each of `n` rows was drawn into each sample."""
    samples = np.random.default_rng(seed).integers(n, size=(n_samples, n))
    return np.array([np.bincount(rows, minlength=n) for rows in samples])
