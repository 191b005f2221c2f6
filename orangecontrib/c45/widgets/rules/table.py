"""The table of rules: how it is laid out, drawn and selected."""

from collections.abc import Iterable

from AnyQt.QtCore import (
    QModelIndex,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
)
from AnyQt.QtGui import QPainter, QPaintEvent, QPalette
from AnyQt.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem

from ...nodes.rule_lists import NamedRules
from ..shared.painting import paint_notice, paint_shares, write
from ..shared.tables import PADDING, ConditionsView, Padded
from .cells import CLASS, CONDITIONS, PROBABILITIES, RuleCells

_BAR = 8
#: In average letters.
_WIDEST_CLASS, _PROBABILITIES_WIDTH = 24, 30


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


class RuleTable(ConditionsView):
    """It cannot be sorted, since the order of the rules is part of the model."""

    NARROWEST = 40

    def __init__(self) -> None:
        super().__init__()
        self.cells, self.placeholder = RuleCells(self), ""
        self.setModel(self.cells)
        self.setItemDelegateForColumn(PROBABILITIES, _Probabilities(self))
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(CONDITIONS, QHeaderView.Fixed)
        self._soon = QTimer(self, singleShot=True, interval=100, timeout=self.resizeRowsToContents)
        self.horizontalHeader().sectionResized.connect(self.fill_width)

    def present(self, listed: NamedRules | None, selected: Iterable[int], placeholder: str) -> None:
        self.placeholder = placeholder
        with QSignalBlocker(self):
            self.cells.set_rules(listed)
            self.select_places(selected)
        self.horizontalHeader().setVisible(listed is not None)
        letter = self.fontMetrics().averageCharWidth()
        self.resizeColumnsToContents()
        self.setColumnWidth(CLASS, min(self.columnWidth(CLASS), _WIDEST_CLASS * letter))
        self.setColumnWidth(PROBABILITIES, _PROBABILITIES_WIDTH * letter)
        self.fill_width()
        self._soon.stop()
        self.resizeRowsToContents()

    def fill_width(self) -> None:
        super().fill_width()
        self._soon.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.rules:
            paint_notice(self.viewport(), self.placeholder)
