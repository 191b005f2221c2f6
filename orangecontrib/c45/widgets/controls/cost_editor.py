"""An editor of misclassification costs, by class name."""

from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import QGridLayout, QHeaderView, QLabel, QLineEdit, QPushButton, QTableView, QWidget

from ..shared.text import as_html
from .number_box import NumberDelegate

NamedCosts = dict[str, dict[str, float]]


class CostMatrix(QAbstractTableModel):
    """Stores only the costs that were edited. A class that was typed in and has none keeps an empty row."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.costs: NamedCosts = {}
        self.classes: tuple[str, ...] | None = None
        self.names: list[str] = []

    def fill(self, costs: NamedCosts, classes: tuple[str, ...] | None) -> None:
        self.beginResetModel()
        self.costs, self.classes = {actual: dict(row) for actual, row in costs.items()}, classes
        named = [*costs, *(predicted for row in costs.values() for predicted in row)]
        self.names = list(dict.fromkeys([*(classes or ()), *named]))
        self.endResetModel()

    def typed(self) -> list[str]:
        """The names that do not come from the data."""
        return self.names[len(self.classes or ()) :]

    def without(self, names: Sequence[str]) -> NamedCosts:
        return {
            actual: {predicted: cost for predicted, cost in row.items() if predicted not in names}
            for actual, row in self.costs.items()
            if actual not in names
        }

    def rowCount(self, parent: QModelIndex = None) -> int:
        return 0 if parent and parent.isValid() else len(self.names)

    columnCount = rowCount

    def flags(self, index: QModelIndex) -> Any:
        return Qt.ItemIsEnabled | Qt.ItemIsSelectable | Qt.ItemIsEditable

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if not 0 <= section < len(self.names):
            return None
        name, absent = self.names[section], self.classes is not None and section >= len(self.classes)
        if role == Qt.FontRole and absent:
            font = QFont()
            font.setStrikeOut(True)
            return font
        if role == Qt.ToolTipRole:
            return as_html(f"{name} (not in the data)" if absent else name)
        return name if role == Qt.DisplayRole else None

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        actual, predicted = self.names[index.row()], self.names[index.column()]
        cost = self.costs.get(actual, {}).get(predicted, float(actual != predicted))
        if role == Qt.ToolTipRole:
            return as_html(f"The cost of predicting {predicted} for a case of {actual}")
        return {Qt.DisplayRole: f"{cost:.10g}", Qt.EditRole: cost, Qt.TextAlignmentRole: Qt.AlignCenter}.get(role)

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        if value != self.data(index, Qt.EditRole):
            self.costs.setdefault(self.names[index.row()], {})[self.names[index.column()]] = float(value)
            self.dataChanged.emit(index, index)
        return True


class CostEditor(QWidget):
    """A matrix over the data's classes or, without data, over names that the user types."""

    changed = Signal()

    def __init__(self, grows: bool = False) -> None:
        super().__init__()
        self._grows = grows  # Otherwise the matrix keeps to a few lines.
        self.matrix = CostMatrix(self)
        self.matrix.dataChanged.connect(self.changed)
        self.table = QTableView(selectionMode=QTableView.SingleSelection, wordWrap=False, cornerButtonEnabled=False)
        self.table.setModel(self.matrix)
        self.table.setItemDelegate(NumberDelegate(0, 1e12, self))
        self.table.setEditTriggers(QTableView.DoubleClicked | QTableView.SelectedClicked | QTableView.AnyKeyPressed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        self.table.verticalHeader().setMaximumWidth(14 * self.fontMetrics().averageCharWidth())
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.setTextElideMode(Qt.ElideMiddle)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        self.table.horizontalHeader().setMinimumSectionSize(8 * self.fontMetrics().averageCharWidth())
        self.table.selectionModel().currentChanged.connect(self._update_buttons)

        self.name_edit = QLineEdit(placeholderText="Class name", toolTip="A class's name, as the data spells it.")
        self.name_edit.returnPressed.connect(self._add_class)
        self.add_button = QPushButton("Add", autoDefault=False, toolTip="Add the class to the matrix.")
        self.add_button.clicked.connect(self._add_class)
        self.remove_button = QPushButton("Remove", autoDefault=False, toolTip="Remove the selected row's class.")
        self.remove_button.clicked.connect(self._remove_class)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(QLabel("Costs (rows actual, columns predicted)"), 0, 0, 1, 3)
        grid.addWidget(self.table, 1, 0, 1, 3)
        for column, control in enumerate((self.name_edit, self.add_button, self.remove_button)):
            grid.addWidget(control, 2, column)
        self._update_buttons()

    def set_costs(self, costs: NamedCosts | list[list[float]] | None) -> None:
        if isinstance(costs, list):
            classes = self.matrix.classes or ()
            names = classes if len(classes) == len(costs) else [f"Class {at + 1}" for at in range(len(costs))]
            costs = {name: dict(zip(names, row, strict=True)) for name, row in zip(names, costs, strict=True)}
        self.matrix.fill(costs or {}, self.matrix.classes)
        self._update_buttons()

    def set_classes(self, classes: Sequence[str] | None) -> None:
        self.matrix.fill(self.matrix.costs, None if classes is None else tuple(classes))
        self._update_buttons()

    def costs(self) -> NamedCosts:
        """All that was entered, also for classes that the present data lacks."""
        return self.matrix.without(())

    def absent_classes(self) -> list[str]:
        return [] if self.matrix.classes is None else self.matrix.typed()

    def costs_in_use(self) -> NamedCosts:
        return self.matrix.without(self.absent_classes())

    def _selected_typed_name(self) -> str | None:
        row = self.table.currentIndex().row()
        return self.matrix.names[row] if row >= len(self.matrix.classes or ()) else None

    def _update_buttons(self) -> None:
        has_data = self.matrix.classes is not None
        lines = 5 if has_data and len(self.matrix.names) <= 2 else 7
        set_height = self.table.setMinimumHeight if self._grows else self.table.setFixedHeight
        set_height(lines * self.fontMetrics().lineSpacing())
        self.name_edit.setVisible(not has_data)
        self.add_button.setVisible(not has_data)
        self.remove_button.setVisible(not has_data or bool(self.matrix.typed()))
        self.remove_button.setEnabled(self._selected_typed_name() is not None)

    def _add_class(self) -> None:
        name = self.name_edit.text().strip()
        self.name_edit.clear()
        if name and name not in self.matrix.names:
            self.set_costs(self.costs() | {name: {}})
            self.changed.emit()

    def _remove_class(self) -> None:
        if (name := self._selected_typed_name()) is not None:
            self.set_costs(self.matrix.without([name]))
            self.changed.emit()
