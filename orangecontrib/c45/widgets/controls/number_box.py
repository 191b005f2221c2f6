"""A spin box for numbers that span many orders of magnitude."""

from typing import Any

import numpy as np
from AnyQt.QtCore import QLocale, Qt
from AnyQt.QtGui import QValidator
from AnyQt.QtWidgets import QDoubleSpinBox, QStyledItemDelegate, QWidget


class NumberBox(QDoubleSpinBox):
    """Shows no trailing zeros, steps in proportion to its value, and takes a decimal comma too."""

    _is_set_aside = False

    def __init__(self, least: float, most: float, decimals: int, suffix: str = "", parent: QWidget = None) -> None:
        super().__init__(parent, keyboardTracking=False, alignment=Qt.AlignRight, suffix=suffix)
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(least, most)
        if decimals:
            self.setStepType(QDoubleSpinBox.AdaptiveDecimalStepType)

    def set_aside(self, is_set_aside: bool) -> None:
        """Disables the box and hides its value, which it keeps for later."""
        self._is_set_aside = is_set_aside
        self.setDisabled(is_set_aside)
        self.setValue(self.value())

    def textFromValue(self, value: float) -> str:
        if self._is_set_aside:
            return "–"
        return np.format_float_positional(value, self.decimals(), trim="-")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", ".") if self.decimals() else text, position)


class NumberDelegate(QStyledItemDelegate):
    """Edits a table's cells in a `NumberBox`."""

    def __init__(self, least: float, most: float, parent: QWidget) -> None:
        super().__init__(parent)
        self._least, self._most = least, most

    def createEditor(self, parent: QWidget, *_: Any) -> QWidget:
        editor = NumberBox(self._least, self._most, 6, parent=parent)
        editor.setButtonSymbols(NumberBox.NoButtons)
        return editor
