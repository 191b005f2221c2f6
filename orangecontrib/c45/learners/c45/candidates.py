"""C4.5's candidates for its "auto"s: a tree for each confidence factor, m or alpha, and one to smooth."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from ...core.cases import Sample, as_values
from ...core.runtime.progress import Progress, part_of
from ...core.trees.answers import Answers
from ...core.trees.tree import Tree, root_alone
from ...tuning import Tuning, rule
from ...tuning.curves import Judge, best_strength, curves_of
from ...tuning.folds import cross_validate, is_small
from ...tuning.trials import USUAL_STRENGTH, TestedTree
from .options import C45Options
from .stages import answers_for, factors_for, grow_tree, pruned_tree, simplify_tree


def tune(
    grown: Tree, growing: Sample, pruning: Sample | None, options: C45Options, threads: int, progress: Progress
) -> Tuning:
    method, options = options.method, options.changed(record=False)
    parameter, grid = str(method.parameter), np.array(method.grid, float)
    settled = [options.changed(**{parameter: value}) for value in method.grid]

    def in_fold(training: Sample, testing: Sample, threads: int, progress: Progress) -> list[TestedTree]:
        tree = grow_tree(training, options, threads, part_of(progress, 0, 0.2))
        return _try_grid(tree, training, testing, settled, part_of(progress, 0.2, 1))

    if pruning is None:
        folds = cross_validate(growing, in_fold, options.random_state, threads, part_of(progress, 0, 0.95))
    else:
        folds = [_try_grid(grown, growing, pruning, settled, progress)] if len(pruning) else []
    if not folds:  # A table of a row or two leaves nothing to test on.
        return Tuning(
            parameter, grid[0], pd.DataFrame({parameter: grid, "error": 0, "nodes": 1, "score": 0, "auc": np.nan})
        )
    candidates = list(zip(*folds, strict=True))
    judge = Judge.of(options, growing if pruning is None else pruning, factors_for(options, growing))
    nodes = np.array([np.mean([len(each.tree.nodes) for each in trees]) for trees in candidates])
    if pruning is None and is_small(growing):
        # One factor can leave a large tree in a fold and a stump in the table. So trees are compared by their size.
        own = _grid_trees(grown, growing, settled, part_of(progress, 0.95, 1))
        nodes = np.array([len(each.nodes) for each in own], float)
        candidates = [tuple(_nearest(fold, size) for fold in folds) for size in nodes]
    # `smoothing` must not change the tree, so it has no say here. But a log loss of raw shares is mostly luck.
    curves = curves_of(candidates, judge, USUAL_STRENGTH)
    if method.cross_validates:
        scores, place = rule.scores_of(curves, nodes), rule.chosen(curves, nodes, judge.evidence_in(candidates[0]))
    else:  # Ruggieri's way: the smallest tree of the least error on the pruning cases.
        scores, place = curves["aim"], 1 + int(np.lexsort((nodes[1:], curves["aim"][1:].round(12)))[0])
    shown = {"error": curves["error"], "nodes": nodes, "score": scores, "auc": curves["auc"]}
    shown.setdefault(options.scoring, curves[options.scoring])
    curve = pd.DataFrame({parameter: grid} | {name: each[1:] for name, each in shown.items()})
    return Tuning(parameter, float(grid[place - 1]), curve, is_noise=place == 0)


def tester(options: C45Options, testing: Sample) -> Callable[[Tree], TestedTree]:
    def answers_at(tree: Tree, strength: float) -> Answers:
        return answers_for(tree, options, testing.classes, strength)

    return partial(TestedTree, testing=testing, values=as_values(testing.values[testing.rows]), answers_at=answers_at)


def _grid_trees(grown: Tree, growing: Sample, grid: list[C45Options], progress: Progress) -> Iterator[Tree]:
    """A single leaf, and then a tree for each value."""
    yield root_alone(grown)
    for step, settled in enumerate(grid):
        share = part_of(progress, step / len(grid), (step + 1) / len(grid))
        yield simplify_tree(grown, growing, None, settled, share)[0]


def _try_grid(
    grown: Tree, growing: Sample, testing: Sample, grid: list[C45Options], progress: Progress
) -> list[TestedTree]:
    test, tested = tester(grid[0], testing), list[TestedTree]()
    for tree in _grid_trees(grown, growing, grid, progress):
        is_same = tested and np.array_equal(tree.nodes["origin"], tested[-1].tree.nodes["origin"])
        tested.append(tested[-1] if is_same else test(tree))
    return tested


def _nearest(fold: list[TestedTree], n_nodes: int) -> TestedTree:
    return min(fold, key=lambda each: max(len(each.tree.nodes) / n_nodes, n_nodes / len(each.tree.nodes)))


def choose_strength(
    tree: Tree, growing: Sample, pruning: Sample | None, options: C45Options, threads: int, progress: Progress
) -> float:
    def in_fold(training: Sample, testing: Sample, threads: int, progress: Progress) -> TestedTree:
        return tester(options, testing)(pruned_tree(training, options.changed(record=False), threads, progress))

    if len(tree.nodes) == 1 or (pruning is not None and not len(pruning)):
        return USUAL_STRENGTH
    if pruning is not None:
        return best_strength([tester(options, pruning)(tree)], options.scoring)
    return best_strength(cross_validate(growing, in_fold, options.random_state, threads, progress), options.scoring)
