"""The table in which a row is chosen."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QModelIndex, Qt, Signal
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTableView
from Orange.data import Variable
from Orange.widgets.utils.itemmodels import AbstractSortTableModel

from ...common.wording import one_line
from ...explain.rows import ExplainedRows
from ..shared.tables import RowsView
from ..shared.text import shortened

_PREDICTION, _PROBABILITY = 1, 2
_LONGEST_TEXT, _WIDEST, _COLUMNS_FITTED = 200, 190, 40


class _Column(NamedTuple):
    heading: str
    is_number: bool
    text: Callable[[int], str]
    #: What to sort by.
    keys: Callable[[], np.ndarray]


def _columns_of(rows: ExplainedRows) -> list[_Column]:
    data, target, shares, ends = rows.data, rows.target, rows.probabilities, rows.deciders

    def text_in(variable: Variable, row: int) -> str:
        return str(data[row][variable])

    def keys_in(variable: Variable) -> np.ndarray:
        return data.get_column(variable).astype(float if variable.is_primitive() else str)

    name = rows.probability_name
    sure = [] if shares is None else [_Column(name, True, lambda row: f"{shares[row]:.1%}", lambda: shares)]
    decided = [] if ends is None else [_Column(rows.decider_name, True, lambda row: str(ends[row]), lambda: ends)]
    return [
        _Column("Row", True, lambda row: str(row + 1), lambda: np.arange(len(data))),
        _Column("Prediction", target.is_number, lambda row: target.answer(rows.labels[row]), lambda: rows.labels),
        *sure,
        *decided,
        *(
            _Column(each.name, each.is_continuous, partial(text_in, each), partial(keys_in, each))
            for each in (*data.domain.class_vars, *data.domain.metas, *data.domain.attributes)
        ),
    ]


class _Cells(AbstractSortTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self._rows: ExplainedRows | None = None
        self._columns: list[_Column] = []

    def set_rows(self, rows: ExplainedRows | None) -> None:
        self.beginResetModel()
        self._rows, self._columns = rows, _columns_of(rows) if rows else []
        self.resetSorting()
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self._rows is None or (parent is not None and parent.isValid()) else len(self._rows.labels)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self._columns)

    def sortColumnData(self, column: int) -> np.ndarray:
        return self._columns[column].keys()

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        is_heading = orientation == Qt.Horizontal and role == Qt.DisplayRole and section < len(self._columns)
        return one_line(self._columns[section].heading) if is_heading else None

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        assert self._rows
        column = self._columns[index.column()]
        if role == Qt.DisplayRole:
            return one_line(shortened(column.text(self.row_at(index.row())), _LONGEST_TEXT))
        if role == Qt.DecorationRole and index.column() == (_PROBABILITY if self._rows.target.rated else _PREDICTION):
            row, shares = self.row_at(index.row()), self._rows.probabilities
            return QColor(*self._rows.target.color_of(self._rows.labels[row], None if shares is None else shares[row]))
        if role == Qt.TextAlignmentRole:
            return Qt.AlignVCenter | (Qt.AlignRight if column.is_number else Qt.AlignLeft)
        return None

    def row_at(self, place: int) -> int:
        return int(self.mapToSourceRows(place))


class RowTable(RowsView):
    #: The position in the data of the row that has been chosen.
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(selectionMode=QTableView.SingleSelection, wordWrap=False)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.horizontalHeader().setSortIndicator(-1, Qt.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._on_selection)

    def present(self, rows: ExplainedRows | None) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.AscendingOrder)
        self.cells.set_rows(rows)
        for column in range(min(self.cells.columnCount(), _COLUMNS_FITTED)):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column), _WIDEST))
        if rows:  # The last rows have the longest numbers.
            self.setColumnWidth(
                0, max(self.columnWidth(0), self.fontMetrics().horizontalAdvance(f"{len(rows.data)}000"))
            )

    def choose(self, row: int) -> None:
        self.setCurrentIndex(self.cells.index(int(self.cells.mapFromSourceRows(row)), 0))

    def _on_selection(self) -> None:
        for span in self.selectionModel().selection():
            self.chosen.emit(self.cells.row_at(span.top()))
