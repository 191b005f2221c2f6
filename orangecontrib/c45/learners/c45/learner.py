"""C4.5 as an Orange learner."""

from collections.abc import Callable
from typing import Any

from Orange.data import Table

from ...common.checks import thread_count
from ...common.data_warnings import warn
from ...common.option_table import AUTO
from ...core.runtime.progress import Progress, part_of
from ...data.tables import Rows
from ...models.learner import BaseLearner
from . import training
from .model import C45Model, Recipe, cases_for
from .options import C45Options

_DEEPEST_FITTED = 50


class C45Learner(BaseLearner):
    """Grows a C4.5 tree and simplifies it. The defaults are C4.5 Release 8.

    :param pruning: "none", "ebp", "rep", "mep", "pep", "ccp", "mdl", "knorm", "cost", or a function
        `estimate(counts, label)` that gives a leaf's estimated errors.
    :param grafting: Subtree raising: "none", "largest" (child) or "any" (child).
    :param confidence: EBP's confidence factor, in (0, 1], or "auto". A smaller one prunes harder.
    :param min_cases: The weight of cases that at least two branches of a test must have.
    :param max_depth: The greatest number of tests on a path, or None.
    :param criterion: "gain_ratio" or "gain".
    :param splits: The tests on discrete attributes: "multiway", "subsets" or "binary".
    :param holdout: The share of the cases that REP, and "auto" for `m` and `alpha`, hold out of growing.
    :param m: MEP's weight of the prior, or "auto".
    :param alpha: Cost-complexity's price of a leaf, as an error rate, or "auto".
    :param k: The moment that k-norm pruning takes.
    :param costs: The cost of each error: `{actual class: {predicted class: cost}}`, a DataFrame, or a square matrix.
    :param laplace: Whether probabilities get the Laplace correction.
    :param random_state: The seed of hold-outs and folds.
    :param n_jobs: The number of threads, or None for all cores. The tree is the same.
    :param preprocessors: Orange's preprocessors, applied before growing.
    :param pruning_data: A table to prune or tune on, instead of a hold-out.
    :param record: Whether the model keeps its `decisions` and `visits`.
    :param class_weight: How much each class counts: "balanced", "costs", `{class: weight}`, or None.
    :param smoothing: The strength, in cases, with which probabilities shrink towards the nodes above; "auto"; or None.
    :param scoring: What "auto" aims at: "error", "balanced_error", "auc", "log_loss" or "cost".
    :param groups: The name of a column, usually a meta, whose rows must stay in one fold, such as a patient's.
    :param target_class: The class of interest, whose rate every node and reason shows. The tree is the same.
    """

    __returns__ = C45Model
    name = "C4.5"
    OPTIONS = C45Options

    def __init__(
        self,
        pruning: str | Callable[..., float] = C45Options.pruning,
        grafting: str = C45Options.grafting,
        confidence: float | str = C45Options.confidence,
        min_cases: int = C45Options.min_cases,
        max_depth: int | None = C45Options.max_depth,
        criterion: str = C45Options.criterion,
        splits: str = C45Options.splits,
        holdout: float = C45Options.holdout,
        m: float | str = C45Options.m,
        alpha: float | str = C45Options.alpha,
        k: int = C45Options.k,
        costs: Any = C45Options.costs,
        laplace: bool = C45Options.laplace,
        random_state: int | None = C45Options.random_state,
        n_jobs: int | None = None,
        preprocessors: Any = None,
        *,
        pruning_data: Table | None = None,
        record: bool = C45Options.record,
        class_weight: Any = C45Options.class_weight,
        smoothing: float | str | None = C45Options.smoothing,
        scoring: str = C45Options.scoring,
        groups: str | None = C45Options.groups,
        target_class: Any = C45Options.target_class,
    ) -> None:
        super().__init__(locals())
        self.pruning_data = pruning_data

    @property
    def params(self) -> dict[str, Any]:
        return super().params | {"pruning_data": self.pruning_data}

    @property
    def fitted_parameters(self) -> list[Any]:
        # Parameter Fitter starts its range at the option's value unless there is a greatest, and fails on None.
        deepest = _DEEPEST_FITTED if self.max_depth is None else None
        return [
            self.FittedParameter("min_cases", "Minimum cases in two branches", int, 1, None),
            self.FittedParameter("max_depth", "Maximum depth", int, 1, deepest),
        ]

    def _learn(self, data: Table, progress: Progress) -> C45Model:
        options = self.options
        growing_share = 0.1 if options.is_tuned or options.smoothing == AUTO else 0.75
        grown, rows = self._grow(data, options, part_of(progress, 0, growing_share))
        warn(options.unused())
        model = grown._simplified(rows, self.pruning_data, options, self.n_jobs, part_of(progress, growing_share, 1))
        warn(model._remark() if options.is_tuned and model.grown.node_count() > 1 else None)
        return model

    def _grow(self, data: Table, options: C45Options, progress: Progress) -> tuple[C45Model, Rows]:
        """The unsimplified model, less any cases that the options hold out. Studies share it between learners."""
        rows = self._prepare(data, progress)
        has_pruning_data = self.pruning_data is not None
        cases = cases_for(options, rows, data, options.needs_pruning_cases and not has_pruning_data)
        fit = training.grow(cases, options, has_pruning_data, thread_count(self.n_jobs), progress)
        model = self._model_of(fit, data, rows)
        model._recipe = Recipe(self.preprocessors or None, options.costs)
        return model, rows
