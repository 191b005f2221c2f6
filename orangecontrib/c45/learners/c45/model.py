"""C4.5's tree as an Orange model. Here is only what other trees lack: the grown tree, and simplifying it again."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from Orange.data import Table

from ...common.checks import thread_count
from ...common.data_warnings import warn
from ...core.c45_pruning.decisions import ACTIONS
from ...core.cases import Sample
from ...core.runtime.progress import Progress, ignore
from ...core.trees.tree import Tree
from ...data.class_weights import BY_COSTS
from ...data.diagnoses import repeated_rows
from ...data.downloading import downloaded
from ...data.tables import Rows, admit
from ...models.remarks import ONE_LEAF, one_answer, one_class, why_other_labels
from ...models.tree_model import BaseTreeModel
from ...nodes.trees import NamedTree
from ...tuning import Tuning
from ...tuning.folds import FOLDS
from . import training
from .options import GROWING, C45Options
from .state import AbsentEstimate, from_state, to_state


class Recipe(NamedTuple):
    """What went into a model besides its options and its table. It is not stored."""

    preprocessors: Any
    #: The costs at the time of growing.
    costs: Any
    pruning_data: Table | None = None


def cases_for(options: C45Options, rows: Rows, given: Table | None, is_divided: bool) -> Sample:
    """Finding copies takes a while, so it is left to the fits that hold cases out or deal them to folds."""
    return rows.grouped(options.groups, FOLDS * is_divided, given) if is_divided or options.groups else rows.sample


class C45Model(BaseTreeModel):
    """A C4.5 tree, made by `C45Learner`. Call it on data to predict."""

    name, KIND = "C4.5", "C45Model"
    _fit: training.C45Fit
    _to_state, _from_state = staticmethod(to_state), staticmethod(from_state)
    _recipe: Recipe | None = None

    def _with_fit(self, fit: training.C45Fit) -> Self:
        model = super()._with_fit(fit)
        model._recipe = self._recipe
        return model

    @cached_property
    def named_tree(self) -> NamedTree:
        answers = self._fit.answers(self.domain.class_var.values)
        by_costs = self.options.pruning == "cost" or self.options.class_weight == BY_COSTS
        return self._about(NamedTree(self._fit.tree, self.domain, answers, why_other_labels(self.options, by_costs)))

    @cached_property
    def grown(self) -> "C45Model":
        """The tree before it was simplified, as a model."""
        return self if self.options.pruning == "none" else self._with_fit(self._fit.unsimplified())

    def simplify(
        self,
        data: Table,
        *,
        pruning_data: Table | None = None,
        n_jobs: int | None = None,
        progress_callback: Callable[..., Any] | None = None,
        **options: Any,
    ) -> "C45Model":
        """A new model from the grown tree, which is not grown again.

        `data` is the table that the model was trained on. `options` are the learner's options of simplifying;
        those not given stay as they are, except that an unpruned model takes error-based pruning.
        """
        allowed = self.options.simplifying()
        for name in options:
            if name in C45Options.declared(GROWING):
                raise ValueError(f"{name} shapes the grown tree, so simplify cannot change it. Fit a new model.")
            if name not in allowed:
                raise TypeError(f"simplify has no option {name!r}. Its options are {', '.join(allowed)}.")
        settings = self.options.changed(**({"pruning": "ebp"} if self.options.pruning == "none" else {}) | options)
        settings.refuse_conflicts()
        self._class_of_interest(settings.target_class)
        if isinstance(settings.pruning, AbsentEstimate):
            settings.pruning()
        whole = self._with_columns_of(admit(data).table)
        rows = whole.grown._admit(data, reads_classes=True)
        model = whole._simplified(rows, pruning_data, settings, n_jobs, progress_callback or ignore, data)
        is_known = data is self.instances or data is self.original_data
        if not is_known and not self._fit.was_grown_on(self._training_cases(rows, data)):
            warn(
                "These are not the rows that the tree was grown on, so its counts and labels now come from other "
                "cases than its tests. Give simplify the training table, and other rows as pruning_data."
            )
        warn(settings.unused() if "costs" in options else None)
        return model

    def _training_cases(self, rows: Rows, given: Table | None = None, is_divided: bool = False) -> Sample:
        is_divided |= bool(self._fit.hold_out and self._fit.hold_out.keeps_groups)
        return cases_for(self.options, rows, self.original_data if given is None else given, is_divided)

    def _simplified(
        self,
        rows: Rows,
        pruning_data: Table | None,
        options: C45Options,
        n_jobs: int | None,
        progress: Progress,
        given: Table | None = None,
    ) -> "C45Model":
        """`given` is the table of the rows before it was matched with the model, which may have lost its metas."""
        pruning = None
        if pruning_data is not None and options.judges_on_other_cases:
            pruning_data = downloaded(pruning_data, "pruning data")
            pruning = self.grown._admit(pruning_data, "pruning data", reads_classes=True).sample
            warn(repeated_rows(rows.table, pruning_data))
        is_divided = options.judges_on_other_cases and pruning is None
        cases = self._training_cases(rows, given, is_divided)
        fit = training.simplify(self._fit, cases, pruning, options, thread_count(n_jobs), progress)
        model = self._with_fit(fit)
        model.instances = rows.table
        if self._recipe or pruning is not None:
            recipe = self._recipe or Recipe(None, self.options.costs)
            model._recipe = recipe._replace(pruning_data=None if pruning is None else pruning_data)
        return model

    @property
    def tuning(self) -> Tuning | None:
        """What "auto" chose (`parameter`, `chosen`) and from which `curve`. None if nothing was tuned."""
        return self._fit.tuning

    @property
    def visits(self) -> int | None:
        """The number of nodes that simplifying visited. None without `record=True`."""
        return self._fit.record.visits if self._fit.record else None

    @property
    def decisions(self) -> pd.DataFrame | None:
        """A row for each decision of the simplifier, in order. None without `record=True`.

        `node` and `child`, the best child to graft, are row numbers of `grown.to_frame()`. The estimates are `as_leaf`,
        `as_is` and `grafted`, and `action` is "keep", "prune" or "graft". A grafted child is decided on again.
        """
        if self._fit.record is None:
            return None
        decisions, counts, _ = self._fit.record
        return pd.DataFrame(
            {
                "node": decisions["node"],
                "label": np.array(self.named_tree.classes, object)[decisions["label"]],
                "cases": counts.sum(axis=1),
                "as_leaf": decisions["as_leaf"],
                "as_is": decisions["as_is"],
                "grafted": decisions["grafted"],
                "child": pd.Series(decisions["child"], dtype="Int64").mask(decisions["child"] < 0),
                "action": np.array(ACTIONS, object)[decisions["action"]],
                "class_weights": list(map(tuple, counts.tolist())),
            }
        )

    @property
    def _method(self) -> str:
        return self.options.method_name

    @property
    def _title(self) -> str:
        return f"C4.5 tree ({self.options.method_name})"

    def _remark(self) -> str | None:
        fit = self._fit
        if self.node_count() > 1:
            return one_class("leaves", self.named_tree.leaf_labels(), self._term, fit.options)
        if len(fit.grown.nodes) == 1:
            why = "No test lowers the training errors and leaves enough cases in two branches."
            remedy = "a smaller min_cases" if fit.options.min_cases > 1 else "other features"
        elif fit.tuning:
            why = "On cases that they were not grown on, larger trees did not do clearly better."
            remedy = f"a number for {fit.tuning.parameter}, or another scoring"
        else:
            why = f"Pruning judged that none of the {len(fit.grown.nodes):,} grown nodes' tests is worth keeping."
            remedy = 'milder pruning, or pruning="none" to see them'
        return one_answer(ONE_LEAF, self._term, fit.options, why, remedy)

    @property
    def _stored_trees(self) -> tuple[Tree, ...]:
        fit = self._fit
        return (fit.grown,) if fit.tree is fit.grown else (fit.grown, fit.tree)

    def _stored_counts(self) -> int:
        return super()._stored_counts() + (self._fit.record.counts.size if self._fit.record else 0)

    def __repr__(self) -> str:
        return f"<C45Model {self.options.method_name}: {self._term.size_text()}>"
