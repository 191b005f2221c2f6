"""What the procedures work on. They cannot recurse, so a cursor stands for the paper's calls and returns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..cases import CASE, Layout, Sample, as_values, copied
from ..runtime.jit import inlined, wide
from ..runtime.progress import BUDGET, Progress
from ..sparse import cells_of, stacked
from ..trees.ordering import SPAN
from ..trees.route import Walk, divide, enter, leave
from ..trees.tree import Tree, is_last_child

#: The paper's `error_est`: a leaf's estimate from its class weights, its label and the method's parameters.
Estimate = Callable[[np.ndarray, int, np.ndarray], float]

# The two moments at which a procedure can stand at a node.
JUST_CALLED, CHILDREN_RETURNED = range(2)
#: The cursor's node once the first call has returned.
FINISHED = -1
NO_FAILURE = -1
NOT_COUNTED = -1
NO_LABEL, SEVERAL_LABELS = -1, -2
_VALUES_AT_A_TIME = 2048

CURSOR = np.dtype(
    (
        np.record,
        [
            ("index", "i8"),  # the node that is being visited
            ("moment", "i8"),
            ("effort", "i8"),  # the cells read since the kernel last returned to Python
            ("visits", "i8"),  # as the paper's section 4.1 counts them
            ("failed_label", "i8"),  # of the first leaf whose estimate was not a finite number
        ],
    )
)

#: What is known of a subtree that has been visited.
SUMMARY = np.dtype(
    (
        np.record,
        [
            ("estimate", "f8"),
            ("n_nodes", "i4"),
            ("leaves", "i4"),
            ("divides_cases", "i4"),  # whether one of its tests meets an unknown value
            ("only_label", "i4"),  # of all its leaves that have cases, or SEVERAL_LABELS, or NO_LABEL
            ("n_cases", "i4"),  # at its root, or NOT_COUNTED
        ],
    )
)


#: A node at which cases stop while a graft is tried. They form a chain through `Walk.branches`.
END = np.dtype((np.record, [("node", "i4"), ("last_case", "i4"), ("start", "i4")]))
NO_END = -1


class Work(NamedTuple):
    walk: Walk
    trial: Walk  # over the same nodes with a copy of the cases, for trying a graft
    ends: np.ndarray
    end_of: np.ndarray  # each node's place among the ends
    block: np.ndarray  # three lines, for the rows that are on their way there
    counts: np.ndarray  # [node, class], with the pruning cases' classes after the growing cases'
    summaries: np.ndarray
    cursor: np.ndarray  # of one record
    #: [actual, predicted], and last the columns' sums, which Laplace's correction adds. Empty if there are no costs.
    costs: np.ndarray
    new_counts: np.ndarray  # a line as long as a node's counts, to add cases up in
    spare_counts: np.ndarray  # another, for whatever is needed for a moment
    failed_counts: np.ndarray  # of the leaf whose estimate failed


class Estimation(NamedTuple):
    """How leaves and subtrees are estimated."""

    parameters: np.ndarray
    charges: np.ndarray  # for each test, by its node's origin
    on_pruning_cases: bool
    #: Whether the leaves take the class of the cases that would reach them, while a graft is tried.
    relabels_in_trials: bool
    #: A short cut: a trial stops once its sum is sure to lose. It needs estimates of 0 or more.
    abandons_lost_trials: bool
    #: Whether adding cases never lowers a leaf's estimate. A trial can then be lost before all its cases are in.
    never_falls: bool


class Policy(NamedTuple):
    """How the estimates decide."""

    grafting: int
    #: How much worse a simpler alternative may be and still win. At 0 the rule is the paper's.
    slack: float
    #: A short cut: after a graft, a subtree that has the same cases as before is not simplified again.
    spares_unchanged_subtrees: bool
    #: Under costs, Laplace's correction can favour a test that changes no prediction. It is pruned all the same.
    drops_unanimous_tests: bool


def new_work(
    tree: Tree, growing: Sample, pruning: Sample | None, costs: np.ndarray | None, layout: Layout | None = None
) -> Work:
    """A copy of the tree with all the cases at its root. The paper's two sets, c and t, travel as one."""
    values, cases, width = growing.values, layout.cases if layout else growing.cases(), growing.n_classes
    if pruning is not None:
        held = pruning.cases()
        held["label"] += width
        if pruning.values is not values:
            held["row"] += len(values)
            values = as_values(stacked(values, pruning.values))
        cases, width = np.concatenate([cases.view(np.uint8), held.view(np.uint8)]).view(CASE), 2 * width
    n_nodes, n_cases = len(tree.nodes), len(cases)
    spans, counts = (
        (layout.spans, tree.counts.copy()) if layout else (np.empty(n_nodes, SPAN), np.empty((n_nodes, width)))
    )
    spans[0] = 0, n_cases, n_cases, 0, 1, n_cases if layout else 0, 0
    nodes, spare, (branches, trial_branches) = (
        copied(tree.nodes),
        np.empty(n_cases, CASE),
        np.empty((2, n_cases), np.int32),
    )
    room = spare, branches, np.empty(_VALUES_AT_A_TIME)
    walk = Walk(cells_of(values), nodes, tree.branch_maps.copy(), spans, cases, *room, growing.n_classes)
    trial = walk._replace(spans=np.empty(n_nodes, SPAN), cases=np.empty(n_cases, CASE), branches=trial_branches)
    ends, end_of, block = np.empty(n_nodes, END), np.full(n_nodes, NO_END, np.int32), np.empty((3, 64), np.uint32)
    summaries = np.empty(n_nodes, SUMMARY)
    summaries["n_cases"] = NOT_COUNTED
    cursor = np.array([(0, JUST_CALLED, 0, 0, NO_FAILURE)], CURSOR)
    costs = np.empty((0, 0)) if costs is None else np.vstack([costs, costs.sum(axis=0)])
    return Work(walk, trial, ends, end_of, block, counts, summaries, cursor, costs, *np.empty((3, width)))


def turns(work: Work, progress: Progress) -> Iterator[None]:
    """Yields for as long as a kernel has more to do, and reports progress between its turns."""
    cursor, done = work.cursor[0], 0.0
    while cursor.index != FINISHED:
        done = max(done, work.walk.spans[cursor.index].start / len(work.walk.cases))
        progress(done)
        cursor.effort = 0
        yield


@inlined
def has_turn(work: Work) -> bool:
    cursor = work.cursor[0]
    return cursor.index != FINISHED and cursor.effort < BUDGET and cursor.failed_label == NO_FAILURE


@inlined
def call_children(walk: Walk, index: int) -> tuple[int, int]:
    """The start of the paper's loop over the children: `select` for the first, and the call on it."""
    divide(walk, index)
    return enter(walk, wide(walk.nodes[index].first_child)), JUST_CALLED


@inlined
def return_from(walk: Walk, index: int, top: int) -> tuple[int, int]:
    """The paper's `return` and `release`. The parent's loop then calls the next child, or ends."""
    if index == top:
        return FINISHED, CHILDREN_RETURNED
    leave(walk, index)
    parent = walk.nodes[index].parent
    if is_last_child(walk.nodes[parent], index):
        return parent, CHILDREN_RETURNED
    return enter(walk, index + 1), JUST_CALLED
