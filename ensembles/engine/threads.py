"""Spread kernel calls over threads."""

import functools
import threading
from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

import joblib

# Work is counted in steps of about a nanosecond. Starting threads costs about a tenth of this.
WORTH_THREADS = 2_000_000
_LONGEST_TASK = 100_000_000


@functools.cache
def _n_cores() -> int:
    return joblib.cpu_count()


def count_threads(n_jobs: int | None, work: float) -> int:
    """The threads to use for ``work`` steps; ``n_jobs`` has joblib's meaning."""
    if work < WORTH_THREADS:
        return 1
    if n_jobs is None:
        n_jobs = joblib.effective_n_jobs(None)
    return n_jobs if n_jobs > 0 else max(1, _n_cores() + 1 + n_jobs)


def spans(size: int, work: float, n_threads: int, most: int | None = None) -> list[slice]:
    """Cut ``range(size)`` into even pieces, each brief enough for Ctrl-C to be noticed after it."""
    per_thread = int(work / n_threads // _LONGEST_TASK) + 1
    if most is not None:
        per_thread = max(per_thread, -(-size // (most * n_threads)))
    count = max(1, min(size, n_threads * per_thread))
    return [slice(size * i // count, size * (i + 1) // count) for i in range(count)]


def run[Task, Outcome](
    function: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    n_threads: int,
    cancel: Callable[[], None] | None = None,
) -> list[Outcome]:
    """Call ``function`` on each task, and return the outcomes in order.

    Pass ``cancel`` if one task may take long: the calling thread then only waits, and so is free
    to receive Ctrl-C and tell the tasks to stop.
    """
    if cancel is None and min(n_threads, len(tasks)) <= 1:
        return [function(task) for task in tasks]
    waiting, outcomes = deque(enumerate(tasks)), list[Any]([None] * len(tasks))
    finished: SimpleQueue[BaseException | None] = SimpleQueue()

    def work() -> None:
        while True:
            try:
                position, task = waiting.popleft()
            except IndexError:
                return
            try:
                outcomes[position] = function(task)
            except BaseException as error:
                waiting.clear()
                finished.put(error)
            else:
                finished.put(None)

    try:
        # Plain threads, since an executor takes no work once the main thread has ended.
        try:
            for _ in range(min(n_threads, len(tasks))):
                threading.Thread(target=work).start()
        except RuntimeError:  # Python is shutting down, or has no thread to spare
            work()
        for _ in tasks:
            if (error := finished.get()) is not None:
                raise error
        return outcomes
    finally:
        waiting.clear()
        if cancel is not None:
            cancel()


def run_spans[Outcome](
    function: Callable[[slice], Outcome],
    size: int,
    work: float,
    n_jobs: int | None,
    most: int | None = None,
) -> list[Outcome]:
    """Call ``function`` on pieces of ``range(size)`` of at most ``most`` items."""
    n_threads = count_threads(n_jobs, work)
    return run(function, spans(size, work, n_threads, most), n_threads)
