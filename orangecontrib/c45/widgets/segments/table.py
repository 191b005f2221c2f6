"""The sortable table of segments."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QSignalBlocker,
    Qt,
)
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QTableView

from ...explain.segments import CheckedRows
from ..shared.painting import amount
from ..shared.tables import CONDITIONS, ConditionsView
from ..shared.text import shortened, wrapped

#: In letters.
_LONGEST_CONDITION = 1000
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
        column = self.columns[section]
        return {Qt.DisplayRole: column.title, Qt.ToolTipRole: wrapped(column.tip)}.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == Qt.DisplayRole:
            return column.text(row)
        if role == Qt.ToolTipRole and index.column() == CONDITIONS:
            return wrapped(column.text(row))
        if role == Qt.TextAlignmentRole:
            return int(Qt.AlignVCenter | (Qt.AlignLeft if column.key in ("condition", "differs") else Qt.AlignRight))
        if role == Qt.FontRole and row.differs:
            font = QFont()
            font.setBold(True)
            return font
        return None


class SegmentTable(ConditionsView):
    NARROWEST = 30

    def __init__(self) -> None:
        super().__init__()
        self.cells = _Cells(self)
        self._checked: CheckedRows | None = None
        self.setModel(self.cells)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(100)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._list(self.selected()))

    def present(self, checked: CheckedRows | None, selected: Iterable[int] = ()) -> None:
        self._checked = checked
        self._list(selected)

    def _list(self, selected: Iterable[int]) -> None:
        cells, header = self.cells, self.horizontalHeader()
        cells.beginResetModel()
        cells.columns, cells.rows = columns_of(self._checked) if self._checked else [], []
        if self._checked:
            section, rises = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.AscendingOrder
            key = cells.columns[section if 0 <= section < len(cells.columns) else 0].key
            cells.rows = list(self._checked.frame.sort_values(key, ascending=rises, kind="stable").itertuples())
        cells.endResetModel()
        self.resizeColumnsToContents()
        self.fill_width()
        with QSignalBlocker(self):
            self.select(selected)

    def select(self, numbers: Iterable[int]) -> None:
        wanted = set(numbers)
        self.select_places(place for place, row in enumerate(self.cells.rows) if row.segment in wanted)

    def selected(self) -> list[int]:
        """The segments' numbers."""
        return sorted(self.cells.rows[place].segment for place in self.selected_places())

    def fill_width(self) -> None:
        super().fill_width()
        self.setWordWrap(len(self.cells.rows) <= _MOST_WRAPPED)
        if self.wordWrap():
            self.resizeRowsToContents()
