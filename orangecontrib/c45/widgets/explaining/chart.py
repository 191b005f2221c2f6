"""A row's contributions as bars, each starting where the last has ended: from the base to the probability."""

from functools import partial

from AnyQt.QtCore import QLineF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from ...explain.one_row import Bar, OneRow
from ..plots.scales import round_values
from ..shared.painting import Look, Painted, pen, write

MOST_BARS = 8
_LINE, _MARGIN, _FIGURES, _THICKNESS = 23, 10, 62, 14
_RAISES, _LOWERS = QColor("#e08a1e"), QColor("#7a6bc9")


class Chart(QGraphicsView):
    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.NoFrame, alignment=Qt.AlignTop | Qt.AlignLeft)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.setRenderHint(QPainter.Antialiasing)
        self.setScene(QGraphicsScene(self))
        self.setFixedHeight(_height(MOST_BARS))  # The path above it must not jump from row to row.
        self.title, self.base, self.bars = "", 0.0, list[Bar]()

    def present(self, shown: OneRow | None, label: int = 0) -> None:
        self.title, self.bars = "", []
        if shown and shown.base is not None:
            name = shown.rows.model._term.classes[label]
            self.title = f"Row {shown.row + 1}: contributions to the probability of {name}"
            self.base, self.bars = float(shown.base[label]), shown.bars(label, MOST_BARS)
        self._lay_out()

    @property
    def picture(self) -> QGraphicsScene | None:
        return self.scene() if self.title else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        look, scene = Look(self), self.scene()
        box = QRectF(0, 0, self.viewport().width(), _height(len(self.bars)))
        scene.clear()
        scene.setSceneRect(box)
        scene.setBackgroundBrush(look.paper)
        if self.title:
            scene.addItem(Painted(box, partial(_paint, look, self.title, self.base, self.bars)))


def _height(n_bars: int) -> int:
    return (n_bars + 4) * _LINE + _MARGIN


def _paint(look: Look, title: str, base: float, bars: list[Bar], painter: QPainter, whole: QRectF) -> None:
    end = min(max(bars[-1].end if bars else base, 0.0), 1.0)  # A sum of zero may be a hair below it.
    lines = [Bar("Base, before any value is known", base, base), *bars, Bar("This row", end, end)]
    box = whole.adjusted(_MARGIN, _MARGIN / 2, -_MARGIN, 0)
    write(painter, QRectF(box.left(), box.top(), box.width(), _LINE), title, look.title, look.ink, Qt.AlignLeft)
    longest = max(QFontMetricsF(look.text).horizontalAdvance(each.caption) for each in lines)
    captions = min(longest + 2, 0.48 * box.width())
    plot = box.adjusted(captions + _FIGURES + 2 * _MARGIN, _LINE, -1.5 * _MARGIN, 0)
    plot.setHeight(len(lines) * _LINE)
    # The sums on the way are not probabilities, and may leave the range of one.
    low, high = min(0.0, *(each.end for each in lines)), max(1.0, *(each.end for each in lines))

    def x_of(value: float) -> float:
        return plot.left() + plot.width() * (value - low) / (high - low)

    for tick in round_values(0, 1, max(int(plot.width() / 50), 1)):
        painter.setPen(pen(look.faint))
        painter.drawLine(QLineF(x_of(tick), plot.top(), x_of(tick), plot.bottom()))
        write(painter, QRectF(x_of(tick) - 25, plot.bottom(), 50, _LINE), f"{tick:.0%}", look.small, look.muted)
    for at, bar in enumerate(lines):
        top, is_total = plot.top() + at * _LINE, at in (0, len(lines) - 1)
        middle, font = top + _LINE / 2, look.title if at == len(lines) - 1 else look.text
        figure = f"{bar.end:.1%}" if is_total else f"{100 * (bar.end - bar.start):+.1f}".replace("-", "−")
        write(painter, QRectF(box.left(), top, captions, _LINE), bar.caption, font, look.ink, Qt.AlignLeft)
        write(painter, QRectF(box.left() + captions, top, _FIGURES, _LINE), figure, font, look.ink, Qt.AlignRight)
        left, right = sorted((x_of(0 if is_total else bar.start), x_of(bar.end)))
        colour = look.muted if is_total else _RAISES if bar.end > bar.start else _LOWERS
        painter.fillRect(QRectF(left, middle - _THICKNESS / 2, max(right - left, 1.5), _THICKNESS), colour)
        if at:
            painter.setPen(pen(look.muted))
            x = x_of(bar.start)
            painter.drawLine(QLineF(x, middle - _LINE + _THICKNESS / 2, x, middle - _THICKNESS / 2))
