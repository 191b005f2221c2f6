"""The pruning controls, which start from a model's own options and have a slider for the confidence factor."""

import math
from collections.abc import Mapping
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSlider, QVBoxLayout, QWidget

from ...common.option_table import AUTO
from ...learners.c45.model import C45Model
from ...learners.c45.options import PRUNING, C45Options
from ..controls.pruning_controls import PruningControls
from ..pruning import LABELS, Pruning
from ..shared.text import wrapped

#: The slider's stops, in percent.
STOPS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 3, 5, 7.5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 75, 100)


def _stack(controls: PruningControls) -> None:
    """Puts each label above its field, to leave more of the width to the trees."""
    grid = controls.layout()
    parts = [grid.itemAt(position).widget() for position in range(grid.count())]
    for row, part in enumerate(parts):
        grid.removeWidget(part)
        grid.addWidget(part, row, 0, 1, 2)
    grid.setVerticalSpacing(4)


class Controls(QWidget):
    """`edits` holds the options that the user has set otherwise than the model has them."""

    changed = Signal()

    def __init__(self, edits: Mapping[str, Any]) -> None:
        super().__init__()
        self.edits = dict(edits)
        self._models = C45Options.defaults(PRUNING)
        self._wired: Pruning | None = None
        self.pruning = PruningControls()
        self.pruning.set_has_pruning_data(True)  # The tree is grown, so it is too late to hold cases out.
        self.pruning.changed.connect(self._on_edit)
        _stack(self.pruning)

        self.slider = QSlider(Qt.Horizontal, maximum=len(STOPS) - 1, pageStep=2, accessibleName=LABELS["confidence"])
        self.slider.setToolTip(wrapped("The confidence factor. The tree is simplified again as you drag."))
        self.slider.valueChanged.connect(self._on_slide)
        self._slider_row = QWidget()
        row = QHBoxLayout(self._slider_row)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (QLabel("Harder"), self.slider, QLabel("Milder")):
            row.addWidget(part)
        self.reset = QPushButton("Back to the Model's Options", autoDefault=False, clicked=self._on_reset)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (self.pruning, self._slider_row, self.reset):
            column.addWidget(part)
        self._fill()

    def set_inputs(self, model: C45Model | None, pruning: Pruning | None) -> None:
        options = model.options if model else C45Options()
        self._models, self._wired = options.as_dict(PRUNING), pruning
        self.pruning.set_classes(model.named_tree.classes if model else None)
        self.pruning.set_context(options.class_weight, options.smoothing)
        self.pruning.take_over(pruning)
        self._fill()

    def options(self) -> dict[str, Any]:
        """The keywords for `simplify`. There are none if the model is to stay as it is."""
        if self._wired:
            return C45Options.defaults(PRUNING) | self.pruning.options()
        return self.pruning.options() if self.edits else {}

    def _fill(self) -> None:
        self.pruning.set_state(self._models | self.edits)
        self._show_state()

    def _show_state(self) -> None:
        shown = self._models | self.options()
        self._slider_row.setVisible(shown["pruning"] == "ebp")
        self._slider_row.setEnabled(not self._wired)
        self.reset.setEnabled(bool(self.edits) and not self._wired)
        if shown["confidence"] != AUTO:
            self.show_confidence(shown["confidence"])

    def show_confidence(self, factor: float) -> None:
        distances = [abs(math.log(stop / 100 / factor)) for stop in STOPS]
        with QSignalBlocker(self.slider):
            self.slider.setValue(distances.index(min(distances)))

    def _on_slide(self, position: int) -> None:
        self.pruning.set_state(self.pruning.state() | {"confidence": round(STOPS[position] / 100, 12)})
        self._on_edit()

    def _on_edit(self) -> None:
        self.edits = {name: value for name, value in self.pruning.state().items() if value != self._models[name]}
        self._show_state()
        self.changed.emit()

    def _on_reset(self) -> None:
        self.edits = {}
        self._fill()
        self.changed.emit()
