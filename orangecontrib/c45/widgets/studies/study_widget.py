"""What Compare Pruning and Pruning Curves share: folds, a run in the background, its messages, tables and report."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QPushButton, QTabWidget, QWidget
from Orange.data import Table, table_from_frame
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Input, Msg, OWWidget

from ...common.data_warnings import collected
from ...common.wording import listed
from ...data.diagnoses import class_names, note_about, warnings_about_columns
from ...learners.c45.learner import C45Learner
from ...learners.c45.options import C45Options
from ...precompile import background, parts
from ..controls.cost_editor import NamedCosts
from ..controls.costs_dialog import CostsDialog
from ..controls.groups_field import GroupsField
from ..controls.pruning_controls import ABSENT_CLASSES
from ..plots.plot import Plot
from ..shared.saving import SAFE_GRAPH_WRITERS
from ..shared.sql_inputs import SqlErrors, takes_sql
from ..shared.tasks import COMPILING, cause_of, progress_of
from ..shared.text import AsText, as_html, html_items, report_data, report_picture, wrapped
from .confusion_view import ConfusionView
from .measures import COST, FOR_NUMBERS, Measure, offered


def as_table(frame: pd.DataFrame, name: str) -> Table:
    """Names and flags become categories, so that other widgets can group and colour by them."""
    frame = frame.drop(columns="data").reset_index(drop=True)
    for column in frame.select_dtypes(exclude="number"):
        texts = frame[column].astype(object).map(lambda value: "none" if pd.isna(value) or value == "" else str(value))
        frame[column] = pd.Categorical(texts, ["False", "True"] if frame[column].dtype == bool else texts.unique())
    # A difference that is the same in every fold has an infinite t, which a table cannot hold.
    table = table_from_frame(frame.mask(frame.isin([math.inf, -math.inf])))
    table.name = name
    return table


def add_form(parent: QWidget, title: str | None) -> QFormLayout:
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
    gui.widgetBox(parent, title, orientation=form)
    return form


class StudyWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """A subclass adds its controls, calls `add_measure_controls` and `add_run_controls`, and fills in what raises."""

    class Inputs:
        data = Input("Data", Table)

    class Error(AsText, SqlErrors):
        failed = Msg("{}")
        numeric_target = Msg(
            "Pruning is for classes, and the target '{}' is numeric. "
            "Connect learners for numbers, such as Compact Tree or Scorecard, to Compare Pruning."
        )

    class Warning(AsText, OWWidget.Warning):
        about_data = Msg("{}")
        about_runs = Msg("{}")
        absent_classes = Msg(ABSENT_CLASSES)
        nothing_ticked = Msg("Tick at least one method.")
        cancelled = Msg("The run was cancelled.")

    class Information(AsText, OWWidget.Information):
        about_data = Msg("{}")
        compiling = Msg(COMPILING)

    # The view, not an item of it: pyqtgraph's own SVG exporter fails on the paths that newer Qt writes.
    graph_name = "plot"
    # Orange's Matplotlib writers know scatter plots only.
    graph_writers = [writer for writer in SAFE_GRAPH_WRITERS if "Matplotlib" not in writer.__name__]

    folds = Setting(10)
    repeats = Setting(1)
    random_state = Setting(0)
    groups: str | None = Setting(None, schema_only=True)
    auto_commit = Setting(True)
    #: A column of the summary. Error stands in for the recall of a class that the data lacks.
    measure = Setting("error")
    costs: NamedCosts = Setting({}, schema_only=True)

    plot: Plot

    def __init__(self) -> None:
        background.start_all(parts.FOR_C45)
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.data: Table | None = None
        self.study: Any = None
        self._seed_used = 0
        self._measures = offered(())
        self.confusion = ConfusionView()

    def sizeHint(self) -> QSize:
        return QSize(1100, 700)

    def job(self) -> Callable[..., Any] | None:
        """The study's function with its own arguments, or None if nothing is ticked."""
        raise NotImplementedError

    def accepts_inputs(self) -> bool:
        """False, with an error on show, if an input besides the data is of no use."""
        return True

    def takes_numbers(self) -> bool:
        return False

    def show_study(self) -> None:
        """Shows `self.study`, which may be None."""
        raise NotImplementedError

    def send_study(self) -> None:
        raise NotImplementedError

    def show_measure(self) -> None:
        """Shows and sends what depends on `shown_measure`."""
        raise NotImplementedError

    def add_measure_controls(self, title: str) -> QFormLayout:
        self.measure_combo = QComboBox(minimumContentsLength=12)
        self.measure_combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.measure_combo.setToolTip(wrapped("More AUC, R² or recall is better, and less of the others."))
        self.measure_combo.activated.connect(self._measure_chosen)
        self._offer_measures()
        self.costs_dialog = CostsDialog(self, "The Cost method and the mean cost use these.")
        self.costs_dialog.accepted.connect(self._costs_edited)
        self.costs_button = QPushButton("Costs…", autoDefault=False, toolTip="What each kind of error costs.")
        self.costs_button.clicked.connect(self._edit_costs)
        form = add_form(self.controlArea, title)
        form.addRow("Measure:", self.measure_combo)
        form.addRow("", self.costs_button)
        return form

    def plot_and_confusion(self) -> QTabWidget:
        self.tabs = QTabWidget()
        self.tabs.addTab(self.plot, "Plot")
        self.tabs.addTab(self.confusion, "Confusion matrix")
        return self.tabs

    @property
    def _classes(self) -> tuple[str, ...] | None:
        return class_names(self.data)

    @property
    def is_numeric(self) -> bool:
        return self.data is not None and self.data.domain.has_continuous_class

    @property
    def shown_measure(self) -> Measure:
        return next((each for each in self._measures if each.key == self.measure), self._measures[0])

    def _offer_measures(self) -> None:
        self._measures = FOR_NUMBERS if self.is_numeric else offered(self._classes or ())
        self.measure_combo.clear()
        self.measure_combo.addItems([each.title for each in self._measures])
        self.measure_combo.setCurrentIndex(self._measures.index(self.shown_measure))

    def _measure_chosen(self, position: int) -> None:
        self.measure = self._measures[position].key
        if self.study is not None:
            self.show_measure()

    def _edit_costs(self) -> None:
        self.costs_dialog.edit(self.costs, self._classes)

    def _costs_edited(self) -> None:
        if (costs := self.costs_dialog.editor.costs()) != self.costs:
            self.costs = costs
            self.settings_changed()

    def costs_in_use(self) -> NamedCosts | None:
        """Those between the data's own classes."""
        classes = self._classes or ()
        rows = {
            actual: {predicted: cost for predicted, cost in self.costs.get(actual, {}).items() if predicted in classes}
            for actual in classes
        }
        return {actual: row for actual, row in rows.items() if row} or None

    def learner_for(self, **options: Any) -> C45Learner:
        """A learner that does not use costs would warn of them."""
        costs = self.costs_in_use() if C45Options(**options).uses_costs else None
        return C45Learner(**options, costs=costs, groups=self.groups)

    def _warn_of_absent_classes(self) -> None:
        named = dict.fromkeys([*self.costs, *(name for row in self.costs.values() for name in row)])
        absent = [name for name in named if name not in self._classes] if self._classes else []
        if absent:
            self.Warning.absent_classes(listed(absent))

    def show_confusion(self, method: str, title: str) -> None:
        self.confusion.clear()
        if self.study is not None:
            with suppress(ValueError):  # No method is chosen, or it always failed.
                self.confusion.fill(title, self.study.confusion(method))

    def add_run_controls(self) -> None:
        form = add_form(self.controlArea, "Cross-validation")
        form.addRow("Folds:", self.spin("folds", 2, 100, "Each fold is tested on once, with the rest for training."))
        form.addRow("Repeats:", self.spin("repeats", 1, 100, "How many times the rows are dealt into folds."))
        form.addRow("Seed:", self.spin("random_state", 0, 2**31 - 1, "The same seed gives the same folds."))
        self.groups_field = GroupsField()
        self.groups_field.set_value(self.groups)
        self.groups_field.setToolTip(wrapped(C45Options.declared()["groups"].tooltip))
        self.groups_field.changed.connect(self._groups_chosen)
        form.addRow("Groups:", self.groups_field)
        gui.rubber(self.controlArea)
        self.cancel_button = gui.button(self.buttonsArea, self, "Cancel", self._cancel_or_restart, autoDefault=False)
        self.cancel_button.setEnabled(False)
        gui.auto_apply(self.buttonsArea, self, "auto_commit")

    def _groups_chosen(self) -> None:
        self.groups = self.groups_field.value()
        self.settings_changed()

    def spin(self, setting: str, least: int, most: int, tip: str) -> QWidget:
        return gui.spin(
            None, self, setting, least, most, callback=self.settings_changed, alignment=Qt.AlignRight, tooltip=tip
        )

    def settings_changed(self) -> None:
        self.commit.deferred()

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.groups_field.set_columns(data)

    def handleNewSignals(self) -> None:
        self.commit.now()

    @gui.deferred
    def commit(self) -> None:
        self.cancel()
        self.clear_messages()
        self.study, self._seed_used = None, self.random_state
        self._offer_measures()
        self.costs_button.setEnabled(not self.is_numeric)
        self.tabs.setTabEnabled(1, not self.is_numeric)
        self._warn_of_absent_classes()
        self.show_study()
        can_run = self.accepts_inputs() and self._accepts_data()
        job = self.job() if can_run else None
        if job is None:
            self.Warning.nothing_ticked(shown=can_run)
            self._finish()
            return
        self.Information.compiling(shown=not background.is_compiled(parts.FOR_C45))
        self.cancel_button.setText("Cancel")
        self.cancel_button.setEnabled(True)
        sampling = {"folds": self.folds, "repeats": self.repeats, "random_state": self.random_state}
        self.start(_run, job, self.data, sampling | {"costs": self.costs_in_use(), "groups": self.groups})

    def _accepts_data(self) -> bool:
        if self.data is not None and self.is_numeric and not self.takes_numbers():
            self.Error.numeric_target(self.data.domain.class_var.name)
            return False
        return self.data is not None

    def on_partial_result(self, findings: tuple[list[str], str | None]) -> None:
        warnings, note = findings
        self.Warning.about_data("\n".join(warnings), shown=bool(warnings))
        self.Information.about_data(note, shown=bool(note))

    def on_done(self, study: Any) -> None:
        self.study = study
        news = [each for each in study.warnings if not any(each in str(shown) for shown in self.Warning.active)]
        self.Warning.about_runs("\n".join(news), shown=bool(news))
        self.show_study()
        self._finish()

    def on_exception(self, error: Exception) -> None:
        self.Error.failed(cause_of(error))
        self._finish()

    def _cancel_or_restart(self) -> None:
        if self.task is None:
            self.commit.now()
        else:
            self.cancel()
            self.Warning.cancelled()
            self._finish()

    def _finish(self) -> None:
        self.Information.compiling.clear()
        was_cancelled = self.Warning.cancelled.is_shown()
        self.cancel_button.setText("Restart" if was_cancelled else "Cancel")
        self.cancel_button.setEnabled(was_cancelled)
        self.send_study()

    def report_study(self, items: list[tuple[str, Any]]) -> None:
        """The data, the run as it was made, the given items, any warnings, and the plot."""
        report_data(self, "Data", self.data)
        folds = f"{self.study.repeats} × {self.study.folds} folds, stratified, seed {self._seed_used}"
        warnings = [("Warning", message) for message in self.Warning.active]
        scoring = [("Measure", self.shown_measure.title), ("Costs", self._costs_text())]
        self.report_items(
            "Study",
            html_items([("Cross-validation", folds), ("Groups", self.study.groups), *scoring, *items, *warnings]),
        )
        report_picture(self, self.plot)

    def _costs_text(self) -> str | None:
        """The costs that the study was judged by, which may be those of a connected learner."""
        if self.is_numeric:
            return None
        matrix = self.study.cost_matrix()
        names, costs = matrix.index, matrix.to_numpy()
        unusual = np.argwhere(costs != 1 - np.eye(len(names)))
        texts = [f"{names[row]} predicted as {names[at]}: {costs[row, at]:.10g}" for row, at in unusual]
        if not texts:
            return "1 for each error" if self.shown_measure == COST else None
        return "; ".join([*texts, "any other error: 1"])

    def report_confusion(self) -> None:
        if rows := self.confusion.texts():
            self.report_table("Confusion matrix", [list(map(as_html, row)) for row in rows], 1, 1)
            self.report_caption(as_html(self.confusion.caption.text()))

    def onDeleteWidget(self) -> None:
        self.shutdown()
        super().onDeleteWidget()


def _run(job: Callable[..., Any], data: Table, arguments: dict[str, Any], state: TaskState) -> Any:
    # The study counts the skipped rows itself.
    state.set_partial_result((warnings_about_columns(data), note_about(data)))
    with collected():  # The result has the warnings.
        return job(data, **arguments, progress_callback=progress_of(state))
