"""The Compare Pruning widget."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QSplitter
from Orange.base import Learner
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import MultiInput, Output

from ..learners.c45.learner import C45Learner
from ..learners.c45.methods import GRAFTING, METHODS
from ..study import compare
from ..study.comparison import TESTED, unitless
from ..study.measures import more_is_better
from ..study.statistics import pareto_front
from .pruning import GRAFTING_LABELS, LABELS
from .shared.text import as_html, report_rows, wrapped
from .studies.comparison_table import KEY, ComparisonTable
from .studies.measures import Row, tooltip
from .studies.pareto_plot import ParetoPlot, Point
from .studies.scoring_widget import ScoringWidget
from .studies.study_widget import as_table

__all__ = ["OWComparePruning"]

_PRUNING = [key for key in METHODS if key != "none"]


class OWComparePruning(ScoringWidget):
    name = "Compare Pruning"
    description = "Cross-validate pruning methods, with and without grafting, and compare their error and tree size."
    icon = "icons/ComparePruning.svg"
    priority = 50
    keywords = "compare pruning, grafting, subtree raising, cross-validation, t-test, pareto, tree size, ruggieri"

    class Inputs(ScoringWidget.Inputs):
        learners = MultiInput("Learner", Learner, filter_none=True)

    class Outputs:
        learner = Output("Learner", Learner)
        summary = Output("Summary", Table, default=True)
        tests = Output("Tests", Table)
        runs = Output("Runs", Table)

    settings_version = 1
    #: Pairs of the options `pruning` and `grafting`.
    ticked: list[tuple[str, str]] = Setting([(key, kind) for key in ("ebp", "rep", "mep", "pep") for kind in GRAFTING])
    repeats = Setting(5)
    baseline = Setting("EBP-g")
    selection = Setting("", schema_only=True)

    plot: ParetoPlot

    def __init__(self) -> None:
        super().__init__()
        self.learners: list[Learner] = []
        self._tests: Any = None
        self._add_method_grid()
        self.baseline_combo = QComboBox(minimumContentsLength=10)
        self.baseline_combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.baseline_combo.setToolTip("The method against which each of the others is tested.")
        self.baseline_combo.activated.connect(self._baseline_chosen)
        self.add_measure_controls("Scoring").addRow("Baseline:", self.baseline_combo)
        self.add_run_controls()

        self.table, self.plot = ComparisonTable(), ParetoPlot()
        self.table.chosen.connect(self._choose)
        self.plot.clicked.connect(self._choose)
        upper = gui.vBox(None)
        upper.layout().addWidget(self.table)
        upper.layout().addWidget(QLabel(KEY, textFormat=Qt.PlainText, wordWrap=True))
        splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        splitter.addWidget(upper)
        splitter.addWidget(self.plot_and_confusion())
        splitter.setStretchFactor(1, 1)
        self.mainArea.layout().addWidget(splitter)

    def _add_method_grid(self) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        self._methods_box = gui.widgetBox(self.controlArea, "Methods", orientation=grid)
        grid.addWidget(QLabel(LABELS["grafting"]), 0, 1, 1, 3, Qt.AlignCenter)
        for column, (kind, letter) in enumerate(GRAFTING.items(), 1):
            heading = QLabel(f"{kind.capitalize()}\n-{letter}", alignment=Qt.AlignCenter, toolTip=GRAFTING_LABELS[kind])
            grid.addWidget(heading, 1, column)
            grid.setColumnStretch(column, 1)
        self.boxes: dict[tuple[str, str], QCheckBox] = {}
        for row, key in enumerate([*_PRUNING, "none"], 2):
            method = METHODS[key]
            tip = wrapped(f"{method.title}. {method.description}")
            grid.addWidget(QLabel("Unpruned" if key == "none" else method.short, toolTip=tip), row, 0)
            for column, kind in enumerate(["none"] if key == "none" else GRAFTING, 1):
                box = self.boxes[key, kind] = QCheckBox(checked=(key, kind) in self.ticked, toolTip=tip)
                box.setAccessibleName(f"{method.title}, grafting: {kind}")
                box.toggled.connect(self._ticks_changed)
                grid.addWidget(box, row, column, Qt.AlignCenter)

    def _ticks_changed(self) -> None:
        self.ticked = [pair for pair, box in self.boxes.items() if box.isChecked()]
        self.settings_changed()

    @Inputs.learners
    def set_learner(self, index: int, learner: Learner) -> None:
        self.learners[index] = learner

    @Inputs.learners.insert
    def insert_learner(self, index: int, learner: Learner) -> None:
        self.learners.insert(index, learner)

    @Inputs.learners.remove
    def remove_learner(self, index: int) -> None:
        del self.learners[index]

    def takes_numbers(self) -> bool:
        assert self.data is not None
        return any(each.incompatibility_reason(self.data.domain) is None for each in self.learners)

    def job(self) -> Callable[..., Any] | None:
        ticked = [] if self.is_numeric else self.ticked
        learners = [self.learner_for(pruning=key, grafting=kind) for key, kind in ticked] + self.learners
        return partial(compare, learners=learners) if learners else None

    def show_study(self) -> None:
        self.baseline_combo.clear()
        self._methods_box.setEnabled(not self.is_numeric)
        if self.study is None:
            self.table.clear()
            self.plot.show_points([])
            self.confusion.clear()
            return
        summary = self.study.summary()
        scored = summary[summary.runs > 0]
        self.baseline_combo.addItems(list(scored.method) or list(summary.method))
        self.baseline_combo.setCurrentIndex(max(0, self.baseline_combo.findText(self.baseline)))
        self._show_scores()

    def _point(self, row: Row) -> Point:
        name, measure = row["method"], self.shown_measure
        learner, grafting, colour = self.study.learners[name], None, None
        if isinstance(learner, C45Learner):
            grafting = "none" if learner.pruning == "none" else learner.grafting
            colour = _PRUNING.index(learner.pruning) if learner.pruning in _PRUNING else None
        return Point(name, row["nodes"], row[measure.key], row["pareto"], grafting, colour, tooltip(name, row, measure))

    def _show_scores(self) -> None:
        baseline, measure, summary = self.baseline_combo.currentText(), self.shown_measure, self.study.summary()
        scores = unitless(summary[measure.key], measure.key)
        summary["pareto"] = pareto_front(-scores if more_is_better(measure.key) else scores, summary["nodes"])
        self._tests = self.study.tests(baseline, measures=[self._measures[0].key, *TESTED[1:], measure.key])
        self.table.fill(summary, self._tests, baseline, measure)
        self.plot.show_points([self._point(row) for row in summary[scores.notna()].to_dict("records")], measure)
        self._show_selection()

    def show_measure(self) -> None:
        self._show_scores()
        self.Outputs.tests.send(as_table(self._tests, "tests"))

    def _baseline_chosen(self) -> None:
        self.baseline = self.baseline_combo.currentText()
        self.show_measure()

    def _choose(self, name: str) -> None:
        self.selection = name
        self._show_selection()
        self._send_learner()

    def _show_selection(self) -> None:
        self.table.select(self.selection)
        self.plot.select(self.selection)
        self.show_confusion(self.selection, self.selection)

    def _send_learner(self) -> None:
        learner = None
        if self.study is not None and self.selection in self.study.learners:
            learner = copy.copy(self.study.learners[self.selection])
            learner.name = self.selection
        self.Outputs.learner.send(learner)

    def send_study(self) -> None:
        self._send_learner()
        is_empty = self.study is None
        self.Outputs.summary.send(None if is_empty else as_table(self.study.summary(), "summary"))
        self.Outputs.tests.send(None if is_empty else as_table(self._tests, "tests"))
        self.Outputs.runs.send(None if is_empty else as_table(self.study.runs, "runs"))

    def send_report(self) -> None:
        if self.study is None:
            return
        chosen = self.selection if self.selection in self.study.learners else None
        self.report_study([("Baseline", self.baseline_combo.currentText()), ("Chosen", chosen)])
        report_rows(self, "Results", self.table.texts())
        self.report_caption(as_html(KEY))
        self.report_confusion()
