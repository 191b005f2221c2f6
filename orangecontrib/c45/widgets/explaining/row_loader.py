"""Works out one row in the background, apart from the widget's own task, so that the output stays valid."""

from AnyQt.QtCore import QObject, Signal
from Orange.widgets.utils.concurrent import ConcurrentMixin

from ...explain.one_row import OneRow
from ...explain.rows import ExplainedRows
from ..shared.tasks import cause_of, progress_of


class RowLoader(QObject, ConcurrentMixin):
    loaded = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        QObject.__init__(self, parent)
        ConcurrentMixin.__init__(self)

    def load(self, rows: ExplainedRows, row: int) -> None:
        self.start(lambda state: OneRow.of(rows, row, progress_of(state)))

    def on_done(self, shown: OneRow) -> None:
        self.loaded.emit(shown)

    def on_exception(self, error: Exception) -> None:
        self.failed.emit(cause_of(error))
