"""The tree on screen. It always fits the pane: what has no room is folded, and a click goes down into it."""

from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QFontMetricsF, QMouseEvent, QPainter, QTransform

from ...compact.model import CompactTreeModel
from ...nodes import Node
from ..shared.painting import amount, percent, pill, write
from ..shared.text import items_html
from .cards import Card, Cards
from .drawing import paint_classes, paint_tree
from .pane import Pane
from .survey import leaves_text

#: Below the smallest scale, the text could not be read.
_SMALLEST, _LARGEST = 0.7, 1.3
_MARGIN, _WAY_UP = 16, 34
_MOST_CLASSES, _LONGEST_CONDITION = 6, 300


class TreePane(Pane):
    def __init__(self) -> None:
        super().__init__(320)
        self.model: CompactTreeModel | None = None
        self.notice = ""
        #: The folded tests that the user has gone down into, in order.
        self.entered: list[Node] = []
        self._laid_out: tuple[object, Cards] | None = None

    def present(self, model: CompactTreeModel | None, notice: str) -> None:
        """The notice stands in for a model."""
        if model is not self.model:
            self.entered, self._laid_out = [], None
        self.model, self.notice = model, notice
        self.update()

    @property
    def _room(self) -> QRectF:
        return self.body.adjusted(_MARGIN, _MARGIN + _WAY_UP * bool(self.entered), -_MARGIN, -_MARGIN)

    @property
    def cards(self) -> Cards:
        assert self.model
        tree, room = self.model.named_tree, self._room
        top = self.entered[-1] if self.entered else tree.nodes[0]
        key = top, room, self.font().key()
        if not self._laid_out or self._laid_out[0] != key:
            self._laid_out = key, Cards(tree, top, self.look, room.width() / _SMALLEST, room.height() / _SMALLEST)
        return self._laid_out[1]

    @property
    def transform(self) -> QTransform:
        """From the cards' coordinates to the pane's."""
        room, bounds = self._room, self.cards.bounds
        scale = min(room.width() / bounds.width(), room.height() / bounds.height(), _LARGEST)
        top = room.top() + (0 if self.entered else min((room.height() - scale * bounds.height()) / 2, 24))
        return QTransform(scale, 0, 0, scale, room.center().x() - scale * bounds.center().x(), top)

    def way_up(self) -> tuple[QRectF, str]:
        """The button that leads back, and its text."""
        if not self.entered:
            return QRectF(), ""
        top = self.entered[-1]
        text = f"Back up from depth {top.depth:,}, where {top.condition}"
        width = min(QFontMetricsF(self.look.text).horizontalAdvance(text) + 28, self._room.width())
        return QRectF(self.body.center().x() - width / 2, self.body.top() + 12, width, 24), text

    def paint_parts(self, painter: QPainter, heading: QRectF, key: QRectF) -> None:
        look, model = self.look, self.model
        painter.fillRect(key, look.card)
        if model is None:
            look.paint_heading(painter, heading, "Tree", "", False)
            self.paint_notice(painter, self.notice)
            return
        leaves, target = model.leaf_count(), model.domain.class_var
        note = f"depth {model.depth():,}"
        if any(card.is_folded for card in self.cards.all):
            note += " · click a stack to see its leaves"
        look.paint_heading(painter, heading, f"The tree of {leaves_text(leaves)}", note, True)
        paint_classes(painter, key.adjusted(12, 0, -12, 0), target, look)
        if self.entered:
            box, text = self.way_up()
            pill(painter, box, look.card, look.line)
            write(painter, box.adjusted(10, 0, -10, 0), text, look.text, look.selected)
        painter.save()
        painter.setTransform(self.transform, True)
        paint_tree(painter, self.cards, target, look)
        painter.restore()

    def _card_at(self, point: QPointF) -> Card | None:
        if self.model is None:
            return None
        point = self.transform.inverted()[0].map(point)
        hits = (card for card in self.cards.all if card.box.contains(point) or card.label_box.contains(point))
        return next(hits, None)

    def tooltip_at(self, point: QPointF) -> str:
        if not (card := self._card_at(point)) or not self.model:
            return ""
        node, tree = card.node, self.model.named_tree
        condition = str(node.condition or "")
        if len(condition) > _LONGEST_CONDITION:
            condition = f"{condition[: _LONGEST_CONDITION - 30]} … {condition[-30:]}"
        answer = " ".join(filter(None, [tree.classes[node.label], tree.label_reason(node)]))
        items = [
            ("Branch", condition or None),
            ("Test", card.title) if node.children else ("Predicts", answer),
            ("Folded below", card.note if card.is_folded else None),
            ("Cases", amount(node.weight)),
        ]
        for label in (-node.counts).argsort(kind="stable")[:_MOST_CLASSES]:
            if count := float(node.counts[label]):
                items.append((f"Class {tree.classes[label]}", f"{amount(count)} ({percent(count / node.weight)})"))
        return items_html(items)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = QPointF(event.pos())
        is_live = self.way_up()[0].contains(point) or ((card := self._card_at(point)) and card.is_folded)
        self.setCursor(Qt.PointingHandCursor if is_live else Qt.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.LeftButton:
            return
        if self.way_up()[0].contains(point := QPointF(event.pos())):
            self.entered.pop()
        elif (card := self._card_at(point)) and card.is_folded:
            self.entered.append(card.node)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has opened a stack, and the second must not open whichever has come to lie there."""
        if self.way_up()[0].contains(QPointF(event.pos())):
            self.mousePressEvent(event)
