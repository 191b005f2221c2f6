"""The threads of one fit. Numba's own parallel loops would abort the process when two fits overlap."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from .progress import Progress

Job = TypeVar("Job")

#: The last team's size and helpers. Starting threads anew would cost a small fit a tenth of its time.
_resting: deque[tuple[int, ThreadPoolExecutor]] = deque(maxlen=1)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resting.clear)  # A forked process has none of their threads.


def _helpers_for(size: int) -> ThreadPoolExecutor:
    if size > 1:
        with suppress(IndexError):
            last_size, helpers = _resting.pop()
            if last_size == size:
                return helpers
            helpers.shutdown()
    return ThreadPoolExecutor(size, "c45")


class Team:
    """The calling thread and its helpers, which start only when there is work for them."""

    def __init__(self, size: int, progress: Progress) -> None:
        self.size = size
        self.done = 0.0
        #: How many more threads could be at work. It is an array so that a running kernel can watch it.
        self.idle = np.array([size - 1], np.int64)
        self._progress = progress
        self._caller = threading.get_ident()
        self._reported = 0.0
        self._stopped = False
        self._counting = threading.Lock()
        self._helpers = _helpers_for(size)
        self._handed_over: list[Future[None]] = []

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, failure: Any, *_: Any) -> None:
        self._stopped = True
        if failure:
            self._helpers.shutdown(cancel_futures=True)
        elif self.size > 1:
            _resting.append((self.size, self._helpers))  # Any that this pushes out end with their own team.

    def check_in(self) -> None:
        """Reports progress from the caller's thread, and ends a helper once the fit is cancelled."""
        if threading.get_ident() == self._caller:
            self._reported = min(max(self._reported, self.done), 1)  # The threads' updates may cross.
            self._progress(self._reported)
        elif self._stopped:
            raise CancelledError

    def run(self, work: Callable[[Job, int], None], jobs: Sequence[Job], members: int | None = None) -> None:
        """Calls `work(job, member)` for each job, here and in idle threads. A member can keep buffers by its number."""
        waiting = iter(jobs)

        def take_jobs(member: int) -> None:
            for job in waiting:
                work(job, member)
                self.check_in()

        members = min(members or self.size, 1 + int(self.idle[0]), len(jobs))
        futures = [self._start(take_jobs, member) for member in range(1, members)]
        take_jobs(0)
        for future in futures:
            if future.cancel():  # Another member has claimed the idle thread first.
                self._count_idle(1)
            else:
                self._wait([future])

    def hand_over(self, work: Callable[..., None], *arguments: Any) -> None:
        """Leaves work to the next idle thread. That work may hand over more."""
        self._handed_over.append(self._start(work, *arguments))

    def lead(self, work: Callable[..., None], *arguments: Any) -> None:
        """Works, and then waits for all that has been handed over. Meanwhile a helper may take the caller's place."""
        work(*arguments)
        self._count_idle(1)
        n_finished = 0
        while futures := self._handed_over[n_finished:]:
            self._wait(futures)
            n_finished += len(futures)
        self._handed_over.clear()
        self._count_idle(-1)

    def _start(self, work: Callable[..., None], *arguments: Any) -> Future[None]:
        def work_and_rest() -> None:
            work(*arguments)
            self._count_idle(1)

        self._count_idle(-1)
        return self._helpers.submit(work_and_rest)

    def _count_idle(self, change: int) -> None:
        with self._counting:
            self.idle[0] += change

    def _wait(self, futures: list[Future[None]]) -> None:
        while futures:
            finished, unfinished = wait(futures, 0.05, FIRST_COMPLETED)
            for future in finished:
                future.result()
            futures = list(unfinished)
            self.check_in()
