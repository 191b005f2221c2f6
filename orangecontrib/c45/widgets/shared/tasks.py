"""What the widgets' background tasks share."""

from collections.abc import Callable
from concurrent.futures import CancelledError

from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from ...precompile import background, parts
from .saving import SAFE_GRAPH_WRITERS
from .sql_inputs import SqlErrors
from .text import AsText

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
    return str(error) if isinstance(error, ValueError | TypeError) else f"{type(error).__name__}: {error}"


class TaskWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """The base of a widget that works in the background and is no learner's. Its messages may hold users' text."""

    graph_writers = SAFE_GRAPH_WRITERS

    class Error(AsText, SqlErrors):
        failed = Msg("{}")

    class Warning(AsText, OWWidget.Warning):
        about_data = Msg("{}")

    class Information(AsText, OWWidget.Information):
        compiling = Msg(COMPILING)

    def __init__(self) -> None:
        background.start_all(parts.FOR_C45)
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)

    def onDeleteWidget(self) -> None:
        self.shutdown()
        super().onDeleteWidget()
