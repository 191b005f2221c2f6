"""The colours and marks of the fates. Each fate has a shape of its own, so that colour is never the only sign."""

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter

from ...explain.replay import Fate
from ..shared.painting import Look, blend, pen


def colour_of(look: Look, fate: Fate) -> QColor:
    return {Fate.PRUNED: look.amber, Fate.GRAFTED: look.green}.get(fate, look.muted)


def badge(look: Look, painter: QPainter, centre: QPointF, fate: Fate) -> None:
    painter.setPen(pen(look.paper, 1.5))
    painter.setBrush(colour_of(look, fate))
    painter.drawEllipse(centre, 9.5, 9.5)
    glyph(painter, centre, fate, look.paper)


def frame(look: Look, painter: QPainter, box: QRectF, fate: Fate, fill: QColor, radius: float) -> None:
    """A card's outline: bold if the node changed, dashed if it is gone, and hatched if a graft dropped it."""
    painter.setPen(Qt.NoPen)
    painter.setBrush(look.paper if fate.is_gone else fill)
    painter.drawRoundedRect(box, radius, radius)
    if fate in (Fate.DISCARDED, Fate.REPLACED):
        painter.setPen(pen(look.faint, 1.3))
        inner = box.adjusted(radius / 3, 1, -radius / 3, -1)
        for offset in range(-int(inner.height()) + 4, int(inner.width()), 7):
            start, stop = max(0, -offset), min(inner.height(), inner.width() - offset)
            left = inner.left() + offset
            painter.drawLine(QLineF(left + start, inner.bottom() - start, left + stop, inner.bottom() - stop))
    if fate is Fate.KEPT:
        painter.setPen(pen(blend(fill, look.ink, 0.3)))
    else:
        painter.setPen(pen(colour_of(look, fate), 1 if fate.is_gone else 2, dashed=fate.is_gone))
    painter.setBrush(Qt.NoBrush)
    painter.drawRoundedRect(box, radius, radius)


def glyph(painter: QPainter, centre: QPointF, fate: Fate, colour: QColor, scale: float = 1) -> None:
    """Scissors, an arrow or a cross. They are drawn, since not every font has them."""
    painter.save()
    painter.translate(centre)
    painter.scale(scale, scale)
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
