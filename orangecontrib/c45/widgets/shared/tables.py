"""A table of whole rows, with room between its columns in place of a grid."""

from typing import Any

from AnyQt.QtCore import QModelIndex, QSize
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

PADDING = 6


class Padded(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return super().sizeHint(_inner(option), index) + QSize(2 * PADDING, 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        option.widget.style().drawPrimitive(QStyle.PE_PanelItemViewItem, option, painter, option.widget)
        self.paint_content(painter, _inner(option), index)

    def paint_content(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().paint(painter, option, index)


def _inner(option: QStyleOptionViewItem) -> QStyleOptionViewItem:
    inner = QStyleOptionViewItem(option)
    inner.rect = option.rect.adjusted(PADDING, 0, -PADDING, 0)
    inner.state &= ~(QStyle.State_HasFocus | QStyle.State_MouseOver)  # No one cell stands out from its row.
    return inner


class RowsView(QTableView):
    def __init__(self, **properties: Any) -> None:
        super().__init__(
            selectionBehavior=QTableView.SelectRows,
            horizontalScrollMode=QTableView.ScrollPerPixel,
            alternatingRowColors=True,
            showGrid=False,
            tabKeyNavigation=False,
            iconSize=QSize(11, 11),
            **properties,
        )
        self.setItemDelegate(Padded(self))
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
