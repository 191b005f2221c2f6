"""The C4.5 widget."""

import textwrap
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QFormLayout, QLabel
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg

from ..common.wording import listed
from ..data import diagnoses
from ..data.encoding import class_problem
from ..fitting import compiling
from ..fitting.options import Options
from ..learner import C45Learner
from ..model import C45Model
from .controls.pruning_controls import ABSENT_CLASSES, Choice, PruningControls, wrapped
from .pruning import LABELS, Pruning, describe, value_text
from .shared.tasks import COMPILING, cause_of, progress_of
from .shared.text import as_html, html_items, items_html, keep_messages_as_text, report_data

__all__ = ["OWC45"]

_CRITERIA = {"gain_ratio": "Gain ratio", "gain": "Information gain"}
_SPLITS = {"multiway": "A branch per value", "subsets": "Subsets of values", "binary": "One against the rest"}

_OUTCOME_LINES, _OUTCOME_WIDTH = 3, 46  # The width is in characters.
#: Each option's label and tooltip.
_TEXTS = {
    "criterion": (
        "Choose tests by",
        "Gain ratio is C4.5's own. Information gain, as in ID3, favours columns with many categories.",
    ),
    "splits": (
        "Categorical tests",
        "C4.5 gives each value a branch. Subsets (C4.5's -s) group similar values. "
        "One against the rest (J48's -B) makes a binary tree.",
    ),
    "min_cases": (
        "Min. cases in two branches",
        "A test is made only if at least two of its branches get this many cases (C4.5's -m, J48's -M).",
    ),
    "max_depth": ("Limit the depth to", "The greatest number of tests on a path from the root to a leaf."),
    "laplace": (
        "Smooth probabilities (Laplace)",
        "Add one case of each class to a leaf's counts, so that no probability is 0 or 1 (J48's -A).",
    ),
    "record": (
        "Record the pruning decisions",
        "Keep each decision and its estimates in the model, for scripts, and count the nodes that were visited.",
    ),
}


def _fit(learner: C45Learner, data: Table, state: TaskState) -> C45Model:
    return learner(data, progress_of(state))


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


class OWC45(OWBaseLearner, ConcurrentWidgetMixin):
    name = "C4.5"
    description = "The C4.5 decision tree, with a choice of pruning methods and subtree raising (grafting)."
    icon = "icons/C45.svg"
    priority = 10
    keywords = "c4.5, c45, j48, decision tree, classification tree, pruning, grafting"

    LEARNER = C45Learner

    class Inputs:
        data = Input("Data", Table, default=True)
        preprocessor = Input("Preprocessor", Preprocess)
        pruning = Input("Pruning", Pruning)
        pruning_data = Input("Pruning Data", Table, explicit=True)

    class Error(OWBaseLearner.Error):
        cannot_fit = Msg("{}")  # Orange's `fitting_failed` keeps the cause out of the message bar.

    class Warning(OWBaseLearner.Warning):
        about_data = Msg("{}")
        about_pruning_data = Msg("{}")
        unused_pruning_data = Msg(
            "Pruning Data is not used with these options.\n"
            "It serves reduced-error pruning, and any value that is set to Auto."
        )
        absent_classes = Msg(ABSENT_CLASSES)
        cancelled = Msg("The fit was cancelled, so there is no model.")

    class Information(OWBaseLearner.Information):
        compiling = Msg(COMPILING)
        about_data = Msg("{}")

    settings_version = 1
    criterion: str = Setting(Options.criterion)
    splits: str = Setting(Options.splits)
    min_cases: int = Setting(Options.min_cases)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(10)
    laplace: bool = Setting(False)
    record: bool = Setting(False)
    pruning_state: dict[str, Any] = Setting({})

    learner: C45Learner | None
    model: C45Model | None

    def __init__(self) -> None:
        OWBaseLearner.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        keep_messages_as_text(self)
        self.pruning_data: Table | None = None
        self.apply_as(self._UPDATE, unconditional=True)

    def add_main_layout(self) -> None:
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow, labelAlignment=Qt.AlignLeft)
        gui.widgetBox(self.controlArea, "Growing", orientation=form)
        self.choices = {"criterion": Choice(_CRITERIA), "splits": Choice(_SPLITS)}
        for name, choice in self.choices.items():
            choice.set_value(getattr(self, name))
        spin = {"callback": self.settings_changed, "keyboardTracking": False, "alignment": Qt.AlignRight}
        min_cases = gui.spin(None, self, "min_cases", 1, 10**9, **spin)
        max_depth = gui.spin(None, self, "max_depth", 0, 10**6, **spin)
        limit = gui.checkBox(None, self, "limit_depth", "", callback=self.settings_changed)
        limit.toggled.connect(max_depth.setEnabled)
        max_depth.setEnabled(self.limit_depth)
        for name, field in (*self.choices.items(), ("min_cases", min_cases), ("max_depth", max_depth)):
            label, (text, tooltip) = limit if field is max_depth else QLabel(), _TEXTS[name]
            label.setText(f"{text}:")
            label.setToolTip(wrapped(tooltip))
            field.setToolTip(wrapped(tooltip))
            form.addRow(label, field)
        for choice in self.choices.values():
            choice.changed.connect(self._on_choice)

        self.pruning_box = gui.vBox(self.controlArea, "Pruning")
        self.pruning_controls = PruningControls(self.pruning_state)
        self.pruning_controls.changed.connect(self._on_pruning_edit)
        self.pruning_box.layout().addWidget(self.pruning_controls)

        box = gui.vBox(self.controlArea, "Model")
        for name in ("laplace", "record"):
            text, tooltip = _TEXTS[name]
            gui.checkBox(box, self, name, text, callback=self.settings_changed, tooltip=wrapped(tooltip))
        self.outcome = QLabel(textFormat=Qt.RichText, alignment=Qt.AlignTop)
        # The window keeps its size while a fit comes and goes.
        self.outcome.setMinimumHeight(_OUTCOME_LINES * self.fontMetrics().lineSpacing())
        box.layout().addWidget(self.outcome)

    def add_bottom_buttons(self) -> None:
        self.cancel_button = gui.button(self.buttonsArea, self, "Cancel", self._cancel_or_refit, autoDefault=False)
        super().add_bottom_buttons()

    def _on_choice(self) -> None:
        for name, choice in self.choices.items():
            setattr(self, name, choice.value())
        self.settings_changed()

    def _on_pruning_edit(self) -> None:
        self.pruning_state = self.pruning_controls.state()
        self.settings_changed()

    def settings_changed(self, *_: Any) -> None:
        # Orange's own would only send the old model again if the name, too, was edited before Apply.
        self.Warning.outdated_learner(shown=not self.auto_apply)
        self.apply_as(self._UPDATE)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.pruning_controls.set_classes(diagnoses.class_names(data))
        warnings = [] if data is None else diagnoses.warnings_about(data)
        self.Warning.about_data("\n".join(warnings), shown=bool(warnings))
        note = None if data is None else diagnoses.note_about(data)
        self.Information.about_data(note, shown=bool(note))
        self.model = None
        if self.learner and self.learner.costs != self._keywords().get("costs"):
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

    def _keywords(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in _TEXTS}
        return self.pruning_controls.options() | own | {"max_depth": self.max_depth if self.limit_depth else None}

    def create_learner(self) -> C45Learner:
        return C45Learner(**self._keywords(), preprocessors=self.preprocessors, pruning_data=self.pruning_data)

    def check_data(self) -> bool:
        """Unlike Orange's learners, C4.5 takes a single class or no features, and gives a leaf."""
        problem = None
        if self.data is not None:
            problem = class_problem(self.data.domain) or (None if len(self.data) else "The data has no rows.")
        self.Error.data_error(problem, shown=bool(problem))
        self.valid_data = self.data is not None and not problem
        return self.valid_data

    def _check_pruning(self, options: Options) -> None:
        is_used = options.needs_pruning_cases or options.is_tuned
        self.Warning.unused_pruning_data(shown=self.pruning_data is not None and not is_used)
        warnings = []
        if is_used and self.data is not None and self.pruning_data is not None:
            warnings = diagnoses.warnings_about_pruning_data(self.data, self.pruning_data)
        self.Warning.about_pruning_data("\n".join(warnings), shown=bool(warnings))
        absent = self.pruning_controls.absent_classes()
        self.Warning.absent_classes(listed(absent), shown=bool(absent))

    def update_model(self) -> None:
        assert self.learner
        self.cancel()
        self.model = None
        self.Error.cannot_fit.clear()
        self.Warning.cancelled.clear()
        self._check_pruning(self.learner.options)
        if not self.check_data():
            self._finish()
            return
        is_compiling = not compiling.is_compiled()
        self.start(_fit, self.learner, self.data)
        self.Information.compiling(shown=is_compiling)
        self.setStatusMessage("Compiling…" if is_compiling else "")
        self._show_state(COMPILING.replace("\n", "<br/>") if is_compiling else "Fitting…")

    def on_done(self, model: C45Model) -> None:
        model.name = self.effective_learner_name()
        self.model = model
        self._finish()

    def on_exception(self, error: Exception) -> None:
        self.Error.cannot_fit(cause_of(error))
        self._finish()

    def _cancel_or_refit(self) -> None:
        if self.task is None:
            self.update_model()
            return
        self.cancel()
        self.Warning.cancelled()
        self._finish()

    def _finish(self) -> None:
        self.Information.compiling.clear()
        self._show_state(items_html(_outcome(self.model)) if self.model else self._why_no_tree())
        self._send_model()

    def _why_no_tree(self) -> str:
        """The message bar of so narrow a window has room for a few words only."""
        text = " ".join(["No tree.", *map(str, self.Error.active)])
        return as_html(textwrap.fill(text, _OUTCOME_WIDTH, max_lines=_OUTCOME_LINES, placeholder=" …"))

    def _show_state(self, text: str) -> None:
        self.outcome.setText(text)
        self.outcome.setToolTip(items_html(_curve(self.model)) if self.model else "")
        was_cancelled = self.Warning.cancelled.is_shown()
        self.cancel_button.setText("Fit Again" if was_cancelled else "Cancel")
        self.cancel_button.setEnabled(was_cancelled or self.task is not None)

    def send_report(self) -> None:
        assert self.learner
        options = self.learner.options
        shown = options.as_dict() | {"criterion": _CRITERIA[options.criterion], "splits": _SPLITS[options.splits]}
        self.report_items(html_items({"Name": self.effective_learner_name()}))
        self.report_items("Model parameters", html_items((text, shown[name]) for name, (text, _) in _TEXTS.items()))
        self.report_items("Pruning", html_items(describe(options, self.pruning_data is not None)))
        if self.model:
            self.report_items("Tree", html_items(_outcome(self.model)))
            if curve := _curve(self.model):
                self.report_items("Values tried", html_items(curve))
        report_data(self, "Data", self.data)
        report_data(self, "Pruning data", self.pruning_data)

    def onDeleteWidget(self) -> None:
        self.data = None  # The first `apply` comes from a timer, which may fire yet.
        self.shutdown()
        super().onDeleteWidget()
