"""Plans the scoring of a node: which attributes are left, and which of them are counted in a histogram.

A node's largest child can keep the node's histogram and take its siblings' cases out of it. A tree that
parts a few cases from the rest at each level then reads each case about twice, and not once for each level.
"""

from typing import NamedTuple

import numpy as np

from ..binning.sorting import ENTRY, new_buckets
from ..cells import is_sparse
from ..runtime.jit import ZERO, helper, inlined
from .information import n_log_n
from .problem import Problem
from .sparse_entries import Stored, sort_stored

#: In place of an attribute's first cell: its codes are gathered as keys, and sorted.
KEYED = -1
#: So many cells of a histogram fit the processor's cache.
CACHED_CELLS = 2**17
_MOST_CELLS = 2**22

_FACTS = np.dtype(
    (
        np.record,
        [
            ("n_listed", "i8"),
            ("n_present", "i8"),  # the classes that the node's cases have
            ("weight", "f8"),
            ("information", "f8"),
            ("is_in_table", "i8"),  # whether every sum of their weights is a whole number that `Criteria.logs` has
            ("effort", "i8"),  # of scoring, roughly in cells read
            ("inherits", "i8"),
            ("planned_for", "i8"),  # the number of cases for which the histogram was laid out
            ("spare_line", "i8"),  # where the line after the classes' starts
            ("rest_line", "i8"),  # the one that adds up all the classes but the first. Of two, it is the second's.
        ],
    )
)


class NodePlan(NamedTuple):
    """Classes go by their place among those present at the node."""

    facts: np.ndarray  # of one record
    listed: np.ndarray  # the attributes to score, in order
    firsts: np.ndarray  # where each listed attribute starts in a line of the histogram, or among the stored entries
    histogram: np.ndarray  # a line for each class
    lines: np.ndarray  # where each class's line starts
    present_lines: np.ndarray  # the same by place
    places: np.ndarray  # of each class
    labels: np.ndarray  # the class in each place
    present: np.ndarray  # and its weight
    stored: Stored


def new_node_plan(problem: Problem, n_cases: int) -> NodePlan:
    n_classes, width, matrix = problem.criteria.n_classes, len(problem.n_values), problem.codes.matrix
    cells = np.minimum((problem.codes.sizes + 1) * n_classes, most_cells(n_cases, n_classes)).sum()
    n_stored = min(len(matrix.stored), n_cases * int(np.diff(matrix.starts).max(initial=0)))
    entries, spare = np.empty((2, n_stored), ENTRY)
    return NodePlan(
        facts=np.zeros(1, _FACTS),
        listed=np.empty(width + 1, np.uint32),
        firsts=np.empty(width + 1, np.int64),
        histogram=np.empty(0 if len(matrix.starts) else min(cells * 4 // 3, _MOST_CELLS)),
        lines=np.empty(n_classes, np.uint32),
        present_lines=np.empty(n_classes, np.uint32),
        places=np.empty(n_classes, np.uint32),
        labels=np.empty(n_classes, np.uint32),
        present=np.empty(n_classes),
        stored=Stored(entries, spare, new_buckets(n_stored), np.empty(n_classes, np.int64)),
    )


def most_cells(n_cases: int, n_classes: int) -> int:
    """The size up to which an attribute's histogram is quicker than sorting, which many classes make dearer."""
    return min(6 * n_cases + 16, CACHED_CELLS * min(1 + n_classes // 8, 4))


compiled_most_cells = inlined(most_cells)


@helper
def plan_node(
    problem: Problem,
    cases: np.ndarray,
    counts: np.ndarray,
    are_whole: bool,
    depth: int,
    n_dropped: int,
    scores: np.ndarray,
    plan: NodePlan,
) -> None:
    """`n_dropped` is the number of cases of a largest child's siblings, and negative for any other node."""
    facts, logs = plan.facts[0], problem.criteria.logs
    n_present, weight, terms = ZERO, 0.0, 0.0
    for label in range(len(counts)):
        plan.places[label], plan.present[n_present], plan.labels[n_present] = n_present, counts[label], label
        n_present += int(counts[label] > 0)
    for count in plan.present[:n_present]:
        weight += count
        terms += n_log_n(count, logs)
    facts.is_in_table = are_whole and weight < len(logs)
    facts.n_present, facts.weight, facts.information = n_present, weight, n_log_n(weight, logs) - terms
    if is_sparse(problem.codes.matrix):
        facts.n_listed = sort_stored(cases, problem.codes, plan.places, plan.stored, plan.listed, plan.firsts)
        facts.inherits, facts.effort = False, 8 * plan.firsts[facts.n_listed]
        return

    # Once most of the cases have gone, other attributes are better counted than before.
    inherits, most = n_dropped >= 0 and 8 * len(cases) > facts.planned_for, compiled_most_cells(len(cases), n_present)
    n_listed, width, effort, n_lines = ZERO, ZERO, ZERO, n_present + int(n_present > 2)
    for position in range(facts.n_listed if inherits else len(scores)):
        attribute = int(plan.listed[position]) if inherits else position
        if scores[attribute].spent_at < depth:
            continue
        scores[attribute].spent_at = problem.criteria.max_depth
        size, first = problem.codes.sizes[attribute] + 1, KEYED
        if inherits:
            first = plan.firsts[position]
        elif size * n_present <= most and (width + size) * n_lines <= len(plan.histogram):
            first = width
            width += size
        plan.listed[n_listed], plan.firsts[n_listed] = attribute, first
        n_listed += 1
        effort += 8 * len(cases) if first == KEYED else 3 * size * n_present + (n_dropped if inherits else len(cases))
    facts.n_listed, facts.inherits, facts.effort = n_listed, inherits, effort
    if not inherits:
        facts.planned_for, facts.spare_line = len(cases), n_present * width
    for place in range(n_present):
        if not inherits:
            plan.lines[plan.labels[place]] = place * width
        plan.present_lines[place] = plan.lines[plan.labels[place]]
    facts.rest_line = facts.spare_line if n_present > 2 else plan.present_lines[1]
