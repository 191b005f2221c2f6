"""A row for each feature, with its direction and its order."""

from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QApplication, QStyledItemDelegate, QWidget
from Orange.widgets import gui

from ...common.wording import one_line
from ..shared.text import shortened, wrapped
from .constraints_columns import ColumnConstraints, Columns, direction_text, order_text
from .fields import Choice

NAME, DIRECTION, ORDER = range(3)
_TITLES = ("Column", "Direction", "Order of categories")
_LONGEST = 300


class ConstraintRows(QAbstractTableModel):
    """Edits `draft` in place. Cells are made as they are shown, so the number of columns hardly matters."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.fill(ColumnConstraints(), Columns())

    def fill(self, draft: ColumnConstraints, columns: Columns) -> None:
        self.draft, self.columns = draft, columns
        for name, order in draft.ordered.items():  # Categories that are new to an order join it at its end.
            draft.ordered[name] = list(dict.fromkeys([*order, *(columns.categories(name) or ())]))
        self._all = list(draft.monotonic | draft.ordered | columns.features)
        self.filter("")

    def filter(self, text: str) -> None:
        self.beginResetModel()
        self.names = [name for name in self._all if text.casefold() in name.casefold()]
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.names)

    def columnCount(self, _: QModelIndex | None = None) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> str | None:
        return _TITLES[section] if (orientation, role) == (Qt.Horizontal, Qt.DisplayRole) else None

    def order_of(self, name: str) -> list[str] | None:
        return self.draft.ordered.get(name) or self.columns.own_order(name)

    def direction_titles(self) -> dict[Any, str]:
        subject = shortened(one_line(self.columns.subject(self.draft.target_class)), 40)
        return {str(sign): direction_text(subject, sign) for sign in (0, 1, -1)}

    def flags(self, index: QModelIndex) -> Qt.ItemFlags:
        name, usual = self.names[index.row()], Qt.ItemIsEnabled | Qt.ItemIsSelectable
        if index.column() == DIRECTION:
            is_off = self.columns.why_no_directions(self.draft) and name not in self.draft.monotonic
            return Qt.ItemIsSelectable if is_off else usual | Qt.ItemIsEditable
        is_free = name in self.draft.ordered or (self.columns.categories(name) and not self.columns.own_order(name))
        return usual | Qt.ItemIsUserCheckable if index.column() == ORDER and is_free else usual

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        name, column = self.names[index.row()], index.column()
        sign, variable = self.draft.monotonic.get(name, 0), self.columns.features.get(name)
        if role in (Qt.DisplayRole, Qt.ToolTipRole):
            text = shortened(one_line(self._text(name, column)), _LONGEST)
            return text if role == Qt.DisplayRole else wrapped(text) if text else None
        if (role, column) == (Qt.EditRole, DIRECTION):
            return str(sign)
        if (role, column) == (Qt.DecorationRole, NAME) and variable is not None:
            return gui.attributeIconDict[variable]
        if (role, column) == (Qt.CheckStateRole, ORDER) and (self.order_of(name) or self.columns.categories(name)):
            return Qt.Checked if self.order_of(name) else Qt.Unchecked
        if role == Qt.ForegroundRole and not (variable is not None, sign, self.order_of(name))[column]:
            return QApplication.palette().brush(QPalette.PlaceholderText)
        return None

    def _text(self, name: str, column: int) -> str:
        if column == NAME:
            return f"{name} (not in the data)" if self.columns.has_data and name not in self.columns.features else name
        if column == DIRECTION:
            return self.direction_titles()[str(self.draft.monotonic.get(name, 0))]
        order = self.order_of(name)
        return order_text(order[:_LONGEST]) if order else "Not ordered" if self.columns.categories(name) else ""

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        name, draft = self.names[index.row()], self.draft
        if index.column() == DIRECTION and not int(value):
            draft.monotonic.pop(name, None)
        elif index.column() == ORDER and role == Qt.EditRole:
            draft.ordered[name] = list(value)
        elif index.column() == ORDER and Qt.CheckState(value) == Qt.Unchecked:
            draft.ordered.pop(name, None)
            if self.columns.categories(name) and not self.order_of(name):
                draft.monotonic.pop(name, None)
        else:
            if index.column() == DIRECTION:
                draft.monotonic[name] = int(value)
            if (categories := self.columns.categories(name)) and not self.order_of(name):
                draft.ordered[name] = list(categories)
        self.dataChanged.emit(index.siblingAtColumn(NAME), index.siblingAtColumn(ORDER))
        return True


class DirectionDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, _: Any, index: QModelIndex) -> QWidget:
        editor = Choice(index.model().direction_titles())
        editor.setParent(parent)
        editor.changed.connect(lambda: self.commitData.emit(editor))
        editor.activated.connect(lambda: self.closeEditor.emit(editor))
        QTimer(editor, singleShot=True, timeout=editor.showPopup).start(0)
        return editor

    def setEditorData(self, editor: Choice, index: QModelIndex) -> None:
        editor.set_value(index.data(Qt.EditRole))

    def setModelData(self, editor: Choice, model: ConstraintRows, index: QModelIndex) -> None:
        model.setData(index, editor.value())
