"""The compact tree as an Orange learner."""

from typing import Any

from Orange.data import Table, Variable

from ...common.checks import thread_count
from ...common.data_warnings import warn
from ...common.option_table import AUTO
from ...core.runtime.progress import Progress
from ...tuning.folds import FOLDS
from ..searches.cuts import NamedSample
from ..searches.learner import SearchingLearner
from .model import CompactTreeModel
from .options import CompactOptions
from .training import refuse_large, train

_MOST_FITTED = 50


class CompactTreeLearner(SearchingLearner):
    """Searches for the most accurate binary tree of each size, and takes one of them.

    The target may be a class or a number. `class_weight`, `costs` and `scoring` are for classes only.

    :param max_leaves: The greatest number of leaves, or "auto" to choose by cross-validation.
    :param max_depth: The greatest number of tests on a path, or None.
    :param min_cases: The cases that each leaf must have, not counting class weights.
    :param class_weight: How much each class counts: "balanced", "costs", `{class: weight}`, or None. Not with costs.
    :param costs: The cost of each error: `{actual class: {predicted class: cost}}`, a DataFrame, or a square matrix.
        The search then weighs the classes by their costs, and a leaf predicts its cheapest class.
    :param scoring: What "auto" aims at: "error", "balanced_error", "auc", "log_loss" or "cost".
    :param smoothing: The strength, in cases, with which predictions shrink towards the nodes above; "auto"; or None.
    :param target_class: The class of interest. By default, directions are about the second of two classes.
    :param monotonic: `{column: 1}` if that class's probability, or the number, may only rise with the column, and -1
        if it may only fall.
    :param ordered: The columns whose categories are cut like a number: `{column: [least, ..., greatest]}`, or a list
        of names for the declared order. pandas' ordered categories are ordered anyway.
    :param digits: The most significant digits of a threshold, or None.
    :param start: A tree's model, or a `TreeEditor`. Its tests stay, and the search goes on below them.
    :param groups: The name of a column, usually a meta, whose rows must stay in one fold, such as a patient's.
    :param random_state: The seed of the folds, and of the forest that guides the search on a small table.
    :param n_jobs: The number of threads, or None for all cores. The trees are the same.
    :param preprocessors: Orange's preprocessors, applied before the search.
    """

    __returns__ = CompactTreeModel
    name = "Compact Tree"
    OPTIONS = CompactOptions
    TAKES_NUMBERS, class_type = True, Variable

    def __init__(
        self,
        max_leaves: int | str = CompactOptions.max_leaves,
        *,
        max_depth: int | None = CompactOptions.max_depth,
        min_cases: int = CompactOptions.min_cases,
        class_weight: Any = CompactOptions.class_weight,
        costs: Any = CompactOptions.costs,
        scoring: str = CompactOptions.scoring,
        smoothing: float | str | None = CompactOptions.smoothing,
        target_class: Any = CompactOptions.target_class,
        monotonic: Any = CompactOptions.monotonic,
        ordered: Any = CompactOptions.ordered,
        digits: int | None = CompactOptions.digits,
        start: Any = CompactOptions.start,
        random_state: int | None = CompactOptions.random_state,
        groups: str | None = CompactOptions.groups,
        n_jobs: int | None = None,
        preprocessors: Any = None,
    ) -> None:
        super().__init__(locals())

    @property
    def fitted_parameters(self) -> list[Any]:
        # Parameter Fitter starts its range at the option's value unless there is a greatest, and needs a number.
        options = self.options
        return [
            self.FittedParameter("max_leaves", "Leaves, at most", int, 1, _MOST_FITTED if options.is_tuned else None),
            self.FittedParameter(
                "max_depth", "Maximum depth", int, 1, _MOST_FITTED if options.max_depth is None else None
            ),
            self.FittedParameter("min_cases", "Minimum cases in a leaf", int, 1, None),
        ]

    def _learn(self, data: Table, progress: Progress) -> CompactTreeModel:
        options, rows = self.options, self._prepare(data, progress)
        if rows.table.domain.has_continuous_class:
            options.refuse_for_number(rows.table.domain.class_var.name)
        refuse_large(rows.sample, options)
        has_folds = AUTO in (options.max_leaves, options.smoothing)
        cases = NamedSample.of(rows.grouped(options.groups, FOLDS * has_folds, data), rows.table.domain)
        model = self._model_of(train(cases, options, thread_count(self.n_jobs), progress), data, rows)
        warn(options.unused())
        warn(model._remark() if len(model._fit.trees) > 1 else None)
        return model
