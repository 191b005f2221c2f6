"""The curve and the tree side by side, and the picture of both that is saved."""

from AnyQt.QtCore import QLineF, QRectF, Qt
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QSplitter

from ..shared.painting import Painted, pen
from .curve_pane import CurvePane
from .tree_pane import TreePane


class Panes(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Horizontal, childrenCollapsible=False, frameShape=QFrame.StyledPanel, handleWidth=2)
        self.curve, self.tree = CurvePane(), TreePane()
        self._picture = QGraphicsScene(self)
        for pane in (self.curve, self.tree):
            self.addWidget(pane)
        self.setSizes([3700, 6300])  # Qt shares the width out in these proportions.

    @property
    def picture(self) -> QGraphicsScene | None:
        if self.tree.model is None:
            return None
        curve, tree = self.curve, self.tree

        def paint(painter: QPainter, whole: QRectF) -> None:
            painter.save()
            curve.paint(painter)
            painter.translate(curve.width(), 0)
            tree.paint(painter)
            painter.setPen(pen(tree.look.faint))
            painter.drawLine(QLineF(0, 0, 0, whole.height()))
            painter.restore()

        self._picture.clear()
        self._picture.setBackgroundBrush(tree.look.paper)
        self._picture.addItem(Painted(QRectF(0, 0, curve.width() + tree.width(), tree.height()), paint))
        return self._picture
