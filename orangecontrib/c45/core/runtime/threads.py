"""The threads of one fit. Numba's own parallel loops would abort the process when two fits overlap."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from .progress import Progress

Job = TypeVar("Job")


class Team:
    """The calling thread and its helpers, which start only when there is work for them."""

    def __init__(self, size: int, progress: Progress) -> None:
        self.size = size
        self.done = 0.0
        self._progress = progress
        self._caller = threading.get_ident()
        self._reported = 0.0
        self._stopped = False
        self._helpers: ThreadPoolExecutor | None = None

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, *_: Any) -> None:
        self._stopped = True
        if self._helpers:
            self._helpers.shutdown()

    def check_in(self) -> None:
        """Reports progress from the caller's thread, and ends a helper once the fit is cancelled."""
        if threading.get_ident() == self._caller:
            self._reported = min(max(self._reported, self.done), 1)  # The threads' updates may cross.
            self._progress(self._reported)
        elif self._stopped:
            raise CancelledError

    def run(self, work: Callable[[Job, int], None], jobs: Sequence[Job], members: int | None = None) -> None:
        """Calls `work(job, member)` for each job. A member's number lets it keep buffers of its own."""
        waiting = iter(jobs)

        def take_jobs(member: int) -> None:
            for job in waiting:
                work(job, member)
                self.check_in()

        members = min(members or self.size, self.size, len(jobs))
        if members < 2:
            return take_jobs(0)
        self._helpers = self._helpers or ThreadPoolExecutor(self.size - 1, "c45")
        futures = [self._helpers.submit(take_jobs, member) for member in range(1, members)]
        take_jobs(0)
        while wait(futures, timeout=0.1).not_done:
            self.check_in()
        for future in futures:
            future.result()
