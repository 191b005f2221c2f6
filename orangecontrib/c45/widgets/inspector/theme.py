"""The colours and marks of the fates. Each fate has a shape of its own, so that colour is never the only sign."""

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter
from AnyQt.QtWidgets import QWidget

from ...explain.replay import Fate
from ..shared.painting import Look, blend, pen

_ON_LIGHT = "#c26a00", "#0b8560", "#7a3fd1"
_ON_DARK = "#f2b04b", "#4fd1a0", "#c39bff"


class Theme(Look):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.pruned, self.grafted, self.path = map(QColor, _ON_DARK if self.is_dark else _ON_LIGHT)

    def colour_of(self, fate: Fate) -> QColor:
        return {Fate.PRUNED: self.pruned, Fate.GRAFTED: self.grafted}.get(fate, self.muted)

    def badge(self, painter: QPainter, centre: QPointF, fate: Fate) -> None:
        painter.setPen(pen(self.paper, 1.5))
        painter.setBrush(self.colour_of(fate))
        painter.drawEllipse(centre, 9.5, 9.5)
        glyph(painter, centre, fate, self.paper)

    def frame(self, painter: QPainter, box: QRectF, fate: Fate, fill: QColor, radius: float) -> None:
        """A card's outline: bold if the node changed, dashed if it is gone, and hatched if a graft dropped it."""
        painter.setPen(Qt.NoPen)
        painter.setBrush(self.paper if fate.is_gone else fill)
        painter.drawRoundedRect(box, radius, radius)
        if fate in (Fate.DISCARDED, Fate.REPLACED):
            painter.setPen(pen(self.faint, 1.3))
            inner = box.adjusted(radius / 3, 1, -radius / 3, -1)
            for offset in range(-int(inner.height()) + 4, int(inner.width()), 7):
                start, stop = max(0, -offset), min(inner.height(), inner.width() - offset)
                left = inner.left() + offset
                painter.drawLine(QLineF(left + start, inner.bottom() - start, left + stop, inner.bottom() - stop))
        if fate is Fate.KEPT:
            painter.setPen(pen(blend(fill, self.ink, 0.3)))
        else:
            painter.setPen(pen(self.colour_of(fate), 1 if fate.is_gone else 2, dashed=fate.is_gone))
        painter.setBrush(Qt.NoBrush)
        painter.drawRoundedRect(box, radius, radius)


def glyph(painter: QPainter, centre: QPointF, fate: Fate, colour: QColor) -> None:
    """Scissors, an arrow or a cross. They are drawn, since not every font has them."""
    painter.save()
    painter.translate(centre)
    painter.setBrush(Qt.NoBrush)
    painter.setPen(pen(colour, 1.3 if fate is Fate.PRUNED else 1.8))
    if fate is Fate.PRUNED:
        for side in (-1, 1):
            painter.drawEllipse(QPointF(2.9 * side, 3.4), 1.8, 1.8)
            painter.drawLine(QLineF(2 * side, 1.7, -2.8 * side, -5.4))
    else:
        arrow = ((0, 4.6, 0, -4.4), (-3.8, -0.8, 0, -4.6), (3.8, -0.8, 0, -4.6))
        for line in arrow if fate is Fate.GRAFTED else ((-3, -3, 3, 3), (-3, 3, 3, -3)):
            painter.drawLine(QLineF(*line))
    painter.restore()
