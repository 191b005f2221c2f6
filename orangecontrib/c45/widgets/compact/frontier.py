"""The best tree of each size, and C4.5's point."""

from collections.abc import Callable
from typing import Self

from Orange.data import Table

from ...core.runtime.progress import part_of
from ...core.tree_search.frontier import SMALL
from ...learners.compact.learner import CompactTreeLearner
from ...learners.compact.model import CompactTreeModel
from ...study.yardstick import c45_beside
from ..sizes.frontier import Frontier, score_text


class TreeFrontier(Frontier):
    COUNTS, LIMIT, IS_LOG, COVERED, TRAINED = ("leaf", "leaves"), "max_leaves", True, SMALL, "error"

    @classmethod
    def of(cls, learner: CompactTreeLearner, data: Table, progress: Callable[..., None]) -> Self:
        model = learner(data, part_of(progress, 0, 0.9))
        if model.named_tree.target.is_number:
            return cls(model)
        try:
            return cls(model, c45_beside(model, part_of(progress, 0.9, 1)))
        except (ValueError, MemoryError):  # C4.5's limits are no reason to lose the compact tree.
            return cls(model)

    def size_of(self, model: CompactTreeModel) -> int:
        return model.leaf_count()

    def within(self, limit: int) -> CompactTreeModel:
        return self.model.with_leaves(limit)

    @property
    def spread(self) -> float:
        return self.model.named_tree.nodes[0].deviation  # The frontier may begin above a single leaf.

    def c45_text(self, measure: str) -> str | None:
        if not self.c45:
            return None if self.target.is_number else "too large to fit"
        return f"{self.size_text(self.c45.leaves)}, {score_text(measure, self.c45_score(measure))}"
