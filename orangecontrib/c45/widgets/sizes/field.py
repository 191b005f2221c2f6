"""The field for a model's size."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtWidgets import QCheckBox, QHBoxLayout, QSpinBox, QWidget

from ...common.option_table import AUTO, Option, WholeNumbers

_FIRST_SIZE = 8


class _SizeBox(QSpinBox):
    """Its arrows skip the sizes that have no model of their own."""

    sizes: Sequence[int] = ()

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        if not self.sizes or (steps > 0 and self.value() >= self.sizes[-1]):
            super().stepBy(steps)
            return
        start = bisect_right(self.sizes, self.value()) - 1 if steps > 0 else bisect_left(self.sizes, self.value())
        self.setValue(self.sizes[min(max(start + steps, 0), len(self.sizes) - 1)])


class SizeField(QWidget):
    """Under Auto the box shows the size that was chosen. Editing it switches Auto off."""

    changed = Signal()

    def __init__(self, option: Option) -> None:
        super().__init__()
        allowed = option.check
        assert isinstance(allowed, WholeNumbers)
        self.box = _SizeBox(keyboardTracking=False, alignment=Qt.AlignRight)
        self.box.setRange(allowed.least, int(allowed.most))
        self.box.setValue(_FIRST_SIZE)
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

    def set_least(self, least: int) -> None:
        with QSignalBlocker(self.box):
            self.box.setMinimum(least)

    def show_sizes(self, sizes: Sequence[int], chosen: int | None) -> None:
        self.box.sizes = sizes
        self.box.setEnabled(chosen is not None or not self.auto.isChecked())
        if chosen is not None and self.auto.isChecked():
            with QSignalBlocker(self.box):
                self.box.setValue(chosen)

    def _on_number(self, number: int) -> None:
        self.set_value(number)
        self.changed.emit()
