"""One tree on screen: scrolling, folding, selecting, and the movement of its cards."""

from collections.abc import Mapping

from AnyQt.QtCore import QEasingCurve, QEvent, QPoint, QRectF, Qt, QVariantAnimation, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QToolTip

from ...nodes.layout import Place
from ...nodes.trees import Node
from ..shared.painting import paint_notice
from .drawing import MARGIN, Drawing, key_of
from .folding import Folding

#: The scale at which the tests that open by themselves fill the view.
_READABLE = 0.75
#: A tree of no more nodes than this opens in full.
_SMALL = 17
#: A row with many unknown values reaches much of the tree. Only the ways to its heaviest leaves are opened.
_MOST_PATH_ENDS = 8


class TreeView(QGraphicsView):
    #: The number of the node that the user chose, or None.
    chosen = Signal(object)
    zoom_asked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self.folding = Folding()
        #: What stands in place of a tree.
        self.notice = ""
        self._pressed_at: QPoint | None = None
        self._target: int | None = None
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.NoFrame)
        self.setAlignment(Qt.AlignHCenter | Qt.AlignTop)
        self.setDragMode(QGraphicsView.ScrollHandDrag)
        self.setViewportUpdateMode(QGraphicsView.FullViewportUpdate)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 160)
        self._motion = QVariantAnimation(self, startValue=1.0, endValue=0.0, duration=320)
        self._motion.setEasingCurve(QEasingCurve.InOutCubic)
        self._motion.valueChanged.connect(self._move_cards)

    def clear(self) -> None:
        self.drawing, self.folding = None, Folding()
        self.rescale(_READABLE)
        self.setSceneRect(QRectF(0, 0, 1, 1))
        self.viewport().update()

    def present(self, drawing: Drawing, needed: list[Node], path: Mapping[int, float], animate: bool) -> None:
        """Shows a drawing with the `needed` nodes and a row's path unfolded, and scrolls to the first of them."""
        heaviest = sorted(path, key=lambda number: -path[number])
        on_path = [node for node in map(drawing.node, heaviest) if node]
        ends = [node for node in on_path if not node.children][:_MOST_PATH_ENDS]
        needed = needed + ends
        drawing.path = path
        if not self.folding.is_manual:
            self.folding.top = None
        self.folding.reveal(needed)
        if not self.folding.is_manual and len(drawing.nodes) <= _SMALL:
            self.folding.opened = {node.origin: _SMALL for node in drawing.tree.nodes if node.children}
        elif not self.folding.is_manual:
            scale = max(self.transform().m11(), _READABLE) if needed else _READABLE
            room = self.size() * (0 if path else 1 / scale)  # A path needs the room for itself.
            width, height = room.width() - 2 * MARGIN, room.height() - 3 * MARGIN
            drawing.cards.open_to_fit(self.folding, width, height)
        self._rearrange(drawing, animate, needed[0].origin if needed else None)

    def _rearrange(self, drawing: Drawing, animate: bool, target: int | None, hold: bool = False) -> None:
        """With `hold`, the target stays where it is on the screen."""
        old = self.drawing
        were = {key_of(place): self.mapFromScene(old.card(place).center()) for place in old.places} if old else {}
        self._motion.stop()
        self.drawing, self._target, drawing.to_go = drawing, target, 0.0
        drawing.arrange(self.folding)
        self.setSceneRect(drawing.bounds)
        if place := drawing.place_of(target):
            if hold and key_of(place) in were:
                shift = self.mapFromScene(drawing.card(place).center()) - were[key_of(place)]
                for bar, by in ((self.horizontalScrollBar(), shift.x()), (self.verticalScrollBar(), shift.y())):
                    bar.setValue(bar.value() + by)
            self._scroll_to(place)
        elif not old:
            self.centerOn(0, drawing.bounds.top())
        if animate and self.isVisible():
            drawing.departures = {key: self.mapToScene(point) for key, point in were.items()}
            drawing.to_go = 1.0
            self._motion.start()
        self.viewport().update()

    def rescale(self, scale: float) -> None:
        self.setTransform(QTransform.fromScale(scale, scale))
        if self.drawing and (place := self.drawing.place_of(self._target)):
            self._scroll_to(place)

    def _scroll_to(self, place: Place) -> None:
        assert self.drawing
        family = self.drawing.card(place)
        for child in place.children[:3]:
            family = family.united(self.drawing.card(child))
        whole = self.drawing.card(place).united(self.drawing.card(self.drawing.places[0]))
        if whole.height() * self.transform().m22() < self.height() - 72:
            self.ensureVisible(whole, 24, 36)
        for box in (family, self.drawing.card(place)):
            self.ensureVisible(box, 24, 36)

    def _move_cards(self, to_go: float) -> None:
        if self.drawing:
            self.drawing.to_go = to_go
            self.viewport().update()

    def toggle(self, place: Place) -> None:
        assert self.drawing
        if place.more:
            self.folding.show_more(place.node)
        elif place.children:
            self.folding.close(place.node)
        elif place.node.children:
            self.folding.open(place.node)
        self._rearrange(self.drawing, True, None if place.more else place.node.origin, hold=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.drawing:
            paint_notice(self.viewport(), self.notice)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.drawing:
            self.drawing.paint(painter, exposed)

    def _at(self, position: QPoint) -> tuple[Place | None, bool]:
        return self.drawing.at(self.mapToScene(position)) if self.drawing else (None, False)

    def _is_on_way_up(self, position: QPoint) -> bool:
        return self.drawing is not None and self.drawing.way_up().contains(self.mapToScene(position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.pos() if event.button() == Qt.LeftButton else None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed_at, self._pressed_at = self._pressed_at, None
        if not self.drawing or pressed_at is None or (event.pos() - pressed_at).manhattanLength() > 4:
            return
        place, is_handle = self._at(event.pos())
        if self._is_on_way_up(event.pos()):
            top = self.drawing.places[0].node
            self.folding.climb(top)
            self._rearrange(self.drawing, True, top.origin)
        elif place and (is_handle or place.more):
            self.toggle(place)
        else:
            self._choose(place.node if place else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place, is_handle = self._at(event.pos())
        if place and not is_handle and not place.more:
            self.toggle(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons() & Qt.LeftButton:
            is_live = self._at(event.pos())[0] or self._is_on_way_up(event.pos())
            self.viewport().setCursor(Qt.PointingHandCursor if is_live else Qt.OpenHandCursor)

    def _choose(self, node: Node | None) -> None:
        if node or self.folding.revealed:
            self.folding.pin()
        self.chosen.emit(node.origin if node else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = (Qt.Key_Up, Qt.Key_Down, Qt.Key_Left, Qt.Key_Right, Qt.Key_Space)
        if not self.drawing or event.key() not in keys:
            super().keyPressEvent(event)
            return
        node = self.drawing.node(self.drawing.selected)
        if node is None:
            self._choose(self.drawing.places[0].node)
        elif event.key() == Qt.Key_Space:
            if place := self.drawing.place_of(node.origin):
                self.toggle(place)
        elif event.key() == Qt.Key_Up:
            self._choose(node.parent or node)
        elif event.key() == Qt.Key_Down:
            self._choose(node.children[0] if node.children else node)
        elif node.parent:
            siblings, by = node.parent.children, 1 if event.key() == Qt.Key_Right else -1
            self._choose(siblings[(siblings.index(node) + by) % len(siblings)])

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.ControlModifier:
            self.zoom_asked.emit(1.15 ** (event.angleDelta().y() / 120))
        else:
            super().wheelEvent(event)

    def tooltip_at(self, position: QPoint) -> str:
        place, is_handle = self._at(position)
        return self.drawing.tooltip(place, is_handle) if place and self.drawing else ""

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.ToolTip:
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos()), self)
            return True
        return super().viewportEvent(event)
