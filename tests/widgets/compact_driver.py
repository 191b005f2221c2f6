"""Drives the Compact Tree widget."""

import numpy as np
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtWidgets import QApplication
from search_driver import SearchRig

from orangecontrib.c45.widgets.owcompacttree import OWCompactTree


class Rig(SearchRig):
    def __init__(self, ui, data=None, **settings):
        super().__init__(ui, OWCompactTree, data, settings)
        self.curve, self.tree = self.widget.panes.curve, self.widget.panes.pane
        self.leaves = self.widget.fields["max_leaves"]

    def said(self, group):
        return "\n".join(map(str, getattr(self.widget, group).active))

    def spot(self, leaves, score=0):
        QApplication.processEvents()
        return self.curve.mapFromScene(self.curve.panel.vb.mapViewToScene(QPointF(np.log10(leaves), score)))

    def drawn(self, kind):
        return [item for item in self.curve.panel.items if isinstance(item, kind)]

    def mouse(self, kind, leaves):
        point = QPointF(self.spot(leaves).x(), self.curve.height() / 2)
        button = Qt.NoButton if kind == QEvent.MouseMove else Qt.LeftButton
        held = Qt.NoButton if kind == QEvent.MouseButtonRelease else Qt.LeftButton
        QApplication.sendEvent(self.curve.viewport(), QMouseEvent(kind, point, point, button, held, Qt.NoModifier))
