"""The rule list as an Orange model."""

from functools import cached_property

import numpy as np
from Orange.data import Table

from ...core.sparse import Matrix
from ...exports import notebook, reasons, steps
from ...models.exporting import RuleExports
from ...models.model import BaseModel
from ...models.remarks import one_answer, one_class, why_other_labels
from ...nodes.rule_lists import NamedRules
from .fit import RulesFit, from_state, to_state


class C45RulesModel(BaseModel, RuleExports):
    """An ordered list of rules, made by `C45RulesLearner`. Call it on data to predict.

    The first rule that matches a row decides it, and the default rule decides the rest. A condition on an unknown
    value does not hold.
    """

    name, _method, KIND = "C4.5 Rules", "Rule list", "C45RulesModel"
    _fit: RulesFit
    _to_state, _from_state = staticmethod(to_state), staticmethod(from_state)

    def rule_count(self) -> int:
        """The number of rules, without the default."""
        return self._fit.rules.n_rules

    def condition_count(self) -> int:
        """The number of conditions in all the rules. A rule has one for each column that it tests."""
        return len(self._fit.rules.tests)

    @cached_property
    def _term(self) -> NamedRules:
        fit = self._fit
        why = why_other_labels(fit.options, bool(fit.options.costs))
        return self._about(NamedRules(fit.rules, self.domain, fit.labels, fit.counts, fit.smoothing, why))

    def _reasons(self, values: Matrix, labels: np.ndarray) -> list[str]:
        return reasons.rule_reasons(self._term, values, self._rare_cells(values))

    def _steps(self, row: np.ndarray) -> list[steps.Step]:
        return list(steps.through_rules(self._term, row))

    def _sizes(self, data: Table) -> tuple[int, int, float]:
        """Each answer counts as a leaf, and each condition as one more node."""
        depth = np.average(self.apply(data) + 1, weights=data.W.ravel() if data.has_weights() else None)
        return self.rule_count() + 1 + self.condition_count(), self.rule_count() + 1, float(depth)

    def _stored_counts(self) -> int:
        return self._fit.counts.size

    def _remark(self) -> str | None:
        if self.rule_count():
            return one_class("rules, with the default,", self._fit.labels, self._term, self.options)
        why = "On cases that they were not found on, no rules did clearly better."
        remedy = "a smaller min_cases, or other features" if self.options.min_cases > 1 else "other features"
        return one_answer("The list has only its default rule", self._term, self.options, why, remedy)

    def _repr_html_(self) -> str:
        return notebook.rules_html(self._term, self._remark())
