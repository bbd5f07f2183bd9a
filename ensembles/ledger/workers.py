"""Processes that run whole experiments side by side."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

from joblib import cpu_count
from joblib.externals import loky

_MOST_CORES_EACH = 4


@contextlib.contextmanager
def workers(n_tasks: int) -> Iterator[Callable[..., Future[Any]]]:
    """Yield a `submit` for a process on each core. An error stops them, whatever they are doing."""
    # These libraries' threads spin while they wait, which is ruinous on a busy machine.
    limits = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    # With many cores a long task must spread further, or it would be left to finish alone.
    cores_each = max(1, min(cpu_count() // 2, _MOST_CORES_EACH), cpu_count() // n_tasks)
    limits["LOKY_MAX_CPU_COUNT"] = str(cores_each)
    pool = loky.ProcessPoolExecutor(min(n_tasks, cpu_count()), env=limits)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A worker stopped")  # one that has grown is replaced
        try:
            yield partial(pool.submit, _and_tidy)
        except BaseException:
            pool.shutdown(kill_workers=True)
            raise
        pool.shutdown()


def _and_tidy(function: Callable[..., Any], *arguments: Any) -> Any:
    """A worker cannot exit until any processes that it started have."""
    try:
        return function(*arguments)
    finally:
        if cpu_count() > 1:
            loky.get_reusable_executor(reuse=True).shutdown()
