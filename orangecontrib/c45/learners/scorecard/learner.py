"""The scorecard as an Orange learner."""

from typing import Any

from Orange.data import Table, Variable

from ...common import limits
from ...common.checks import thread_count
from ...common.data_warnings import warn
from ...core.runtime.progress import Progress
from ...tuning.folds import FOLDS
from ..searches.cuts import NamedSample
from ..searches.learner import SearchingLearner
from .model import ScorecardModel
from .options import ScorecardOptions
from .training import MOST_TESTS, refuse_large, train


class ScorecardLearner(SearchingLearner):
    """Searches for the best card of points of each size, and takes one of them.

    The target may be a class or a number. `class_weight`, `costs` and `scoring` are for classes only.

    :param max_tests: The greatest number of tests, or "auto" to choose by cross-validation.
    :param max_depth: The greatest number of tests that lead to a line's points.
    :param min_cases: The cases that each side of a test must have.
    :param class_weight: How much each class counts: "balanced", "costs", `{class: weight}`, or None. Not with costs.
    :param costs: The cost of each error: `{actual class: {predicted class: cost}}`, a DataFrame, or a square matrix.
        Costs and class weights move the cut-off between the classes. The points still estimate the real odds.
    :param scoring: What "auto" aims at: "error", "balanced_error", "auc", "log_loss" or "cost".
    :param target_class: The class of interest. By default, directions are about the second of two classes.
    :param monotonic: `{column: 1}` if that class's probability, or the number, may only rise with the column, and -1
        if it may only fall.
    :param ordered: The columns whose categories are cut like a number: `{column: [least, ..., greatest]}`, or a list
        of names for the declared order. pandas' ordered categories are ordered anyway.
    :param digits: The most significant digits of a threshold, or None.
    :param groups: The name of a column, usually a meta, whose rows must stay in one fold, such as a patient's.
    :param random_state: The seed of the folds, and of the rows on which a large table's tests are sought.
    :param n_jobs: The number of threads, or None for all cores. The cards are the same.
    :param preprocessors: Orange's preprocessors, applied before the search.
    """

    __returns__ = ScorecardModel
    name = "Scorecard"
    OPTIONS = ScorecardOptions
    TAKES_NUMBERS, class_type = True, Variable

    def __init__(
        self,
        max_tests: int | str = ScorecardOptions.max_tests,
        *,
        max_depth: int = ScorecardOptions.max_depth,
        min_cases: int = ScorecardOptions.min_cases,
        class_weight: Any = ScorecardOptions.class_weight,
        costs: Any = ScorecardOptions.costs,
        scoring: str = ScorecardOptions.scoring,
        groups: str | None = ScorecardOptions.groups,
        target_class: Any = ScorecardOptions.target_class,
        monotonic: Any = ScorecardOptions.monotonic,
        ordered: Any = ScorecardOptions.ordered,
        digits: int | None = ScorecardOptions.digits,
        random_state: int | None = ScorecardOptions.random_state,
        n_jobs: int | None = None,
        preprocessors: Any = None,
    ) -> None:
        super().__init__(locals())

    @property
    def fitted_parameters(self) -> list[Any]:
        # Parameter Fitter starts its range at the option's value unless there is a greatest, and needs a number.
        fitted = self.FittedParameter
        return [
            fitted("max_tests", "Tests, at most", int, 1, MOST_TESTS),
            fitted("max_depth", "Depth of a block, at most", int, 1, limits.MAX_CARD_DEPTH),
            fitted("min_cases", "Minimum cases on each side", int, 1, None),
        ]

    def _learn(self, data: Table, progress: Progress) -> ScorecardModel:
        options, rows = self.options, self._prepare(data, progress)
        target = rows.table.domain.class_var
        if target.is_continuous:
            options.refuse_for_number(target.name)
        refuse_large(rows.sample)
        cases = NamedSample.of(rows.grouped(options.groups, FOLDS * options.is_tuned, data), rows.table.domain)
        model = self._model_of(train(cases, target, options, thread_count(self.n_jobs), progress), data, rows)
        warn(options.unused())
        warn(model._remark() if len(model._fit.cards) > 1 else None)
        return model
