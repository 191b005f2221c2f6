"""A tree's loss is that of its leaves, and a charge for each test."""

import math

from ..binning.problem import Problem
from ..objectives.objective import is_number
from ..runtime.jit import inlined

#: A test is charged so much for each e-fold more tests that it was picked from.
_THRESHOLD_CHARGE, _SUBSET_CHARGE = 0.25, 0.4
#: Past so many e-folds, luck alone saves errors in proportion to the root of the node's loss, and the charge follows.
_MANY_CHOICES, _LUCK_CHARGE = 5.5, 0.6


@inlined
def charge(problem: Problem, column: int, n_listed: int, weight: float, as_leaf: float, case_weight: float) -> float:
    """The more tests one was picked from, the more of its gain is luck. A subset lists `n_listed` categories."""
    size, logs = problem.sizes[column], problem.log_factorials
    if not problem.is_subset[column]:
        return case_weight * _THRESHOLD_CHARGE * math.log(max(min(size, weight / case_weight) - 1, 1))
    n_listed = min(n_listed, size)
    choices = logs[size] - logs[n_listed] - logs[size - n_listed] if size > 2 else 0.0
    by_root = math.sqrt(case_weight * as_leaf * max(choices - _MANY_CHOICES, 0.0)) * (not is_number(problem.objective))
    return problem.luck[column] * (case_weight * _SUBSET_CHARGE * choices + _LUCK_CHARGE * by_root)
