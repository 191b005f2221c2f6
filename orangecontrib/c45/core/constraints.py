"""What a searched model must keep to. Every move asks here whether a test or a condition may stand."""

from typing import NamedTuple

from .runtime.jit import inlined
from .trees.tree import depth_limit


class Constraints(NamedTuple):
    #: The real cases of a leaf or a rule, whatever their class weights.
    min_cases: float
    #: The tests on a path, or the conditions of a rule.
    max_depth: int

    @classmethod
    def of(cls, min_cases: int, max_depth: int | None) -> "Constraints":
        return cls(float(min_cases), depth_limit(max_depth))


@inlined
def allows_cases(constraints: Constraints, real_cases: float) -> bool:
    return real_cases >= constraints.min_cases * (1 - 1e-9)


@inlined
def allows_test_at(constraints: Constraints, depth: int) -> bool:
    return depth < constraints.max_depth
