"""The fields for the number of leaves and for the costs."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QSpinBox, QWidget

from ...common.option_table import AUTO, WholeNumbers
from ...compact.options import CompactOptions
from ..controls.cost_editor import CostEditor, NamedCosts
from ..controls.costs_dialog import CostsDialog

_FIRST_LEAVES = 8


class _SizeBox(QSpinBox):
    """Its arrows skip the sizes that have no tree of their own."""

    sizes: Sequence[int] = ()

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        if not self.sizes or (steps > 0 and self.value() >= self.sizes[-1]):
            super().stepBy(steps)
            return
        start = bisect_right(self.sizes, self.value()) - 1 if steps > 0 else bisect_left(self.sizes, self.value())
        self.setValue(self.sizes[min(max(start + steps, 0), len(self.sizes) - 1)])


class LeavesField(QWidget):
    """Under Auto the box shows the size that was chosen. Editing it switches Auto off."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        allowed = CompactOptions.declared()["max_leaves"].check
        assert isinstance(allowed, WholeNumbers)
        self.box = _SizeBox(keyboardTracking=False, alignment=Qt.AlignRight)
        self.box.setRange(allowed.least, int(allowed.most))
        self.box.setValue(_FIRST_LEAVES)
        self.box.valueChanged.connect(self._on_number)
        self.auto = QCheckBox("Auto")
        self.auto.toggled.connect(self.changed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.box, 1)
        row.addWidget(self.auto)

    def value(self) -> int | str:
        return AUTO if self.auto.isChecked() else self.box.value()

    def set_value(self, value: Any) -> None:
        with QSignalBlocker(self.box), QSignalBlocker(self.auto):
            self.auto.setChecked(value == AUTO)
            if value != AUTO:
                self.box.setValue(value)

    def show_sizes(self, sizes: Sequence[int], chosen: int | None) -> None:
        self.box.sizes = sizes
        self.box.setEnabled(chosen is not None or not self.auto.isChecked())
        if chosen and self.auto.isChecked():
            with QSignalBlocker(self.box):
                self.box.setValue(chosen)

    def _on_number(self, number: int) -> None:
        self.set_value(number)
        self.changed.emit()


class CostsField(QPushButton):
    """A button that opens the matrix. Costs are kept by class name, so they outlive data that lacks their classes."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self._classes: Sequence[str] | None = None
        self._accepted = CostEditor()
        self.dialog = CostsDialog(self, "The search lowers these costs, and each leaf predicts its cheapest class.")
        self.dialog.accepted.connect(self._on_accepted)
        self.clicked.connect(lambda: self.dialog.edit(self._accepted.costs(), self._classes))

    def value(self) -> NamedCosts | None:
        return self._accepted.costs() or None

    def set_value(self, value: Any) -> None:
        self._accepted.set_costs(value)
        count = sum(map(len, self._accepted.costs().values()))
        self.setText(f"{count:,} set…" if count else "None…")

    def set_classes(self, classes: Sequence[str] | None) -> None:
        self._classes = classes
        self._accepted.set_classes(classes)

    def value_in_use(self) -> NamedCosts | None:
        costs = self._accepted.costs_in_use()
        return costs if any(costs.values()) else None

    def absent_classes(self) -> list[str]:
        return self._accepted.absent_classes()

    def _on_accepted(self) -> None:
        if self.dialog.editor.costs() != self._accepted.costs():
            self.set_value(self.dialog.editor.costs())
            self.changed.emit()
