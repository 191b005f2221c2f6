"""The field for the costs of a learner that searches, or of a study."""

from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import Signal
from AnyQt.QtWidgets import QPushButton

from .cost_editor import CostEditor, NamedCosts
from .costs_dialog import CostsDialog


class CostsField(QPushButton):
    """A button that opens the matrix. Costs are kept by class name, so they outlive data that lacks their classes."""

    changed = Signal()

    def __init__(self, use: str, caption: str = "") -> None:
        """`use` is a sentence for the dialog. Without a `caption`, the button tells how many costs are set."""
        super().__init__(autoDefault=False)
        self._caption = caption
        self._classes: Sequence[str] | None = None
        self._accepted = CostEditor()
        self.dialog = CostsDialog(self, use)
        self.dialog.accepted.connect(self._on_accepted)
        self.clicked.connect(lambda: self.dialog.edit(self._accepted.costs(), self._classes))

    def value(self) -> NamedCosts | None:
        return self._accepted.costs() or None

    def set_value(self, value: Any) -> None:
        self._accepted.set_costs(value)
        count = sum(map(len, self._accepted.costs().values()))
        self.setText(self._caption or (f"{count:,} set…" if count else "None…"))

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
