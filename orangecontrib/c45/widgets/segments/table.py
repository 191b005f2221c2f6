"""The sortable table of segments."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from AnyQt.QtGui import QFont, QResizeEvent
from AnyQt.QtWidgets import QTableView

from ...explain.segments import CheckedRows
from ..shared.painting import amount
from ..shared.tables import RowsView
from ..shared.text import shortened, wrapped

_CONDITION = 1
#: In letters.
_NARROWEST_CONDITION, _LONGEST_CONDITION = 30, 1000
#: Past so many segments, measuring each would be slow, and a condition is cut to one line.
_MOST_WRAPPED = 100


class Column(NamedTuple):
    title: str
    #: The frame's column by which it sorts.
    key: str
    text: Callable[[Any], str]
    tip: str


def columns_of(checked: CheckedRows) -> list[Column]:
    """Each `text` takes a row of the frame."""
    rate, kind = checked.rate_text, checked.rate_name.split()[0]

    def interval(row: Any) -> str:
        return "" if np.isnan(row.low) else f"{rate(row.low)} to {rate(row.high)}"

    def mark(row: Any) -> str:
        is_higher = row.rate > row.train_rate if checked.has_target else row.shift > 0
        return ("▲ higher" if is_higher else "▼ lower") * bool(row.differs)

    columns = [
        Column(checked.noun, "segment", lambda row: str(row.segment), "The number of the segment."),
        Column("Condition", "condition", lambda row: shortened(row.condition, _LONGEST_CONDITION), "Its rows."),
        Column("Training\ncases", "train_cases", lambda row: amount(row.train_cases), "The weight of its rows then."),
        Column("Cases", "cases", lambda row: amount(row.cases), "The weight of its rows now."),
        Column(
            "Shift", "shift", lambda row: f"{100 * row.shift:+z.1f}", "The change in its share, in percentage points."
        ),
    ]
    if checked.has_target:
        name = checked.rate_name
        columns += [
            Column(f"Training\n{kind.lower()}", "train_rate", lambda row: rate(row.train_rate), f"{name} then."),
            Column(kind, "rate", lambda row: rate(row.rate), f"{name} now."),
            Column("95% interval", "low", interval, "Where the true value now is likely to lie."),
        ]
    if checked.frame["lift"].notna().any():
        tip = f"Its {kind.lower()}, divided by that of all rows."
        columns.append(Column("Lift", "lift", lambda row: f"{row.lift:.2f}".replace("nan", ""), tip))
    return [*columns, Column("Differs", "differs", mark, "Whether it differs from training by more than luck.")]


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self.rows: list[Any] = []

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, side: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if side != Qt.Horizontal or not 0 <= section < len(self.columns):
            return None
        return {Qt.DisplayRole: self.columns[section].title, Qt.ToolTipRole: wrapped(self.columns[section].tip)}.get(
            role
        )

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == Qt.DisplayRole:
            return column.text(row)
        if role == Qt.ToolTipRole and index.column() == _CONDITION:
            return wrapped(column.text(row))
        if role == Qt.TextAlignmentRole:
            return int(Qt.AlignVCenter | (Qt.AlignLeft if column.key in ("condition", "differs") else Qt.AlignRight))
        if role == Qt.FontRole and row.differs:
            font = QFont()
            font.setBold(True)
            return font
        return None


class SegmentTable(RowsView):
    #: The user has selected other segments.
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(selectionMode=QTableView.ExtendedSelection, verticalScrollMode=QTableView.ScrollPerPixel)
        self.cells, self._is_presenting = _Cells(self), False
        self._checked: CheckedRows | None = None
        self.setModel(self.cells)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(100)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._list(self.selected()))
        self.selectionModel().selectionChanged.connect(lambda: self._is_presenting or self.chosen.emit())

    def present(self, checked: CheckedRows | None, selected: Iterable[int] = ()) -> None:
        self._checked = checked
        self._list(selected)

    def _list(self, selected: Iterable[int]) -> None:
        cells, header, self._is_presenting = self.cells, self.horizontalHeader(), True
        cells.beginResetModel()
        cells.columns, cells.rows = columns_of(self._checked) if self._checked else [], []
        if self._checked:
            section, rises = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.AscendingOrder
            key = cells.columns[section if 0 <= section < len(cells.columns) else 0].key
            cells.rows = list(self._checked.frame.sort_values(key, ascending=rises, kind="stable").itertuples())
        cells.endResetModel()
        self.resizeColumnsToContents()
        self._fill_width()
        self.select(selected)
        self._is_presenting = False

    def select(self, numbers: Iterable[int]) -> None:
        selection, wanted = QItemSelection(), set(numbers)
        is_wanted = [row.segment in wanted for row in self.cells.rows]
        for first, stop in np.flatnonzero(np.diff([False, *is_wanted, False])).reshape(-1, 2).tolist():
            selection.select(self.cells.index(first, 0), self.cells.index(stop - 1, len(self.cells.columns) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)

    def selected(self) -> list[int]:
        """The segments' numbers."""
        spans = self.selectionModel().selection()
        return sorted({row.segment for span in spans for row in self.cells.rows[span.top() : span.bottom() + 1]})

    def _fill_width(self) -> None:
        room = self.viewport().width() - self.horizontalHeader().length() + self.columnWidth(_CONDITION)
        self.setColumnWidth(_CONDITION, max(room, _NARROWEST_CONDITION * self.fontMetrics().averageCharWidth()))
        self.setWordWrap(len(self.cells.rows) <= _MOST_WRAPPED)
        if self.wordWrap():
            self.resizeRowsToContents()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_width()
