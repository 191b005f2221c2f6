"""Runs jobs through joblib, while the calling thread reports progress and can cancel."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import joblib
from joblib.parallel import ThreadingBackend, get_active_backend

from ..common.checks import thread_count
from ..common.terminal import StatusLine
from ..core.runtime.progress import Progress

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 2
#: Our own fits end within this time of being cancelled. Another learner's is left to run out.
_PATIENCE_SECONDS = 1
#: The most that a job counts for until its result is in, so that 1 means that the study has all its results.
_ALMOST_DONE = 0.99


class _Cancelled(BaseException):
    """Not an Exception, so that no job takes it for a learner's failure."""


class _Tracker:
    """How far the jobs in this process are, and whether they must stop."""

    def __init__(self) -> None:
        self.shares: dict[int, float] = {}
        self.stopped = False

    def report(self, number: int, share: float) -> None:
        if self.stopped:
            raise _Cancelled
        self.shares[number] = min(share, _ALMOST_DONE)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Tracker, ()


def run_jobs(
    work: Callable[..., Any],
    jobs: Sequence[tuple],
    n_jobs: Any,
    callback: Progress | None,
    activity: str = "Cross-validating",
) -> list[Any]:
    """The results of `work(*job, progress)`, in the order of the jobs."""
    workers = thread_count(n_jobs)
    with _progress_line(callback, activity) as progress:
        progress(0)
        results = _run_side_by_side(work, jobs, -1 if n_jobs is None else workers, progress)
        progress(1)
    return results


def _run_side_by_side(work: Callable[..., Any], jobs: Sequence[tuple], n_jobs: int, progress: Progress) -> list[Any]:
    # Threads, unless the user has chosen a backend: the kernels release the GIL, and a new process takes seconds.
    backend = get_active_backend(prefer="threads")[0]
    on_threads, streams = isinstance(backend, ThreadingBackend), backend.supports_return_generator
    return_as = "generator_unordered" if streams else "list"
    pool = joblib.Parallel(n_jobs, "threading" if on_threads else None, return_as=return_as)
    tracker, arrivals = _Tracker(), queue.SimpleQueue[Any]()
    calls = [joblib.delayed(_run_one)(work, tracker, number, *job) for number, job in enumerate(jobs)]

    def collect() -> None:
        try:
            outputs = pool(calls) if streams else _in_rounds(pool, calls, backend.effective_n_jobs(n_jobs))
            for output in outputs:
                if tracker.stopped:
                    outputs.throw(_Cancelled())  # Unlike closing, this stops joblib without a warning.
                arrivals.put(output)
        except BaseException as error:
            arrivals.put(error)

    collector = threading.Thread(target=collect, name="c45-study", daemon=True)
    collector.start()
    results: dict[int, Any] = {}
    try:
        while len(results) < len(jobs):
            try:
                arrival = arrivals.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                pass
            else:
                if isinstance(arrival, BaseException):
                    raise arrival
                number, results[number] = arrival
                tracker.shares.pop(number, None)
            progress((len(results) + sum(tracker.shares.copy().values())) / len(jobs))
    finally:
        tracker.stopped = len(results) < len(jobs)
        # The user's backend also serves the next study, so it must come to rest first.
        collector.join(_PATIENCE_SECONDS if on_threads else None)
    return [results[number] for number in range(len(jobs))]


def _in_rounds(pool: joblib.Parallel, calls: list[Any], size: int) -> Generator[Any, None, None]:
    """For a backend that gives no result until it has all, so that there is still progress, and a way to cancel."""
    with pool:
        for start in range(0, len(calls), size):
            yield from pool(calls[start : start + size])


def _run_one(work: Callable[..., Any], tracker: _Tracker, number: int, *job: Any) -> tuple[int, Any]:
    return number, work(*job, lambda share: tracker.report(number, share))


@contextmanager
def _progress_line(callback: Progress | None, activity: str) -> Iterator[Progress]:
    """The user's callback, never going backwards; or else a line in a terminal or notebook, once a run proves long."""
    furthest = 0.0

    def progress(share: float) -> None:
        nonlocal furthest
        furthest = min(max(furthest, float(share)), 1.0)
        (callback or line.show)(furthest)

    with StatusLine(activity, _QUIET_SECONDS, is_logged=False) as line:
        yield progress
