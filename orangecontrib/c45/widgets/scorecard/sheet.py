"""Lays a card out and paints it, for the screen and for the saved picture."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from AnyQt.QtGui import QColor, QFontMetricsF, QPainter

from ...exports.card_rows import Row, groups_of_rows, headings
from ...nodes.scorecards import Line
from ..shared.painting import Look, amount, blend, pen, write
from ..shared.text import shortened
from .tally import Tally

#: In pixels.
_ROW, _EDGE, _INDENT, _TICK, _CASES, _BAR = 21, 12, 14, 18, 64, 110
_NARROWEST_TEXT, _WIDEST_TEXT, _SLANTED = 170, 420, 150
_LONGEST_ANSWER = 240
_WRAPPED = Qt.AlignLeft | Qt.AlignVCenter | Qt.TextWordWrap


class Sheet:
    """The headings, the totals and the column of text stay in place while the rest scrolls."""

    def __init__(self, tally: Tally, look: Look, width: float) -> None:
        self.tally, self.card, self.look = tally, tally.card, look
        card, self._metrics, bold = tally.card, QFontMetricsF(look.text), QFontMetricsF(look.title)
        self.rows = [row for group in groups_of_rows(card) for row in group]
        self._is_single, (self.names, key) = len(card.base) == 1, headings(card)
        figures = [*map(card.total_text, np.concatenate(card.total_range)), "100%"]
        figures += [cell for row in self.rows if row.line for cell in row.cells]
        self._figure = max(map(bold.horizontalAdvance, figures)) + 6
        upright = max(self._figure, *(bold.horizontalAdvance(name) + 12 for name in self.names))
        self._is_slanted = bool(key) or (not self._is_single and _NARROWEST_TEXT + upright * len(self.names) > width)
        if not self._is_single:
            self.names = [card.classes[at] for at in card.scored]
        self._column = self._figure + _BAR if self._is_single else self._figure if self._is_slanted else upright
        slant = min(max(map(self._metrics.horizontalAdvance, self.names)), _SLANTED) * 0.77 * self._is_slanted
        self.head, self.foot = max(slant + 16, _ROW + 4), _ROW * (1 if self._is_single else 2) + 4
        others = self._column * len(self.names) + _CASES + _EDGE + 30 * self._is_slanted
        texts = [self._left(row) + bold.horizontalAdvance(row.text) + _EDGE for row in self.rows]
        self._text = max(min(max(texts), _WIDEST_TEXT, width - others), _NARROWEST_TEXT + min(max(texts) / 4, 90))
        self.tops = list(accumulate(map(self._height, self.rows), initial=0.0))
        self.size = QSizeF(self._text + others, self.head + self.tops[-1] + self.foot)
        points = np.concatenate([[0], *(block.points.ravel() for block in card.blocks)])
        self._least, self._span = points.min(), np.ptp(points) or 1

    def _left(self, row: Row) -> float:
        return _EDGE + row.level // 2 * (_TICK + _INDENT) + _TICK * (row.level % 2)

    def _height(self, row: Row) -> float:
        if not row.line:
            return _ROW + 3 * (not row.level)
        room = QRectF(0, 0, self._text - self._left(row), 0)
        return max(self._metrics.boundingRect(room, _WRAPPED, shortened(row.text, _LONGEST_ANSWER)).height() + 6, _ROW)

    def row_at(self, y: float) -> Row | None:
        at = bisect_right(self.tops, y) - 1
        return self.rows[at] if 0 <= at < len(self.rows) else None

    def column_at(self, x: float, scrolled: float) -> int | None:
        at = int((x + scrolled - self._text) // self._column)
        return at if x >= self._text and at < len(self.names) else None

    def span_of(self, line: Line) -> tuple[float, float]:
        """From the row above it, which may be its question, to its own foot."""
        at = next(at for at, row in enumerate(self.rows) if row.line is line)
        return self.tops[at - 1], self.tops[at + 1]

    def paint(self, painter: QPainter, box: QRectF, scrolled: QPointF, hovered: Line | None = None) -> None:
        look = self.look
        painter.save()
        painter.setRenderHint(QPainter.Antialiasing)
        painter.translate(box.topLeft())
        for row, top, bottom in zip(self.rows, self.tops, self.tops[1:], strict=False):
            band = QRectF(0, self.head + top - scrolled.y(), box.width(), bottom - top)
            if band.bottom() > 0 and band.top() < box.height():
                self._paint_row(painter, band, row, scrolled.x(), hovered)
        painter.fillRect(head := QRectF(0, 0, box.width(), self.head), look.paper)
        self._in_columns(painter, head, scrolled.x(), self._paint_name, "Cases")
        foot = QRectF(0, min(box.height(), self.size.height()) - self.foot, box.width(), self.foot)
        painter.fillRect(foot, look.card)
        painter.setPen(pen(look.muted))
        for y in (self.head, foot.top()):
            painter.drawLine(QLineF(0, y, box.width(), y))
        totals, band = list(map(self.card.total_text, self.tally.totals)), QRectF(0, foot.top() + 2, box.width(), _ROW)
        self._paint_figures(painter, band, "Total", totals, scrolled.x())
        if not self._is_single:
            shares = [f"{share:.0%}" for share in self.tally.probabilities]
            self._paint_figures(painter, band.translated(0, _ROW), "Probability", shares, scrolled.x())
        painter.restore()

    def _in_columns(
        self, painter: QPainter, band: QRectF, scrolled: float, paint: Callable[..., None], cases: str = ""
    ) -> None:
        painter.save()
        if scrolled:
            painter.setClipRect(band.adjusted(self._text, 0, 0, 0))
        cell = QRectF(self._text - scrolled, band.top(), self._column, band.height())
        for at in range(len(self.names)):
            paint(painter, cell, at)
            cell.translate(self._column, 0)
        cell.setWidth(_CASES)
        cell.setTop(cell.bottom() - _ROW - 4 if cell.height() == self.head else cell.top())
        write(painter, cell, cases, self.look.small, self.look.muted, Qt.AlignRight)
        painter.restore()

    def _write_figure(self, painter: QPainter, cell: QRectF, text: str, is_bold: bool) -> None:
        font, ink = self.look.title if is_bold else self.look.text, self.look.ink
        if self._is_single:
            write(painter, cell.adjusted(0, 0, -_BAR, 0), text, font, ink, Qt.AlignRight)
        else:
            write(painter, cell, text, font, ink)

    def _paint_name(self, painter: QPainter, cell: QRectF, at: int) -> None:
        if not self._is_slanted:
            self._write_figure(painter, cell, self.names[at], True)
            return
        painter.save()
        painter.translate(cell.center().x() - 4, cell.bottom() - 7)
        painter.rotate(-50)
        name = QRectF(0, -_ROW / 2, _SLANTED + 1, _ROW)
        write(painter, name, self.names[at], self.look.text, self.look.ink, Qt.AlignLeft)
        painter.restore()

    def _paint_figures(
        self, painter: QPainter, band: QRectF, title: str, cells: Sequence[str], scrolled: float, cases: str = ""
    ) -> None:
        write(painter, band.adjusted(_EDGE, 0, 0, 0), title, self.look.title, self.look.ink, Qt.AlignLeft)
        self._in_columns(
            painter, band, scrolled, lambda _, cell, at: self._write_figure(_, cell, cells[at], True), cases
        )

    def _paint_row(self, painter: QPainter, band: QRectF, row: Row, scrolled: float, hovered: Line | None) -> None:
        look, line = self.look, row.line
        if row.is_base:
            self._paint_figures(painter, band, row.text, row.cells, scrolled, amount(self.card.class_weights().sum()))
            return
        is_ticked = bool(line and self.tally.is_ticked(line))
        if line and (tint := 0.24 * (line is self.tally.selected) or 0.09 * is_ticked + 0.05 * (line is hovered)):
            painter.fillRect(band, blend(look.paper, look.selected, tint))
        painter.setPen(pen(look.line))
        for level in range(0, row.level - 1, 2):
            x = self._left(row._replace(level=level)) + 6
            painter.drawLine(QLineF(x, band.top(), x, band.bottom()))
        text = QRectF(self._left(row), band.top(), self._text - self._left(row), band.height())
        if not line:
            if not row.level:
                painter.drawLine(QLineF(band.topLeft(), band.topRight()))
            text.setRight(band.right())
            write(painter, text, row.text, look.title, look.ink, Qt.AlignLeft)
            return
        tick = QPointF(text.left() - _TICK + 6, band.center().y())
        painter.setPen(pen(look.selected if is_ticked else look.muted, 1.2))
        painter.setBrush(look.paper)
        painter.drawEllipse(tick, 5.5, 5.5)
        if is_ticked:
            painter.setBrush(look.selected)
            painter.drawEllipse(tick, 2.6, 2.6)
        painter.setPen(look.ink)
        painter.setFont(look.text)
        painter.drawText(text, _WRAPPED, shortened(row.text, _LONGEST_ANSWER))

        def paint_points(painter: QPainter, cell: QRectF, at: int) -> None:
            if line.points is not None:
                self._paint_bar(painter, cell, line.points[at], at)
                self._write_figure(
                    painter, cell.adjusted(0, 0, 0, -3 * (not self._is_single)), row.cells[at], is_ticked
                )

        self._in_columns(painter, band, scrolled, paint_points, amount(line.weight))

    def _paint_bar(self, painter: QPainter, cell: QRectF, points: float, at: int) -> None:
        """It has the colour of the class whose odds it raises."""
        card, y = self.card, cell.center().y()
        if self._is_single:
            room = QRectF(cell.right() - _BAR + 10, y - 4.5, _BAR - 10, 9)
        else:
            room = QRectF(cell.center().x() - self._figure / 2 + 3, y + 6, self._figure - 6, 3)
        scale = room.width() / self._span
        bar = QRectF(room.left() - self._least * scale, room.top(), points * scale, room.height())
        colour = self.look.amber if card.target.is_number else QColor(*card.target.colors[card.scored[at]])
        if points:
            painter.fillRect(room, self.look.faint)
            painter.fillRect(bar.normalized(), colour if points > 0 else self.look.muted)
