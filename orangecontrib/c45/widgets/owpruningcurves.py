"""The Pruning Curves widget."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from AnyQt.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSizePolicy
from Orange.base import Learner
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, Output

from ..common.option_table import AUTO
from ..learners.c45.learner import C45Learner
from ..learners.c45.methods import METHODS
from ..learners.c45.options import GROWING, MODEL, C45Options
from ..models.learner import BaseLearner
from ..study import size_curve, sweep_confidence
from ..study.learners import percent
from ..study.sweep import HALLS_FACTORS
from .controls.fields import Choice
from .pruning import GRAFTING_LABELS, LABELS, Pruning, applicable, value_text
from .shared.text import report_rows, wrapped
from .studies.curves_plot import Curve, CurvesPlot
from .studies.measures import DEPTH, ERROR, LEAVES, NODES, Row, tooltip
from .studies.scoring_widget import ScoringWidget
from .studies.study_widget import add_form, as_table

__all__ = ["OWPruningCurves"]

CONFIDENCE, TRAINING_SIZE = range(2)
#: The paper has no point between 1% and 10%, where the choice is mostly made. Stored selections name its points.
FACTORS = (*HALLS_FACTORS, 0.15, 0.075, 0.05, 0.03, 0.02, 0.015)
_FACTOR_LINES: dict[str, dict[str, Any]] = {
    **{f"CF {percent(factor)}": {"confidence": factor} for factor in (0.5, 0.25, 0.1, 0.01, 0.001, 0.0001, 0.00001)},
    "CF auto": {"confidence": AUTO},
}
_METHOD_LINES: dict[str, dict[str, Any]] = {
    "Unpruned" if key == "none" else method.short: {"pruning": key} for key, method in METHODS.items() if key != "ebp"
}
#: The lines that can be drawn against training size. Their names are stored in workflows.
_LINES = _FACTOR_LINES | _METHOD_LINES


class OWPruningCurves(ScoringWidget):
    name = "Pruning Curves"
    description = "Plot error and tree size against the confidence factor or the number of training rows."
    icon = "icons/PruningCurves.svg"
    priority = 60
    keywords = "pruning curves, confidence factor, certainty factor, learning curve, tree size, sweep, hall"

    class Inputs(ScoringWidget.Inputs):
        learner = Input("Learner", Learner)

    class Error(ScoringWidget.Error):
        other_learner = Msg(
            "'{}' is not a C4.5 learner, so it has no confidence factor.\n"
            "Connect the Learner output of the C4.5 widget. Against training size, this add-on's other learners get "
            "a line too. Compare Pruning takes any learner."
        )

    class Outputs:
        pruning = Output("Pruning", Pruning)
        summary = Output("Summary", Table, default=True)
        runs = Output("Runs", Table)

    settings_version = 1
    against = Setting(CONFIDENCE)
    grafting = Setting("largest")
    lines: list[str] = Setting(["CF 25%", "CF 10%", "CF 1%", "CF 0.01%"])
    steps = Setting(10)
    log_size = Setting(False)
    #: The name of the chosen factor or line, such as "CF 1%".
    selection = Setting("", schema_only=True)

    plot: CurvesPlot

    def __init__(self) -> None:
        super().__init__()
        self.learner: Learner | None = None
        self._summary = pd.DataFrame()
        self._offered: dict[str, C45Options] = {}
        titles = ("Confidence factor", "Training size")
        box = gui.radioButtons(
            self.controlArea, self, "against", titles, box="Plot against", callback=self._axis_chosen
        )
        gui.checkBox(box, self, "log_size", "Show nodes on a log scale", callback=self.show_measure)

        self.grafting_combo = Choice({}, toolTip="Which child's subtree may take the place of a test.")
        self.grafting_combo.changed.connect(self._grafting_chosen)
        gui.vBox(self.controlArea, LABELS["grafting"]).layout().addWidget(self.grafting_combo)
        self._show_grafting()
        self._add_line_controls()

        self.selection_combo = QComboBox(
            toolTip="The setting that goes out as Pruning. Clicking a point chooses it too."
        )
        self.selection_combo.setPlaceholderText("Click a point")
        self.selection_combo.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Fixed)
        self.selection_combo.textActivated.connect(self._choose)
        self.add_measure_controls("Scoring and output").addRow("Pruning:", self.selection_combo)
        self.add_run_controls()

        self.plot = CurvesPlot()
        self.plot.clicked.connect(self._choose)
        self.mainArea.layout().addWidget(self.plot_and_confusion())

    def _add_line_controls(self) -> None:
        self._lines_box = gui.vBox(self.controlArea, "Lines")
        self._lines_box.setVisible(self.against == TRAINING_SIZE)
        grid = QGridLayout(spacing=2)
        self._lines_box.layout().addLayout(grid)
        self.boxes: dict[str, QCheckBox] = {}
        for column, lines in enumerate((_FACTOR_LINES, _METHOD_LINES)):
            for row, (name, options) in enumerate(lines.items()):
                method = C45Options(**options).method
                box = self.boxes[name] = QCheckBox(name, checked=name in self.lines)
                box.setToolTip(wrapped(f"{method.title}. {method.description}"))
                box.toggled.connect(self._ticks_changed)
                grid.addWidget(box, row, column)
        tip = "The number of evenly spaced training sizes."
        add_form(self._lines_box, None).addRow("Points per line:", self.spin("steps", 2, 50, tip))

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.learner = learner
        self._show_grafting()

    @property
    def _given(self) -> C45Learner | None:
        return self.learner if isinstance(self.learner, C45Learner) else None

    def _show_grafting(self) -> None:
        """A connected learner's kind is shown locked, and the user's own comes back without it."""
        self.grafting_combo.offer(GRAFTING_LABELS, self._given.grafting if self._given else self.grafting)
        self.grafting_combo.setEnabled(self._given is None)

    def _axis_chosen(self) -> None:
        self._lines_box.setVisible(self.against == TRAINING_SIZE)
        self.settings_changed()

    def _grafting_chosen(self) -> None:
        self.grafting = self.grafting_combo.value()
        self.settings_changed()

    def _ticks_changed(self) -> None:
        self.lines = [name for name, box in self.boxes.items() if box.isChecked()]
        self.settings_changed()

    def job(self) -> Callable[..., Any] | None:
        if self.against == CONFIDENCE:
            return partial(
                sweep_confidence, factors=FACTORS, learner=self._learner_at(confidence=C45Options.confidence)
            )
        learners = {name: self._learner_at(**_LINES[name]) for name in self.lines}
        if self.learner is not None and self._given is None:
            learners[self.learner.name] = self.learner
        return partial(size_curve, learners=learners, sizes=self.steps) if learners else None

    def accepts_inputs(self) -> bool:
        taken = BaseLearner if self.against == TRAINING_SIZE else C45Learner
        if self.learner is not None and not isinstance(self.learner, taken):
            self.Error.other_learner(self.learner.name)
        return not self.Error.other_learner.is_shown()

    def costs_in_use(self) -> Any:
        given = self.learner.options.costs if isinstance(self.learner, BaseLearner) else None
        return super().costs_in_use() or given

    def _learner_at(self, **setting: Any) -> C45Learner:
        """A point's own setting, with the other options of the connected learner."""
        given = self._given or C45Learner(grafting=self.grafting)
        options = given.options.changed(**{"pruning": "ebp", "record": False} | setting)
        # A learner would warn of what has no effect at this point.
        if "scoring" not in applicable(options):
            options = options.changed(scoring=C45Options.scoring)
        costs = (given.costs or self.costs_in_use()) if options.uses_costs else None
        return C45Learner(**given.params | options.changed(costs=costs).as_dict())

    @property
    def _is_sweep(self) -> bool:
        """Of the study on show, which the controls may have left behind."""
        return "confidence" in self._summary

    def show_study(self) -> None:
        summary = pd.DataFrame() if self.study is None else self.study.summary()
        self._summary = summary[summary.runs > 0] if len(summary) else summary
        learners = {name: self.study.learners[name] for name in self._summary.get("method", ())}
        self._offered = {name: each.options for name, each in learners.items() if isinstance(each, C45Learner)}
        self.selection_combo.clear()
        self.selection_combo.addItems(list(self._offered))
        self.show_measure()
        self._show_selection()

    def _title(self, row: Row) -> str:
        return row["method"] if self._is_sweep else f"{row['method']}, {row['size']:,} rows"

    def show_measure(self) -> None:
        if self._summary.empty:
            curves = []
        elif self._is_sweep:
            method_name = next(iter(self._offered.values())).method_name
            curves = [self._curve(method_name, self._summary, "confidence")]
        else:
            curves = [self._curve(name, rows, "size") for name, rows in self._summary.groupby("method", sort=False)]
        guides = {f"{title}: CF {percent(factor)}": factor for title, factor in self._notable_factors().items()}
        self.plot.show_curves(curves, self._is_sweep, guides, self.log_size, self.shown_measure)

    def _curve(self, name: str, rows: pd.DataFrame, across: str) -> Curve:
        rows, measure = rows.sort_values(across), self.shown_measure
        return Curve(
            name,
            rows[across].to_numpy(float),
            (rows[measure.key].to_numpy(), rows[f"{measure.key}_std"].to_numpy()),
            (rows.nodes.to_numpy(), rows.nodes_std.to_numpy()),
            list(rows.method),
            [tooltip(self._title(row), row, measure) for row in rows.to_dict("records")],
        )

    def _notable_factors(self) -> dict[str, float]:
        if not self._is_sweep or self._summary.empty:
            return {}
        found = self.study.choices().iloc[0]
        factors = {
            "Default": C45Options.confidence,
            "Most accurate": found.least_error,
            "Smallest safe": found.smallest_safe,
        }
        return {title: float(factor) for title, factor in factors.items() if not pd.isna(factor)}

    def _choose(self, name: str) -> None:
        self.selection = name
        self._show_selection()
        self._send_pruning()

    def _show_selection(self) -> None:
        self.selection_combo.setCurrentIndex(self.selection_combo.findText(self.selection))
        self.plot.select(self.selection)
        is_line = self.selection in list(self._summary.get("method", ())) and not self._is_sweep
        size = f", {self.study.summary()['size'].max():,} rows" if is_line else ""
        self.show_confusion(self.selection, self.selection + size)

    def _send_pruning(self) -> None:
        options = self._offered.get(self.selection)
        self.Outputs.pruning.send(options and Pruning({name: getattr(options, name) for name in applicable(options)}))

    def send_study(self) -> None:
        self._send_pruning()
        is_empty = self.study is None
        self.Outputs.summary.send(None if is_empty else as_table(self.study.summary(), "summary"))
        self.Outputs.runs.send(None if is_empty else as_table(self.study.runs, "runs"))

    def _other_options(self) -> list[tuple[str, Any]]:
        """Where a connected learner departs from the defaults, outside pruning."""
        if self._given is None:
            return []
        given, declared = self._given.options.as_dict(GROWING, MODEL), C45Options.declared()
        changed = [name for name, value in given.items() if value != declared[name].default and name != "record"]
        items = [(declared[name].caption, given[name] is True or value_text(name, given[name])) for name in changed]
        return [("Learner", self._given.name), *items]

    def send_report(self) -> None:
        if self._summary.empty:
            return
        grafting = next((GRAFTING_LABELS[each.grafting] for each in self._offered.values()), None)
        factors = [(title, percent(factor)) for title, factor in self._notable_factors().items()]
        chosen = self.selection if self.selection in self._offered else None
        self.report_study([(LABELS["grafting"], grafting), *self._other_options(), ("Chosen", chosen)])
        if factors:
            self.report_items("Confidence factors", factors)
        measures = list(dict.fromkeys([self.shown_measure, ERROR, NODES, LEAVES, DEPTH]))
        # A table per line, since Orange cuts a report's table at 100 rows.
        for name, rows in (
            [("Results", self._summary)] if self._is_sweep else self._summary.groupby("method", sort=False)
        ):
            body = [[self._title(row), *(each.text(row) for each in measures)] for row in rows.to_dict("records")]
            report_rows(self, name, [["Setting", *(each.heading for each in measures)], *body])
        self.report_confusion()
