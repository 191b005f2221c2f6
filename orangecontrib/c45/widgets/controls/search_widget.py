"""What the widgets of the learners that search share: class weights, costs and constraints, all kept by name."""

from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME, create_annotated_table
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Input, Msg, Output

from ...common import data_warnings
from ...common.option_table import AUTO
from ...common.wording import listed
from ...data import diagnoses
from ...data.class_weights import BY_COSTS
from ...learners.c45.options import C45Options
from ...learners.searches.steering import STEERING
from ..pruning import error_title, value_text
from ..shared.saving import SAFE_GRAPH_WRITERS
from ..shared.sql_inputs import takes_sql
from ..shared.text import Items, html_items, wrapped
from .constraints_columns import NO_CLASS
from .constraints_field import ConstraintsField
from .cost_editor import NamedCosts
from .costs_field import CostsField
from .fields import field_for
from .learner_widget import LearnerWidget

#: The options that a numeric target has no use for.
FOR_CLASSES = ("class_weight", "costs", "scoring")


def row_outputs() -> tuple[Output, Output]:
    """Explicit, so that a new link to Test and Score or Predictions carries neither table."""
    return Output("Selected Data", Table, explicit=True), Output(ANNOTATED_DATA_SIGNAL_NAME, Table, explicit=True)


class SearchWidget(LearnerWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass fills the main area, and says which rows are selected there."""

    #: The groups of the options, which each get a box, and the options that get no control.
    GROUPS: tuple[str, ...]
    UNSHOWN: tuple[str, ...] = ()
    WINDOW = QSize(1400, 780)

    want_main_area = resizing_enabled = True
    graph_writers = SAFE_GRAPH_WRITERS
    #: For the report, which tells of the learner and not of edits that wait for Apply.
    _applied_constraints: Items = ()

    FIELDS = LearnerWidget.FIELDS | {
        "costs": partial(CostsField, "The search lowers these costs, and each leaf predicts its cheapest class."),
        "random_state": partial(field_for, C45Options.declared()["random_state"]),  # A spin box ends at 2³¹.
    }

    class Inputs:
        data = Input("Data", Table)
        preprocessor = Input("Preprocessor", Preprocess)

    class Outputs(OWBaseLearner.Outputs):
        selected_data, annotated_data = row_outputs()

    class Warning(LearnerWidget.Warning):
        no_costs = Msg("No costs are set, so every error costs 1.\nEnter them with the Costs button.")
        left_out = Msg("{}")

    settings_version = 1
    costs: NamedCosts | None = Setting(None, schema_only=True)
    ordered: dict[str, list[str]] | None = Setting(None, schema_only=True)
    digits: int | None = Setting(None, schema_only=True)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], _: int | None) -> None:
        """A workflow from before the class of interest gets none, so that its learner stays the same."""
        if "costs" in settings:  # The defaults that Orange keeps for new widgets come here too, and have no costs.
            settings.setdefault("target_class", NO_CLASS)

    def __init__(self) -> None:
        super().__init__()
        self.resize(self.WINDOW.boundedTo(self.screen().availableSize() * 0.92))

    def sizeHint(self) -> QSize:
        return self.WINDOW

    def add_main_layout(self) -> None:
        for group in self.GROUPS:
            self.add_options(group)
        self.add_constraints()
        self.add_outcome(gui.widgetBox(self.controlArea, self.NOUN.capitalize(), orientation=QFormLayout()))
        gui.rubber(self.controlArea)

    def add_constraints(self) -> None:
        names = self.LEARNER.OPTIONS.declared(STEERING)
        self.constraints = ConstraintsField(has_directions="monotonic" in names)
        self.constraints.set_value({name: getattr(self, name) for name in names})
        self.constraints.changed.connect(self._on_constraints)
        gui.vBox(self.controlArea, STEERING).layout().addWidget(self.constraints)

    def _on_constraints(self) -> None:
        for name, value in self.constraints.value().items():
            setattr(self, name, value)
        self.settings_changed()

    def add_options(self, group: str) -> QWidget:
        box = super().add_options(group)
        if "smoothing" in self.LEARNER.OPTIONS.declared(group):
            self.fields["smoothing"].auto.setToolTip(wrapped("Choose the strength by cross-validation."))
        return box

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        before = self.chosen_options()
        super().set_data(data)
        self.suit_target()
        self.constraints.set_data(data)
        self.fields["costs"].set_classes(diagnoses.class_names(data))
        if self.chosen_options() != before or self.Warning.outdated_learner.is_shown():
            self.learner = None

    @property
    def has_number(self) -> bool:
        return self.LEARNER.TAKES_NUMBERS and self.data is not None and self.data.domain.has_continuous_class

    def suit_target(self) -> None:
        """Shows the controls that the data's target has a use for."""
        self.hide_options(self.UNSHOWN + FOR_CLASSES * self.has_number)
        self.fields["costs"].parentWidget().setVisible(not self.has_number)

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Preprocess | None) -> None:
        super().set_preprocessor(preprocessor)

    def chosen_options(self) -> dict[str, Any]:
        costs = self.fields["costs"].value_in_use()
        self.fields["class_weight"].set_has_costs(bool(costs))
        weights = self.fields["class_weight"].value_in_use()
        weights = None if weights == BY_COSTS and not costs else weights
        self.fields["scoring"].retitle("error", error_title(bool(weights), bool(costs)))
        self.constraints.set_costs(costs)
        chosen = super().chosen_options() | {"class_weight": weights, "costs": costs} | self.constraints.value_in_use()
        return {name: value for name, value in chosen.items() if name not in self.hidden_options}

    def update_model(self) -> None:
        absent = self.fields["costs"].absent_classes()
        self.Warning.absent_classes(listed(absent), shown=bool(absent))
        wants_costs = self.class_weight == BY_COSTS or self.scoring == "cost"
        self.Warning.no_costs(shown=wants_costs and not self.has_number and not self.learner.options.costs)
        self.Warning.left_out(self.constraints.left_out(), shown=bool(self.constraints.left_out()))
        self._applied_constraints = self.constraints.report_items()
        super().update_model()

    def report_model(self) -> None:
        self.report_items(STEERING, html_items(self._applied_constraints))
        super().report_model()

    def _finish(self) -> None:
        super()._finish()
        self._send_tables()

    def _send_tables(self) -> None:
        self._send_rows()

    def _selected_rows(self) -> np.ndarray | None:
        """Their places in the data. There is a model."""
        raise NotImplementedError

    def _send_rows(self) -> None:
        with data_warnings.collected():  # The fit has told of this table already.
            rows = self._selected_rows() if self.model else None
        self.Outputs.selected_data.send(self.data[rows] if self.data and rows is not None and len(rows) else None)
        self.Outputs.annotated_data.send(create_annotated_table(self.data, rows) if self.model else None)

    def notice(self, welcome: str) -> str:
        """What stands in the main area in place of a model."""
        causes = [*map(str, self.Error.active)] or [welcome if self.data is None else f"There is no {self.NOUN}."]
        return "Searching…" if self.task else "\n".join(causes)

    def outcome_details(self) -> Items:
        assert self.model
        strength = self.model.smoothing if getattr(self.model.options, "smoothing", None) == AUTO else None
        return {"Strength of shrinking chosen": None if strength is None else value_text("smoothing", strength)}

    def reported(self, name: str, value: Any) -> Any:
        if (name, value) == ("scoring", "error"):
            return error_title(bool(self.learner.options.class_weight), bool(self.learner.options.costs))
        return super().reported(name, value)
