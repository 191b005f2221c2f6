"""The pruning controls that several widgets show. The table of methods decides which of them apply."""

from collections.abc import Mapping, Sequence
from typing import Any

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QGridLayout, QLabel, QWidget

from ...common.option_table import AUTO
from ...data.class_weights import BY_COSTS, ClassWeight
from ...learners.c45.methods import METHODS
from ...learners.c45.options import PRUNING, C45Options
from ..pruning import LABELS, Pruning, applicable, error_title
from ..shared.text import wrapped
from .cost_editor import CostEditor
from .fields import field_for

ABSENT_CLASSES = "The costs of {} are not used: the data has no such class."

_OPTIONS = C45Options.declared(PRUNING)


class PruningControls(QWidget):
    """Emits `changed` when the user edits an option. Keep `state()` in a setting, and hand it to the constructor."""

    changed = Signal()

    def __init__(self, state: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self._wired: Pruning | None = None
        self._context: dict[str, Any] = {}
        self._has_pruning_data = self._is_filling = False
        self.fields: dict[str, Any] = {name: field_for(each) for name, each in _OPTIONS.items() if name != "costs"}
        self.fields["pruning"].setPlaceholderText("A function")
        for position, method in enumerate(METHODS.values()):
            self.fields["pruning"].setItemData(position, wrapped(method.description), Qt.ToolTipRole)
            if method.grid:
                how = "by cross-validation" if method.cross_validates else "on held-out cases"
                tip = f"Choose the value {how}, or on the Pruning Data if there is any."
                self.fields[str(method.parameter)].auto.setToolTip(wrapped(tip))
        self.cost_editor = CostEditor()
        self.cost_editor.setToolTip(wrapped(_OPTIONS["costs"].tooltip))
        self.cost_editor.changed.connect(self._on_edit)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        self._rows: dict[str, Sequence[QWidget]] = {"costs": [self.cost_editor]}
        for row, (name, field) in enumerate(self.fields.items()):
            self._rows[name] = [QLabel(f"{LABELS[name]}:"), field]
            for column, part in enumerate(self._rows[name]):
                part.setToolTip(wrapped(_OPTIONS[name].tooltip))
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
        self._own = {name: state.get(name, each.default) for name, each in _OPTIONS.items()}
        self._fill()

    def options(self) -> dict[str, Any]:
        """The keywords in force, for `C45Learner` or `C45Model.simplify`."""
        names, editable = applicable(self._shown()), self._editable()
        own: dict[str, Any] = self._own | {"costs": self.cost_editor.costs_in_use() or None}
        given = {"pruning": C45Options.pruning} | self._wired.options if self._wired else {}
        # The learner warns of these two where they have no effect.
        idle = {"costs", "scoring"}.difference(names)
        kept = {name: value for name, value in given.items() if name not in idle}
        return kept | {name: own[name] for name in names if name in editable}

    def take_over(self, pruning: Pruning | None) -> None:
        """Shows a Pruning signal's options, locked. None brings back the user's own."""
        self._wired = pruning
        self._fill()

    def set_context(self, class_weight: ClassWeight | None, smoothing: float | str | None) -> None:
        """The tree's other options that can make the costs, the scoring or the seed apply."""
        context = {"class_weight": class_weight, "smoothing": smoothing}
        if context != self._context:
            self._context = context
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
        return self.cost_editor.absent_classes() if "costs" in self._editable() and self._shown().uses_costs else []

    def _editable(self) -> list[str]:
        """A Pruning signal locks all but what it leaves unsaid and the context needs."""
        if not self._wired:
            return list(_OPTIONS)
        given = C45Options(**self._wired.options | self._context)
        is_open = {
            "costs": given.class_weight == BY_COSTS and not given.costs,
            "scoring": given.smoothing == AUTO and not given.is_tuned and "scoring" not in self._wired.options,
        }
        return [name for name in is_open if is_open[name]]

    def _shown(self) -> C45Options:
        own = {name: self._own[name] for name in self._editable()}
        return C45Options(**(self._wired.options if self._wired else {}) | own | self._context)

    def _fill(self) -> None:
        self._is_filling, shown = True, self._shown()
        for name, field in self.fields.items():
            field.set_value(getattr(shown, name))
        self.cost_editor.set_costs(shown.costs)
        self._is_filling = False
        self._show_applicable()

    def _on_edit(self) -> None:
        if self._is_filling:
            return
        # A user's function is not among the methods, and stays until one of them is chosen.
        values = {name: value for name, field in self.fields.items() if (value := field.value()) is not None}
        values["costs"] = self.cost_editor.costs() or None
        self._own |= {name: values[name] for name in self._editable() if name in values}
        self._show_applicable()
        self.changed.emit()

    def _show_applicable(self) -> None:
        shown = self._shown()
        names, editable = applicable(shown, self._has_pruning_data), self._editable()
        self.setEnabled(bool(editable))
        has_weights = bool(shown.costs if shown.class_weight == BY_COSTS else shown.class_weight)
        self.fields["scoring"].retitle("error", error_title(has_weights))
        for name, parts in self._rows.items():
            for part in parts:
                part.setVisible(name in names)
                part.setEnabled(name in editable)
        for part in self._rows["pruning"]:
            part.setToolTip(wrapped(shown.method.description))
