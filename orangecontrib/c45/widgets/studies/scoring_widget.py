"""What Compare Pruning and Pruning Curves share: folds, measures, costs and the confusion matrix."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtWidgets import QFormLayout, QTabWidget
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ...common.wording import listed
from ...data.diagnoses import class_names
from ...learners.c45.learner import C45Learner
from ...learners.c45.options import C45Options
from ..controls.cost_editor import NamedCosts
from ..controls.costs_field import CostsField
from ..controls.fields import Choice
from ..controls.pruning_controls import ABSENT_CLASSES
from ..shared.text import as_html, report_rows, wrapped
from .confusion_view import ConfusionView
from .measures import COST, FOR_NUMBERS, Measure, offered
from .study_widget import StudyWidget, add_form


class ScoringWidget(StudyWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass adds its controls, calls `add_measure_controls` and `add_run_controls`, and fills in what raises."""

    class Error(StudyWidget.Error):
        numeric_target = Msg(
            "Pruning is for classes, and the target '{}' is numeric. "
            "Connect learners for numbers, such as Compact Tree or Scorecard, to Compare Pruning."
        )

    class Warning(StudyWidget.Warning):
        absent_classes = Msg(ABSENT_CLASSES)
        nothing_ticked = Msg("Tick at least one method.")

    folds = Setting(10)
    #: A column of the summary. Error stands in for the recall of a class that the data lacks.
    measure = Setting("error")
    costs: NamedCosts = Setting({}, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self._measures = offered(())
        self.confusion = ConfusionView()

    def job(self) -> Callable[..., Any] | None:
        """The study's function with its own arguments, or None if nothing is ticked."""
        raise NotImplementedError

    def accepts_inputs(self) -> bool:
        """False, with an error on show, if an input besides the data is of no use."""
        return True

    def takes_numbers(self) -> bool:
        return False

    def show_measure(self) -> None:
        """Shows and sends what depends on `shown_measure`."""
        raise NotImplementedError

    def add_measure_controls(self, title: str) -> QFormLayout:
        self.measure_combo = Choice({}, minimumContentsLength=12)
        self.measure_combo.setSizeAdjustPolicy(Choice.AdjustToMinimumContentsLengthWithIcon)
        self.measure_combo.setToolTip(wrapped("More AUC, R² or recall is better, and less of the others."))
        self.measure_combo.activated.connect(self._measure_chosen)
        self._offer_measures()
        self.costs_button = CostsField("The Cost method and the mean cost use these.", "Costs…")
        self.costs_button.setToolTip("What each kind of error costs.")
        self.costs_button.set_value(self.costs)
        self.costs_button.changed.connect(self._costs_edited)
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
        self.measure_combo.offer({each.key: each.title for each in self._measures}, self.measure)

    def _measure_chosen(self, position: int) -> None:
        self.measure = self._measures[position].key
        if self.study is not None:
            self.show_measure()

    def _costs_edited(self) -> None:
        self.costs = self.costs_button.value() or {}
        self.settings_changed()

    def costs_in_use(self) -> NamedCosts | None:
        """Those between the data's own classes."""
        return self.costs_button.value_in_use() if self._classes else None

    def learner_for(self, **options: Any) -> C45Learner:
        """A learner that does not use costs would warn of them."""
        costs = self.costs_in_use() if C45Options(**options).uses_costs else None
        return C45Learner(**options, costs=costs, groups=self.groups)

    def show_confusion(self, method: str, title: str) -> None:
        self.confusion.clear()
        if self.study is not None:
            with suppress(ValueError):  # No method is chosen, or it always failed.
                self.confusion.fill(title, self.study.confusion(method))

    def add_run_controls(self) -> None:
        form = add_form(self.controlArea, "Cross-validation")
        form.addRow("Folds:", self.spin("folds", 2, 100, "Each fold is tested on once, with the rest for training."))
        form.addRow("Repeats:", self.spin("repeats", 1, 100, "How many times the rows are dealt into folds."))
        self.add_seed_and_buttons(form, "folds")

    def suit_controls(self) -> None:
        self._offer_measures()
        self.costs_button.setEnabled(not self.is_numeric)
        self.tabs.setTabEnabled(1, not self.is_numeric)
        self.costs_button.set_classes(self._classes)
        self.Warning.absent_classes(listed(absent := self.costs_button.absent_classes()), shown=bool(absent))

    def ready_job(self) -> Callable[..., Any] | None:
        can_run = self.accepts_inputs() and self._accepts_data()
        job = self.job() if can_run else None
        self.Warning.nothing_ticked(shown=can_run and job is None)
        return job and partial(job, folds=self.folds, costs=self.costs_in_use())

    def _accepts_data(self) -> bool:
        if self.data is not None and self.is_numeric and not self.takes_numbers():
            self.Error.numeric_target(self.data.domain.class_var.name)
            return False
        return self.data is not None

    def report_study(self, items: list[tuple[str, Any]]) -> None:
        """The run as it was made, and then the given items."""
        folds = f"{self.study.repeats} × {self.study.folds} folds, stratified, seed {self._seed_used}"
        scoring = [("Measure", self.shown_measure.title), ("Costs", self._costs_text())]
        self.report_run([("Cross-validation", folds), ("Groups", self.study.groups), *scoring, *items])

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
            report_rows(self, "Confusion matrix", rows, header_columns=1)
            self.report_caption(as_html(self.confusion.caption.text()))
