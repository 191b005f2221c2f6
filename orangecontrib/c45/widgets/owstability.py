"""The Stability widget."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel, QSplitter
from Orange.base import Learner
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, Output

from ..study.refits import MAX_FITS, stability
from .shared.text import report_rows
from .studies.stability_views import ColumnsTable, StabilityPlot
from .studies.study_widget import StudyWidget, add_form, as_table

__all__ = ["OWStability"]


class OWStability(StudyWidget):
    name = "Stability"
    description = "Refit a learner on subsamples, to see which columns, thresholds and predictions stay the same."
    icon = "icons/Stability.svg"
    priority = 65
    keywords = "stability, subsample, resample, refit, robust, variance, agreement, trust, thresholds"

    class Inputs(StudyWidget.Inputs):
        learner = Input("Learner", Learner)

    class Outputs:
        columns = Output("Columns", Table, default=True)
        thresholds = Output("Thresholds", Table)
        fits = Output("Fits", Table)

    class Information(StudyWidget.Information):
        no_learner = Msg("Connect a learner: C4.5, Compact Tree, C4.5 Rules or Scorecard.")

    settings_version = 1
    repeats = Setting(50)
    percent = Setting(80)
    selection = Setting("", schema_only=True)

    plot: StabilityPlot

    def __init__(self) -> None:
        super().__init__()
        self.learner: Learner | None = None
        form = add_form(self.controlArea, "Subsamples")
        form.addRow("Repeats:", self.spin("repeats", 2, MAX_FITS, "How many times the learner is fitted."))
        form.addRow("Size (%):", self.spin("percent", 10, 95, "The share of the cases, or groups, that a fit gets."))
        self.add_seed_and_buttons(form, "subsamples")

        self.verdict = QLabel(textFormat=Qt.PlainText, wordWrap=True, margin=6)
        self.verdict.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.table, self.plot = ColumnsTable(), StabilityPlot()
        self.table.chosen.connect(self._choose)
        splitter = QSplitter(Qt.Horizontal, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.plot)
        splitter.setSizes([500, 500])
        self.mainArea.layout().addWidget(self.verdict)
        self.mainArea.layout().addWidget(splitter, 1)

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.learner = learner

    def ready_job(self) -> Callable[..., Any] | None:
        self.Information.no_learner(shown=self.data is not None and self.learner is None)
        if self.data is None or self.learner is None:
            return None
        return partial(stability, self.learner, share=self.percent / 100)

    def show_study(self) -> None:
        used, column = pd.DataFrame(), ""
        if self.study is not None:
            used = self.study._used()
            # The user's choice, or else the most used column that has thresholds, or else any.
            names = [self.selection, *(name for name in used.index if name in self.study._spreads), *used.index]
            column = next((name for name in names if name in used.index), "")
        self.verdict.setText("" if self.study is None else self.study.verdict)
        self.table.fill(used, column)
        self.plot.show_column(self.study, column)

    def _choose(self, name: str) -> None:
        self.selection = name
        self.plot.show_column(self.study, name)

    def send_study(self) -> None:
        study = self.study
        self.Outputs.columns.send(study and as_table(study.columns.reset_index(), "columns"))
        self.Outputs.thresholds.send(study and as_table(study.thresholds, "thresholds"))
        self.Outputs.fits.send(study and as_table(study.fits, "fits"))

    def send_report(self) -> None:
        if self.study is None:
            return
        subsamples = f"{self.study._title}, stratified, seed {self._seed_used}"
        self.report_run([("Learner", subsamples), ("Groups", self.study.groups), ("Result", self.study.verdict)])
        report_rows(self, "Columns", self.table.texts())
