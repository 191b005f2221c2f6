"""What every tree shares: its measures, its place in Orange's viewers, and its exports."""

from collections.abc import Iterable

import numpy as np
from Orange.base import TreeModel
from Orange.data import Table

from ..core.sparse import Matrix
from ..core.trees.tree import Tree
from ..exports import notebook, reasons, steps
from ..exports.viewers import Viewable
from ..nodes.terms import Tests
from ..nodes.trees import NamedTree, Node, tests_in
from .explaining import TreeExplanations
from .exporting import TreeExports
from .model import BaseModel


class BaseTreeModel(Viewable, BaseModel, TreeExports, TreeExplanations, TreeModel):
    """A kind of tree has its `Tree` in `_fit.tree`, and fills in the members that raise."""

    @property
    def named_tree(self) -> NamedTree:
        raise NotImplementedError

    @property
    def _title(self) -> str:
        """The heading of the tree as text."""
        raise NotImplementedError

    @property
    def _stored_trees(self) -> tuple[Tree, ...]:
        raise NotImplementedError

    def _stored_counts(self) -> int:
        return sum(tree.counts.size for tree in self._stored_trees)

    def _stored_tests(self) -> Tests:
        return Tests.joined(list(map(tests_in, self._stored_trees)))

    @property
    def _term(self) -> NamedTree:
        return self.named_tree

    def _reasons(self, values: Matrix, labels: np.ndarray) -> list[str]:
        return reasons.tree_reasons(self.named_tree, values, labels, self._rare_cells(values))

    def node_count(self) -> int:
        """The number of nodes, empty leaves included."""
        return len(self._fit.tree.nodes)

    def leaf_count(self) -> int:
        """The number of leaves, empty ones included."""
        return int(np.count_nonzero(self._fit.tree.nodes["n_children"] == 0))

    def depth(self) -> int:
        """The number of edges on the longest path."""
        return int(self._fit.tree.nodes["depth"].max())

    def weighted_depth(self, data: Table) -> float:
        """The mean number of nodes on a row's path, root and leaf included."""
        if not len(data):
            raise ValueError("The data has no rows.")
        lengths = self.named_tree.predictor.path_lengths(self._admit(data).values)
        return float(np.average(lengths, weights=data.W.ravel() if data.has_weights() else None))

    def _rows_at(self, data: Table, nodes: Iterable[Node]) -> np.ndarray:
        """The positions of the rows that reach any of the nodes, wholly or in part."""
        reached = self.named_tree.predictor.reaches(self._admit(data).values, [node.index for node in nodes])
        return np.flatnonzero(reached)

    def _path_of(self, data: Table, row: int) -> dict[Node, float]:
        """Each node that a row reaches, in preorder, with the fraction of the row that gets there."""
        fractions = self.named_tree.predictor.fractions(self._admit(data[[row]]).values[0])
        return {node: float(fractions[node.index]) for node in self.named_tree.nodes if fractions[node.index] > 0}

    def _steps(self, row: np.ndarray) -> list[steps.Step]:
        return list(steps.through_tree(self.named_tree, row))

    def _sizes(self, data: Table) -> tuple[int, int, float]:
        return self.node_count(), self.leaf_count(), self.weighted_depth(data)

    def _repr_html_(self) -> str:
        return notebook.tree_html(self.named_tree, self._title, self._remark())
