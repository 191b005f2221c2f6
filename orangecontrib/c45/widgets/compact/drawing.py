"""Paints the cards of a tree. A branch is a ribbon as wide as its cases, with a stripe for each class."""

import numpy as np
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF
from Orange.data import DiscreteVariable

from ...common.wording import one_line
from ..shared.painting import Look, amount, blend, class_colour, paint_shares, pen, write
from .cards import LINE, Card, Cards

_WIDEST_RIBBON, _THINNEST_RIBBON = 30, 1.6
#: Classes that would get a thinner stripe than this share a grey one.
_THINNEST_STRIPE = 0.5
_ALONG = np.linspace(0, 1, 19)[:, None]


def paint_tree(painter: QPainter, cards: Cards, target: DiscreteVariable, look: Look) -> None:
    per_case, colours = _WIDEST_RIBBON / (cards.all[0].node.weight or 1), target.colors
    for card in cards.all:
        left = card.x - per_case * card.node.weight / 2
        for child in card.children:
            width = per_case * child.node.weight
            _paint_ribbon(painter, QPointF(left + width / 2, card.box.bottom()), child, width, colours, look)
            left += width
    for card in cards.all:
        if card.label:
            _paint_label(painter, card, look)
        _paint_card(painter, card, colours, look)


def _paint_ribbon(painter: QPainter, start: QPointF, card: Card, width: float, colours: np.ndarray, look: Look) -> None:
    end, t = card.label_box.top(), _ALONG
    middle = (start.y() + end) / 2
    a, b, c, d = np.array([(start.x(), start.y() - 2), (start.x(), middle), (card.x, middle), (card.x, end)])
    spine = np.vstack(
        [(1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d, (card.x, end + 4)]
    )
    along = np.gradient(spine, axis=0)
    along[[0, -1]] = 0, 1
    across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
    width = max(width, _THINNEST_RIBBON)
    widths = width * card.node.counts / (card.node.weight or 1)

    def band(left: float, colour: QColor) -> None:
        edges = np.vstack([spine + left * across, (spine + width / 2 * across)[::-1]])
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in edges.tolist()]), Qt.WindingFill)

    # Each stripe runs to the far edge, under the later ones, so that no seam shows between them.
    painter.setPen(Qt.NoPen)
    left = -width / 2
    for label in np.flatnonzero(widths >= _THINNEST_STRIPE):
        band(left, blend(look.paper, class_colour(colours, label), 0.62))
        left += float(widths[label])
    if width / 2 - left >= _THINNEST_STRIPE:
        band(left, look.line)


def _paint_label(painter: QPainter, card: Card, look: Look) -> None:
    box = card.label_box
    painter.setPen(pen(look.faint))
    painter.setBrush(look.paper)
    painter.drawRoundedRect(box, 8, 8)
    for number, line in enumerate(card.label):
        write(
            painter, QRectF(box.left(), box.top() + 1.5 + LINE * number, box.width(), LINE), line, look.small, look.ink
        )


def _paint_card(painter: QPainter, card: Card, colours: np.ndarray, look: Look) -> None:
    node, box = card.node, card.box
    if node.children:
        fill, edge, radius = look.card, pen(blend(look.card, look.ink, 0.32)), 5
    else:
        colour = class_colour(colours, node.label)
        fill, edge, radius = blend(look.paper, colour, 0.18), pen(colour, 1.5), 11
    painter.setPen(edge)
    painter.setBrush(fill)
    for sheet in (2, 1, 0) if card.is_folded else (0,):
        painter.drawRoundedRect(box.adjusted(3 * sheet, 0, -3 * sheet, 3 * sheet), radius, radius)
    write(painter, QRectF(box.left() + 4, box.top() + 3, box.width() - 8, 18), card.title, look.title, look.ink)
    row = QRectF(box.left() + 9, box.top() + 20, box.width() - 18, 14)
    if card.children:
        cases = amount(node.weight)
        write(painter, row, cases, look.small, look.muted, Qt.AlignRight)
        length = max(row.width() - QFontMetricsF(look.small).horizontalAdvance(cases) - 5, 0)
        bar = QRectF(row.left(), row.center().y() - 2.5, length, 5)
    else:
        ink = look.selected if card.is_folded else blend(fill, look.ink, 0.75)
        write(painter, row.adjusted(-5, 0, 5, 0), card.note, look.small, ink)
        bar = QRectF(row.left(), row.bottom() + 3, row.width(), 5)
    paint_shares(painter, bar, node, colours, look.faint)


def paint_classes(painter: QPainter, box: QRectF, target: DiscreteVariable, look: Look) -> None:
    """The target's name, and as many of its classes as have room."""
    metrics, colours = QFontMetricsF(look.text), target.colors

    def put(text: str, left: float, colour: QColor) -> float:
        width = min(metrics.horizontalAdvance(one_line(text)) + 1, 170, box.right() - left)
        write(painter, QRectF(left, box.top(), width, box.height()), text, look.text, colour, Qt.AlignLeft)
        return left + width + 12

    left = put(f"{target.name}:", box.left(), look.muted)
    for label, name in enumerate(target.values):
        rest = len(target.values) - label
        if left + 15 + min(metrics.horizontalAdvance(name), 170) + 70 * (rest > 1) > box.right():
            put(f"{rest:,} more", left, look.muted)
            return
        painter.setPen(Qt.NoPen)
        painter.setBrush(class_colour(colours, label))
        painter.drawRoundedRect(QRectF(left, box.center().y() - 5, 10, 10), 3, 3)
        left = put(name, left + 15, look.ink)
