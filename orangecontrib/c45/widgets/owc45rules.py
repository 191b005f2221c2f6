"""The C4.5 Rules widget."""

from collections.abc import Callable
from functools import partial

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QLabel
from Orange.data import Table
from Orange.widgets.settings import Setting

from ..common.option_table import AUTO
from ..common.wording import counted
from ..learners.rules.learner import C45RulesLearner
from ..learners.rules.model import C45RulesModel
from ..learners.rules.options import CLASSES, SEARCH, SIZE, RulesOptions
from ..nodes.rule_lists import HOW_TO_READ, Rule
from ..precompile import parts
from .controls.costs_field import CostsField
from .controls.search_widget import SearchWidget
from .rules.table import RuleTable
from .shared.text import Items

__all__ = ["OWC45Rules"]

_USE_OF_COSTS = "The search lowers these costs, and each rule predicts its cheapest class."
_WELCOME = "Connect data to see its rules.\nThen select rules to send on the rows that they decide."


def _fit(learner: C45RulesLearner, data: Table, progress: Callable[..., None]) -> tuple[C45RulesModel, np.ndarray]:
    model = learner(data, progress)
    return model, model.apply(data)


class OWC45Rules(SearchWidget):
    name = "C4.5 Rules"
    description = "Search for a short, accurate list of rules, and select the rows that they decide."
    icon = "icons/C45Rules.svg"
    priority = 17
    keywords = "c4.5 rules, c45, rule list, decision list, rule induction, if then, policy, interpretable"

    COMPILED = parts.FOR_RULE_LISTS
    LEARNER, GROUPS, NOUN = C45RulesLearner, (SIZE, CLASSES, SEARCH), "rule list"
    SWITCHES = {"max_rules": "limit_rules", "max_depth": "limit_depth", "smoothing": "shrink"}
    FIELDS = SearchWidget.FIELDS | {"costs": partial(CostsField, _USE_OF_COSTS)}
    REMARK_ROOM, WINDOW = (9, 46), QSize(1200, 740)

    limit_rules: bool = Setting(False)
    max_rules: int = Setting(5)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(3)
    min_cases: int = Setting(RulesOptions.min_cases)
    confidence: float = Setting(RulesOptions.confidence)
    scoring: str = Setting(RulesOptions.scoring)
    shrink: bool = Setting(True)
    smoothing: float | str = Setting(AUTO)
    random_state: int = Setting(RulesOptions.random_state)
    #: The class and the conditions of each selected rule. A number would mean another rule in another list.
    selection: list[list[str]] = Setting([], schema_only=True)

    learner: C45RulesLearner | None
    model: C45RulesModel | None

    def __init__(self) -> None:
        #: For each row of the data, the place of its rule.
        self._deciders = np.empty(0, int)
        super().__init__()

    def add_main_layout(self) -> None:
        super().add_main_layout()
        self.table, self.footer = RuleTable(), QLabel(wordWrap=True, textFormat=Qt.PlainText)
        self.table.chosen.connect(self._on_chosen)
        for part in (self.table, self.footer):
            self.mainArea.layout().addWidget(part)

    def create_learner(self) -> C45RulesLearner:
        return C45RulesLearner(**self.chosen_options(), preprocessors=self.preprocessors)

    def fitter(self) -> Callable[..., tuple[C45RulesModel, np.ndarray]]:
        assert self.learner
        return partial(_fit, self.learner)

    def model_from(self, result: tuple[C45RulesModel, np.ndarray]) -> C45RulesModel:
        model, self._deciders = result
        return model

    def _key_of(self, rule: Rule) -> list[str]:
        assert self.model
        return [self.model._term.classes[rule.label], *sorted(clause.text for clause in rule.clauses.values())]

    def _show_state(self, text: str) -> None:
        super()._show_state(text)
        listed = self.model._term if self.model else None
        if listed and listed is self.table.cells.listed:
            return
        stored = set(map(tuple, self.selection))
        places = [at for at, rule in enumerate(listed.rules if listed else []) if tuple(self._key_of(rule)) in stored]
        self.table.present(listed, places, self.notice(_WELCOME))
        self.footer.clear()

    def _on_chosen(self) -> None:
        self.selection = [self._key_of(self.table.cells.rules[place]) for place in self.table.selected_places()]
        self._send_rows()

    def _selected_rows(self) -> np.ndarray:
        return np.flatnonzero(np.isin(self._deciders, self.table.selected_places()))

    def _send_rows(self) -> None:
        super()._send_rows()
        if self.model:
            self.footer.setText(f"{HOW_TO_READ}\n{self._selection_text() or 'Select rules to send on their rows.'}")

    def _selection_text(self) -> str:
        if not (count := len(self.table.selected_places())):
            return ""
        subject = "The selected rule decides" if count == 1 else f"The {count:,} selected rules decide"
        return f"{subject} {len(self._selected_rows()):,} of the {counted(len(self._deciders), 'row')}."

    def outcome_items(self) -> Items:
        assert self.model
        rules = self.model._term.rules
        error = sum(rule.errors for rule in rules) / sum(rule.weight for rule in rules)
        return {"Size": self.model._term.size_text(), "Training error": f"{error:.1%}"}

    def report_model(self) -> None:
        super().report_model()
        if self.model:
            self.report_raw(self.table.cells.to_html())
            reasons = {rule.label_reason for rule in self.model._term.rules if rule.label_reason}
            stars = [f"A starred class is not the most probable one, and is chosen {each}." for each in reasons]
            self.report_caption(" ".join([HOW_TO_READ, *stars, self._selection_text()]))
