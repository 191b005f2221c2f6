"""Paints one tree, and tells what lies under the pointer. A branch is a ribbon with a stripe for each class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPolygonF

from ...common.wording import counted, leaves_text
from ...nodes import NamedTree, Node
from ...nodes.layout import Place
from ..shared.painting import Look, amount, blend, paint_shares, pen, percent, pill, write
from ..shared.text import items_html
from .cards import HISTOGRAM_ROOM, INDENT, LINE, Cards, is_in_column
from .folding import Folding

MARGIN = 18
_WIDEST_RIBBON, _THINNEST_RIBBON = 30, 1.6
#: Classes that would get a thinner stripe than this share a grey one.
_THINNEST_STRIPE = 0.5
_ALONG = np.linspace(0, 1, 19)[:, None]
_MOST_CLASSES, _LONGEST_CONDITION = 6, 300


def key_of(place: Place) -> tuple[int, bool]:
    return place.node.origin, bool(place.more)


class Drawing:
    """Nodes are known by their `origin`."""

    #: The height of a level in lines, and the most lines of a branch's label.
    LEVEL, LABEL_LINES = 8, 4
    numbers_leaves = True

    def __init__(self, tree: NamedTree, look: Look) -> None:
        self.tree, self.look, self.cards = tree, look, Cards(tree, look, self.LEVEL, self.LABEL_LINES)
        self.nodes = {node.origin: node for node in tree.nodes}
        self.places: list[Place] = []
        self.bounds = QRectF()
        self.selected: int | None = None
        #: Whether the selection was made in another tree.
        self.is_echo = False
        #: The part of one row that reaches each node.
        self.path: Mapping[int, float] = {}
        #: Where cards were before the last change, and how much of the way from there is still to go.
        self.departures: Mapping[tuple[int, bool], QPointF] = {}
        self.to_go = 0.0

    def node(self, number: int | None) -> Node | None:
        return None if number is None else self.nodes.get(number)

    def place_of(self, number: int | None) -> Place | None:
        return next((place for place in self.places if key_of(place) == (number, False)), None)

    def arrange(self, folding: Folding) -> None:
        self.places, bounds = self.cards.arranged(self.node(folding.top) or self.tree.nodes[0], folding)
        self.bounds = (bounds | self.way_up()).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN + 6)

    def card(self, place: Place) -> QRectF:
        box = self.cards.box(place)
        if self.to_go and key_of(place) in self.departures:
            box.translate((self.departures[key_of(place)] - box.center()) * self.to_go)
        return box

    def label_box(self, place: Place) -> QRectF:
        box, card = self.card(place), self.cards.of(place.node)
        width, height = card.label_width, LINE * len(card.label) + 4
        if place.parent and is_in_column(place):
            return QRectF(self.card(place.parent).center().x() + INDENT, box.center().y() - height / 2, width, height)
        return QRectF(box.center().x() - width / 2, box.top() - height - 7, width, height)

    def handle(self, place: Place) -> QRectF:
        """What opens or closes a test."""
        if place.more or not place.node.children:
            return QRectF()
        width, box = 14 if place.children else 8 + self._hidden_width(place.node), self.card(place)
        return QRectF(box.center().x() - width / 2, box.bottom() - 3, width, 14)

    def way_up(self) -> QRectF:
        """What stands for the levels above, where they are left out."""
        return QRectF(-80, -40, 160, 20) if self.places[0].node.parent else QRectF()

    def at(self, point: QPointF) -> tuple[Place | None, bool]:
        """The card at a point, and whether the point is on its handle."""
        for place in self.places:
            if self.handle(place).contains(point):
                return place, True
            if self.card(place).contains(point) or (place.parent and self.label_box(place).contains(point)):
                return place, False
        return None, False

    def tooltip(self, place: Place, is_handle: bool) -> str:
        if place.more:
            return "Show more branches. Those with the most cases come first."
        if is_handle:
            return "Fold" if place.children else f"Unfold. {self._hidden_account(place.node)}"
        return items_html(self._facts(place.node))

    def _facts(self, node: Node) -> list[tuple[str, Any]]:
        condition, target = str(node.condition or ""), self.tree.target
        if len(condition) > _LONGEST_CONDITION:
            condition = f"{condition[: _LONGEST_CONDITION - 30]} … {condition[-30:]}"
        answer = " ".join(filter(None, [target.answer(node.label), node.label_reason]))
        own = ("Test", node.attribute.name) if node.attribute else ("Predicts", answer)
        items = [("Branch", condition or None), own, ("Cases", amount(node.weight))]
        if target.is_number:
            return [*items, ("Mean", target.answer(node.mean)), ("Standard deviation", target.distance(node.deviation))]
        for label in (-node.counts).argsort(kind="stable")[:_MOST_CLASSES]:
            if count := float(node.counts[label]):
                items.append((f"Class {target.classes[label]}", f"{amount(count)} ({percent(count / node.weight)})"))
        return items

    def _hidden_text(self, node: Node) -> str:
        return leaves_text((node.size + 1) // 2)

    def _hidden_account(self, node: Node) -> str:
        return f"It has {self._hidden_text(node)}."

    def _hidden_width(self, node: Node) -> float:
        return QFontMetricsF(self.look.small_bold).horizontalAdvance(self._hidden_text(node)) + 1

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        painter.setRenderHints(QPainter.Antialiasing | QPainter.TextAntialiasing)
        look, near, top = self.look, exposed.adjusted(-200, -80, 200, 40), self.places[0]
        shown = [each for each in self.places if near.intersects(self.card(each) | self.card(each.parent or each))]
        if top.node.parent:
            painter.setPen(pen(look.line, 3))
            painter.drawLine(QLineF(self.way_up().center(), self.card(top).center()))
            self._paint_button(painter, self.way_up(), f"{counted(top.node.depth, 'level')} above…")
        self._paint_branches(painter, [(place.parent, place) for place in shown if place.parent])
        for place in shown:
            if place.more:
                self._paint_button(painter, self.card(place), f"{len(place.more):,} more…")
            else:
                self._paint_label(painter, place)
                self._paint_card(painter, place)
                self._paint_marks(painter, place)

    def _paint_button(self, painter: QPainter, box: QRectF, text: str) -> None:
        pill(painter, box, self.look.card, self.look.line)
        write(painter, box, text, self.look.small, self.look.selected)

    def _paint_branches(self, painter: QPainter, branches: list[tuple[Place, Place]]) -> None:
        per_case = _WIDEST_RIBBON / (self.places[0].node.weight or 1)
        for parent, place in branches:
            before = sum(each.node.weight for each in parent.children[: parent.children.index(place)])
            above, shift = self.card(parent), per_case * (before + (place.node.weight - parent.node.weight) / 2)
            start, end = (above.center().x() + shift, above.bottom() - 2), self.card(place).topLeft()
            self._paint_ribbon(painter, start, place, end.y(), max(per_case * place.node.weight, _THINNEST_RIBBON))

    def _paint_ribbon(self, painter: QPainter, start: Any, place: Place, bottom: float, width: float) -> None:
        t, x, end = _ALONG, self.card(place).center().x(), self.label_box(place).top()
        a, b, c, d = np.array([start, (start[0], (start[1] + end) / 2), (x, (start[1] + end) / 2), (x, end)])
        spine = np.vstack([(1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d, (x, bottom + 2)])
        along = np.gradient(spine, axis=0)
        along[[0, -2, -1]] = 0, 1
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        shares, colors = self.tree.target.stripes(place.node.counts)
        labels = np.flatnonzero((widths := width * shares) >= _THINNEST_STRIPE)
        colours = [*(blend(self.look.paper, QColor(*colors[label]), 0.62) for label in labels), self.look.line]
        painter.setPen(Qt.NoPen)
        # Each stripe runs to the far edge, under the later ones, so that no seam shows between them.
        for left, colour in zip(np.append(0, widths[labels].cumsum()), colours, strict=True):
            if width - left >= _THINNEST_STRIPE:
                edges = np.vstack([spine + (left - width / 2) * across, (spine + width / 2 * across)[::-1]])
                painter.setBrush(colour)
                painter.drawPolygon(QPolygonF([QPointF(*point) for point in edges.tolist()]), Qt.WindingFill)

    def _is_faded(self, node: Node) -> bool:
        return not node.has_cases

    def _paint_label(self, painter: QPainter, place: Place) -> None:
        if place.parent:
            look, box = self.look, self.label_box(place)
            painter.setPen(pen(look.violet if place.node.origin in self.path else look.faint))
            painter.setBrush(look.paper)
            painter.drawRoundedRect(box, 8, 8)
            for number, line in enumerate(self.cards.of(place.node).label):
                row = QRectF(box.left(), box.top() + 1.5 + LINE * number, box.width(), LINE)
                write(painter, row, line, look.small, look.muted if self._is_faded(place.node) else look.ink)

    def _paint_frame(self, painter: QPainter, node: Node, box: QRectF, fill: QColor, radius: float) -> None:
        own = QColor(*self.tree.target.tint(node)[0])
        painter.setPen(pen(blend(fill, self.look.ink, 0.32)) if node.children else pen(own, 1.5))
        painter.setBrush(fill)
        painter.drawRoundedRect(box, radius, radius)

    def _title_font(self, node: Node) -> QFont:
        return self.look.title

    def _paint_card(self, painter: QPainter, place: Place) -> None:
        look, node, box, card = self.look, place.node, self.card(place), self.cards.of(place.node)
        radius, is_faded = 5 if node.children else 11, self._is_faded(node)
        if node.origin == self.selected:
            painter.setPen(pen(look.selected, 1.4 if self.is_echo else 2.4, dashed=self.is_echo))
            painter.setBrush(blend(look.paper, look.selected, 0.16))
            painter.drawRoundedRect(box.adjusted(-4, -4, 4, 4), radius + 4, radius + 4)
        tint = QColor(*self.tree.target.tint(node)[0])
        fill = look.card if node.children or not node.has_cases else blend(look.paper, tint, 0.18)
        self._paint_frame(painter, node, box, fill, radius)
        title, row = (QRectF(box.left() + x, box.top() + y, box.width() - 2 * x, 15) for x, y in ((4, 4), (9, 20)))
        write(painter, title, card.title, self._title_font(node), look.muted if is_faded else look.ink)
        extra = HISTOGRAM_ROOM * self.tree.target.is_number
        if node.children:
            write(painter, row, card.note, look.small, look.muted, Qt.AlignRight)
            length = max(row.width() - QFontMetricsF(look.small).horizontalAdvance(card.note) - 5, 0)
            bar = QRectF(row.left(), row.center().y() - 2.5 - 0.4 * extra, length, 5 + 0.8 * extra)
        else:
            write(painter, row.adjusted(-5, 0, 5, 0), card.note, look.small, blend(fill, look.ink, 0.75))
            bar = QRectF(row.left(), row.bottom() + 1, row.width(), 5 + extra)
        painter.setOpacity(0.45 if is_faded else 1)
        paint_shares(painter, bar, node.counts, self.tree.target, look.paper if extra else look.faint)
        painter.setOpacity(1)

    def _paint_marks(self, painter: QPainter, place: Place) -> None:
        look, handle, card = self.look, self.handle(place), self.card(place)
        if self.numbers_leaves and place.node.segment:
            corner = QRectF(card.left(), card.bottom() + 3, card.width() - 4, 11)
            write(painter, corner, f"Leaf {place.node.segment}", look.small, look.muted, Qt.AlignRight)
        if not handle.isEmpty():
            pill(painter, handle, look.paper, look.line)
            text = "–" if place.children else self._hidden_text(place.node)
            ink, side = (look.muted, Qt.AlignHCenter) if place.children else (look.ink, Qt.AlignLeft)
            write(painter, handle.adjusted(4, 0, -3, 0), text, look.small_bold, ink, side)
