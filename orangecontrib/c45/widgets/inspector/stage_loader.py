"""Rebuilds the tree of a step in the background, since that routes all the training rows."""

from AnyQt.QtCore import QObject, QTimer, Signal
from Orange.widgets.utils.concurrent import ConcurrentMixin

from ...explain.replay import Replay, Stage


class StageLoader(QObject, ConcurrentMixin):
    """While the user drags, it shows what it can keep up with, and always the last step asked for."""

    loaded = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        QObject.__init__(self, parent)
        ConcurrentMixin.__init__(self)
        self._waiting: tuple[Replay, int] | None = None
        self._soon = QTimer(self, singleShot=True, interval=0, timeout=self._start_waiting)

    @property
    def is_busy(self) -> bool:
        return self.task is not None or self._waiting is not None

    def load(self, replay: Replay, step: int) -> None:
        self._waiting = replay, step
        self._start_waiting()

    def cancel(self) -> None:
        self._waiting = None
        super().cancel()

    def _start_waiting(self) -> None:
        if self._waiting and self.task is None:
            (replay, step), self._waiting = self._waiting, None
            self.start(lambda _: replay.after(step))

    def on_done(self, stage: Stage) -> None:
        self._soon.start()
        self.loaded.emit(stage)

    def on_exception(self, error: Exception) -> None:
        self._waiting = None
        self.failed.emit(error)
