"""What the grafting fragments of Figs. 3 and 4 call: which children to try, which is best, and the graft itself."""

import numpy as np

from ..runtime.jit import inlined, wide
from ..tolerances import at_most
from ..trees.ordering import copy_cases
from .decisions import NO_CHILD
from .work import NOT_COUNTED, Work

NO_GRAFTING, LARGEST_CHILD, ANY_CHILD = range(3)
GRAFTINGS = ("none", "largest", "any")


@inlined
def candidates(nodes: np.ndarray, index: int, grafting: int) -> range:
    """None, `largest(t)`, or every child. Of equally large children the last counts, as in Release 8."""
    first, stop = wide(nodes[index].first_child), nodes[index].first_child + nodes[index].n_children
    if grafting != ANY_CHILD:
        # Unknown values are shared in proportion, so they do not change which child is the largest.
        for child in range(first + 1, stop):
            if at_most(nodes[first].weight, nodes[child].weight):
                first = child
        stop = first + int(grafting == LARGEST_CHILD)
    return range(first, stop)


@inlined
def is_better(work: Work, child: int, value: float, best: int, best_value: float) -> bool:
    """The lower estimate wins, then the smaller subtree, and then the earlier child."""
    is_smaller = best == NO_CHILD or work.summaries[child].n_nodes < work.summaries[best].n_nodes
    return not at_most(best_value, value) or (is_smaller and at_most(value, best_value))


@inlined
def keep_placed(work: Work, index: int, child: int) -> None:
    """A short cut: the child's cases go to the front as they are, so that only its siblings' need to be sent down."""
    whole, own, cases = work.walk.spans[index], work.walk.spans[child], work.walk.cases
    whole.placed = 0 if own.unknown else own.placed
    if whole.placed and own.start > whole.start:
        before = work.walk.spare[: own.start - whole.start]
        copy_cases(cases[whole.start : own.start], before)
        copy_cases(cases[own.start : own.stop], cases[whole.start :])
        copy_cases(before, cases[whole.start + own.known :])
    for label in range(work.counts.shape[1]):
        work.counts[index, label] = work.counts[child, label]


@inlined
def replace_with_child(work: Work, index: int, child: int) -> None:
    nodes, parent = work.walk.nodes, work.walk.nodes[index].parent
    nodes[index] = nodes[child]
    node = nodes[index]
    node.parent = parent
    for grandchild in nodes[node.first_child : node.first_child + node.n_children]:
        grandchild.parent = index
    work.summaries[index].n_cases = NOT_COUNTED
