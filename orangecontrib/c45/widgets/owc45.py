"""The C4.5 widget."""

from typing import Any

from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg

from ..common.wording import listed
from ..data import diagnoses
from ..fitting.options import GROWING, MODEL, PRUNING, Options
from ..learner import C45Learner
from ..model import C45Model
from .controls.learner_widget import LearnerWidget
from .controls.pruning_controls import ABSENT_CLASSES, PruningControls
from .pruning import LABELS, Pruning, describe, value_text
from .shared.text import Items, html_items, report_data

__all__ = ["OWC45"]


def _size(model: C45Model) -> str:
    nodes, leaves = model.node_count(), model.leaf_count()
    return "1 node, a leaf" if nodes == 1 else f"{nodes:,} nodes, {leaves:,} leaves, depth {model.depth():,}"


def _outcome(model: C45Model) -> list[tuple[str, str]]:
    items = [("Grown", _size(model.grown))]
    if model.options.pruning != "none":
        items.append(("Simplified", _size(model)))
    if tuning := model.tuning:
        items.append((f"{LABELS[tuning.parameter]} chosen", value_text(tuning.parameter, tuning.chosen)))
    if model.visits is not None:
        items.append(("Nodes visited", f"{model.visits:,}"))
    return items


def _curve(model: C45Model) -> list[tuple[str, str]]:
    """What each value that "Auto" tried gave."""
    if not (tuning := model.tuning):
        return []
    rows = tuning.curve[[tuning.parameter, "error", "nodes"]].itertuples(index=False)
    return [
        (value_text(tuning.parameter, value), f"error {error:.2%}, size {nodes:,.1f}") for value, error, nodes in rows
    ]


class OWC45(LearnerWidget):
    name = "C4.5"
    description = "The C4.5 decision tree, with a choice of pruning methods and subtree raising (grafting)."
    icon = "icons/C45.svg"
    priority = 10
    keywords = "c4.5, c45, j48, decision tree, classification tree, pruning, grafting"

    LEARNER = C45Learner
    SWITCHES = {"max_depth": "limit_depth"}

    class Inputs:
        data = Input("Data", Table, default=True)
        preprocessor = Input("Preprocessor", Preprocess)
        pruning = Input("Pruning", Pruning)
        pruning_data = Input("Pruning Data", Table, explicit=True)

    class Warning(LearnerWidget.Warning):
        about_pruning_data = Msg("{}")
        unused_pruning_data = Msg(
            "Pruning Data is not used with these options.\n"
            "It serves reduced-error pruning, and any value that is set to Auto."
        )
        absent_classes = Msg(ABSENT_CLASSES)

    settings_version = 1
    criterion: str = Setting(Options.criterion)
    splits: str = Setting(Options.splits)
    min_cases: int = Setting(Options.min_cases)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(10)
    laplace: bool = Setting(Options.laplace)
    record: bool = Setting(Options.record)
    pruning_state: dict[str, Any] = Setting({})

    learner: C45Learner | None
    model: C45Model | None

    def __init__(self) -> None:
        self.pruning_data: Table | None = None
        super().__init__()

    def add_main_layout(self) -> None:
        self.add_options(GROWING)
        self.pruning_box = gui.vBox(self.controlArea, PRUNING)
        self.pruning_controls = PruningControls(self.pruning_state)
        self.pruning_controls.changed.connect(self._on_pruning_edit)
        self.pruning_box.layout().addWidget(self.pruning_controls)
        self.add_outcome(self.add_options(MODEL))

    def _on_pruning_edit(self) -> None:
        self.pruning_state = self.pruning_controls.state()
        self.settings_changed()

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        super().set_data(data)
        self.pruning_controls.set_classes(diagnoses.class_names(data))
        if self.learner and self.learner.costs != self.chosen_options().get("costs"):
            self.learner = None

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Preprocess | None) -> None:
        super().set_preprocessor(preprocessor)

    @Inputs.pruning
    def set_pruning(self, pruning: Pruning | None) -> None:
        self.pruning_controls.take_over(pruning)
        self.pruning_box.setTitle(" Pruning (set by the Pruning input) " if pruning else " Pruning ")
        self.learner = self.model = None

    @Inputs.pruning_data
    @check_sql_input
    def set_pruning_data(self, data: Table | None) -> None:
        self.pruning_data = data
        self.pruning_controls.set_has_pruning_data(data is not None)
        self.learner = self.model = None

    def chosen_options(self) -> dict[str, Any]:
        return self.pruning_controls.options() | super().chosen_options()

    def create_learner(self) -> C45Learner:
        return C45Learner(**self.chosen_options(), preprocessors=self.preprocessors, pruning_data=self.pruning_data)

    def _check_pruning(self, options: Options) -> None:
        is_used = options.judges_on_other_cases
        self.Warning.unused_pruning_data(shown=self.pruning_data is not None and not is_used)
        skipped = diagnoses.skipped_pruning_rows(self.pruning_data) if is_used and self.pruning_data else None
        self.Warning.about_pruning_data(skipped, shown=bool(skipped))
        absent = self.pruning_controls.absent_classes()
        self.Warning.absent_classes(listed(absent), shown=bool(absent))

    def update_model(self) -> None:
        assert self.learner
        self._check_pruning(self.learner.options)
        super().update_model()

    def outcome_items(self) -> Items:
        assert self.model
        return _outcome(self.model)

    def outcome_details(self) -> Items:
        assert self.model
        return _curve(self.model)

    def report_model(self) -> None:
        assert self.learner
        self.report_items("Pruning", html_items(describe(self.learner.options, self.pruning_data is not None)))
        super().report_model()
        if self.model and (curve := _curve(self.model)):
            self.report_items("Values tried", html_items(curve))

    def send_report(self) -> None:
        super().send_report()
        report_data(self, "Pruning data", self.pruning_data)
