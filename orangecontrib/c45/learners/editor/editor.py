"""A tree that a person builds or changes, one edit at a time."""

from collections.abc import Callable
from copy import deepcopy
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table
from Orange.util import dummy_callback

from ...common import checks
from ...common.data_warnings import collected
from ...common.wording import listed
from ...exports.frame import tree_frame
from ...nodes.outlines import Outline, Test, checked_outline, checked_test, outline_of, tree_in
from ...nodes.trees import NamedTree, Node
from ...precompile import background, parts
from ..compact import CompactTreeLearner, CompactTreeModel
from ..compact.training import refuse_large
from ..searches.cuts import Cuts, NamedSample
from ..searches.steering import directions_of
from .counting import Counted, Counter, end_of, error_of, spliced
from .node_cases import Distribution, NodeCases
from .violations import Violation, violations_in


class Quality(NamedTuple):
    """The share of errors, from 0 to 1, or the RMSE of a number."""

    #: On the editor's data, and so optimistic.
    data: float
    test: float | None


class Preview(NamedTuple):
    before: Quality
    after: Quality


class _Version(NamedTuple):
    counted: Counted
    model: CompactTreeModel


class TreeEditor:
    """Builds or changes a binary tree by hand, for a class or a number. A node is its row in `to_frame()`.

    An edit that is refused raises a ValueError, and leaves the tree and its history as they were. An edit may break
    a constraint, and `violations` then says so. `copy.copy` gives an editor that can be edited apart from this one.

    :param data: The table on which counts, labels and probabilities are counted after each edit.
    :param model: The tree to start from, or its `outline`. None is a single leaf.
    :param options: Those of `CompactTreeLearner`. The model is smoothed only if `smoothing` is a number.
    """

    def __init__(self, data: Table, model: Any = None, **options: Any) -> None:
        start = options.pop("start", None)
        model = start if model is None else model
        outline = checked_outline("model", model) or [None]
        self._learner = learner = CompactTreeLearner(**options)
        self.data, self.options, self._rows = data, learner.options, learner._prepare(data, dummy_callback)
        sample, self.domain = self._rows.sample, self._rows.table.domain
        if self.domain.has_continuous_class:
            self.options.refuse_for_number(self.domain.class_var.name)
        refuse_large(sample, self.options)
        Cuts(NamedSample.of(sample, self.domain), None)  # It refuses an order that leaves out a category.
        background.prepare(parts.FOR_COMPACT_TREES, sample.values.shape, dummy_callback)
        self._counter = Counter(sample, self.domain, self.options)
        self._directions = directions_of(self.options, self.domain, self._counter.present.tolist())
        given = tree_in(model)
        #: Whether the given tree divided unknown values or had more than two branches, as C4.5's trees do.
        self.is_rewritten = bool(given and any(node.children and node.unknown_branch is None for node in given.nodes))
        self._past: tuple[Outline, ...] = ()
        self._future: tuple[Outline, ...] = ()
        self._latest_cases: NodeCases | None = None
        self._now = self._version(outline)

    @property
    def model(self) -> CompactTreeModel:
        """The tree as it stands, counted on the data."""
        return self._now.model

    @property
    def named_tree(self) -> NamedTree:
        return self.model.named_tree

    @property
    def outline(self) -> Outline:
        """All tests as plain literals, by column name. Give it as `model` to count the same edits on other data."""
        return deepcopy(self._now.counted.outline)

    @property
    def idle_tests(self) -> list[Test]:
        """Those of the outline that divide none of this data's cases. The model passes over them."""
        return deepcopy(self._now.counted.idle)

    @property
    def learner(self) -> CompactTreeLearner:
        """It keeps this tree's tests, and searches on below them."""
        params: dict[str, Any] = {**self._learner.params, "start": self.outline}
        return CompactTreeLearner(**params)

    def to_frame(self) -> pd.DataFrame:
        """A row for each node, in preorder, as for a model."""
        return tree_frame(self.named_tree)

    def test_at(self, node: int) -> Test | None:
        """The node's test as the outline has it, or None for a leaf."""
        return deepcopy(self._now.counted.outline[self._place(node)])

    def rows(self, node: int) -> np.ndarray:
        """The positions of the data's rows that reach the node, labelled or not."""
        return self.model._rows_at(self.data, [self._node(node)])

    def distribution(self, node: int, column: Any) -> Distribution:
        """The weight of each class at each of a column's values, among the node's cases."""
        return self._cases(node).distribution(self._column(column))

    def candidates(self, node: int, most: int = 50) -> pd.DataFrame:
        """Each column's best test, as if the node were a leaf: `attribute`, `condition` and `gain`, the best first.

        `threshold`, `categories` and `unknown` follow, as `split` takes them. A column is left out if the search finds
        no test of it that keeps the constraints. Of a wide table, only the `most` promising columns are listed.
        """
        cases, most = self._cases(node), checks.whole_number("most", most, 1)
        tests = filter(None, (self._best_test(node, column) for column in cases.promising_columns(most)))
        rows = [
            (test["column"], cases.condition(test), cases.gain(test), test.get("threshold"))
            + (test.get("categories", [None])[0], test["unknown"])
            for test in tests
        ]
        rows.sort(key=lambda row: -row[2])
        names = ["attribute", "condition", "gain", "threshold", "categories", "unknown"]
        return pd.DataFrame(rows, columns=names, dtype=object).astype({"gain": float, "unknown": int})

    def gain(
        self, node: int, column: Any, *, threshold: Any = None, categories: Any = None, unknown: int | None = None
    ) -> float:
        """The share of the node's loss, from 0 to 1, that a test would remove if its branches were leaves.

        The loss is the search's. For classes it is the errors plus half the squared error of the probabilities, with
        any class weights or costs. For a number it is the squared error.
        """
        return self._cases(node).gain(self._test(node, column, threshold, categories, unknown))

    def split(
        self, node: int, column: Any, *, threshold: Any = None, categories: Any = None, unknown: int | None = None
    ) -> None:
        """Gives a leaf a test, or changes a node's test while its subtrees stay.

        The first branch takes the values up to `threshold`, or the listed `categories`. With neither, the column's best
        test is taken. `unknown` is the branch for unknown values, 0 or 1, and by default the one that gains more. If
        the node tests that column already, `unknown` can be changed alone, and otherwise stays.
        """
        test = self._test(node, column, threshold, categories, unknown)
        place, now = self._place(node), self._now.counted
        below = [None, None] * (now.outline[place] is None)
        after = self._version([*now.outline[:place], test, *below, *now.outline[place + 1 :]])
        was_idle = set(map(id, now.idle))
        if emptied := [each for each in after.counted.idle if id(each) not in was_idle]:
            which = (
                "a branch" if emptied[0] is test else f"a branch of the test of {listed([emptied[0]['column']])} below"
            )
            raise ValueError(f"This test of {listed([test['column']])} would leave {which} empty.")
        self._advance(after)

    def prune(self, node: int) -> None:
        """Makes the node a leaf."""
        self._advance(self._pruned(node))

    def graft(self, node: int, child: int) -> None:
        """Puts a child's subtree in the node's place, where it takes all of the node's cases."""
        self._advance(self._grafted(node, child))

    def regrow(self, node: int, max_leaves: int = 4, progress_callback: Callable[..., Any] | None = None) -> None:
        """Replaces the node's subtree by the best one that the search finds for its cases.

        `progress_callback` gets the share done, and cancels the edit by raising an exception.
        """
        cases, room = self._cases(node), self._room_below(node)
        most = checks.whole_number("max_leaves", max_leaves, 2)
        subtree: Outline = [None]
        if room != 0 and not cases.is_pure:
            options = cases.options.changed(max_leaves=most, max_depth=room, smoothing=None)
            learner = CompactTreeLearner(**options.as_dict(), n_jobs=self._learner.n_jobs)
            with collected():
                subtree = outline_of(learner(cases.table(self._rows.table), progress_callback).named_tree)
        if not subtree[0]:
            raise ValueError(f"At node {node}, no test gains more than luck would and keeps the constraints.")
        self._advance(self._version(spliced(self._now.counted.outline, self._place(node), subtree)))

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        """Takes back the last edit, if there is one."""
        if self._past:
            left, self._now = self._now.counted.outline, self._version(self._past[-1])
            self._past, self._future = self._past[:-1], (*self._future, left)

    def redo(self) -> None:
        """Makes the edit that was last taken back, if there is one."""
        if future := self._future:
            self._advance(self._version(future[-1]))
            self._future = future[:-1]

    def quality(self, test_data: Table | None = None) -> Quality:
        """The share of errors, or a number's RMSE: on the `data`, and on any `test` data."""
        return self._quality(self._now, test_data)

    def preview_prune(self, node: int, test_data: Table | None = None) -> Preview:
        """The `quality` `before` and `after`. The tree stays."""
        return Preview(self.quality(test_data), self._quality(self._pruned(node), test_data))

    def preview_graft(self, node: int, child: int, test_data: Table | None = None) -> Preview:
        """The `quality` `before` and `after`. The tree stays."""
        return Preview(self.quality(test_data), self._quality(self._grafted(node, child), test_data))

    def violations(self) -> list[Violation]:
        """The broken constraints, each with its `node`, the name of its `option` and a `message`."""
        named, place = self.named_tree, self._counter.present.max(initial=0)
        return violations_in(named, self.options, self._directions, named.outputs[:, place])

    def _version(self, outline: Outline) -> _Version:
        counted = self._counter.count(outline)
        return _Version(counted, self._learner._model_of(self._counter.fit_of(counted), self.data, self._rows))

    def _advance(self, version: _Version) -> None:
        if version.counted.outline != (left := self._now.counted.outline):
            self._now, self._past, self._future = version, (*self._past, left), ()

    def _pruned(self, node: int) -> _Version:
        return self._version(spliced(self._now.counted.outline, self._place(node), [None]))

    def _grafted(self, node: int, child: int) -> _Version:
        children, outline, place = self._node(node).children, self._now.counted.outline, self._place(node)
        if (kept := self._node(child)) not in children:
            raise ValueError(f"Node {child} is not a child of node {node}, so it cannot be grafted there.")
        start = place + 1 if kept is children[0] else end_of(outline, place + 1)
        return self._version(spliced(outline, place, outline[start : end_of(outline, start)]))

    def _quality(self, version: _Version, test_data: Table | None) -> Quality:
        model = version.model
        test = None if test_data is None else model._admit(test_data, "test data", reads_classes=True).sample
        named = model.named_tree
        return Quality(error_of(named, self._counter.sample), None if test is None else error_of(named, test))

    def _place(self, node: int) -> int:
        places = self._now.counted.places
        if not isinstance(node, Integral) or isinstance(node, bool) or not 0 <= node < len(places):
            raise ValueError(f"The tree has no node {node!r:.60}. Its nodes are numbered from 0 to {len(places) - 1}.")
        return places[node]

    def _node(self, node: int) -> Node:
        self._place(node)
        return self.named_tree.nodes[node]

    def _column(self, column: Any) -> int:
        name = checks.column_name("column", column)
        if name is None or name not in self.domain or not 0 <= self.domain.index(name) < len(self.domain.attributes):
            raise ValueError(f"The data has no feature {listed([str(name)])}.")
        return self.domain.index(name)

    def _cases(self, node: int) -> NodeCases:
        """The last node's are kept, since an edit there or below leaves them as they are."""
        ends, size, cases = self._now.counted.ends, self._node(node).size, self._latest_cases
        chosen = (ends >= node) & (ends < node + size)
        if cases is None or not np.array_equal(cases.chosen, chosen):
            self._latest_cases = cases = NodeCases(self._counter, chosen, self.options)
        return cases

    def _room_below(self, node: int) -> int | None:
        most = self.options.max_depth
        return None if most is None else max(most - self._node(node).depth, 0)

    def _best_test(self, node: int, column: int) -> Test | None:
        cases, direction = self._cases(node), self._directions.get(column)
        test = None if self._room_below(node) == 0 else cases.best_test(column)
        return None if test and direction and direction.sign * cases.rise(test) < 0 else test

    def _test(self, node: int, column: Any, threshold: Any, categories: Any, unknown: int | None) -> Test:
        variable, own = self.domain.attributes[place := self._column(column)], self.test_at(node)
        name, kept = listed([variable.name]), own if own and own["column"] == variable.name else None
        if (threshold if variable.is_discrete else categories) is not None:
            kind, wanted = ("categorical", "categories") if variable.is_discrete else ("numeric", "a threshold")
            raise ValueError(f"The column {name} is {kind}, so its test takes {wanted} only.")
        if threshold is not None:
            test: Test | None = {"threshold": threshold}
        elif categories is not None:
            test = {"categories": _sides(variable, categories)}
        elif not (test := kept if kept and unknown is not None else self._best_test(node, place)):
            raise ValueError(f"At node {node}, no test of {name} gains and keeps the constraints. Give one by hand.")
        assert test
        test = {"column": variable.name, "unknown": kept["unknown"] if kept else None} | test
        if unknown is None and test["unknown"] is None:
            return self._cases(node).with_unknown_placed(checked_test("the split", test | {"unknown": 0}))
        return checked_test("the split", test if unknown is None else test | {"unknown": unknown})


def _sides(variable: Any, categories: Any) -> list[list[str]]:
    is_one = isinstance(categories, str) or not np.iterable(categories)
    named = set(map(str, [categories] if is_one else categories))
    if absent := sorted(named - set(variable.values)):
        raise ValueError(f"The column {listed([variable.name])} has no category {listed(absent)}.")
    return [[name for name in variable.values if (name in named) == is_first] for is_first in (True, False)]
