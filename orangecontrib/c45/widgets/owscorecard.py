"""The Scorecard widget."""

from functools import partial

import numpy as np
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Output

from ..common.option_table import AUTO
from ..exports.notebook import card_html
from ..learners.scorecard.learner import ScorecardLearner
from ..learners.scorecard.model import ScorecardModel
from ..learners.scorecard.options import CHOOSING, CLASSES, SIZE, ScorecardOptions
from ..precompile import parts
from .controls.costs_field import CostsField
from .controls.search_widget import row_outputs
from .scorecard.frontier import CardFrontier
from .scorecard.pane import CardPane
from .shared.text import html_items
from .sizes.field import SizeField
from .sizes.widget import FrontierWidget

__all__ = ["OWScorecard"]


class OWScorecard(FrontierWidget):
    name = "Scorecard"
    description = "Search for a card of points that can be added up by hand, and choose its size on a curve."
    icon = "icons/Scorecard.svg"
    priority = 18
    keywords = "scorecard, score card, points, risk score, credit scoring, scoring sheet, additive, interpretable"

    COMPILED = parts.FOR_SCORECARDS
    LEARNER, GROUPS, NOUN = ScorecardLearner, (SIZE, CLASSES, CHOOSING), "card"
    FRONTIER, PANE, PICTURES_MODEL = CardFrontier, CardPane, False
    FIELDS = FrontierWidget.FIELDS | {
        "max_tests": partial(SizeField, ScorecardOptions.declared()["max_tests"]),
        "costs": partial(CostsField, "These costs move the cut-off, and each total predicts its cheapest class."),
    }

    class Outputs(OWBaseLearner.Outputs):
        card = Output("Card", Table, explicit=True)
        selected_data, annotated_data = row_outputs()

    max_tests: int | str = Setting(AUTO, schema_only=True)
    max_depth: int = Setting(ScorecardOptions.max_depth)
    min_cases: int = Setting(ScorecardOptions.min_cases)
    scoring: str = Setting(ScorecardOptions.scoring)
    random_state: int = Setting(ScorecardOptions.random_state)
    #: The keys of the ticked lines, and that of the selected one.
    ticked: list[tuple[object, ...]] = Setting([], schema_only=True)
    selected: tuple[object, ...] | None = Setting(None, schema_only=True)

    learner: ScorecardLearner | None
    model: ScorecardModel | None

    def add_main_layout(self) -> None:
        super().add_main_layout()
        self.pane.ticked, self.pane.selected = self.ticked, self.selected
        self.pane.changed.connect(self._on_answer)

    def _on_answer(self) -> None:
        before, self.ticked, self.selected = self.selected, self.pane.ticked, self.pane.selected
        if self.selected != before:
            self._send_rows()

    def _send_tables(self) -> None:
        self.Outputs.card.send(self.model.to_table() if self.model else None)
        self._send_rows()

    def _selected_rows(self) -> np.ndarray | None:
        assert self.model
        tally = self.pane.tally
        return tally.selected_rows(self.model._explained_values(self.data)) if tally and tally.selected else None

    def size_text(self) -> str:
        assert self.model
        return self.model._term.size_text()

    def report_model(self) -> None:
        super().report_model()
        if not (tally := self.pane.tally):
            return
        self.report_raw(card_html(tally.card, None))
        if tally.answers:
            answers = [("Answer", line.condition) for line in filter(None, map(tally.answers.get, tally.card.blocks))]
            self.report_items("Ticked answers", html_items([*answers, ("Score", tally.verdict())]))
            self.report_caption(tally.progress())
