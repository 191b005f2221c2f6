"""The C4.5 widget."""

from typing import Any

from AnyQt.QtWidgets import QGroupBox
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..common.option_table import AUTO
from ..common.wording import listed
from ..data import diagnoses
from ..data.class_weights import BY_COSTS
from ..learners.c45.learner import C45Learner
from ..learners.c45.model import C45Model
from ..learners.c45.options import GROWING, MODEL, PRUNING, C45Options
from .controls.constraints_columns import NO_CLASS, Columns
from .controls.interest_field import InterestField
from .controls.learner_widget import LearnerWidget
from .controls.pruning_controls import PruningControls
from .pruning import LABELS, Pruning, describe, value_text
from .shared.sql_inputs import takes_sql
from .shared.text import Items, html_items, report_data, wrapped

__all__ = ["OWC45"]


def _size(model: C45Model) -> str:
    return "1 node, a leaf" if model.node_count() == 1 else model._term.size_text()


def _outcome(model: C45Model) -> list[tuple[str, str]]:
    items = [("Grown", _size(model.grown))]
    if model.options.pruning != "none":
        items.append(("Simplified", _size(model)))
    if tuning := model.tuning:
        items.append((f"{LABELS[tuning.parameter]} chosen", value_text(tuning.parameter, tuning.chosen)))
    if model.options.smoothing == AUTO:
        items.append(("Strength of shrinking chosen", value_text("smoothing", model.smoothing)))
    if model.visits is not None:
        items.append(("Nodes visited", f"{model.visits:,}"))
    return items


def _curve(model: C45Model) -> list[tuple[str, str]]:
    """What each value that "Auto" tried gave."""
    if not (tuning := model.tuning):
        return []
    aim, items = model.options.scoring, []
    for row in tuning.curve.to_dict("records"):
        score = "" if aim == "error" else f"{value_text('scoring', aim)} {row[aim]:.3f}, "
        text = f"{score}error {row['error']:.2%}, size {row['nodes']:,.1f}"
        items.append((value_text(tuning.parameter, row[tuning.parameter]), text))
    return items


class OWC45(LearnerWidget):
    name = "C4.5"
    description = "The C4.5 decision tree, with a choice of pruning methods and subtree raising (grafting)."
    icon = "icons/C45.svg"
    priority = 10
    keywords = "c4.5, c45, j48, decision tree, classification tree, pruning, grafting, class weights, costs"

    LEARNER = C45Learner
    SWITCHES = {"max_depth": "limit_depth", "smoothing": "shrink"}
    FIELDS = LearnerWidget.FIELDS | {"target_class": InterestField}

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
        no_costs = Msg("No costs are set, so the classes are not weighted.\nEnter them in the Pruning box.")

    settings_version = 2
    criterion: str = Setting(C45Options.criterion)
    splits: str = Setting(C45Options.splits)
    min_cases: int = Setting(C45Options.min_cases)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(10)
    laplace: bool = Setting(C45Options.laplace)
    shrink: bool = Setting(False)
    smoothing: float | str = Setting(AUTO)
    record: bool = Setting(C45Options.record)
    pruning_state: dict[str, Any] = Setting({})

    learner: C45Learner | None
    model: C45Model | None

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        # The defaults that Orange keeps for new widgets come through here too, and lack what only a workflow has.
        if (version or 0) < 2 and {"controlAreaVisible", "groups"} & set(settings):
            settings.setdefault("target_class", NO_CLASS)

    def __init__(self) -> None:
        self._columns = Columns()
        self.pruning_data: Table | None = None
        super().__init__()

    def add_main_layout(self) -> None:
        growing = self.add_options(GROWING)
        self.pruning_box = gui.vBox(self.controlArea, PRUNING)
        self.pruning_controls = PruningControls(self.pruning_state)
        self.pruning_controls.changed.connect(self._on_pruning_edit)
        self.pruning_box.layout().addWidget(self.pruning_controls)
        model = self.add_options(MODEL)
        self.add_outcome(model)
        for part in (growing, self.pruning_controls, model):  # With a large font, the window must still fit a laptop.
            part.layout().setVerticalSpacing(0)
        for box in self.controlArea.findChildren(QGroupBox):
            margins = box.layout().contentsMargins()
            box.layout().setContentsMargins(margins.left(), 0, margins.right(), 1)
        tip = "Choose the strength by cross-validation, or on held-out cases or Pruning Data if there are any."
        self.fields["smoothing"].auto.setToolTip(wrapped(tip))
        self._show_what_applies()

    def settings_changed(self, *_: Any) -> None:
        self._show_what_applies()
        super().settings_changed()

    def _show_what_applies(self) -> None:
        self.controls.laplace.setEnabled(not self.shrink)
        self.pruning_controls.set_context(self.class_weight, self.smoothing if self.shrink else None)

    def _on_pruning_edit(self) -> None:
        self.pruning_state = self.pruning_controls.state()
        self.settings_changed()

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        super().set_data(data)
        self.pruning_controls.set_classes(diagnoses.class_names(data))
        self._columns = Columns(data)
        chosen, by_class = self.chosen_options(), ("costs", "class_weight", "target_class")
        if self.learner and any(getattr(self.learner, name) != chosen.get(name) for name in by_class):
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
    @takes_sql
    def set_pruning_data(self, data: Table | None) -> None:
        self.pruning_data = data
        self.pruning_controls.set_has_pruning_data(data is not None)
        self.learner = self.model = None

    def chosen_options(self) -> dict[str, Any]:
        options = self.pruning_controls.options() | super().chosen_options()
        self.fields["class_weight"].set_has_costs(options["pruning"] == "cost" and bool(options.get("costs")))
        lacks_costs = self.class_weight == BY_COSTS and not options.get("costs")
        weights = None if lacks_costs else self.fields["class_weight"].value_in_use()
        interest = self.fields["target_class"].present(self._columns, self.target_class, options.get("costs"))
        return options | {
            "class_weight": weights,
            "laplace": self.laplace and not self.shrink,
            "target_class": interest,
        }

    def create_learner(self) -> C45Learner:
        return C45Learner(**self.chosen_options(), preprocessors=self.preprocessors, pruning_data=self.pruning_data)

    def update_model(self) -> None:
        assert self.learner
        options = self.learner.options
        is_used = options.judges_on_other_cases
        self.Warning.unused_pruning_data(shown=self.pruning_data is not None and not is_used)
        skipped = diagnoses.skipped_pruning_rows(self.pruning_data) if is_used and self.pruning_data else None
        self.Warning.about_pruning_data(skipped, shown=bool(skipped))
        absent = self.pruning_controls.absent_classes()
        self.Warning.absent_classes(listed(absent), shown=bool(absent))
        self.Warning.no_costs(shown=self.class_weight == BY_COSTS and options.class_weight is None)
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
