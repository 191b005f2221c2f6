"""The field in which an option is edited. Each has `value()`, `set_value(value)` and the signal `changed`."""

from collections.abc import Mapping
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Signal
from AnyQt.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QWidget

from ...common.option_table import AUTO, Choices, Numbers, Option, WholeNumbers
from .number_box import NumberBox


class Choice(QComboBox):
    def __init__(self, titles: Mapping[str, str], **properties: Any) -> None:
        super().__init__(**properties)
        self.changed = self.currentIndexChanged
        self.offer(titles)

    def offer(self, titles: Mapping[Any, str], value: Any = None) -> None:
        """Lists these instead, and shows the value, or else the first. It does not emit `changed`."""
        with QSignalBlocker(self):
            self.clear()
            for key, title in titles.items():
                self.addItem(title, key)
            self.setCurrentIndex(max(self.findData(value), 0))

    def value(self) -> str:
        return self.currentData()

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value) if isinstance(value, str) else -1)

    def retitle(self, value: str, title: str) -> None:
        self.setItemText(self.findData(value), title)


class Number(QWidget):
    changed = Signal()

    def __init__(self, allowed: Numbers | WholeNumbers) -> None:
        super().__init__()
        least, most, decimals, start = allowed.box
        is_share = isinstance(allowed, Numbers) and allowed.is_share
        self._scale = 100 if is_share else 1
        self.box = NumberBox(least, most, decimals, " %" if is_share else "")
        self.box.setValue(start)
        self.box.valueChanged.connect(self.changed)
        self.auto = QCheckBox("Auto", self)
        self.auto.toggled.connect(self.box.set_aside)
        self.auto.toggled.connect(self.changed)
        if not (isinstance(allowed, Numbers) and allowed.or_auto):
            self.auto.hide()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.box, 1)
        row.addWidget(self.auto)

    def value(self) -> float | str:
        if self.auto.isChecked():
            return AUTO
        return round(self.box.value() / self._scale, 12) if self.box.decimals() else int(self.box.value())

    def set_value(self, value: Any) -> None:
        self.auto.setChecked(value == AUTO)
        if value not in (AUTO, None):
            self.box.setValue(value * self._scale)


def field_for(option: Option) -> Choice | Number:
    if isinstance(option.check, Choices):
        return Choice(option.check.titles)
    assert isinstance(option.check, Numbers | WholeNumbers)
    return Number(option.check)
