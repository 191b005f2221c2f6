"""A categorical column's cases by class, with a box to tick for each category."""

from collections.abc import Collection

import numpy as np
from AnyQt.QtCore import QModelIndex, QRectF, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QPainter, QStandardItem, QStandardItemModel
from AnyQt.QtWidgets import QHeaderView, QStyleOptionViewItem

from ...data.orders import ranks_of
from ...explain.editing import Tried
from ...nodes.targets import Target
from ..shared.painting import Look, amount, paint_shares
from ..shared.tables import Padded, RowsView


class _Shares(Padded):
    target: Target
    #: [row, class]
    counts: np.ndarray

    def paint_content(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        bar = QRectF(option.rect).adjusted(0, 4, 0, -4)
        paint_shares(painter, bar, self.counts[index.row()], self.target, Look(option.widget).card)


class Categories(RowsView):
    """The ticked categories take the first branch. A click anywhere in a row, or Space, ticks it."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(selectionMode=RowsView.NoSelection, editTriggers=RowsView.NoEditTriggers, wordWrap=False)
        self.rows, self._shares = QStandardItemModel(0, 3, self), _Shares(self)
        self.setModel(self.rows)
        self.setItemDelegateForColumn(2, self._shares)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.pressed.connect(self._toggle)
        self.doubleClicked.connect(self._toggle)

    def present(self, tried: Tried, target: Target, ticked: Collection[str]) -> None:
        """Categories that the node lacks are listed too, since later data may have them."""
        variable, distribution = tried.variable, tried.distribution
        counts, present = np.zeros((len(variable.values), len(distribution.unknown))), distribution.values.astype(int)
        counts[present], ranks = distribution.counts, ranks_of(variable)
        order = np.argsort(counts.sum(axis=1) == 0 if ranks is None else ranks, kind="stable")
        self._shares.target, self._shares.counts, ticked = target, counts[order], set(ticked)
        self.rows.setRowCount(0)
        self.rows.setHorizontalHeaderLabels(["First branch", "Cases", target.name])
        for category in order:
            name, cases = QStandardItem(variable.values[category]), QStandardItem(amount(counts[category].sum()))
            name.setCheckState(Qt.Checked if name.text() in ticked else Qt.Unchecked)
            cases.setTextAlignment(Qt.AlignRight | Qt.AlignVCenter)
            self.rows.appendRow([name, cases, QStandardItem()])

    def ticked(self) -> list[str]:
        names = (self.rows.item(row) for row in range(self.rows.rowCount()))
        return [name.text() for name in names if name.checkState() == Qt.Checked]

    def _toggle(self, index: QModelIndex) -> None:
        if name := self.rows.item(index.row()):
            name.setCheckState(Qt.Unchecked if name.checkState() == Qt.Checked else Qt.Checked)
            self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key_Space:
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)
