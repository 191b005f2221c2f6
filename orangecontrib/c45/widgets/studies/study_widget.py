"""What the studies' widgets share: a seed, groups, a run in the background, its messages, tables and report."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table, table_from_frame
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg

from ...common.data_warnings import collected
from ...data.diagnoses import note_about, warnings_about_columns
from ...learners.c45.options import C45Options
from ...precompile import background, parts
from ..controls.groups_field import GroupsField
from ..plots.plot import Plot
from ..shared.sql_inputs import takes_sql
from ..shared.tasks import TaskWidget, cause_of, progress_of
from ..shared.text import html_items, report_data, report_picture, wrapped


def as_table(frame: pd.DataFrame, name: str) -> Table:
    """Names and flags become categories, so that other widgets can group and colour by them."""
    frame = frame.drop(columns="data", errors="ignore").reset_index(drop=True)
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


class StudyWidget(TaskWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass adds its controls, calls `add_seed_and_buttons`, and fills in what raises."""

    class Inputs:
        data = Input("Data", Table)

    class Warning(TaskWidget.Warning):
        about_runs = Msg("{}")
        cancelled = Msg("The run was cancelled.")

    class Information(TaskWidget.Information):
        about_data = Msg("{}")

    # The view, not an item of it: pyqtgraph's own SVG exporter fails on the paths that newer Qt writes.
    graph_name = "plot"

    repeats = Setting(1)
    random_state = Setting(0)
    groups: str | None = Setting(None, schema_only=True)
    auto_commit = Setting(True)

    plot: Plot

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.study: Any = None
        self._seed_used = 0

    def sizeHint(self) -> QSize:
        return QSize(1100, 700)

    def suit_controls(self) -> None:
        """To the inputs, before a run."""

    def ready_job(self) -> Callable[..., Any] | None:
        """The study's function with its own arguments, or None if it cannot run."""
        raise NotImplementedError

    def show_study(self) -> None:
        """Shows `self.study`, which may be None."""
        raise NotImplementedError

    def send_study(self) -> None:
        raise NotImplementedError

    def add_seed_and_buttons(self, form: QFormLayout, noun: str) -> None:
        form.addRow("Seed:", self.spin("random_state", 0, 2**31 - 1, f"The same seed gives the same {noun}."))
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
        self.suit_controls()
        self.show_study()
        if (job := self.ready_job()) is None:
            self._finish()
            return
        self.Information.compiling(shown=not background.is_compiled(parts.FOR_C45))
        self.cancel_button.setText("Cancel")
        self.cancel_button.setEnabled(True)
        sampling = {"repeats": self.repeats, "random_state": self.random_state, "groups": self.groups}
        self.start(_run, job, self.data, sampling)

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

    def report_run(self, items: list[tuple[str, Any]]) -> None:
        """The data, the given items, any warnings, and the plot."""
        report_data(self, "Data", self.data)
        self.report_items("Study", html_items([*items, *(("Warning", message) for message in self.Warning.active)]))
        report_picture(self, self.plot)


def _run(job: Callable[..., Any], data: Table, arguments: dict[str, Any], state: TaskState) -> Any:
    # The study counts the skipped rows itself.
    state.set_partial_result((warnings_about_columns(data), note_about(data)))
    with collected():  # The result has the warnings.
        return job(data, **arguments, progress_callback=progress_of(state))
