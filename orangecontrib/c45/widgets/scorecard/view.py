"""The card on the screen, where the mouse and the keys tick answers."""

from AnyQt.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from AnyQt.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from ...common.wording import counted
from ...nodes.scorecards import Line
from ..shared.painting import Look, paint_notice
from ..shared.text import shortened, wrapped
from .sheet import Sheet
from .tally import Tally

_STEPS = {Qt.Key_Up: -1, Qt.Key_Down: 1, Qt.Key_PageUp: -10, Qt.Key_PageDown: 10}
_LONGEST_TOOLTIP = 2000


class CardView(QAbstractScrollArea):
    #: The user has ticked or selected another line.
    changed = Signal()

    def __init__(self) -> None:
        self.sheet: Sheet | None = None
        super().__init__(frameShape=QFrame.NoFrame, focusPolicy=Qt.StrongFocus, mouseTracking=True)
        self.notice = ""
        self._hovered: Line | None = None
        self.setAccessibleName("The card. The arrow keys select a line, Space ticks it, and Delete clears all.")

    def present(self, tally: Tally | None) -> None:
        # The text is laid out as if the scroll bar were there, so that its coming moves nothing.
        width = self.width() - self.verticalScrollBar().sizeHint().width()
        self.sheet = Sheet(tally, Look(self), width) if tally else None
        beyond = (self.sheet.size.toSize() if self.sheet else self.viewport().size()) - self.viewport().size()
        for bar, most in ((self.horizontalScrollBar(), beyond.width()), (self.verticalScrollBar(), beyond.height())):
            bar.setRange(0, max(most, 0))
            bar.setSingleStep(20)
            bar.setPageStep(self.height() // 2)
        self.viewport().update()

    def clear(self) -> None:
        if self.sheet:
            self.sheet.tally.answers, self.sheet.tally.selected = {}, None
            self.changed.emit()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.present(self.sheet.tally if self.sheet else None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self.sheet and event.type() in (QEvent.PaletteChange, QEvent.FontChange):
            self.present(self.sheet.tally)

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self.sheet:
            paint_notice(self.viewport(), self.notice)
            return
        scrolled = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        with QPainter(self.viewport()) as painter:
            self.sheet.paint(painter, QRectF(self.viewport().rect()), scrolled, self._hovered)

    def line_at(self, position: QPoint) -> Line | None:
        if not (sheet := self.sheet) or not sheet.head <= position.y() < self.viewport().height() - sheet.foot:
            return None
        row = sheet.row_at(position.y() - sheet.head + self.verticalScrollBar().value())
        return row.line if row else None

    def tooltip_at(self, position: QPoint) -> str:
        if not (sheet := self.sheet):
            return ""
        line, column = self.line_at(position), sheet.column_at(position.x(), self.horizontalScrollBar().value())
        texts = [shortened(line.condition, _LONGEST_TOOLTIP), counted(line.weight, "case")] if line else []
        if column is not None and len(sheet.names) > 1:
            texts.append(f"Points for {sheet.names[column]}")
        return wrapped("\n".join(texts)) if texts else ""

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.ToolTip:
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos()), self)
            return True
        if event.type() in (QEvent.MouseMove, QEvent.Leave):
            self._hovered = self.line_at(event.pos()) if event.type() == QEvent.MouseMove else None
            self.viewport().setCursor(Qt.PointingHandCursor if self._hovered else Qt.ArrowCursor)
            self.viewport().update()
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sheet and event.button() == Qt.LeftButton and (line := self.line_at(event.pos())):
            tally = self.sheet.tally
            if line is tally.selected or not tally.is_ticked(line):
                tally.toggle(line)
            tally.selected = line if tally.is_ticked(line) else None
            self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.sheet or not (lines := self.sheet.card.lines):
            event.ignore()
            return
        tally, steps = self.sheet.tally, _STEPS | {Qt.Key_Home: -len(lines), Qt.Key_End: len(lines)}
        if event.key() in steps:
            at = lines.index(tally.selected) if tally.selected else -1
            tally.selected = lines[min(max(at + steps[event.key()], 0), len(lines) - 1)]
            top, bottom = self.sheet.span_of(tally.selected)
            bar, room = self.verticalScrollBar(), self.viewport().height() - self.sheet.head - self.sheet.foot
            bar.setValue(round(max(min(bar.value(), top), bottom - room)))
            self.changed.emit()
        elif event.key() in (Qt.Key_Space, Qt.Key_Return, Qt.Key_Enter) and tally.selected:
            tally.toggle(tally.selected)
            self.changed.emit()
        elif event.key() in (Qt.Key_Delete, Qt.Key_Backspace):
            self.clear()
        else:
            super().keyPressEvent(event)
