"""The field in which the class weights are chosen, with a table for a weight per class."""

from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtGui import QStandardItem, QStandardItemModel
from AnyQt.QtWidgets import QHeaderView, QLabel, QSizePolicy, QTableView, QVBoxLayout, QWidget

from ...data.class_weights import BALANCED, ClassWeight
from ..pruning import WEIGHT_TITLES
from ..shared.text import as_html
from .fields import Choice
from .number_box import NumberDelegate

NONE, PER_CLASS = "none", "per_class"
_MOST_ROWS = 4


class ClassWeightField(QWidget):
    """Weights are kept by class name, so they outlive data that lacks their classes."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._weights: dict[str, float] = {}
        self._classes: Sequence[str] | None = None
        self._has_costs = False
        self.kind = Choice({NONE: "None", **WEIGHT_TITLES, PER_CLASS: "A weight per class"})
        self.kind.changed.connect(self._fill)
        self.kind.changed.connect(self.changed)
        self.rows = QStandardItemModel(self)
        self.rows.itemChanged.connect(self._on_edit)
        self.table = QTableView(selectionMode=QTableView.SingleSelection, wordWrap=False)
        self.table.setModel(self.rows)
        self.table.setItemDelegate(NumberDelegate(1e-6, 1e9, self))
        self.table.setEditTriggers(QTableView.DoubleClicked | QTableView.SelectedClicked | QTableView.AnyKeyPressed)
        self.table.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)  # Its own width would widen the window.
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        names = self.table.verticalHeader()
        names.setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        names.setMaximumWidth(14 * self.fontMetrics().averageCharWidth())
        names.setTextElideMode(Qt.ElideMiddle)
        self.hint = QLabel("Connect Data for the classes.")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (self.kind, self.table, self.hint):
            column.addWidget(part)
        self._fill()

    def value(self) -> ClassWeight | None:
        """All that was entered, also for classes that the present data lacks."""
        kind = self.kind.value()
        return dict(self._weights) if kind == PER_CLASS else None if kind == NONE else kind

    def set_value(self, value: Any) -> None:
        if isinstance(value, dict):
            self._weights = dict(value)
        self.kind.set_value(PER_CLASS if isinstance(value, dict) else value or NONE)
        self._fill()

    def set_classes(self, classes: Sequence[str] | None) -> None:
        self._classes = classes
        self._fill()

    def set_has_costs(self, has_costs: bool) -> None:
        """While costs decide the labels, the only weights on offer are those that come from them."""
        self._has_costs = has_costs
        for kind in (BALANCED, PER_CLASS):
            self.kind.model().item(self.kind.findData(kind)).setEnabled(not has_costs)
        self.table.setEnabled(not has_costs)

    def is_replaced(self) -> bool:
        """Whether weights had been chosen before the costs were set. They are kept, but not used."""
        return self._has_costs and self.kind.value() in (BALANCED, PER_CLASS)

    def value_in_use(self) -> ClassWeight | None:
        if self.is_replaced():
            return None
        if self.kind.value() != PER_CLASS:
            return self.value()
        return {name: self._weights[name] for name in self._names() if name in self._weights} or None

    def absent_classes(self) -> list[str]:
        names = self._names()
        return [name for name in self._weights if name not in names] if self.kind.value() == PER_CLASS else []

    def _names(self) -> Sequence[str]:
        return list(self._weights) if self._classes is None else self._classes

    def _fill(self) -> None:
        is_per_class = self.kind.value() == PER_CLASS
        names = self._names() if is_per_class else []
        self.rows.clear()
        for name in names:
            item = QStandardItem()
            item.setData(float(self._weights.get(name, 1)), Qt.EditRole)
            item.setTextAlignment(Qt.AlignCenter)
            item.setToolTip(as_html(f"The weight of {name}. Double-click to edit."))
            self.rows.appendRow(item)
        self.rows.setVerticalHeaderLabels(names)
        height = min(len(names), _MOST_ROWS) * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(height + 2 * self.table.frameWidth())
        self.table.setVisible(bool(names))
        self.hint.setVisible(is_per_class and not names)

    def _on_edit(self, item: QStandardItem) -> None:
        names = self._names()
        # An edit forgets the weights of other data, which the table has no rows for.
        kept = {name: weight for name, weight in self._weights.items() if name in names}
        self._weights = kept | {names[item.row()]: item.data(Qt.EditRole)}
        self.changed.emit()
