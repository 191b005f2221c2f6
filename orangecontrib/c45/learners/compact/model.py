"""The compact tree as an Orange model. Here is only what other trees lack: the frontier."""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...common import checks
from ...core.trees.answers import answers_of
from ...core.trees.moments import Moments, values_of
from ...core.trees.tree import Tree
from ...models.remarks import ONE_LEAF, one_answer, one_class, why_no_test, why_other_labels
from ...models.tree_model import BaseTreeModel
from ...nodes.number_trees import NamedNumberTree
from ...nodes.trees import NamedTree
from .fit import CompactFit, from_state, leaves_of, to_state


class CompactTreeModel(BaseTreeModel):
    """A tree made by `CompactTreeLearner`, with the best tree of each other size. Call it on data to predict."""

    name, KIND = "Compact Tree", "CompactTreeModel"
    _method = _title = "Compact tree"
    _fit: CompactFit
    _to_state, _from_state = staticmethod(to_state), staticmethod(from_state)

    @cached_property
    def named_tree(self) -> NamedTree:
        fit, tree = self._fit, self._fit.tree
        outputs = fit.outputs[fit.place] if fit.outputs else None
        if fit.range:
            moments = fit.moments[fit.place]
            answers = (
                values_of(tree, moments.means, fit.smoothing)
                if outputs is None
                else values_of(tree, outputs[:, 0], None)
            )
            return NamedNumberTree(tree, self.domain, moments, fit.range, answers)
        answers, why = (
            answers_of(tree, smoothing=self.smoothing),
            why_other_labels(self.options, bool(self.options.costs)),
        )
        answers = answers if outputs is None else answers._replace(probabilities=outputs)
        return self._about(NamedTree(tree, self.domain, answers, why))

    @property
    def frontier(self) -> pd.DataFrame:
        """A row for each size that gains on the one before, from a single leaf or from `start` up.

        `leaves` and `depth` are the tree's size, `training_error` is from 0 to 1, and `loss` is what the search lowers.
        Under `max_leaves="auto"` there follow `error`, `balanced_error`, `auc`, `log_loss` and, with costs, `cost`,
        all by cross-validation, and each with its standard error, as in `error_se`. `chosen` then marks the size that
        "auto" took. For a number the measures are `training_rmse`, `rmse` and `r2`.
        """
        fit = self._fit
        columns: dict[str, list[float]] = {
            "leaves": [leaves_of(tree) for tree in fit.trees],
            "depth": [int(tree.nodes["depth"].max()) for tree in fit.trees],
        }
        if fit.range:
            columns["training_rmse"] = list(map(_training_rmse, fit.trees, fit.moments))
        else:
            columns["training_error"] = list(map(_training_error, fit.trees))
        marks = {} if fit.chosen is None else {"chosen": np.arange(len(fit.trees)) == fit.chosen}
        return pd.DataFrame(columns | fit.measures | marks)

    def with_leaves(self, leaves: int) -> "CompactTreeModel":
        """The frontier's best tree of at most so many leaves, as a model. Nothing is searched again."""
        sizes = [leaves_of(tree) for tree in self._fit.trees]
        place = bisect_right(sizes, checks.whole_number("leaves", leaves, sizes[0])) - 1
        return self._with_fit(replace(self._fit, place=place))

    def _remark(self) -> str | None:
        fit = self._fit
        if self.leaf_count() > 1 or (len(fit.trees) > 1 and fit.chosen != 0) or fit.options.max_leaves == 1:
            return one_class("leaves", self.named_tree.leaf_labels(), self._term, fit.options)
        if len(fit.trees) > 1:
            why = "On cases that they were not grown on, larger trees did not do clearly better."
            remedy = "a number for max_leaves" + ", or another scoring" * (not fit.range)
        else:
            why, remedy = why_no_test(self._term, fit.options)
        return one_answer(ONE_LEAF, self._term, fit.options, why, remedy)

    @property
    def _stored_trees(self) -> tuple[Tree, ...]:
        return self._fit.trees


def _training_error(tree: Tree) -> float:
    leaves = np.flatnonzero(tree.nodes["n_children"] == 0)
    wrong = tree.nodes["weight"][leaves] - tree.counts[leaves, tree.nodes["label"][leaves]]
    return float(wrong.sum() / tree.nodes["weight"][0])


def _training_rmse(tree: Tree, moments: Moments) -> float:
    """Of the leaves' own means. The deviations are scaled, since their squares could overflow."""
    weights, unit = tree.nodes["weight"] * (tree.nodes["n_children"] == 0), moments.deviations[0] or 1
    return float(unit * np.average((moments.deviations / unit) ** 2, weights=weights) ** 0.5)
