"""What a compact tree's fit does for a number."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.cases import Sample
from ...core.runtime.progress import Progress
from ...core.runtime.threads import Team
from ...core.teacher import is_clean
from ...core.tree_search.decoding import as_tree
from ...core.tree_search.frontier import SMALL
from ...core.tree_search.local_search import Snapshot
from ...core.tree_search.starts import grown_greedily
from ...core.trees.moments import measured, values_of
from ...core.trees.monotone import pooled
from ...core.trees.tree import Tree
from ...tuning import numbers
from ...tuning.curves import Curves
from ..searches.numbers import Standardised
from ..searches.preparing import Prepared
from .options import CompactOptions

#: A smooth target gains from any number of leaves, so "auto" stops here.
MOST_LEAVES = 256
#: The variance that remains is that of a quick tree: of so many leaves and rows at most, with so many cases a leaf.
_QUICK_LEAVES, _QUICK_ROWS, _QUICK_CASES = 32, 10_000, 20
#: It counts as at least this share of the whole variance.
_LEAST_REMAINING = 1e-4


class ForNumbers(Standardised):
    def __init__(self, given: Sample, options: CompactOptions, team: Team) -> None:
        super().__init__(Prepared.of(given, options, team))
        # Luck then gains a quarter of a χ², as it does among two equal classes, so the tests' charges mean the same.
        scale = 2 * self._remaining_variance(team) ** 0.5
        self.prepared.problem.objective.targets[:] /= scale
        self.unit *= scale

    def _remaining_variance(self, team: Team) -> float:
        sample = self.prepared.sample.where(np.arange(len(self.prepared.sample)) < _QUICK_ROWS)
        most = min(_QUICK_LEAVES, int(sample.weight()) // _QUICK_CASES)
        quick = grown_greedily(self.prepared.problem, sample, most, team.check_in)
        return max(quick.errors / sample.weight(), _LEAST_REMAINING)

    def greedy_tree(self, cases: Sample, progress: Progress) -> Snapshot:
        """Only an exact rule may have many small leaves. Others would cost time, and seldom be chosen."""
        grow = partial(grown_greedily, self.prepared.problem, cases, check_in=lambda: progress(0))
        tree, most = grow(MOST_LEAVES), max(int(cases.weight()) // _QUICK_CASES, SMALL)
        return grow(most) if tree.errors and tree.leaves > most else tree

    def tree_of(self, snapshot: Snapshot) -> Tree:
        """Its counts are the search's sums, until it is `finished`."""
        return as_tree(snapshot, self.prepared.coding, snapshot.sums, snapshot.sums[:, 0])

    def tested(self, tree: Tree, testing: Sample, values: Any) -> numbers.TestedMeans:
        means = self.centre + self.unit * tree.counts[:, 1] / tree.counts[:, 0]
        return numbers.TestedMeans(tree, means, testing, values, self.shares[testing.rows])

    def curves(self, candidates: Sequence[Sequence[numbers.TestedMeans]]) -> Curves:
        return numbers.curves_of(candidates, self.prepared.judge.evidence_in(candidates[0]).cases, self.range.span)

    def best_strength(self, tree: Tree, folds: Sequence[numbers.TestedMeans]) -> float:
        """A rule without exceptions keeps its exact values."""
        leaves, prepared = tree.counts[tree.nodes["n_children"] == 0], self.prepared
        is_exact = is_clean(prepared.problem.objective.errors(leaves), len(leaves), prepared.sample)
        return 0.0 if is_exact else numbers.best_strength(folds)

    def finished(self, trees: list[Tree], strengths: Sequence[float | None], progress: Progress) -> dict[str, Any]:
        """The fit's `trees`, with the histograms and the moments of the real values, and any pooled `outputs`."""
        sample, found = replace(self.prepared.sample, values=self.prepared.cuts.values), []
        shares = self.shares[sample.rows]
        for tree in trees:
            found.append(measured(tree, sample, shares, self.range))
            progress(1)
        counted_trees, moments = zip(*found, strict=True)
        outputs = tuple(
            pooled(tree, values_of(tree, own.means, strength).labels, self.prepared.directions)[:, None]
            for (tree, own), strength in zip(found, strengths, strict=True)
            if self.prepared.directions
        )
        return {"trees": counted_trees, "outputs": outputs, "moments": moments, "range": self.range}
