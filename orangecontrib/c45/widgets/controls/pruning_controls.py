"""The pruning controls that several widgets show. The table of methods decides which of them apply."""

from collections.abc import Mapping, Sequence
from typing import Any

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QCheckBox, QComboBox, QGridLayout, QHBoxLayout, QLabel, QWidget

from ...fitting.methods import METHODS
from ...fitting.options import AUTO, Options
from ..pruning import GRAFTING_LABELS, IN_PERCENT, LABELS, Pruning, applicable
from ..shared.text import as_html
from .cost_editor import CostEditor
from .number_box import NumberBox

ABSENT_CLASSES = "The costs of {} are not used: the data has no such class."

_TOOLTIPS = {
    "grafting": "Whether a test may be replaced by the subtree of one of its children, which then takes all its cases. "
    "C4.5 and J48 try the largest child. Trying any child takes longer and tends to give smaller trees.",
    "confidence": "A smaller factor is more pessimistic about a leaf's errors, and so prunes harder. C4.5 uses 25%.",
    "m": "How many cases' worth of the whole data's class shares each leaf is given. More tends to prune harder.",
    "alpha": "How much each leaf must lower the training error rate (0 to 1) to be kept. More prunes harder.",
    "k": "Which moment of a leaf's error rate is its estimate. A higher one prunes harder.",
    "costs": "What it costs to predict the column's class for a case of the row's class. Double-click to edit.",
    "holdout": "The share of each class that is kept out of growing, to judge the tree by.",
    "random_state": "The same seed holds out the same cases, and so gives the same tree.",
}
#: Each number's least and greatest value, its decimals, and its value when "Auto" is first switched off.
_NUMBERS = {
    "confidence": (0.001, 100, 6, 25),
    "m": (0, 1e9, 4, 2),
    "alpha": (0, 1, 9, 0.005),
    "k": (1, 20, 0, 2),
    "holdout": (1, 99, 2, 30),
    "random_state": (0, 2**32 - 1, 0, 0),
}


def wrapped(tooltip: str) -> str:
    """Qt breaks the lines of a tooltip only if it is HTML."""
    return f"<p>{as_html(tooltip)}</p>"


class Choice(QComboBox):
    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        for key, title in titles.items():
            self.addItem(title, key)
        self.changed = self.currentIndexChanged

    def value(self) -> str:
        return self.currentData()

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value) if isinstance(value, str) else -1)


class _Number(QWidget):
    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        least, most, decimals, start = _NUMBERS[name]
        self._scale = 100 if name in IN_PERCENT else 1
        self.box = NumberBox(least, most, decimals, " %" if name in IN_PERCENT else "")
        self.box.setValue(start)
        self.box.valueChanged.connect(self.changed)
        self.auto = QCheckBox("Auto", self)
        self.auto.toggled.connect(self.box.set_aside)
        self.auto.toggled.connect(self.changed)
        tuned = [method for method in METHODS.values() if method.parameter == name and method.grid]
        if tuned:
            how = "cross-validation" if tuned[0].cross_validates else "the errors on held-out cases"
            self.auto.setToolTip(wrapped(f"Choose the value by {how}, or on the Pruning Data if there is any."))
        else:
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


class PruningControls(QWidget):
    """Emits `changed` when the user edits an option. Keep `state()` in a setting, and hand it to the constructor."""

    changed = Signal()

    def __init__(self, state: Mapping[str, Any] | None = None, parent: QWidget = None) -> None:
        super().__init__(parent)
        self._wired: Pruning | None = None
        self._has_pruning_data = self._is_filling = False
        self.fields: dict[str, Any] = {
            "pruning": Choice({key: method.title for key, method in METHODS.items()}),
            "grafting": Choice(GRAFTING_LABELS),
            **{name: _Number(name) for name in _NUMBERS},
        }
        self.fields["pruning"].setPlaceholderText("A function")
        for position, method in enumerate(METHODS.values()):
            self.fields["pruning"].setItemData(position, wrapped(method.description), Qt.ToolTipRole)
        self.cost_editor = CostEditor()
        self.cost_editor.setToolTip(wrapped(_TOOLTIPS["costs"]))
        self.cost_editor.changed.connect(self._on_edit)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        self._rows: dict[str, Sequence[QWidget]] = {"costs": [self.cost_editor]}
        for row, (name, field) in enumerate(self.fields.items()):
            self._rows[name] = [QLabel(f"{LABELS[name]}:"), field]
            for column, part in enumerate(self._rows[name]):
                part.setToolTip(wrapped(_TOOLTIPS.get(name, "")))
                grid.addWidget(part, row, column)
            field.changed.connect(self._on_edit)
        grid.addWidget(self.cost_editor, len(self.fields), 0, 1, 2)
        # The columns keep their widths as rows come and go.
        grid.setColumnMinimumWidth(0, self._rows["grafting"][0].sizeHint().width())
        self.set_state(state or {})

    def state(self) -> dict[str, Any]:
        """The user's own values, as literals, also for the methods that are not chosen."""
        return dict(self._own)

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Takes any of the pruning options. The others get their defaults."""
        self._own = {name: state.get(name, getattr(Options, name)) for name in LABELS}
        self._fill()

    def options(self) -> dict[str, Any]:
        """The keywords in force, for `C45Learner` or `C45Model.simplify`."""
        if self._wired:
            return {"pruning": Options.pruning} | self._wired.options
        own: dict[str, Any] = self._own | {"costs": self.cost_editor.costs_in_use() or None}
        return {name: own[name] for name in applicable(Options(**own))}

    def take_over(self, pruning: Pruning | None) -> None:
        """Shows a Pruning signal's options, locked. None brings back the user's own."""
        self._wired = pruning
        self.setEnabled(pruning is None)
        self._fill()

    def set_classes(self, classes: Sequence[str] | None) -> None:
        """The names for the cost editor. With None, the user types them."""
        self.cost_editor.set_classes(classes)
        self._fill()

    def set_has_pruning_data(self, has_pruning_data: bool) -> None:
        """Pruning data takes the place of the hold-out, whose controls then go."""
        self._has_pruning_data = has_pruning_data
        self._show_applicable()

    def absent_classes(self) -> list[str]:
        """The classes whose costs are left out of `options()`, because the data does not have them."""
        return self.cost_editor.absent_classes() if not self._wired and "costs" in self.options() else []

    def _shown(self) -> Options:
        return Options(**(self._wired.options if self._wired else self._own))

    def _fill(self) -> None:
        self._is_filling, shown = True, self._shown()
        for name, field in self.fields.items():
            field.set_value(getattr(shown, name))
        self.cost_editor.set_costs(shown.costs)
        self._is_filling = False
        self._show_applicable()

    def _on_edit(self) -> None:
        if self._is_filling or self._wired:
            return
        # A user's function is not among the methods, and stays until one of them is chosen.
        self._own |= {name: value for name, field in self.fields.items() if (value := field.value()) is not None}
        self._own["costs"] = self.cost_editor.costs() or None
        self._show_applicable()
        self.changed.emit()

    def _show_applicable(self) -> None:
        shown = self._shown()
        names = applicable(shown, self._has_pruning_data)
        for name, parts in self._rows.items():
            for part in parts:
                part.setVisible(name in names)
        for part in self._rows["pruning"]:
            part.setToolTip(wrapped(shown.method.description))
