"""What Compare Pruning and Pruning Curves share: folds, a run in the background, its messages, tables and report."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table, table_from_frame
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Input, Msg, OWWidget

from ...common.telling import collected
from ...data.diagnoses import note_about, warnings_about_columns
from ...fitting import compiling
from ..shared.saving import SAFE_GRAPH_WRITERS
from ..shared.tasks import COMPILING, cause_of, progress_of
from ..shared.text import AsText, html_items, report_data
from .study_plot import StudyPlot

#: Each measure's heading, and the factor and format with which it is shown.
MEASURES = {
    "error": ("Error (%)", 100, ".2f"),
    "nodes": ("Nodes", 1, ",.1f"),
    "leaves": ("Leaves", 1, ",.1f"),
    "weighted_depth": ("Weighted depth", 1, ".2f"),
}


def mean_and_deviation(row: Any, measure: str) -> str:
    """For a row of a study's summary."""
    _, factor, form = MEASURES[measure]
    values = (factor * getattr(row, name) for name in (measure, f"{measure}_std"))
    return " ± ".join(format(value, form) for value in values if not math.isnan(value))


def tooltip(title: str, row: Any) -> str:
    texts = {heading: mean_and_deviation(row, measure) for measure, (heading, _, _) in MEASURES.items()}
    return "\n".join([title, *(f"{heading}: {text}" for heading, text in texts.items() if text)])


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
    """A subclass adds its controls, calls `add_run_controls`, and fills in the three methods below that raise."""

    class Inputs:
        data = Input("Data", Table)

    class Error(AsText, OWWidget.Error):
        failed = Msg("{}")

    class Warning(AsText, OWWidget.Warning):
        about_data = Msg("{}")
        about_runs = Msg("{}")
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
    auto_commit = Setting(True)

    plot: StudyPlot

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.data: Table | None = None
        self.study: Any = None
        self._seed_used = 0

    def sizeHint(self) -> QSize:
        return QSize(1100, 700)

    def job(self) -> Callable[..., Any] | None:
        """The study's function with its own arguments, or None if nothing is ticked."""
        raise NotImplementedError

    def show_study(self) -> None:
        """Shows `self.study`, which may be None."""
        raise NotImplementedError

    def send_study(self) -> None:
        raise NotImplementedError

    def add_run_controls(self) -> None:
        form = add_form(self.controlArea, "Cross-validation")
        form.addRow("Folds:", self.spin("folds", 2, 100, "Each fold is tested on once, with the rest for training."))
        form.addRow("Repeats:", self.spin("repeats", 1, 100, "How many times the rows are dealt into folds."))
        form.addRow("Seed:", self.spin("random_state", 0, 2**31 - 1, "The same seed gives the same folds."))
        gui.rubber(self.controlArea)
        self.cancel_button = gui.button(self.buttonsArea, self, "Cancel", self._cancel_or_restart, autoDefault=False)
        self.cancel_button.setEnabled(False)
        gui.auto_apply(self.buttonsArea, self, "auto_commit")

    def spin(self, setting: str, least: int, most: int, tip: str) -> QWidget:
        return gui.spin(
            None, self, setting, least, most, callback=self.settings_changed, alignment=Qt.AlignRight, tooltip=tip
        )

    def settings_changed(self) -> None:
        self.commit.deferred()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def handleNewSignals(self) -> None:
        self.commit.now()

    @gui.deferred
    def commit(self) -> None:
        self.cancel()
        self.clear_messages()
        self.study, self._seed_used = None, self.random_state
        self.show_study()
        job = None if self.data is None else self.job()
        if job is None:
            self.Warning.nothing_ticked(shown=self.data is not None)
            self._finish()
            return
        self.Information.compiling(shown=not compiling.is_compiled())
        self.cancel_button.setText("Cancel")
        self.cancel_button.setEnabled(True)
        self.start(
            _run, job, self.data, {"folds": self.folds, "repeats": self.repeats, "random_state": self.random_state}
        )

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
        self.report_items("Study", html_items([("Cross-validation", folds), *items, *warnings]))
        self.report_plot(self.plot)

    def onDeleteWidget(self) -> None:
        self.shutdown()
        super().onDeleteWidget()


def _run(job: Callable[..., Any], data: Table, sampling: dict[str, int], state: TaskState) -> Any:
    # The study counts the skipped rows itself.
    state.set_partial_result((warnings_about_columns(data), note_about(data)))
    with collected():  # The result has the warnings.
        return job(data, **sampling, progress_callback=progress_of(state))
