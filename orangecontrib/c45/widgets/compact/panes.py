"""The curve and the tree side by side, and the picture of both that is saved."""

from AnyQt.QtCore import QRectF, QSignalBlocker, QSizeF, Qt, Signal
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QComboBox, QFrame, QGraphicsScene, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from ...common.wording import leaves_text
from ...learners.compact.model import CompactTreeModel
from ..shared.painting import STRIP, Picture, Strip
from ..trees.drawing import Drawing
from ..trees.panel import TreePanel
from .curve import Curve
from .frontier import TITLES, Frontier


class TreePane(TreePanel):
    def __init__(self) -> None:
        super().__init__(["Tree"])
        self.model: CompactTreeModel | None = None
        (self.view,) = self.views
        self._selected: int | None = None
        self.view.chosen.connect(self._select)

    def present(self, model: CompactTreeModel | None, notice: str) -> None:
        """The notice stands in for a model."""
        self.view.notice = notice
        if model is not self.model or model is None:
            self.model, self._selected = model, None
            self.clear()
            self.redraw()
            self.rescale()

    def _select(self, number: int | None) -> None:
        self._selected = number
        self.redraw()

    def redraw(self) -> None:
        if model := self.model:
            self.titles = [(f"The tree of {leaves_text(model.leaf_count())}", f"depth {model.depth():,}")]
            drawing = Drawing(model.named_tree, self.look)
            drawing.selected = self._selected
            self.view.present(drawing, list(filter(None, [drawing.node(self._selected)])), {}, False)


class Panes(QSplitter):
    measure_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(Qt.Horizontal, childrenCollapsible=False, frameShape=QFrame.StyledPanel, handleWidth=2)
        self.curve, self.tree, self._picture = Curve(), TreePane(), Picture(self)
        self.measures = QComboBox(toolTip="The measure to plot.", sizeAdjustPolicy=QComboBox.AdjustToContents)
        self.measures.currentIndexChanged.connect(lambda: self.measure_chosen.emit(self.measures.currentData()))
        row, column = QHBoxLayout(heading := Strip(self._paint_heading)), QVBoxLayout(left := QWidget(), spacing=1)
        row.setContentsMargins(0, 0, 6, 0)
        row.addWidget(self.measures, 0, Qt.AlignRight)
        self.measures.hide()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(heading)
        column.addWidget(self.curve)
        self.addWidget(left)
        self.addWidget(self.tree)
        self.setSizes([3700, 6300])  # Qt shares the width out in these proportions.

    def present_curve(self, frontier: Frontier | None, measure: str, place: int) -> None:
        with QSignalBlocker(self.measures):
            if frontier is not self.curve.frontier:
                self.measures.clear()
                for name in frontier.measures if frontier else ():
                    self.measures.addItem(TITLES[name], name)
            self.measures.setCurrentIndex(self.measures.findData(measure))
        self.measures.setVisible(self.measures.count() > 1)
        self.curve.present(frontier, measure, place)
        self.widget(0).update()

    def _paint_heading(self, painter: QPainter, box: QRectF) -> None:
        title = f"{TITLES[self.curve.measure]} by size"
        self.tree.look.paint_heading(painter, box, title, "", self.curve.frontier is not None)

    @property
    def picture(self) -> QGraphicsScene | None:
        if self.tree.model is None:
            return None
        plot, tree = QRectF(self.curve.viewport().rect()), self.tree.whole_size()

        def paint(painter: QPainter, whole: QRectF) -> None:
            self._paint_heading(painter, QRectF(0, 0, plot.width(), STRIP))
            self.curve.render(painter, plot.translated(0, STRIP))
            self.tree.paint_whole(painter, whole.adjusted(plot.width(), 0, 0, 0))

        size = QSizeF(plot.width() + tree.width(), max(plot.height() + STRIP, tree.height()))
        return self._picture.show(size, paint, self.tree.look.paper)
