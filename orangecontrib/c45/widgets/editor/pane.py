"""The tree that is being edited, with its nodes' numbers and a mark where a constraint is broken."""

from typing import Any

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QPainter

from ...explain.editing import Standing
from ...nodes import Node
from ...nodes.layout import Place
from ..shared.painting import Look, pill, write
from ..trees.drawing import Drawing
from ..trees.folding import Folding
from ..trees.panel import TreePanel


class MarkedDrawing(Drawing):
    def __init__(self, standing: Standing, look: Look) -> None:
        super().__init__(standing.editor.named_tree, look)
        self.faults = standing.faults

    def is_marked(self, place: Place) -> bool:
        """A folded test bears the marks of the nodes that it hides."""
        first = place.node.number
        return any(number in self.faults for number in range(first, first + (1 if place.children else place.node.size)))

    def _facts(self, node: Node) -> list[tuple[str, Any]]:
        return [*super()._facts(node), *(("Constraint", fault) for fault in self.faults.get(node.number, []))]

    def _paint_marks(self, painter: QPainter, place: Place) -> None:
        super()._paint_marks(painter, place)
        look, card = self.look, self.card(place)
        corner = QRectF(card.left(), card.bottom() + 5, 30, 11)
        write(painter, corner, str(place.node.number), look.small, look.muted, Qt.AlignLeft)
        if self.is_marked(place):
            pill(painter, badge := QRectF(card.right() - 11, card.top() - 7, 18, 18), look.amber, look.paper)
            write(painter, badge, "!", look.title, look.paper)


class EditedTree(TreePanel):
    def __init__(self) -> None:
        super().__init__(["Tree"])
        (self.view,) = self.views
        self._standing: Standing | None = None
        self._selected: int | None = None

    def present(self, standing: Standing | None, selected: int | None, notice: str) -> None:
        """The notice stands in for a tree."""
        is_new = standing is not self._standing
        self._standing, self._selected, self.view.notice = standing, selected, notice
        if standing is None:
            self.clear()
        elif is_new:  # An edit renumbers the nodes, by which the folding knows them.
            self.view.folding = Folding()
        self.redraw()
        self.rescale()
        self.update()  # The heading and the legend.

    def redraw(self) -> None:
        if self._standing:
            drawing = MarkedDrawing(self._standing, self.look)
            drawing.selected, self.titles = self._selected, [("Tree", drawing.tree.size_text())]
            node = drawing.node(self._selected)
            self.view.present(drawing, [node, *node.children] if node else [], {}, False)
