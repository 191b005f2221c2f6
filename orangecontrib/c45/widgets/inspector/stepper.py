"""The controls that replay the decisions in order."""

from collections.abc import Sequence

from AnyQt.QtCore import QEvent, QLineF, QPointF, QSignalBlocker, QSize, Qt, QTimer, Signal
from AnyQt.QtGui import QIcon, QMouseEvent, QPainter, QPaintEvent, QPixmap, QPolygonF
from AnyQt.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QSlider, QToolButton, QWidget

from ...explain.replay import Step
from ..shared.painting import Look, pen

_MILLISECONDS_A_STEP = 1400
#: Polygons on a square of 16 by 16.
_ICONS = {
    "first": (((2, 3), (4, 3), (4, 13), (2, 13)), ((13, 3), (13, 13), (4, 8))),
    "back": (((10, 2), (11.5, 3.5), (7, 8), (11.5, 12.5), (10, 14), (4, 8)),),
    "play": (((4, 2), (4, 14), (14, 8)),),
    "pause": (((4, 3), (7, 3), (7, 13), (4, 13)), ((9, 3), (12, 3), (12, 13), (9, 13))),
    "next": (((6, 2), (4.5, 3.5), (9, 8), (4.5, 12.5), (6, 14), (12, 8)),),
    "last": (((14, 3), (12, 3), (12, 13), (14, 13)), ((3, 3), (3, 13), (12, 8))),
}


class Timeline(QSlider):
    """A slider with a mark above for each graft, and one below for each pruning."""

    _INSET = 9

    def __init__(self) -> None:
        super().__init__(Qt.Horizontal)
        self.steps: Sequence[Step] = ()
        self.setMinimumSize(90, 28)
        self.setToolTip("A mark above the line is a graft, and one below it a pruning.")

    def _x(self, step: int) -> float:
        return self._INSET + (self.width() - 2 * self._INSET) * step / max(self.maximum(), 1)

    def paintEvent(self, _: QPaintEvent) -> None:
        look, y, now = Look(self), self.height() / 2, self._x(self.value())
        accent = look.selected if self.isEnabled() else look.line
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.Antialiasing)
            for stop, colour in ((self.width() - self._INSET, look.line), (now, accent)):
                painter.setPen(pen(colour, 3))
                painter.drawLine(QLineF(self._INSET, y, stop, y))
            for action, colour, side in (("prune", look.amber, 1), ("graft", look.green, -1)):
                painter.setPen(pen(colour, 3 if len(self.steps) < 100 else 1))
                for x in {round(self._x(step.number)) + 0.5 for step in self.steps if step.action == action}:
                    painter.drawLine(QLineF(x, y + 6 * side, x, y + 11 * side))
            painter.setPen(pen(accent, 3 if self.hasFocus() else 2))
            painter.setBrush(look.paper)
            painter.drawEllipse(QPointF(now, y), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(round((event.pos().x() - self._INSET) / (self.width() - 2 * self._INSET) * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.LeftButton:
            self.mousePressEvent(event)


class Stepper(QWidget):
    moved = Signal(int)

    def __init__(self) -> None:
        self.buttons: dict[str, QToolButton] = {}
        super().__init__()
        self.timeline, self.position = Timeline(), QLabel(alignment=Qt.AlignRight | Qt.AlignVCenter)
        self.changes_only = QCheckBox("Changes only", toolTip="Skip the decisions that keep a test as it is.")
        self._clock = QTimer(self, interval=_MILLISECONDS_A_STEP, timeout=self._tick)
        row = QHBoxLayout(self, spacing=2)
        row.setContentsMargins(0, 0, 0, 0)
        for name, tip, action in (
            ("first", "To the grown tree", lambda: self.go_to(0)),
            ("back", "Previous decision", lambda: self._go(-1)),
            ("play", "Play or pause", self._play_or_pause),
            ("next", "Next decision", lambda: self._go(1)),
            ("last", "To the simplified tree", lambda: self.go_to(self.timeline.maximum())),
        ):
            self.buttons[name] = QToolButton(toolTip=tip, accessibleName=tip, autoRaise=True, clicked=action)
            self.buttons[name].setIconSize(QSize(18, 18))
            row.addWidget(self.buttons[name])
        row.addWidget(self.timeline, 1)
        row.addWidget(self.position)
        row.addSpacing(12)
        row.addWidget(self.changes_only)
        self.timeline.valueChanged.connect(self._on_move)
        self.set_steps((), 0)

    def set_steps(self, steps: Sequence[Step], step: int) -> None:
        """Does not emit `moved`."""
        self.timeline.steps = steps
        with QSignalBlocker(self.timeline):
            self.timeline.setRange(0, len(steps))
            self.timeline.setValue(step)
        self.timeline.update()
        self.position.setMinimumWidth(self.fontMetrics().horizontalAdvance(f" Step {len(steps):,} of {len(steps):,}"))
        self.setEnabled(bool(steps))
        self.pause()

    def go_to(self, step: int) -> None:
        self.pause()
        if step == self.timeline.value():
            self.moved.emit(step)
        self.timeline.setValue(step)

    def pause(self) -> None:
        self._clock.stop()
        self._show_state()

    def _go(self, by: int) -> None:
        steps, step = self.timeline.steps, self.timeline.value() + by
        while self.changes_only.isChecked() and 0 < step < len(steps) and steps[step - 1].action == "keep":
            step += by
        self.timeline.setValue(step)

    def _tick(self) -> None:
        if self.isVisible():
            self._go(1)
        else:
            self.pause()

    def _play_or_pause(self) -> None:
        if self._clock.isActive():
            self.pause()
            return
        self._clock.start()
        if self.timeline.value() == self.timeline.maximum():
            self.timeline.setValue(0)
        else:
            self._go(1)

    def _on_move(self, step: int) -> None:
        if step == self.timeline.maximum():
            self._clock.stop()
        self._show_state()
        self.moved.emit(step)

    def _show_state(self) -> None:
        step, last = self.timeline.value(), self.timeline.maximum()
        self.position.setText(f"Step {step:,} of {last:,}" if last else "No steps")
        for name, button in self.buttons.items():
            button.setEnabled(name == "play" or (step > 0 if name in ("first", "back") else step < last))
            button.setIcon(self._icon("pause" if name == "play" and self._clock.isActive() else name))

    def _icon(self, name: str) -> QIcon:
        image, look = QPixmap(64, 64), Look(self)
        image.fill(Qt.transparent)
        icon = QIcon()
        for mode, colour in ((QIcon.Normal, look.ink), (QIcon.Disabled, look.line)):
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.Antialiasing)
                painter.setPen(Qt.NoPen)
                painter.setBrush(colour)
                for corners in _ICONS[name]:
                    painter.drawPolygon(QPolygonF([QPointF(4 * x, 4 * y) for x, y in corners]))
            icon.addPixmap(image, mode)
        return icon

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self.buttons:
            self._show_state()
