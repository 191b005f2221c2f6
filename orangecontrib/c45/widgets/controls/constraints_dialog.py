"""The dialog of the columns, behind a widget's Constraints button."""

from AnyQt.QtCore import QModelIndex, Qt
from AnyQt.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QStyledItemDelegate,
    QWidget,
)

from ...learners.searches.steering import Steering
from ..shared.tables import RowsView
from ..shared.text import wrapped
from .constraints_columns import ColumnConstraints, Columns
from .constraints_table import DIRECTION, ORDER, ConstraintRows, DirectionDelegate

_ABOUT_DIRECTIONS = "Click a direction to change it. The model never goes against it, whatever the other columns hold."
_ABOUT_ORDERS = "Ordered categories are cut like a number. Select their row to rearrange them."
_FIRST_DIGITS = 2


class ConstraintsDialog(QDialog):
    """Edits count only once they are accepted, since each change starts the work again."""

    def __init__(self, parent: QWidget, has_directions: bool) -> None:
        super().__init__(parent, windowTitle="Constraints")
        self._has_directions, self.rows = has_directions, ConstraintRows(self)
        self.filter = QLineEdit(placeholderText="Filter the columns…", clearButtonEnabled=True)
        self.filter.textChanged.connect(self.rows.filter)
        self.note = QLabel(wordWrap=True, textFormat=Qt.PlainText)
        self.categories = QListWidget(dragDropMode=QListWidget.InternalMove, accessibleName="Order of categories")
        self.categories.model().rowsMoved.connect(self._on_rearranged)
        self.up = QPushButton("Up", autoDefault=False, clicked=lambda: self._move(-1))
        self.down = QPushButton("Down", autoDefault=False, clicked=lambda: self._move(1))
        self.buttons = QDialogButtonBox(QDialogButtonBox.Ok | QDialogButtonBox.Cancel | QDialogButtonBox.Reset)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(QDialogButtonBox.Reset).clicked.connect(self._reset)
        grid = QGridLayout(self)
        grid.addWidget(self.filter, 0, 0)
        grid.addWidget(self._make_table(), 1, 0, 2, 1)
        grid.addWidget(QLabel("Categories, least first:"), 0, 1, 1, 2)
        grid.addWidget(self.categories, 1, 1, 1, 2)
        grid.addWidget(self.up, 2, 1)
        grid.addWidget(self.down, 2, 2)
        grid.addWidget(self.note, 3, 0, 1, 3)
        grid.addLayout(self._make_digits(), 4, 0, 1, 3)
        grid.addWidget(self.buttons, 5, 0, 1, 3)
        grid.setColumnStretch(0, 1)
        self.categories.setMaximumWidth(32 * self.fontMetrics().averageCharWidth())
        self.resize(125 * self.fontMetrics().averageCharWidth(), 32 * self.fontMetrics().lineSpacing())

    def _make_table(self) -> RowsView:
        table = self.table = RowsView(selectionMode=RowsView.SingleSelection, wordWrap=False)
        table.setModel(self.rows)
        table.setItemDelegate(QStyledItemDelegate(self))  # Padding would move a check box from where it is clicked.
        table.setItemDelegateForColumn(DIRECTION, DirectionDelegate(self))
        table.setEditTriggers(RowsView.EditKeyPressed | RowsView.AnyKeyPressed)
        table.setColumnHidden(DIRECTION, not self._has_directions)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignLeft)
        table.clicked.connect(self._on_click)
        for signal in (table.selectionModel().currentRowChanged, self.rows.dataChanged, self.rows.modelReset):
            signal.connect(self._show_order)
        return table

    def _make_digits(self) -> QHBoxLayout:
        option, row = Steering.declared()["digits"], QHBoxLayout()
        self.limit_digits = QCheckBox(f"{option.caption}:", toolTip=wrapped(option.tooltip))
        self.digits = QSpinBox(alignment=Qt.AlignRight, enabled=False, toolTip=wrapped(option.tooltip))
        self.digits.setRange(*option.check.box[:2])  # type: ignore[attr-defined]
        self.limit_digits.toggled.connect(self.digits.setEnabled)
        row.addWidget(self.limit_digits)
        row.addWidget(self.digits)
        row.addStretch()
        return row

    def fill(self, draft: ColumnConstraints, columns: Columns) -> None:
        self.filter.clear()
        self.rows.fill(draft, columns)
        self.limit_digits.setChecked(draft.digits is not None)
        self.digits.setValue(draft.digits or _FIRST_DIGITS)
        notes = [columns.why_no_directions(draft) or _ABOUT_DIRECTIONS] * self._has_directions + [_ABOUT_ORDERS]
        self.note.setText("\n".join(notes) if columns.has_data else "Connect Data for the columns.")

    def value(self) -> ColumnConstraints:
        self.rows.draft.digits = self.digits.value() if self.limit_digits.isChecked() else None
        return self.rows.draft

    def _reset(self) -> None:
        self.fill(ColumnConstraints(self.rows.draft.target_class), self.rows.columns)

    def _on_click(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemIsEditable:
            self.table.edit(index)

    def _listed(self) -> list[str]:
        return [self.categories.item(row).text() for row in range(self.categories.count())]

    def _show_order(self) -> None:
        current = self.table.currentIndex()
        order = (self.rows.order_of(self.rows.names[current.row()]) if current.isValid() else None) or []
        if order != self._listed():
            self.categories.clear()
            self.categories.addItems(order)
            self.categories.setCurrentRow(0)
        for part in (self.categories, self.up, self.down):
            part.setEnabled(bool(order))

    def _move(self, step: int) -> None:
        if 0 <= (place := self.categories.currentRow() + step) < self.categories.count():
            self.categories.insertItem(place, self.categories.takeItem(place - step))
            self.categories.setCurrentRow(place)
            self._on_rearranged()

    def _on_rearranged(self) -> None:
        self.rows.setData(self.table.currentIndex().siblingAtColumn(ORDER), self._listed())
