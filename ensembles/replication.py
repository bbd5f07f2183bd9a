"""Monte Carlo replications, and the standard error of a statistic computed from them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike

# Enough batches to balance the workers' loads, few enough that dispatching them costs nothing.
_BATCHES_PER_WORKER = 8


def replicate[T](
    function: Callable[[np.random.Generator], T],
    n: int,
    seed: int | Sequence[int],
    *,
    n_jobs: int | None = -1,
    prefer: str = "threads",
) -> list[T]:
    """Call `function` `n` times, each time with a random generator of its own.

    Replication ``i`` gets the same generator whatever `n`, the number of workers and the backend.
    `joblib.parallel_config` can name any backend to spread the work.

    Parameters
    ----------
    function : callable
        One replication, which takes all its randomness from the generator it is given.
    n : int
        The number of replications.
    seed : int or sequence of int
        Equal seeds give equal generators, which pairs two studies; ``(seed, 1)`` and
        ``(seed, 2)`` give independent ones.
    n_jobs : int, default=-1
        The number of workers; all cores by default. Use 1 if `function` is mostly Python or
        small NumPy calls, which threads only slow down.
    prefer : {'threads', 'processes'}, default='threads'
        Processes take a few seconds to start, and then share out Python code as well.

    Returns
    -------
    list
        What each replication returned, in order.

    Examples
    --------
    >>> means = replicate(lambda rng: rng.normal(size=25).mean(), 1000, seed=0)
    >>> print(f"{np.std(means):.1f}")
    0.2
    """
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}.")
    entropy = np.random.SeedSequence(seed).entropy
    size = -(-n // (_BATCHES_PER_WORKER * effective_n_jobs(n_jobs)))
    batches = Parallel(n_jobs=n_jobs, prefer=prefer)(
        delayed(_run_batch)(function, entropy, range(n)[start : start + size])
        for start in range(0, n, size)
    )
    return [outcome for batch in batches for outcome in batch]


def replicate_batches[T](
    function: Callable[[list[np.random.Generator]], T],
    n: int,
    seed: int | Sequence[int],
    *,
    n_batches: int = 40,
    n_jobs: int | None = -1,
    prefer: str = "threads",
) -> list[T]:
    """Hand the generators of `replicate` to `function` in batches, and return what each gave.

    For replications whose outcomes are too many to keep: `function` adds up its own batch.
    """
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}.")
    entropy = np.random.SeedSequence(seed).entropy

    def run(indices: np.ndarray) -> T:
        return function([_generator(entropy, index) for index in indices.tolist()])

    batches = np.array_split(np.arange(n), min(n, n_batches))
    return Parallel(n_jobs=n_jobs, prefer=prefer)(delayed(run)(batch) for batch in batches)


def _generator(entropy: Any, index: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(index,)))


def _run_batch[T](
    function: Callable[[np.random.Generator], T], entropy: Any, indices: range
) -> list[T]:
    return [function(_generator(entropy, index)) for index in indices]


def jackknife(
    statistic: Callable[..., ArrayLike], *samples: ArrayLike, n_batches: int = 40
) -> tuple[Any, Any]:
    """Compute a statistic of all replications, and its standard error.

    For statistics that are not plain means, such as a variance, a ratio or a correlation. The
    statistic is computed again with each batch of replications left out in turn.

    Parameters
    ----------
    statistic : callable
        Takes the `samples`, or a subset of their rows, and returns a number or an array.
    *samples : array-like
        Arrays with one row for each independent replication.
    n_batches : int, default=40
        The number of batches, or of replications if that is smaller.

    Returns
    -------
    value, standard_error : float or ndarray
        Both in the shape that `statistic` returns.

    Examples
    --------
    >>> a, b = np.random.default_rng(0).normal([[4], [2]], size=(2, 1000))
    >>> ratio, error = jackknife(lambda a, b: a.mean() / b.mean(), a, b)
    """
    arrays = [np.asarray(sample) for sample in samples]
    lengths = {len(array) for array in arrays}
    if len(lengths) != 1:
        raise ValueError(f"The samples need equally many replications, not {sorted(lengths)}.")
    n = lengths.pop()
    k = min(n_batches, n)
    if k < 2:
        raise ValueError("A standard error needs at least two replications and two batches.")
    batch = np.arange(n) * k // n
    without = np.array([statistic(*(array[batch != b] for array in arrays)) for b in range(k)])
    return statistic(*arrays), np.sqrt((k - 1) * without.var(axis=0))
