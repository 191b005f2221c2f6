"""What the widgets' background tasks share."""

from collections.abc import Callable
from concurrent.futures import CancelledError

from Orange.widgets.utils.concurrent import TaskState

from ...precompile import background

COMPILING = "Compiling the learner for this computer.\nThis happens once, in under a minute."
_COMPILING_SHARE = 0.9


def progress_of(state: TaskState) -> Callable[..., None]:
    """A `progress_callback` that moves the widget's bar, and stops the work once the task is cancelled.

    The bar also shows how far compiling is, if the task has to wait for that.
    """

    def report(share: float, *_: object) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * share)

    background.watcher.set(lambda share: report(_COMPILING_SHARE * share))
    return report


def cause_of(error: BaseException) -> str:
    """The message for a task that failed."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer rows or columns."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
