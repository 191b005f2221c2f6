"""The sortable table of Compare Pruning, with its significance marks."""

import math
from typing import Any

import pandas as pd
from AnyQt.QtCore import QItemSelection, QModelIndex, QSignalBlocker, QSize, Qt, Signal
from AnyQt.QtGui import QPainter, QPalette, QStandardItem, QStandardItemModel
from AnyQt.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...study.measures import RECALL
from ..shared.tables import RowsView
from ..shared.text import as_html
from .measures import DEPTH, ERROR, NODES, Measure, Row

KEY = "▼ lower, ▲ higher than the baseline (corrected t-test, p < 0.05).   ▽ △ by the plain t-test only."
_FIRM, _WEAK = "▼▲", "▽△"
_MARKED = (ERROR, NODES, DEPTH)
_TIMES = {"grow_seconds": "Grow (ms)", "simplify_seconds": "Simplify (ms)"}
_HEADINGS = {
    "Method": "The baseline is in bold.",
    **{measure.heading: "The mean ± the standard deviation over the folds." for measure in _MARKED},
    "Grow (ms)": "The mean time to grow a tree, or to fit another learner.",
    "Simplify (ms)": "The mean time to simplify the grown tree.",
    "Pareto": "Whether no other method is as good in both the chosen measure and size, and better in one.",
}
_ORDER = Qt.UserRole


class _MarkDelegate(QStyledItemDelegate):
    """Gives the mark after the last space a place of its own, so that numbers stay in line with or without one."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(option.fontMetrics.height(), 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        cell, style = QStyleOptionViewItem(option), option.widget.style()
        self.initStyleOption(cell, index)
        numbers, _, cell.text = cell.text.rpartition(" ")
        style.drawControl(QStyle.CE_ItemViewItem, cell, painter, option.widget)
        role = QPalette.HighlightedText if cell.state & QStyle.State_Selected else QPalette.Text
        room = cell.rect.adjusted(0, 0, -cell.fontMetrics.height() - 4, 0)
        style.drawItemText(painter, room, Qt.AlignRight | Qt.AlignVCenter, cell.palette, True, numbers, role)


class ComparisonTable(RowsView):
    """Emits the name in the row that the user chose, or an empty one."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(selectionMode=RowsView.SingleSelection, editTriggers=RowsView.NoEditTriggers, wordWrap=False)
        self.setItemDelegate(QStyledItemDelegate(self))  # So many columns have no room for padding.
        self.cells = QStandardItemModel(0, len(_HEADINGS), self)
        self.cells.setSortRole(_ORDER)
        for column, (heading, tip) in enumerate(_HEADINGS.items()):
            self.cells.setHorizontalHeaderItem(column, item := QStandardItem(heading))
            item.setToolTip(tip)
        self.setModel(self.cells)
        for column, _ in enumerate(_MARKED, 1):
            self.setItemDelegateForColumn(column, _MarkDelegate(self))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeToContents)
        header.setMaximumSectionSize(30 * self.fontMetrics().averageCharWidth())
        header.setStretchLastSection(True)
        header.setSortIndicator(-1, Qt.AscendingOrder)
        self.setSortingEnabled(True)

    def sizeHint(self) -> QSize:
        return QSize(105 * self.fontMetrics().averageCharWidth(), 14 * self.verticalHeader().defaultSectionSize() + 8)

    def clear(self) -> None:
        with QSignalBlocker(self):
            self.cells.setRowCount(0)

    def fill(self, summary: pd.DataFrame, tests: pd.DataFrame, baseline: str, chosen: Measure) -> None:
        """The `chosen` measure takes the place of error."""
        self.clear()
        # A class's name would push the last columns out of sight.
        self.cells.horizontalHeaderItem(1).setText("Recall (%)" if chosen.key.startswith(RECALL) else chosen.heading)
        by_cell = {(test.second, test.measure): test for test in tests.itertuples()}
        for position, row in enumerate(summary.to_dict("records")):
            method = row["method"]
            name = _cell(method, position, as_html(method), Qt.AlignLeft)
            font = self.font()
            font.setBold(method == baseline)
            name.setFont(font)
            measures = [_measure_cell(row, each, by_cell.get((method, each.key))) for each in (chosen, *_MARKED[1:])]
            times = [_time_cell(row[column]) for column in _TIMES]
            front = _cell("✓" if row["pareto"] else "", not row["pareto"], "", Qt.AlignHCenter)
            self.cells.appendRow([name, *measures, *times, front])
        header = self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(_HEADINGS):
            self.cells.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def select(self, name: str) -> None:
        with QSignalBlocker(self):
            self.clearSelection()
            for item in self.cells.findItems(name, Qt.MatchExactly):
                self.setCurrentIndex(item.index())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        rows = self.selectionModel().selectedRows()
        self.chosen.emit(rows[0].data() if rows else "")


def _cell(text: str, order: float, tip: str = "", side: Any = Qt.AlignRight) -> QStandardItem:
    item = QStandardItem(text)
    item.setData(math.inf if math.isnan(order) else float(order), _ORDER)
    item.setTextAlignment(side | Qt.AlignVCenter)
    item.setToolTip(tip)
    return item


def _time_cell(seconds: float) -> QStandardItem:
    return _cell("" if math.isnan(seconds) else f"{1000 * seconds:,.1f}", seconds)


def _measure_cell(row: Row, measure: Measure, test: Any) -> QStandardItem:
    text, mark, tip = measure.text(row), "", ""
    if not row["runs"] and measure not in (NODES, DEPTH):
        text = "failed"
    if test is not None and not math.isnan(test.p):
        if test.mark:
            mark = (_FIRM if test.corrected_mark else _WEAK)[test.difference < 0]
        tip = as_html(f"Against {test.first}\nPaired t-test: p = {test.p:.2g}\nCorrected: p = {test.corrected_p:.2g}")
    return _cell(f"{text} {mark}", row[measure.key], tip)
