"""The curve and a model side by side, and the picture of both that is saved."""

from typing import Any

from AnyQt.QtCore import QPoint, QRectF, QSizeF, Qt, Signal
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from ..controls.fields import Choice
from ..shared.painting import STRIP, Look, Picture, Strip
from .curve import Curve
from .frontier import TITLES, Frontier


class Panes(QSplitter):
    """The pane of the model has `model`, `present`, `whole_size` and `paint_whole`."""

    measure_chosen = Signal(str)

    def __init__(self, pane: Any, counts: str) -> None:
        super().__init__(Qt.Horizontal, childrenCollapsible=False, frameShape=QFrame.StyledPanel, handleWidth=2)
        self.curve, self.pane, self._picture = Curve(counts), pane, Picture(self)
        self.measures = Choice({}, toolTip="The measure to plot.", sizeAdjustPolicy=Choice.AdjustToContents)
        self.measures.changed.connect(lambda: self.measure_chosen.emit(self.measures.value()))
        row, column = QHBoxLayout(heading := Strip(self._paint_heading)), QVBoxLayout(left := QWidget(), spacing=1)
        row.setContentsMargins(0, 0, 6, 0)
        row.addWidget(self.measures, 0, Qt.AlignRight)
        self.measures.hide()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(heading)
        column.addWidget(self.curve)
        self.addWidget(left)
        self.addWidget(self.pane)
        self.setSizes([3700, 6300])  # Qt shares the width out in these proportions.

    def present_curve(self, frontier: Frontier | None, measure: str, place: int) -> None:
        self.measures.offer({name: TITLES[name] for name in frontier.measures} if frontier else {}, measure)
        self.measures.setVisible(self.measures.count() > 1)
        self.curve.present(frontier, measure, place)
        self.widget(0).update()

    def _paint_heading(self, painter: QPainter, box: QRectF) -> None:
        title = f"{TITLES[self.curve.measure]} by size"
        Look(self).paint_heading(painter, box, title, "", self.curve.frontier is not None)

    @property
    def picture(self) -> QGraphicsScene | None:
        return self.drawn(with_model=True) if self.pane.model else None

    def drawn(self, with_model: bool) -> QGraphicsScene:
        plot, beside = QRectF(self.curve.viewport().rect()), self.pane.whole_size() if with_model else QSizeF(0, 0)

        def paint(painter: QPainter, whole: QRectF) -> None:
            self._paint_heading(painter, QRectF(0, 0, plot.width(), STRIP))
            self.curve.viewport().render(painter, QPoint(0, STRIP))  # The view's own `render` crashes an old Qt.
            if with_model:
                self.pane.paint_whole(painter, whole.adjusted(plot.width(), 0, 0, 0))

        size = QSizeF(plot.width() + beside.width(), max(plot.height() + STRIP, beside.height()))
        return self._picture.show(size, paint, Look(self).paper)
