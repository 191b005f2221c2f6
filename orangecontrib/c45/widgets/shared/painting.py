"""What the drawn trees share: colours and fonts that suit the palette, and the small shapes."""

from collections.abc import Callable

import numpy as np
from AnyQt.QtCore import QPointF, QRectF, QSizeF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPalette, QPen
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QWidget

from ...common.wording import one_line
from ...nodes.targets import Target

#: The height of a heading or a legend.
STRIP = 32
_ON_LIGHT, _ON_DARK = ("#c26a00", "#0b8560", "#7a3fd1"), ("#f2b04b", "#4fd1a0", "#c39bff")
#: A saved picture is scaled down to this length, so that its bitmap can be allocated.
_LONGEST_SIDE = 8000

Paint = Callable[[QPainter, QRectF], None]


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


def pill(painter: QPainter, box: QRectF, fill: QColor, edge: QColor) -> None:
    painter.setPen(pen(edge))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)


def paint_shares(painter: QPainter, bar: QRectF, shares: np.ndarray, target: Target, empty: QColor) -> None:
    """A stripe for each class, or a histogram."""
    painter.fillRect(bar, empty)
    for left, width, height, color in target.bars(shares, 0.1 / max(bar.width(), 1)):
        foot = QRectF(bar.left() + left * bar.width(), bar.bottom(), width * bar.width(), 0)
        painter.fillRect(foot.adjusted(0, -height * bar.height(), 0, 0), QColor(*color))


class Look:
    def __init__(self, widget: QWidget) -> None:
        palette = widget.palette()
        self.paper = palette.color(QPalette.Active, QPalette.Base)
        self.ink = palette.color(QPalette.Active, QPalette.Text)
        self.is_dark = self.paper.lightness() < 128
        self.card = blend(self.paper, self.ink, 0.08 if self.is_dark else 0.025)
        self.faint, self.line, self.muted = (blend(self.paper, self.ink, share) for share in (0.12, 0.27, 0.62))
        self.selected = QColor("#6db3ff" if self.is_dark else "#1f6fe0")
        #: For what is pruned or C4.5's, for what is grafted or chosen, and for a row's path.
        self.amber, self.green, self.violet = map(QColor, _ON_DARK if self.is_dark else _ON_LIGHT)
        self.title, self.text = _sized(widget.font(), 12, bold=True), _sized(widget.font(), 12)
        self.small, self.small_bold = _sized(widget.font(), 11), _sized(widget.font(), 10, bold=True)
        self.heading = _sized(widget.font(), 14, bold=True)

    def paint_heading(self, painter: QPainter, box: QRectF, title: str, note: str, is_live: bool) -> None:
        painter.fillRect(box, self.card)
        box = box.adjusted(12, 0, -12, 0)
        beside = box.adjusted(QFontMetricsF(self.heading).horizontalAdvance(title) + 12, 0, 0, 0)
        if QFontMetricsF(self.text).horizontalAdvance(note) < beside.width():
            write(painter, beside, note, self.text, self.muted, Qt.AlignRight)
        else:
            box.setHeight(box.height() / 2 + 2)
            write(painter, box.translated(0, box.height() - 3), note, self.text, self.muted, Qt.AlignLeft)
        write(painter, box, title, self.heading, self.ink if is_live else self.muted, Qt.AlignLeft)


def _sized(font: QFont, pixels: int, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.PreferNoHinting)  # Hinted text would not keep its width when zoomed.
    return font


def paint_notice(widget: QWidget, text: str) -> None:
    with QPainter(widget) as painter:
        painter.setPen(Look(widget).muted)
        painter.drawText(QRectF(widget.rect()).adjusted(24, 0, -24, 0), Qt.AlignCenter | Qt.TextWordWrap, text)


class Strip(QWidget):
    def __init__(self, paint: Paint) -> None:
        super().__init__()
        self._paint = paint
        self.setFixedHeight(STRIP)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.Antialiasing)
            self._paint(painter, QRectF(self.rect()))


class Picture(QGraphicsScene):
    """What Orange saves or reports: whatever a function paints in a box."""

    def show(self, size: QSizeF, paint: Paint, paper: QColor) -> "Picture":
        self.clear()
        self.setBackgroundBrush(paper)
        self.addItem(item := Painted(QRectF(QPointF(), size), paint))
        item.setScale(min(1, _LONGEST_SIDE / max(size.width(), size.height())))
        return self


class Painted(QGraphicsItem):
    def __init__(self, box: QRectF, paint: Paint) -> None:
        super().__init__()
        self._box, self._paint = box, paint

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter, self._box)
