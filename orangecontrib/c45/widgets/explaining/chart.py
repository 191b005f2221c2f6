"""A row's contributions as bars, each starting where the last has ended: from the base to the prediction."""

import math
from functools import partial

from AnyQt.QtCore import QLineF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from ...explain.one_row import Bar, OneRow
from ...nodes.targets import Target
from ..plots.scales import padded, round_values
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
        self._target: Target | None = None
        self._start = ""

    def present(self, shown: OneRow | None, label: int = 0) -> None:
        self.title, self.bars = "", []
        if shown and shown.base is not None:
            self._target = shown.rows.outputs
            # A scorecard has a base of its own, which is another figure.
            self._start = "The average case" if shown.rows.is_scored else "Base, before any value is known"
            self.title = f"Row {shown.row + 1}: contributions to {self._target.output_name(label)}"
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
        if self.title and self._target:
            scene.addItem(
                Painted(box, partial(_paint, look, self._target, self.title, self._start, self.base, self.bars))
            )


def _height(n_bars: int) -> int:
    return (n_bars + 4) * _LINE + _MARGIN


def _scale(target: Target, sums: list[float], width: float, look: Look) -> tuple[float, float, dict[str, float]]:
    """The ends of the axis, and its ticks by their texts."""
    if not target.is_number:  # The sums on the way are not probabilities, and may leave the range of one.
        low, high = padded(sums, 0.05, 0.005)
        ticks = round_values(low, high, max(int(width / 50), 1))
        return low, high, {f"{100 * tick:g}%": tick for tick in ticks if tick < 1 + 1e-9}
    low, high = padded(sums, 0.05, 0.1 * (target.span or abs(sums[0]) or 1))
    size = target.unit_for(high - low)[1]

    def text_at(tick: float) -> str:
        return target.answer(tick * size).removesuffix(" 00:00:00")

    room = QFontMetricsF(look.small).horizontalAdvance(text_at(high // size)) + 24
    ticks = round_values(low / size, high / size, max(int(width / room), 1), -math.inf)
    return low, high, {text_at(tick): tick * size for tick in ticks}


def _figure(target: Target, bar: Bar, is_total: bool) -> str:
    sign = "+" if bar.end >= bar.start else "−"
    return target.output_text(bar.end) if is_total else sign + target.distance(abs(bar.end - bar.start))


def _paint(
    look: Look, target: Target, title: str, start: str, base: float, bars: list[Bar], painter: QPainter, whole: QRectF
) -> None:
    end = bars[-1].end if bars else base
    lines = [Bar(start, base, base), *bars, Bar("This row", end, end)]
    box = whole.adjusted(_MARGIN, _MARGIN / 2, -_MARGIN, 0)
    write(painter, QRectF(box.left(), box.top(), box.width(), _LINE), title, look.title, look.ink, Qt.AlignLeft)
    longest = max(QFontMetricsF(look.text).horizontalAdvance(each.caption) for each in lines)
    captions = min(longest + 2, 0.48 * box.width())
    texts = [_figure(target, bar, at in (0, len(lines) - 1)) for at, bar in enumerate(lines)]
    figures = max(_FIGURES, _MARGIN + max(map(QFontMetricsF(look.title).horizontalAdvance, texts)))
    plot = box.adjusted(captions + figures + 2 * _MARGIN, _LINE, -1.5 * _MARGIN, 0)
    plot.setHeight(len(lines) * _LINE)
    low, high, ticks = _scale(target, [each.end for each in lines], plot.width(), look)

    def x_of(value: float) -> float:
        return plot.left() + plot.width() * (value - low) / (high - low)

    for text, tick in ticks.items():
        painter.setPen(pen(look.faint))
        painter.drawLine(QLineF(x_of(tick), plot.top(), x_of(tick), plot.bottom()))
        half = QFontMetricsF(look.small).horizontalAdvance(text) / 2 + 1
        left = min(x_of(tick) - half, whole.right() - 2 * half)
        write(painter, QRectF(left, plot.bottom(), 2 * half, _LINE), text, look.small, look.muted)
    for at, bar in enumerate(lines):
        top, is_total = plot.top() + at * _LINE, at in (0, len(lines) - 1)
        middle, font = top + _LINE / 2, look.title if at == len(lines) - 1 else look.text
        write(painter, QRectF(box.left(), top, captions, _LINE), bar.caption, font, look.ink, Qt.AlignLeft)
        write(painter, QRectF(box.left() + captions, top, figures, _LINE), texts[at], font, look.ink, Qt.AlignRight)
        left, right = sorted((x_of(bar.start), x_of(bar.end)))
        if is_total:  # The axis need not hold zero, so it is a mark.
            left, right = left - 2, right + 2
        colour = look.muted if is_total else _RAISES if bar.end > bar.start else _LOWERS
        painter.fillRect(QRectF(left, middle - _THICKNESS / 2, max(right - left, 1.5), _THICKNESS), colour)
        if at:
            painter.setPen(pen(look.muted))
            x = x_of(bar.start)
            painter.drawLine(QLineF(x, middle - _LINE + _THICKNESS / 2, x, middle - _THICKNESS / 2))
