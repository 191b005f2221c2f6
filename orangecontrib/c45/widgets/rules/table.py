"""The table of rules: how it is laid out, drawn and selected."""

from collections.abc import Iterable

from AnyQt.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QRectF, QSize, Qt, QTimer, Signal
from AnyQt.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from AnyQt.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem, QTableView

from ...nodes.rule_lists import NamedRules
from ..shared.painting import paint_notice, paint_shares, write
from ..shared.tables import PADDING, Padded, RowsView
from .cells import CLASS, CONDITIONS, PROBABILITIES, RuleCells

_BAR = 8
#: In average letters.
_WIDEST_CLASS, _PROBABILITIES_WIDTH, _NARROWEST_CONDITIONS = 24, 30, 40


class _Probabilities(Padded):
    """A bar with a stripe for each class, and below it the likeliest classes."""

    def sizeHint(self, option: QStyleOptionViewItem, _: QModelIndex) -> QSize:
        return QSize(0, option.fontMetrics.height() + _BAR + 2 * PADDING)

    def paint_content(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        cells, height = index.model(), option.fontMetrics.height()
        bar = QRectF(option.rect)
        bar.setRect(bar.left(), bar.center().y() - (_BAR + height) / 2 + 1, bar.width(), _BAR)
        painter.save()
        paint_shares(painter, bar, cells.rules[index.row()].outputs, cells.listed.target, option.palette.mid().color())
        ink = option.palette.color(QPalette.HighlightedText if option.state & QStyle.State_Selected else QPalette.Text)
        write(
            painter, QRectF(bar.left(), bar.bottom(), bar.width(), height), index.data(), option.font, ink, Qt.AlignLeft
        )
        painter.restore()


class RuleTable(RowsView):
    """It cannot be sorted, since the order of the rules is part of the model."""

    #: The user has selected other rules.
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(selectionMode=QTableView.ExtendedSelection, verticalScrollMode=QTableView.ScrollPerPixel)
        self.cells, self.placeholder, self._is_presenting = RuleCells(self), "", False
        self.setModel(self.cells)
        self.setItemDelegateForColumn(PROBABILITIES, _Probabilities(self))
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(CONDITIONS, QHeaderView.Fixed)
        self._soon = QTimer(self, singleShot=True, interval=100, timeout=self.resizeRowsToContents)
        self.horizontalHeader().sectionResized.connect(self._fill_width)
        self.selectionModel().selectionChanged.connect(lambda: self._is_presenting or self.chosen.emit())

    def present(self, listed: NamedRules | None, selected: Iterable[int], placeholder: str) -> None:
        self.placeholder, self._is_presenting = placeholder, True
        self.cells.set_rules(listed)
        self.select(selected)
        self._is_presenting = False
        self.horizontalHeader().setVisible(listed is not None)
        letter = self.fontMetrics().averageCharWidth()
        self.resizeColumnsToContents()
        self.setColumnWidth(CLASS, min(self.columnWidth(CLASS), _WIDEST_CLASS * letter))
        self.setColumnWidth(PROBABILITIES, _PROBABILITIES_WIDTH * letter)
        self._fill_width()
        self._soon.stop()
        self.resizeRowsToContents()

    def select(self, places: Iterable[int]) -> None:
        selection = QItemSelection()
        for place in places:
            selection.select(self.cells.index(place, 0), self.cells.index(place, PROBABILITIES))
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)

    def selected(self) -> list[int]:
        """The places of the selected rules."""
        spans = self.selectionModel().selection()
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def _fill_width(self) -> None:
        """Qt's own stretching would squeeze the conditions to nothing in a narrow window."""
        others = self.horizontalHeader().length() - self.columnWidth(CONDITIONS)
        least = _NARROWEST_CONDITIONS * self.fontMetrics().averageCharWidth()
        self.setColumnWidth(CONDITIONS, max(self.viewport().width() - others, least))
        self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_width()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.rules:
            paint_notice(self.viewport(), self.placeholder)
