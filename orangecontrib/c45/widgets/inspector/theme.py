"""Colours, fonts and marks. Each fate has a shape of its own, so that colour is never the only sign."""

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette, QPen
from AnyQt.QtWidgets import QWidget

from ...common.wording import one_line
from ...explain.replay import Fate

_ON_LIGHT = "#c26a00", "#0b8560", "#7a3fd1", "#1f6fe0"
_ON_DARK = "#f2b04b", "#4fd1a0", "#c39bff", "#6db3ff"


def blend(base: QColor, tint: QColor, share: float) -> QColor:
    pairs = zip(base.getRgb()[:3], tint.getRgb()[:3], strict=True)
    return QColor(*(round(own + share * (other - own)) for own, other in pairs))


def pen(colour: QColor, width: float = 1, dashed: bool = False) -> QPen:
    result = QPen(colour, width, Qt.SolidLine, Qt.FlatCap if dashed else Qt.RoundCap, Qt.RoundJoin)
    if dashed:
        result.setDashPattern([4 / width, 3 / width])
    return result


def amount(weight: float) -> str:
    """A weight of cases, which unknown values can make fractional."""
    if 0 < weight < 0.1:
        return f"{weight:.1g}"
    return f"{weight:,.0f}" if weight >= 100 else f"{weight:.1f}".removesuffix(".0")


def percent(share: float) -> str:
    return f"{100 * share:.3g}%" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def write(
    painter: QPainter, box: QRectF, text: str, font: QFont, colour: QColor, align: Qt.AlignmentFlag = Qt.AlignHCenter
) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    text = QFontMetricsF(font).elidedText(one_line(text), Qt.ElideRight, box.width())
    painter.drawText(box, align | Qt.AlignVCenter, text)


class Theme:
    def __init__(self, widget: QWidget) -> None:
        palette = widget.palette()
        self.paper = palette.color(QPalette.Active, QPalette.Base)
        self.ink = palette.color(QPalette.Active, QPalette.Text)
        is_dark = self.paper.lightness() < 128
        self.card = blend(self.paper, self.ink, 0.08 if is_dark else 0.025)
        self.faint, self.line, self.muted = (blend(self.paper, self.ink, share) for share in (0.12, 0.27, 0.62))
        self.pruned, self.grafted, self.path, self.selected = map(QColor, _ON_DARK if is_dark else _ON_LIGHT)
        self.title, self.text = _sized(widget.font(), 12, bold=True), _sized(widget.font(), 12)
        self.small, self.small_bold = _sized(widget.font(), 11), _sized(widget.font(), 10, bold=True)
        self.heading = _sized(widget.font(), 14, bold=True)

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


def _sized(font: QFont, pixels: int, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.PreferNoHinting)  # Hinted text would not keep its width when zoomed.
    return font
