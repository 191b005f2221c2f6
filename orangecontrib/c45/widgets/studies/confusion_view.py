"""A method's confusion matrix, with each class's recall."""

from typing import Any

import numpy as np
import pandas as pd
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QHeaderView, QLabel, QTableView, QVBoxLayout, QWidget

from ..shared.text import as_html

#: With more classes than this the columns are numbered, since their names would not fit.
_MOST_NAMED = 6
_RIGHT, _WRONG = (0, 114, 178), (213, 94, 0)


class _Cells(QAbstractTableModel):
    """The recall comes first, so that it shows however many classes there are."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.fill(pd.DataFrame())

    def fill(self, confusion: pd.DataFrame) -> None:
        self.beginResetModel()
        self.names, self.weights = list(confusion.index), confusion.to_numpy(float)
        self.totals = self.weights.sum(axis=1)
        self.form = ",.0f" if np.allclose(self.weights, self.weights.round(), rtol=0) else ",.1f"
        if 0 < self.weights.max(initial=0) < 1:  # Row weights may sum to 1.
            self.form = ".2g"
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = None) -> int:
        return 0 if parent and parent.isValid() else len(self.names)

    def columnCount(self, parent: QModelIndex = None) -> int:
        return self.rowCount(parent) and len(self.names) + 1

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        is_column = orientation == Qt.Horizontal
        at = section - is_column
        if not 0 <= at < len(self.names):
            return "Recall (%)" if role == Qt.DisplayRole else None
        text = self.names[at]
        if len(self.names) > _MOST_NAMED:
            text = str(at + 1) if is_column else f"{at + 1}. {text}"
        return {Qt.DisplayRole: text, Qt.ToolTipRole: as_html(self.names[at])}.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        actual, predicted = index.row(), index.column() - 1
        if role == Qt.TextAlignmentRole:
            return Qt.AlignCenter
        if not self.totals[actual]:
            return None
        weight = self.weights[actual, actual if predicted < 0 else predicted]
        share = weight / self.totals[actual]
        if predicted < 0:
            return f"{100 * share:.1f}" if role == Qt.DisplayRole else None
        if role == Qt.BackgroundRole and weight:
            return QColor(*(_RIGHT if actual == predicted else _WRONG), int(20 + 100 * share))
        if role == Qt.ToolTipRole:
            return as_html(f"{share:.1%} of {self.names[actual]} is predicted as {self.names[predicted]}")
        return (format(weight, self.form) if weight else "0") if role == Qt.DisplayRole else None


class ConfusionView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.caption = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.cells = _Cells(self)
        self.table = QTableView(selectionMode=QTableView.NoSelection, wordWrap=False, cornerButtonEnabled=False)
        self.table.setTabKeyNavigation(False)
        self.table.setModel(self.cells)
        across, down, letter = self.table.horizontalHeader(), self.table.verticalHeader(), self.fontMetrics()
        across.setSectionResizeMode(QHeaderView.ResizeToContents)
        across.setResizeContentsPrecision(50)
        across.setMaximumSectionSize(24 * letter.averageCharWidth())
        down.setDefaultSectionSize(letter.lineSpacing() + 6)
        down.setMaximumWidth(34 * letter.averageCharWidth())
        for header in (across, down):
            header.setTextElideMode(Qt.ElideMiddle)
        layout = QVBoxLayout(self)
        layout.addWidget(self.caption)
        layout.addWidget(self.table)
        self.clear()

    def clear(self) -> None:
        self.caption.setText("Choose a method to see its confusion matrix.")
        self.cells.fill(pd.DataFrame())

    def fill(self, title: str, confusion: pd.DataFrame) -> None:
        self.caption.setText(f"{title}: cases per repeat. Rows are actual classes, and columns are predicted ones.")
        letters = 3 if len(confusion) > _MOST_NAMED else 10
        self.table.horizontalHeader().setMinimumSectionSize(letters * self.fontMetrics().averageCharWidth())
        self.cells.fill(confusion)

    def texts(self) -> list[list[str]]:
        """The headings, then a row for each class."""
        cells, columns = self.cells, range(self.cells.columnCount())
        rows = [
            [cells.headerData(row, Qt.Vertical), *(cells.index(row, at).data() or "" for at in columns)]
            for row in range(cells.rowCount())
        ]
        return [["Actual", *(cells.headerData(at, Qt.Horizontal) for at in columns)], *rows] if rows else []
