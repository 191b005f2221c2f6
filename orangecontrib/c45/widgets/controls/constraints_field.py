"""The field for the class of interest and the constraints. It needs nothing of the widget that holds it."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, replace
from typing import Any

from AnyQt.QtCore import Signal
from AnyQt.QtWidgets import QFormLayout, QLabel, QPushButton, QWidget
from Orange.data import Table

from ...learners.searches.steering import Steering
from ..shared.text import wrapped
from .constraints_columns import ColumnConstraints, Columns, direction_text, order_text
from .constraints_dialog import ConstraintsDialog
from .cost_editor import NamedCosts
from .interest_field import InterestField

_OPTIONS = Steering.declared()


class ConstraintsField(QWidget):
    """Its value has the options `target_class`, `monotonic`, `ordered` and `digits`, as plain literals.

    Save `value()`, give a learner `value_in_use()`, and show `left_out()` as a warning.
    """

    changed = Signal()

    def __init__(self, has_directions: bool = True) -> None:
        super().__init__()
        self._names = [name for name in _OPTIONS if has_directions or name != "monotonic"]
        self._kept, self._columns = ColumnConstraints(), Columns()
        self._costs: NamedCosts | None = None
        self.classes, self._label = InterestField(), QLabel(f"{_OPTIONS['target_class'].caption}:")
        self.classes.setToolTip(wrapped(_OPTIONS["target_class"].tooltip))
        self.classes.changed.connect(self._on_class)
        self.button = QPushButton(autoDefault=False, clicked=self._edit)
        self.dialog = ConstraintsDialog(self, has_directions)
        self.dialog.accepted.connect(self._on_accepted)
        form = QFormLayout(self, fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self._label, self.classes)
        form.addRow(self.button)
        self._show()

    def value(self) -> dict[str, Any]:
        """All that was entered, also for columns that the present data lacks."""
        return self._as_options(self._kept) | {"target_class": self._kept.target_class}

    def set_value(self, value: Mapping[str, Any] | None) -> None:
        self._kept = ColumnConstraints(**{name: deepcopy(it) for name, it in (value or {}).items() if it is not None})
        self._show()

    def set_data(self, data: Table | None) -> None:
        self.dialog.reject()  # Its rows and its words are those of the data before.
        self._columns = Columns(data)
        self._show()

    def set_costs(self, costs: NamedCosts | None) -> None:
        if costs != self._costs:
            self._costs = costs
            self._show()

    def value_in_use(self) -> dict[str, Any]:
        return self._as_options(self._used)

    def left_out(self) -> str:
        return "\n".join(self._left_out)

    def report_items(self) -> list[tuple[str, Any]]:
        used, subject = self._used, self._columns.subject(self._used.target_class)
        items: list[tuple[str, Any]] = [
            (_OPTIONS["target_class"].caption, used.target_class),
            *((f"Direction of {name}", direction_text(subject, sign)) for name, sign in used.monotonic.items()),
            *((f"Order of {name}", order_text(order)) for name, order in used.ordered.items()),
            (_OPTIONS["digits"].caption, used.digits),
            ("Not used", self.left_out()),
        ]
        return [item for item in items if item[1]]

    def _as_options(self, constraints: ColumnConstraints) -> dict[str, Any]:
        return {name: value or None for name, value in asdict(constraints).items() if name in self._names}

    def _show(self) -> None:
        self._used, self._left_out = self._columns.usable(self._kept, self._costs)
        self.classes.present(self._columns, self._kept.target_class, self._costs)
        for part in (self._label, self.classes):
            part.setVisible(self._columns.number is None)
        self.button.setText(f"{self._kept.summary() or 'Constrain the columns'}…")

    def _take(self, constraints: ColumnConstraints) -> None:
        if constraints != self._kept:
            self._kept = constraints
            self._show()
            self.changed.emit()

    def _on_class(self) -> None:
        """Directions keep their meaning: where one of two classes rises, the other falls."""
        name, columns = self.classes.value(), self._columns
        subjects = {columns.subject(self._kept.target_class or self._used.target_class), columns.subject(name)}
        turn = -1 if len(subjects) == 2 and subjects == set(columns.classes) else 1
        signs = {column: sign * turn for column, sign in self._kept.monotonic.items()}
        self._take(replace(self._kept, target_class=name, monotonic=signs))

    def _edit(self) -> None:
        shown = self._kept.target_class or self._used.target_class
        self.dialog.fill(replace(deepcopy(self._kept), target_class=shown), self._columns)
        self.dialog.open()

    def _on_accepted(self) -> None:
        draft, name = deepcopy(self.dialog.value()), self._kept.target_class
        if draft.monotonic and not name and len(self._columns.classes) == 2:
            name = self._columns.subject(draft.target_class)  # Or other data or costs would turn the directions round.
        self._take(replace(draft, target_class=name))
