"""A table of whole rows, with room between its columns in place of a grid."""

from collections.abc import Iterable
from typing import Any

from AnyQt.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from AnyQt.QtGui import QPainter, QResizeEvent
from AnyQt.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

PADDING = 6
#: The column of the conditions in a `ConditionsView`.
CONDITIONS = 1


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

    def texts(self, most: int | None = None) -> list[list[str]]:
        """The headings, then the rows in the order shown."""
        cells, columns = self.model(), range(self.model().columnCount())
        rows = [[cells.index(row, at).data().strip() for at in columns] for row in range(cells.rowCount())[:most]]
        return [[cells.headerData(at, Qt.Horizontal) for at in columns], *rows]


class ConditionsView(RowsView):
    """Several rows can be selected, and their conditions take the width that the other columns leave."""

    #: In average letters.
    NARROWEST: int
    #: The selection has changed. A subclass blocks this while it fills the table.
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(selectionMode=QTableView.ExtendedSelection, verticalScrollMode=QTableView.ScrollPerPixel)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.chosen.emit()

    def select_places(self, places: Iterable[int]) -> None:
        cells, selection, wanted = self.model(), QItemSelection(), set(places)
        # Qt is slow with a range for each row, so neighbours share one.
        firsts, lasts = (sorted(place for place in wanted if place + step not in wanted) for step in (-1, 1))
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(cells.index(first, 0), cells.index(last, cells.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)

    def selected_places(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def fill_width(self) -> None:
        """Qt's own stretching would squeeze the conditions to nothing in a narrow window."""
        room = self.viewport().width() - self.horizontalHeader().length() + self.columnWidth(CONDITIONS)
        self.setColumnWidth(CONDITIONS, max(room, self.NARROWEST * self.fontMetrics().averageCharWidth()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fill_width()
