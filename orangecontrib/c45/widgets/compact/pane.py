"""What the curve's and the tree's pane share: a heading, a body and a key, painted alike on screen and in a picture."""

from AnyQt.QtCore import QEvent, QPointF, QRectF, Qt
from AnyQt.QtGui import QPainter, QPaintEvent
from AnyQt.QtWidgets import QToolTip, QWidget

from ..shared.painting import STRIP, Look


class Pane(QWidget):
    def __init__(self, least_width: int) -> None:
        super().__init__()
        self.setMinimumSize(least_width, 280)
        self.setMouseTracking(True)

    @property
    def look(self) -> Look:
        return Look(self)

    @property
    def body(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, STRIP, 0, -STRIP)

    def paint_parts(self, painter: QPainter, heading: QRectF, key: QRectF) -> None:
        raise NotImplementedError

    def tooltip_at(self, point: QPointF) -> str:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHints(QPainter.Antialiasing | QPainter.TextAntialiasing)
        painter.fillRect(QRectF(self.rect()), self.look.paper)
        heading = QRectF(0, 0, self.width(), STRIP)
        self.paint_parts(painter, heading, heading.translated(0, self.height() - STRIP))

    def paint_notice(self, painter: QPainter, text: str) -> None:
        painter.setFont(self.look.text)
        painter.setPen(self.look.muted)
        painter.drawText(self.body.adjusted(24, 0, -24, 0), Qt.AlignCenter | Qt.TextWordWrap, text)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.ToolTip:
            QToolTip.showText(event.globalPos(), self.tooltip_at(QPointF(event.pos())), self)
            return True
        return super().event(event)
