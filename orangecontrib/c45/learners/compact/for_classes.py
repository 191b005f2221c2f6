"""What a compact tree's fit does for classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.cases import Sample, copied
from ...core.runtime.progress import Progress
from ...core.runtime.threads import Team
from ...core.tree_search.decoding import as_tree
from ...core.tree_search.local_search import Snapshot
from ...core.tree_search.starts import as_binary
from ...core.trees.answers import Answers, answers_of
from ...core.trees.monotone import pooled
from ...core.trees.tree import Tree, immutable_tree
from ...data.class_weights import real_counts
from ...data.empty_classes import narrowed, widened
from ...tuning.curves import Curves, best_strength, curves_of
from ...tuning.trials import TestedTree
from ..c45.options import C45Options
from ..c45.stages import guiding_tree
from ..searches.preparing import Prepared
from .options import CompactOptions


class ForClasses:
    def __init__(self, declared: Sample, options: CompactOptions, team: Team) -> None:
        sample, self._options, self._present = narrowed(declared, options)
        self.prepared, self._n_declared = Prepared.of(sample, self._options, team), declared.n_classes

    def greedy_tree(self, cases: Sample, progress: Progress) -> Snapshot:
        options = C45Options(min_cases=self._options.min_cases, max_depth=self._options.max_depth)
        return as_binary(guiding_tree(cases, options, progress), self.prepared.problem, self.prepared.coding)

    def tree_of(self, snapshot: Snapshot) -> Tree:
        counts = real_counts(snapshot.sums, self.prepared.stakes.factors)
        return as_tree(snapshot, self.prepared.coding, counts, counts.cumsum(axis=1)[:, -1])

    def tested(self, tree: Tree, testing: Sample, values: Any) -> TestedTree:
        return TestedTree(tree, testing, values, self._answers_at)

    def curves(self, candidates: Sequence[Sequence[TestedTree]]) -> Curves:
        return curves_of(candidates, self.prepared.judge)

    def best_strength(self, _: Tree, folds: Sequence[TestedTree]) -> float:
        return best_strength(folds, self._options.scoring)

    def finished(self, trees: list[Tree], strengths: Sequence[float | None], progress: Progress) -> dict[str, Any]:
        """The fit's `trees`, with their labels and with the classes that have no cases, and any pooled `outputs`."""
        labelled, outputs = [], []
        for tree, strength in zip(trees, strengths, strict=True):
            probabilities = answers_of(tree, smoothing=strength).probabilities
            if self.prepared.directions and len(self._present) == 2:
                second = pooled(tree, probabilities[:, 1], self.prepared.directions).clip(0, 1)
                probabilities = np.column_stack([1 - second, second])
                outputs.append(widened(probabilities, self._present, self._n_declared))
            nodes, counts = copied(tree.nodes), widened(tree.counts, self._present, self._n_declared)
            nodes["label"], nodes["weight"] = (
                self._present[self.prepared.stakes.best_labels(probabilities)],
                counts.cumsum(axis=1)[:, -1],
            )
            labelled.append(immutable_tree(nodes, counts, tree.branch_maps))
        return {"trees": tuple(labelled), "outputs": tuple(outputs)}

    def _answers_at(self, tree: Tree, smoothing: float | None) -> Answers:
        """Each node predicts the best class under the probabilities that it gives."""
        answers = answers_of(tree, smoothing=smoothing)
        return answers._replace(labels=self.prepared.stakes.best_labels(answers.probabilities).astype(np.float64))
