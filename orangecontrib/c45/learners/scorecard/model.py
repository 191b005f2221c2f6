"""The scorecard as an Orange model."""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from Orange.data import Table

from ...common import checks
from ...core.sparse import Matrix
from ...exports import notebook, steps
from ...exports.card_reasons import card_reasons
from ...models.card_methods import CardMethods
from ...models.model import BaseModel
from ...models.remarks import one_answer, why_no_test
from ...nodes.number_trees import NumberTarget
from ...nodes.scorecards import NamedCard
from ...nodes.targets import Target
from ...nodes.terms import Formula, Tests
from .fit import ScorecardFit, from_state, to_state


class ScorecardModel(BaseModel, CardMethods):
    """A card made by `ScorecardLearner`, with the best card of each other size. Call it on data to predict."""

    name, _method, KIND = "Scorecard", "Scorecard", "ScorecardModel"
    _fit: ScorecardFit
    _to_state, _from_state = staticmethod(to_state), staticmethod(from_state)

    def test_count(self) -> int:
        """The number of tests, before those of one column are merged into bands."""
        return self._fit.card.n_tests

    @property
    def frontier(self) -> pd.DataFrame:
        """A row for each size, from the empty card up.

        `tests` and `blocks` are the card's size, and `training_log_loss` or `training_rmse` is that before rounding.
        Under `max_tests="auto"` there follow the measures of a compact tree's frontier, by cross-validation, and
        `chosen`.
        """
        fit = self._fit
        sizes = {"tests": [card.n_tests for card in fit.cards], "blocks": [len(card.blocks) for card in fit.cards]}
        marks = {} if fit.chosen is None else {"chosen": np.arange(len(fit.cards)) == fit.chosen}
        return pd.DataFrame({**sizes, **fit.measures, **marks})

    def with_tests(self, tests: int) -> "ScorecardModel":
        """The frontier's best card of at most so many tests, as a model. Nothing is searched again."""
        place = bisect_right([card.n_tests for card in self._fit.cards], checks.whole_number("tests", tests, 0)) - 1
        return self._with_fit(replace(self._fit, place=place))

    def _named(self, place: int) -> NamedCard:
        fit, variable = self._fit, self.domain.class_var
        target = NumberTarget(variable, fit.range) if fit.range else Target(variable, len(fit.sizes))
        return NamedCard(fit.cards[place], self.domain, target, fit.sizes, fit.stakes, fit.bands[place])

    @cached_property
    def _term(self) -> NamedCard:
        return self._about(self._named(self._fit.place))

    @property
    def _formula(self) -> Formula:
        return self._term.formula

    def _stored_tests(self) -> Tests:
        return Tests.joined([self._named(place).formula.tests() for place in range(len(self._fit.cards))])

    def _stored_counts(self) -> int:
        return sum(len(block.ends()) * len(card.base) for card in self._fit.cards for block in card.blocks)

    def _reasons(self, values: Matrix, labels: np.ndarray) -> list[str]:
        return card_reasons(self._term, values, labels, self._rare_cells(values))

    def _steps(self, row: np.ndarray) -> list[steps.Step]:
        return list(steps.through_card(self._term, row))

    def _sizes(self, data: Table) -> tuple[int, int, float]:
        """Each line with points is a leaf, each test one more node, and a row's depth its questions."""
        blocks, values = self._term.blocks, self._admit(data).values
        depths = (np.take([end.depth + 1 for end in each.ends], each.question.ends_of(values)) for each in blocks)
        depth = np.average(sum(depths, np.ones(len(data))), weights=data.W.ravel() if data.has_weights() else None)
        n_leaves = sum(len(block.ends) for block in blocks) or 1
        return n_leaves + self.test_count(), n_leaves, float(depth)

    def _remark(self) -> str | None:
        fit, card = self._fit, self._term
        if card.blocks or (len(fit.cards) > 1 and fit.chosen != 0) or fit.options.max_tests == 0:
            return None
        if len(fit.cards) > 1:
            why = "On cases that they were not found on, no tests did clearly better."
            remedy = "a number for max_tests"
        else:
            why, remedy = why_no_test(card, fit.options)
        return one_answer("The card is empty", card, fit.options, why, remedy)

    def _repr_html_(self) -> str:
        return notebook.card_html(self._term, self._remark())
