"""The rule list as an Orange learner."""

from typing import Any

from Orange.data import Table

from ...common.checks import thread_count
from ...common.data_warnings import warn
from ...core.rule_search.draft import MAX_CONDITIONS
from ...core.runtime.progress import Progress
from ...tuning.folds import FOLDS
from ..searches.cuts import NamedSample
from ..searches.learner import SearchingLearner
from .model import C45RulesModel
from .options import RulesOptions
from .training import refuse_large, train

_MOST_FITTED = 30


class C45RulesLearner(SearchingLearner):
    """Searches for a short, accurate list of rules. Cross-validation chooses its length.

    :param confidence: The confidence factor that prunes the trees whose paths are the candidate rules.
    :param max_rules: The greatest number of rules besides the default, or None.
    :param max_depth: The greatest number of conditions in a rule, or None.
    :param min_cases: The cases that each rule must decide, not counting class weights.
    :param class_weight: How much each class counts: "balanced", "costs", `{class: weight}`, or None. Not with costs.
    :param costs: The cost of each error: `{actual class: {predicted class: cost}}`, a DataFrame, or a square matrix.
        The search then lowers the cost, and a rule predicts its cheapest class.
    :param scoring: What the choice of length aims at: "error", "balanced_error", "auc", "log_loss" or "cost".
    :param smoothing: The strength, in cases, with which probabilities shrink towards the whole table's class shares;
        "auto"; or None.
    :param target_class: The class of interest. By default, directions are about the second of two classes.
    :param ordered: The columns whose categories are cut like a number: `{column: [least, ..., greatest]}`, or a list
        of names for the declared order. pandas' ordered categories are ordered anyway.
    :param digits: The most significant digits of a threshold, or None.
    :param groups: The name of a column, usually a meta, whose rows must stay in one fold, such as a patient's.
    :param random_state: The seed of the folds and of the trees.
    :param n_jobs: The number of threads, or None for all cores. The rules are the same.
    :param preprocessors: Orange's preprocessors, applied before the search.
    """

    __returns__ = C45RulesModel
    name = "C4.5 Rules"
    OPTIONS = RulesOptions

    def __init__(
        self,
        confidence: float = RulesOptions.confidence,
        max_rules: int | None = RulesOptions.max_rules,
        *,
        max_depth: int | None = RulesOptions.max_depth,
        min_cases: int = RulesOptions.min_cases,
        class_weight: Any = RulesOptions.class_weight,
        costs: Any = RulesOptions.costs,
        scoring: str = RulesOptions.scoring,
        smoothing: float | str | None = RulesOptions.smoothing,
        target_class: Any = RulesOptions.target_class,
        ordered: Any = RulesOptions.ordered,
        digits: int | None = RulesOptions.digits,
        random_state: int | None = RulesOptions.random_state,
        groups: str | None = RulesOptions.groups,
        n_jobs: int | None = None,
        preprocessors: Any = None,
    ) -> None:
        super().__init__(locals())

    @property
    def fitted_parameters(self) -> list[Any]:
        # Parameter Fitter starts its range at the option's value unless there is a greatest, and needs a number.
        options, fitted = self.options, self.FittedParameter
        return [
            fitted("max_rules", "Rules, at most", int, 1, None if options.max_rules else _MOST_FITTED),
            fitted("max_depth", "Conditions in a rule, at most", int, 1, None if options.max_depth else MAX_CONDITIONS),
            fitted("min_cases", "Minimum cases of a rule", int, 1, None),
        ]

    def _learn(self, data: Table, progress: Progress) -> C45RulesModel:
        options, rows = self.options, self._prepare(data, progress)
        refuse_large(rows.sample)
        cases = NamedSample.of(rows.grouped(options.groups, FOLDS, data), rows.table.domain)
        model = self._model_of(train(cases, options, thread_count(self.n_jobs), progress), data, rows)
        warn(options.unused())
        warn(model._remark() if len(model.used_vals[0]) > 1 and model.domain.attributes else None)
        return model
