"""The table and the plot of Stability."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyqtgraph as pg
from AnyQt.QtCore import QItemSelection, QModelIndex, QRectF, QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QColor, QPainter, QPalette, QStandardItem, QStandardItemModel
from AnyQt.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem

from ...study.stability_result import Stability, percent_of
from ..plots.plot import Axis, Panel, Plot, band_sample, count
from ..plots.scales import padded
from ..shared.tables import Padded, RowsView
from ..shared.text import as_html, wrapped

_HEADINGS = {
    "Column": "The columns that at least one fit tests.",
    "Used": "The share of the fits that test the column.",
    "At the root": "The share of the fits that test it first: at a tree's root, or in the first rule or block.",
}
_VALUE = Qt.UserRole


class _Bar(Padded):
    def paint_content(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        is_selected, cell = bool(option.state & QStyle.State_Selected), option.rect
        role, width = QPalette.HighlightedText if is_selected else QPalette.Text, 3 * option.fontMetrics.height()
        room = cell.adjusted(0, 0, width - cell.width() - 6, 0)
        option.widget.style().drawItemText(
            painter, room, Qt.AlignRight | Qt.AlignVCenter, option.palette, True, index.data(), role
        )
        bar = QRectF(cell.left() + width, cell.center().y() - 4, max(cell.width() - width, 0) * index.data(_VALUE), 10)
        painter.fillRect(bar, option.palette.color(QPalette.HighlightedText if is_selected else QPalette.Highlight))


class ColumnsTable(RowsView):
    """Emits the name of the column that the user chose."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(selectionMode=RowsView.SingleSelection, editTriggers=RowsView.NoEditTriggers, wordWrap=False)
        self.cells = QStandardItemModel(self, sortRole=_VALUE)
        self.cells.setHorizontalHeaderLabels(_HEADINGS)
        self.setModel(self.cells)
        for at, tip in enumerate(_HEADINGS.values()):
            self.cells.horizontalHeaderItem(at).setToolTip(wrapped(tip))
            if at:
                self.setItemDelegateForColumn(at, _Bar(self))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 8)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        letter = self.fontMetrics().averageCharWidth()
        for at in (1, 2):
            self.horizontalHeader().setSectionResizeMode(at, QHeaderView.Fixed)
            self.setColumnWidth(at, 17 * letter)
        self.setMinimumWidth(54 * letter)
        self.sortByColumn(1, Qt.DescendingOrder)
        self.setSortingEnabled(True)

    def fill(self, columns: pd.DataFrame, selected: str) -> None:
        with QSignalBlocker(self):
            self.cells.setRowCount(0)
            for name, *shares in columns.itertuples():
                row = [QStandardItem(text) for text in (name, *map(percent_of, shares))]
                for item, value in zip(row, (name.lower(), *shares), strict=True):
                    item.setData(value, _VALUE)
                row[0].setToolTip(as_html(name))
                self.cells.appendRow(row)
                if name == selected:
                    self.setCurrentIndex(row[0].index())
            header = self.horizontalHeader()
            self.cells.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        for row in self.selectionModel().selectedRows():
            self.chosen.emit(row.data())


class StabilityPlot(Plot):
    """One column's thresholds over its cases, and below them the fits' sizes."""

    def __init__(self) -> None:
        self.study: Stability | None = None
        self.column = ""
        super().__init__()

    def show_column(self, study: Stability | None, column: str) -> None:
        self.study, self.column = study, column
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        if self.study is None:
            return
        if spread := self.study._spreads.get(self.column):
            panel = self._panel(self.column, spread.text, spread.edges, spread.fits, self.colour(1), 0.55)
            self._add_bars(panel, spread.edges, spread.cases * spread.fits.max(), self.ink(50), 1).setZValue(-1)
            entries = [
                ("Fits with a threshold here", band_sample(self.colour(1))),
                ("Cases", band_sample(self.ink(50))),
            ]
            sheet.addItem(self.legend(entries, is_row=True), 0, 0)
            sheet.addItem(panel, 1, 0)
        else:
            note = "This column has no thresholds to show." if self.column else "No fit tests a column."
            sheet.addLabel(note, 1, 0, color=self.ink())
        sizes = self._panel("Leaves", _whole, *self.study._size_shares(), self.colour(0), 0.85, least_span=6)
        sheet.addItem(sizes, 2, 0)

    def _panel(
        self,
        title: str,
        text: Callable[[float], str],
        edges: np.ndarray,
        shares: np.ndarray,
        colour: QColor,
        width: float,
        least_span: float = 0,
    ) -> Panel:
        up = Axis("left", "Fits", lambda share: f"{100 * share:.4g}%")
        up.setWidth(4 * self.fontMetrics().height())
        panel = Panel(Axis("bottom", title, text, least=-np.inf), up)
        self._add_bars(panel, edges, shares, colour, width)
        panel.show_ranges(padded(edges, 0.02, least_span), (0, 1.05 * shares.max()))
        return panel

    def _add_bars(
        self, panel: Panel, edges: np.ndarray, heights: np.ndarray, colour: QColor, width: float
    ) -> pg.BarGraphItem:
        middles, widths = (edges[:-1] + edges[1:]) / 2, width * np.diff(edges)
        panel.addItem(
            bars := pg.BarGraphItem(x=middles, width=widths, height=heights, brush=colour, pen=pg.mkPen(None))
        )
        return bars


def _whole(value: float) -> str:
    return count(value) if value >= 1 and value == round(value) else ""
