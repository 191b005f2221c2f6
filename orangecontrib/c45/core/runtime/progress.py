"""Progress and cancelling. A callback gets the share that is done, and cancels by raising an exception."""

from collections.abc import Callable
from typing import Any

Progress = Callable[[float], Any]

#: Roughly how many cells a kernel reads before it returns to Python: some hundredths of a second.
BUDGET = 4_000_000


def ignore(_: float) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
