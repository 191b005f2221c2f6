"""A tree's loss is that of its leaves, and a charge for each test."""

import math

import numpy as np

from ..binning.problem import Problem
from ..constraints import direction_of
from ..objectives.objective import is_gradient, is_number, level_of, weigh
from ..runtime.jit import helper, inlined, wide

#: A test is charged so much for each e-fold more tests that it was picked from.
_THRESHOLD_CHARGE, _SUBSET_CHARGE = 0.25, 0.4
#: Luck gains less where one class prevails. So the charge falls with a node's loss for each case, from this down.
_MIXED = 0.6
#: Past so many e-folds, luck alone saves errors in proportion to the root of the node's loss, and the charge follows.
_MANY_CHOICES, _LUCK_CHARGE = 5.5, 0.6
#: A charge need not be exact, so the limit at which crossing leaves meet is improved only so many times.
_POOLINGS = 3


@inlined
def charge(problem: Problem, column: int, n_listed: int, weight: float, as_leaf: float, case_weight: float) -> float:
    """The more tests one was picked from, the more of its gain is luck. A subset lists `n_listed` categories."""
    size, logs = problem.sizes[column], problem.log_factorials
    of_classes = not (is_number(problem.objective) or is_gradient(problem.objective))
    unit = case_weight * (min(as_leaf / (_MIXED * weight), 1.0) if of_classes else 1.0)
    if not problem.is_subset[column]:
        return unit * _THRESHOLD_CHARGE * math.log(max(min(size, weight / case_weight) - 1, 1))
    n_listed = min(n_listed, size)
    choices = logs[size] - logs[n_listed] - logs[size - n_listed] if size > 2 else 0.0
    by_root = math.sqrt(case_weight * as_leaf * max(choices - _MANY_CHOICES, 0.0)) * of_classes
    return problem.luck[column] * (unit * _SUBSET_CHARGE * choices + _LUCK_CHARGE * by_root)


@inlined
def wrong_way_charge(problem: Problem, nodes: np.ndarray, sums: np.ndarray, index: int, column: int, low: int) -> float:
    """For a test of that column at a node, where `low` is the child with the low values. Every move pays it."""
    direction = direction_of(problem.constraints, column)
    return _pooling_loss(problem, nodes, sums, index, low ^ wide(direction < 0)) if direction else 0.0


@helper
def _pooling_loss(problem: Problem, nodes: np.ndarray, sums: np.ndarray, index: int, side: int) -> float:
    """About what is lost if no leaf on one side of a test may lie above any on the other."""
    objective, under, over = (
        problem.objective,
        wide(nodes[index].first_child) + side,
        wide(nodes[index].first_child) + 1 - side,
    )
    if level_of(objective, sums[under]) > level_of(objective, sums[over]) + 1e-12:
        return weigh(objective, sums[index])[1] + 1  # That is more than the test could gain.
    limit, loss = level_of(objective, sums[index]), 0.0
    for _ in range(_POOLINGS):  # The leaves that pass a limit meet at their mean, which is the next limit.
        weight = total = loss = 0.0
        for top, sign in ((under, 1.0), (over, -1.0)):
            leaf = _first_leaf(nodes, top)
            while leaf:
                own, excess = weigh(objective, sums[leaf])[0], level_of(objective, sums[leaf]) - limit
                if sign * excess > 0:
                    weight, total, loss = weight + own, total + own * excess, loss + own * excess**2
                leaf = _next_leaf(nodes, leaf, top)
        if not weight:
            return 0.0
        limit, loss = limit + total / weight, loss - total**2 / weight
    return max(loss, 0.0)


@inlined
def _first_leaf(nodes: np.ndarray, index: int) -> int:
    while nodes[index].first_child:
        index = wide(nodes[index].first_child)
    return index


@inlined
def _next_leaf(nodes: np.ndarray, index: int, top: int) -> int:
    """Below the top, or 0 after the last."""
    while index != top:
        if index == nodes[nodes[index].parent].first_child:
            return _first_leaf(nodes, index + 1)
        index = wide(nodes[index].parent)
    return 0
