"""What a searched model must keep to. Every move asks here whether a test or a condition may stand."""

from typing import NamedTuple

import numpy as np

from .runtime.jit import ZERO, inlined, wide
from .trees.tree import depth_limit


class Constraints(NamedTuple):
    #: The real cases of a leaf or a rule, whatever their class weights.
    min_cases: float
    #: The tests on a path, or the conditions of a rule.
    max_depth: int
    #: By column: 1 if the number or the second class may only rise with it, -1 if only fall, or 0. It may be empty.
    directions: np.ndarray = np.empty(0, np.int8)

    @classmethod
    def of(cls, min_cases: int, max_depth: int | None) -> "Constraints":
        return cls(float(min_cases), depth_limit(max_depth))


@inlined
def allows_cases(constraints: Constraints, real_cases: float) -> bool:
    return real_cases >= constraints.min_cases * (1 - 1e-9)


@inlined
def allows_test_at(constraints: Constraints, depth: int) -> bool:
    return depth < constraints.max_depth


@inlined
def direction_of(constraints: Constraints, column: int) -> int:
    return wide(constraints.directions[column]) if len(constraints.directions) else ZERO
