"""The two trees side by side, with their headings, the legend, and the picture of it all that is saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from AnyQt.QtCore import QEvent, QLineF, QPointF, QRectF, Signal
from AnyQt.QtGui import QFontMetricsF, QPainter, QResizeEvent
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QGridLayout, QHBoxLayout, QToolButton

from ...explain.replay import Fate, Stage
from ...nodes import Node
from ..shared.painting import STRIP, Painted, Strip, pen, write
from .drawing import Drawing
from .folding import heaviest_branches
from .theme import Theme
from .tree_view import TreeView

GROWN, SIMPLIFIED = range(2)
_LEGEND = {Fate.PRUNED: "Pruned", Fate.CUT_OFF: "Cut off", Fate.GRAFTED: "Grafted", Fate.DISCARDED: "Discarded"}
_LEGEND_TIP = (
    "<b>Pruned:</b> a test that became a leaf.<br/><b>Cut off:</b> was below a pruned test.<br/>"
    "<b>Grafted:</b> raised, with its subtree, to its parent's place.<br/>"
    "<b>Discarded:</b> that parent, and its other branches."
)
#: Below this scale the text is too small, so a larger drawing scrolls.
_SMALLEST_BY_ITSELF = 0.72
#: A saved picture is scaled down to this length, so that its bitmap can be allocated.
_LONGEST_SIDE = 8000


@dataclass(frozen=True)
class Sight:
    """What the two trees show. The sequences have an item for each side."""

    stage: Stage
    titles: Sequence[tuple[str, str]]
    paths: Sequence[Mapping[int, float]]
    #: The side on which a node is selected, and its number.
    selection: tuple[int, int] | None = None
    #: Whether the selected node's branches are unfolded too.
    with_branches: bool = False


class Trees(QFrame):
    #: A side and a node's number, or None.
    chosen = Signal(object)

    def __init__(self) -> None:
        self.sight: Sight | None = None
        super().__init__()
        self.theme = Theme(self)
        #: None while the scale follows the size of the views.
        self._zoom: float | None = None
        self._picture = QGraphicsScene(self)
        self.views = TreeView(), TreeView()
        self.setFrameShape(QFrame.StyledPanel)
        grid = QGridLayout(self, spacing=1)
        grid.setContentsMargins(0, 0, 0, 0)
        for side, view in enumerate(self.views):
            grid.addWidget(Strip(partial(self._paint_heading, side=side)), 0, side)
            grid.addWidget(view, 1, side)
            grid.setColumnStretch(side, 1)
            view.chosen.connect(lambda number, side=side: self.chosen.emit(None if number is None else (side, number)))
            view.zoom_asked.connect(self.zoom)
        legend = Strip(self._paint_legend)
        legend.setToolTip(_LEGEND_TIP)
        grid.addWidget(legend, 2, 0, 1, 2)
        buttons = self._buttons = QHBoxLayout(legend, spacing=0)
        buttons.setContentsMargins(0, 0, 4, 0)
        buttons.addStretch()
        for text, tip, action in (
            ("−", "Zoom out (Ctrl + wheel)", lambda: self.zoom(0.8)),
            ("+", "Zoom in (Ctrl + wheel)", lambda: self.zoom(1.25)),
            ("Fit", "Zoom to show all that is unfolded", self.fit),
        ):
            buttons.addWidget(QToolButton(text=text, toolTip=tip, autoRaise=True, clicked=action))

    def clear(self) -> None:
        self.sight = self._zoom = None
        for view in self.views:
            view.clear()
        self.update()

    def present(self, sight: Sight, animate: bool = False) -> None:
        is_new = self.sight is None or any(self.sight.paths) != any(sight.paths)
        self.sight = sight
        for side, view in enumerate(self.views):
            drawing = view.drawing
            if not drawing or drawing.stage is not sight.stage or drawing.theme is not self.theme:
                drawing = Drawing(sight.stage, side == GROWN, self.theme)
            needed = _needed(sight, side)
            drawing.selected = needed[0].origin if needed else None
            drawing.is_echo = sight.selection is not None and sight.selection[0] != side
            view.present(drawing, needed, sight.paths[side], animate)
        if is_new or _SMALLEST_BY_ITSELF <= self._fitting_scale() < self.views[GROWN].transform().m11():
            self._rescale()
        self.update()

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self.views[GROWN].transform().m11() * factor, 0.1), 3)
        self._rescale()

    def fit(self) -> None:
        self._zoom = max(self._fitting_scale(), 0.1)
        self._rescale()

    def _fitting_scale(self) -> float:
        scales = [1.2]
        for view in self.views:
            if view.drawing:
                bounds = view.drawing.bounds
                scales += [(view.width() - 4) / bounds.width(), (view.height() - 4) / bounds.height()]
        return min(scales)

    def _rescale(self) -> None:
        scale = self._zoom or max(self._fitting_scale(), _SMALLEST_BY_ITSELF)
        for view in self.views:
            view.rescale(scale)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.sight:
            self.present(self.sight)
            self._rescale()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.PaletteChange, QEvent.FontChange):
            self.theme = Theme(self)
            if self.sight:
                self.present(self.sight)

    def _paint_heading(self, painter: QPainter, box: QRectF, side: int) -> None:
        title, note = self.sight.titles[side] if self.sight else (("Grown tree", "Simplified tree")[side], "")
        self.theme.paint_heading(painter, box, title, note, self.sight is not None)

    def _paint_legend(self, painter: QPainter, box: QRectF) -> None:
        theme, left = self.theme, box.left() + 12
        painter.fillRect(box, theme.card)
        widths = [QFontMetricsF(theme.text).horizontalAdvance(text) + 2 for text in _LEGEND.values()]
        room = (box.right() - self._buttons.sizeHint().width() - left - sum(widths)) / len(widths)
        length, before, after = (34, 10, 20) if room >= 64 else (18, 7, 7)
        for (fate, text), width in zip(_LEGEND.items(), widths, strict=True):
            sample = QRectF(left, box.center().y() - 8, length, 16)
            theme.frame(painter, sample, fate, theme.paper, 4)
            if fate is not Fate.CUT_OFF:
                theme.badge(painter, QPointF(sample.right() - 5, sample.center().y()), fate)
            left += length + before
            write(painter, QRectF(left, box.top(), width, box.height()), text, theme.text, theme.ink)
            left += width + after

    @property
    def picture(self) -> QGraphicsScene | None:
        """Both trees as they are unfolded, in full, whatever is scrolled out of view."""
        drawings = [view.drawing for view in self.views if view.drawing]
        if not drawings:
            return None
        widths = [max(drawing.bounds.width(), 380) for drawing in drawings]
        height = max(drawing.bounds.height() for drawing in drawings) + 2 * STRIP

        def paint(painter: QPainter, whole: QRectF) -> None:
            painter.fillRect(whole, self.theme.paper)
            for side, drawing in enumerate(drawings):
                left = side * widths[GROWN]
                self._paint_heading(painter, QRectF(left, 0, widths[side], STRIP), side)
                painter.save()
                painter.translate(left + widths[side] / 2 - drawing.bounds.center().x(), STRIP - drawing.bounds.top())
                drawing.to_go = 0.0
                drawing.paint(painter, drawing.bounds)
                painter.restore()
            painter.setPen(pen(self.theme.faint))
            painter.drawLine(QLineF(widths[GROWN], 0, widths[GROWN], height - STRIP))
            self._paint_legend(painter, QRectF(0, height - STRIP, whole.width(), STRIP))

        item = Painted(QRectF(0, 0, sum(widths), height), paint)
        item.setScale(min(1, _LONGEST_SIDE / max(sum(widths), height)))
        self._picture.clear()
        self._picture.setBackgroundBrush(self.theme.paper)
        self._picture.addItem(item)
        return self._picture


def _needed(sight: Sight, side: int) -> list[Node]:
    """The selected node, or what stands in for it on this side, and then the others that must be on show."""
    if sight.selection is None:
        return []
    stage, number = sight.stage, sight.selection[1]
    node = stage.grown[number] if side == GROWN else stage.stand_in(number)
    needed = [node]
    if side == GROWN and number in stage.heirs:
        needed.append(stage.grown[stage.heirs[number]])
    if sight.with_branches:
        needed += heaviest_branches(node)
    return needed
