"""The dialog behind a widget's Costs button."""

from collections.abc import Sequence

from AnyQt.QtWidgets import QDialog, QDialogButtonBox, QLabel, QVBoxLayout, QWidget

from .cost_editor import CostEditor, NamedCosts


class CostsDialog(QDialog):
    """Edits count only once they are accepted, since each change of costs starts the work again."""

    def __init__(self, parent: QWidget, use: str) -> None:
        super().__init__(parent, windowTitle="Costs")
        self.editor = CostEditor(grows=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.Ok | QDialogButtonBox.Cancel | QDialogButtonBox.Reset)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(QDialogButtonBox.Reset).clicked.connect(self._reset)
        layout = QVBoxLayout(self)
        layout.addWidget(self.editor, 1)
        layout.addWidget(QLabel(f"Double-click to edit. {use}", wordWrap=True))
        layout.addWidget(self.buttons)

    def edit(self, costs: NamedCosts, classes: Sequence[str] | None) -> None:
        self.editor.set_classes(classes)
        self.editor.set_costs(costs)
        side, letter = min(len(self.editor.matrix.names), 10), self.fontMetrics()
        row_height = self.editor.table.verticalHeader().defaultSectionSize()
        self.resize((45 + 8 * side) * letter.averageCharWidth(), 12 * letter.lineSpacing() + side * row_height)
        self.open()

    def _reset(self) -> None:
        self.editor.set_costs(None)
