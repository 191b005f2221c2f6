"""Paints one tree: its branches, cards and marks. It also tells what lies under the pointer."""

import math
from collections.abc import Mapping
from itertools import accumulate

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from ...common.wording import counted
from ...explain.replay import Fate, Stage
from ...nodes import Node
from ..shared.outlines import size_of
from ..shared.painting import amount, blend, class_colour, paint_shares, pen, percent, pill, write
from .folding import Folding
from .layout import HEIGHT, INDENT, WIDTH, Place, extent, lay_out
from .theme import Theme, glyph

MARGIN = 18


def branch_text(node: Node) -> str:
    return node.condition.caption if node.condition else ""


class Drawing:
    """The grown tree with its nodes' fates at a stage, or the stage's own tree."""

    def __init__(self, stage: Stage, is_grown: bool, theme: Theme) -> None:
        self.stage, self.is_grown, self.theme = stage, is_grown, theme
        self.nodes = stage.grown if is_grown else stage.model.named_tree.nodes
        self.classes = stage.model.named_tree.classes
        self.colours = stage.model.domain.class_var.colors
        self.places: list[Place] = []
        self.bounds = QRectF()
        self.selected: int | None = None
        #: Whether the selection was made in the other tree.
        self.is_echo = False
        self.path: Mapping[int, float] = {}
        #: Where cards were before the last change, and how much of the way from there is still to go.
        self.departures: Mapping[tuple[int, bool], QPointF] = {}
        self.to_go = 0.0
        self._metrics, self._bold_metrics = QFontMetricsF(theme.small), QFontMetricsF(theme.small_bold)
        fates = [stage.fates[node.origin] for node in self.nodes]
        self._marks_before = {
            mark: [0, *accumulate(fate is mark for fate in fates)] for mark in (Fate.PRUNED, Fate.GRAFTED)
        }

    def node(self, number: int | None) -> Node | None:
        if number is None:
            return None
        return self.nodes[number] if self.is_grown else self.stage.nodes.get(number)

    def place_of(self, number: int | None) -> Place | None:
        return next((place for place in self.places if place.key == (number, False)), None)

    def label_width(self, node: Node) -> float:
        return min(self._metrics.horizontalAdvance(branch_text(node)) + 11, WIDTH + 4)

    def arrange(self, folding: Folding) -> None:
        self.places = lay_out(self.node(folding.top) or self.nodes[0], folding, self.label_width)
        left, right, bottom = extent(self.places)
        top = -HEIGHT if self.places[0].node.parent else 0
        self.bounds = QRectF(left, top, right - left, bottom - top).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN + 6)

    def card(self, place: Place) -> QRectF:
        box = QRectF(place.x - WIDTH / 2, place.y, WIDTH, HEIGHT)
        if self.to_go and place.key in self.departures:
            box.translate((self.departures[place.key] - box.center()) * self.to_go)
        return box

    def handle(self, place: Place) -> QRectF:
        """What opens or closes a test."""
        if place.more or not place.node.children:
            return QRectF()
        width = 14 if place.children else 8 + sum(part[2] for part in self._hidden(place.node))
        box = self.card(place)
        return QRectF(box.center().x() - width / 2, box.bottom() - 4, width, 14)

    def way_up(self) -> QRectF:
        """What stands for the levels above, where they are left out."""
        return QRectF(-80, -HEIGHT, 160, 20) if self.places[0].node.parent else QRectF()

    def at(self, point: QPointF) -> tuple[Place | None, bool]:
        """The card at a point, and whether the point is on its handle."""
        for place in self.places:
            if abs(place.x - point.x()) < WIDTH and -HEIGHT < point.y() - place.y < 2 * HEIGHT:
                if self.handle(place).contains(point):
                    return place, True
                if self.card(place).contains(point) or (place.parent and self._label_box(place).contains(point)):
                    return place, False
        return None, False

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        painter.setRenderHints(QPainter.Antialiasing | QPainter.TextAntialiasing)
        near = exposed.adjusted(-2 * WIDTH, -HEIGHT, 2 * WIDTH, HEIGHT)
        spans = [(place, self.card(place).united(self.card(place.parent or place))) for place in self.places]
        shown = [place for place, span in spans if span.intersects(near)]
        if self.places[0].node.parent:
            self._paint_way_up(painter)
        for place in sorted(shown, key=lambda place: (self._is_on_path(place), self._is_rising(place))):
            self._paint_branch(painter, place)
        for place in shown:
            if place.more:
                self._paint_more(painter, place)
            else:
                self._paint_label(painter, place)
                self._paint_card(painter, place)
                self._paint_marks(painter, place)

    def _fate(self, place: Place) -> Fate:
        fate = self.stage.fates[place.node.origin]
        if place.more and fate in (Fate.PRUNED, Fate.GRAFTED):
            return Fate.CUT_OFF if fate is Fate.PRUNED else Fate.KEPT
        return fate

    def _is_on_path(self, place: Place) -> bool:
        return not place.more and place.node.origin in self.path

    def _paint_branch(self, painter: QPainter, place: Place) -> None:
        if not place.parent:
            return
        above, box = self.card(place.parent), self.card(place)
        x, y = above.center().x(), above.bottom()
        line = QPainterPath(QPointF(x, y))
        if place.in_column:
            line.lineTo(x, box.center().y() - 12)
            line.quadTo(x, box.center().y(), x + 12, box.center().y())
            line.lineTo(box.left(), box.center().y())
        else:
            end = QPointF(box.center().x(), box.top() - 16)
            line.cubicTo(x, y + 26, end.x(), end.y() - 26, end.x(), end.y())
            line.lineTo(end.x(), box.top())
        if self._is_on_path(place):
            stroke = pen(self.theme.path, 1.5 + 3 * self.path[place.node.origin])
        elif self._is_rising(place):
            stroke = pen(self.theme.grafted, 3)
        elif self._fate(place).is_gone:
            stroke = pen(blend(self.theme.paper, self.theme.ink, 0.42), 1.2, dashed=True)
        else:
            share = 0 if place.more else place.node.weight / (self.places[0].node.weight or 1)
            stroke = pen(self.theme.line, 1 + (4 if place.in_column else 6) * math.sqrt(share))
        painter.strokePath(line, stroke)
        if self._is_rising(place):
            _arrow_head(painter, line, 12 if place.in_column else max(line.length() / 2 - 20, 12), stroke.color())

    def _is_rising(self, place: Place) -> bool:
        """Whether this is the branch of the grown tree that took its parent's place."""
        heirs, number = self.stage.heirs, place.node.origin
        if not self.is_grown or place.more or not place.parent:
            return False
        return heirs.get(place.parent.node.origin) == heirs.get(number, number)

    def _label_box(self, place: Place) -> QRectF:
        box, width = self.card(place), self.label_width(place.node)
        if place.in_column and place.parent:
            return QRectF(self.card(place.parent).center().x() + INDENT, box.center().y() - 8, width, 16)
        return QRectF(box.center().x() - width / 2, box.top() - 24, width, 16)

    def _paint_label(self, painter: QPainter, place: Place) -> None:
        if place.parent:
            theme, box = self.theme, self._label_box(place)
            pill(painter, box, theme.paper, theme.path if self._is_on_path(place) else theme.faint)
            ink = theme.muted if self._fate(place).is_gone else theme.ink
            write(painter, box.adjusted(4, 0, -4, 0), branch_text(place.node), theme.small, ink)

    def _paint_card(self, painter: QPainter, place: Place) -> None:
        theme, node, box, fate = self.theme, place.node, self.card(place), self._fate(place)
        radius = 5 if node.children else 14
        if node.origin == self.selected:
            painter.setPen(pen(theme.selected, 1.4 if self.is_echo else 2.4, dashed=self.is_echo))
            painter.setBrush(blend(theme.paper, theme.selected, 0.16))
            painter.drawRoundedRect(box.adjusted(-4, -4, 4, 4), radius + 4, radius + 4)
        is_tinted = not node.children and node.weight > 0
        fill = blend(theme.paper, class_colour(self.colours, node.label), 0.2) if is_tinted else theme.card
        theme.frame(painter, box, fate, fill, radius)

        font = QFont(theme.title if node.children else theme.text)
        font.setStrikeOut(fate is Fate.REPLACED)
        name = node.attribute.name if node.attribute else self.classes[node.label]
        while font.pixelSize() > 10 and QFontMetricsF(font).horizontalAdvance(name) > WIDTH - 8:
            font.setPixelSize(font.pixelSize() - 1)
        ink = theme.muted if fate.is_gone or not node.weight else theme.ink
        write(painter, QRectF(box.left() + 4, box.top() + 3, WIDTH - 8, 18), name, font, ink)

        row, cases = QRectF(box.left() + 10, box.top() + 21, WIDTH - 20, 14), amount(node.weight)
        write(painter, row, cases, theme.small, theme.muted, Qt.AlignRight)
        length = max(row.width() - max(self._metrics.horizontalAdvance(cases), 14) - 6, 0)
        painter.setOpacity(0.45 if fate.is_gone else 1)
        paint_shares(painter, QRectF(row.left(), row.center().y() - 2.5, length, 5), node, self.colours, theme.faint)
        painter.setOpacity(1)

    def _paint_marks(self, painter: QPainter, place: Place) -> None:
        theme, node, box, fate = self.theme, place.node, self.card(place), self._fate(place)
        marks = [] if fate in (Fate.KEPT, Fate.CUT_OFF) else [fate]
        if fate is Fate.PRUNED and self.stage.is_raised(node.origin):
            marks.append(Fate.GRAFTED)
        for position, mark in enumerate(marks):
            theme.badge(painter, box.topRight() + QPointF(-5 - 17 * position, -1), mark)
        if self.path.get(node.origin, 1) < 1 or (node.origin in self.path and not node.children):
            text = percent(self.path[node.origin])
            tag = QRectF(box.left() - 4, box.top() - 9, self._bold_metrics.horizontalAdvance(text) + 9, 14)
            pill(painter, tag, theme.path, theme.paper)
            write(painter, tag, text, theme.small_bold, theme.paper)
        if not node.children:
            return
        handle = self.handle(place)
        pill(painter, handle, theme.paper, theme.line)
        if place.children:
            painter.setPen(pen(theme.muted, 1.3))
            painter.drawLine(QLineF(handle.center() - QPointF(3, 0), handle.center() + QPointF(3, 0)))
            return
        left = handle.left() + 4
        for kind, text, width in self._hidden(node):
            colour = theme.colour_of(kind) if kind else theme.ink
            if kind:
                painter.save()
                painter.translate(left + 8, handle.center().y())
                painter.scale(0.8, 0.8)
                glyph(painter, QPointF(), kind, colour)
                painter.restore()
            write(painter, QRectF(left, handle.top(), width, 14), text, theme.small_bold, colour, Qt.AlignRight)
            left += width

    def hidden_marks(self, node: Node) -> dict[Fate, int]:
        """How many nodes below this one were pruned, and how many grafted."""
        start, stop = node.number + 1, node.number + size_of(node)
        return {mark: before[stop] - before[start] for mark, before in self._marks_before.items()}

    def _hidden(self, node: Node) -> list[tuple[Fate | None, str, float]]:
        """The parts of a folded test's handle, each with its width."""
        parts: list[tuple[Fate | None, str]] = [(None, f"+{_brief(size_of(node) - 1)}")]
        parts += [(mark, _brief(count)) for mark, count in self.hidden_marks(node).items() if count]
        return [(mark, text, self._bold_metrics.horizontalAdvance(text) + (13 if mark else 1)) for mark, text in parts]

    def _paint_more(self, painter: QPainter, place: Place) -> None:
        box = self.card(place).adjusted(0, 9, 0, -9)
        pill(painter, box, self.theme.card, self.theme.line)
        write(painter, box, f"{place.more:,} more…", self.theme.small, self.theme.selected)

    def _paint_way_up(self, painter: QPainter) -> None:
        box, top = self.way_up(), self.places[0]
        painter.setPen(pen(self.theme.line, 3))
        painter.drawLine(QLineF(box.center(), self.card(top).center()))
        pill(painter, box, self.theme.card, self.theme.line)
        text = f"{counted(top.node.depth, 'level')} above…"
        write(painter, box, text, self.theme.small, self.theme.selected)


def _brief(count: int) -> str:
    return str(count) if count < 1000 else f"{count / 1000:.{int(count < 9950)}f}k"


def _arrow_head(painter: QPainter, line: QPainterPath, distance: float, colour: QColor) -> None:
    """Points back to the line's start, with its tip at that distance along it."""
    tip, base = (line.pointAtPercent(line.percentAtLength(distance + more)) for more in (-3, 10))
    wing = QPointF(base.y() - tip.y(), tip.x() - base.x()) / 1.9
    painter.setPen(Qt.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, base + wing, base - wing]))
