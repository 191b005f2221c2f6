"""A tree with what pruning has made of each node, and with one row's path."""

import math
from itertools import accumulate
from typing import Any

from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from ...explain.replay import Fate, Stage
from ...nodes import NamedTree, Node
from ...nodes.layout import Place
from ..shared.painting import Look, blend, pen, percent, pill, write
from ..trees.cards import is_in_column
from ..trees.drawing import Drawing
from .marks import badge, colour_of, frame, glyph


class FateDrawing(Drawing):
    """The grown tree with its nodes' fates at a stage, or the stage's own tree. Its branches are plain lines."""

    LEVEL, LABEL_LINES = 7, 1

    def __init__(self, tree: NamedTree, stage: Stage, is_grown: bool, look: Look) -> None:
        super().__init__(tree, look)
        self.stage, self.is_grown = stage, is_grown
        self.numbers_leaves = not is_grown  # The numbers are those of the simplified tree's leaves.
        fates = [stage.fates[node.origin] for node in tree.nodes]
        self._marks_before = {
            mark: [0, *accumulate(fate is mark for fate in fates)] for mark in (Fate.PRUNED, Fate.GRAFTED)
        }

    def hidden_marks(self, node: Node) -> dict[Fate, int]:
        """How many nodes below this one were pruned, and how many grafted."""
        start, stop = node.number + 1, node.number + node.size
        return {mark: before[stop] - before[start] for mark, before in self._marks_before.items()}

    def _facts(self, node: Node) -> list[tuple[str, Any]]:
        part = percent(self.path[node.origin]) if node.origin in self.path else None
        return [*super()._facts(node), ("Part of the row", part), ("Fate", self.stage.story(node.origin))]

    def _hidden_text(self, node: Node) -> str:
        return f"+{_brief(node.size - 1)}"

    def _hidden_account(self, node: Node) -> str:
        pruned, grafted = self.hidden_marks(node).values()
        return f"Nodes below: {node.size - 1:,}, with {pruned:,} pruned and {grafted:,} grafted."

    def _mark_widths(self, node: Node) -> dict[Fate, float]:
        metrics, counts = QFontMetricsF(self.look.small_bold), self.hidden_marks(node)
        return {mark: metrics.horizontalAdvance(_brief(count)) + 13 for mark, count in counts.items() if count}

    def _hidden_width(self, node: Node) -> float:
        return super()._hidden_width(node) + sum(self._mark_widths(node).values())

    def _is_faded(self, node: Node) -> bool:
        return self.stage.fates[node.origin].is_gone or not node.weight

    def _is_on_path(self, place: Place) -> bool:
        return not place.more and place.node.origin in self.path

    def _is_rising(self, place: Place) -> bool:
        """Whether this is the branch of the grown tree that took its parent's place."""
        heirs, number = self.stage.heirs, place.node.origin
        if not self.is_grown or place.more or not place.parent:
            return False
        return heirs.get(place.parent.node.origin) == heirs.get(number, number)

    def _paint_branches(self, painter: QPainter, branches: list[tuple[Place, Place]]) -> None:
        for parent, place in sorted(branches, key=lambda each: (self._is_on_path(each[1]), self._is_rising(each[1]))):
            look, in_column, fate = self.look, is_in_column(place), self.stage.fates[place.node.origin]
            if self._is_on_path(place):
                stroke = pen(look.violet, 1.5 + 3 * self.path[place.node.origin])
            elif self._is_rising(place):
                stroke = pen(look.green, 3)
            elif fate.is_gone or (place.more and fate is Fate.PRUNED):
                stroke = pen(blend(look.paper, look.ink, 0.42), 1.2, dashed=True)
            else:
                share = 0 if place.more else place.node.weight / (self.places[0].node.weight or 1)
                stroke = pen(look.line, 1 + (4 if in_column else 6) * math.sqrt(share))
            painter.strokePath(line := _line(self.card(parent), self.card(place), in_column), stroke)
            if self._is_rising(place):
                _arrow_head(painter, line, 12 if in_column else max(line.length() / 2 - 20, 12), stroke.color())

    def _paint_frame(self, painter: QPainter, node: Node, box: QRectF, fill: QColor, radius: float) -> None:
        frame(self.look, painter, box, self.stage.fates[node.origin], fill, radius)

    def _title_font(self, node: Node) -> QFont:
        font = QFont(self.look.title if node.children else self.look.text)
        font.setStrikeOut(self.stage.fates[node.origin] is Fate.REPLACED)
        return font

    def _paint_marks(self, painter: QPainter, place: Place) -> None:
        super()._paint_marks(painter, place)
        look, node, box, fate = self.look, place.node, self.card(place), self.stage.fates[place.node.origin]
        marks: list[Fate] = [] if fate in (Fate.KEPT, Fate.CUT_OFF) else [fate]
        if fate is Fate.PRUNED and self.stage.is_raised(node.origin):
            marks.append(Fate.GRAFTED)
        for position, mark in enumerate(marks):
            badge(look, painter, box.topRight() + QPointF(-3 - 17 * position, -3), mark)
        if self.path.get(node.origin, 1) < 1 or (node.origin in self.path and not node.children):
            text = percent(self.path[node.origin])
            tag = QRectF(box.left() - 4, box.top() - 9, QFontMetricsF(look.small_bold).horizontalAdvance(text) + 9, 14)
            pill(painter, tag, look.violet, look.paper)
            write(painter, tag, text, look.small_bold, look.paper)
        handle = self.handle(place)
        left = handle.left() + 4 + super()._hidden_width(node)
        for mark, width in {} if place.children else self._mark_widths(node).items():
            glyph(painter, QPointF(left + 8, handle.center().y()), mark, colour := colour_of(look, mark), 0.8)
            count = _brief(self.hidden_marks(node)[mark])
            write(painter, QRectF(left, handle.top(), width, 14), count, look.small_bold, colour, Qt.AlignRight)
            left += width


def _line(above: QRectF, box: QRectF, in_column: bool) -> QPainterPath:
    x, y = above.center().x(), above.bottom()
    line = QPainterPath(QPointF(x, y))
    if in_column:
        line.lineTo(x, box.center().y() - 12)
        line.quadTo(x, box.center().y(), x + 12, box.center().y())
        line.lineTo(box.left(), box.center().y())
    else:
        end = QPointF(box.center().x(), box.top() - 16)
        line.cubicTo(x, y + 26, end.x(), end.y() - 26, end.x(), end.y())
        line.lineTo(end.x(), box.top())
    return line


def _brief(count: int) -> str:
    return str(count) if count < 1000 else f"{count / 1000:.{int(count < 9950)}f}k"


def _arrow_head(painter: QPainter, line: QPainterPath, distance: float, colour: QColor) -> None:
    """Points back to the line's start, with its tip at that distance along it."""
    tip, base = (line.pointAtPercent(line.percentAtLength(distance + more)) for more in (-3, 10))
    wing = QPointF(base.y() - tip.y(), tip.x() - base.x()) / 1.9
    painter.setPen(Qt.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, base + wing, base - wing]))
