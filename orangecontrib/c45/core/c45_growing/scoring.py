"""Scores the attributes that a node's plan lists, or some of them, since several threads may share the work."""

from typing import Any, NamedTuple

import numpy as np

from ...common.limits import MAX_ROWS
from ..cases import CONTINUOUS
from ..cells import is_sparse
from ..runtime.jit import ZERO, helper, inlined
from ..runtime.progress import BUDGET
from ..tolerances import at_most
from ..trees.tree import BINARY, LEAF, MULTIWAY, SUBSETS
from . import histograms
from .cut_bounds import CutBins, is_worth_bounding, list_promising, new_cut_bins
from .entries import KEY_LINES, Batch, Sorter, list_histogram, list_sorted, new_batch, new_sorter, range_of, read_rows
from .histograms import Histogram, Sums, new_sums
from .information import n_log_n
from .node_plans import CACHED_CELLS, KEYED, NodePlan, most_cells
from .problem import Problem
from .sparse_entries import list_stored
from .splits import Known, score_binary, score_multiway, score_threshold
from .subsets import Blocks, new_blocks, score_subsets

#: The entries of an attribute that varies, but is known to have no admissible test.
_HOPELESS = -1

BOOKMARK = np.dtype(
    (
        np.record,
        [
            ("position", "i8"),  # of the next attribute to score, among those listed
            ("stop", "i8"),
            ("n_read", "i8"),  # the position up to which the rows have been read
            ("line", "i8"),  # of the next keyed attribute's keys
            ("n_entries", "i8"),  # of an attribute whose search for subsets has paused, and otherwise 0
        ],
    )
)


class Candidates(NamedTuple):
    """Each attribute's best test at the current node."""

    scores: np.ndarray
    branch_maps: np.ndarray


class Buffers(NamedTuple):
    """One thread's room to score in."""

    batch: Batch
    sorter: Sorter
    cut_bins: CutBins
    sums: Sums
    by_class: np.ndarray
    bookmark: np.ndarray  # of one record
    blocks: Blocks


class NodeCases(NamedTuple):
    own: np.ndarray
    #: A largest child's siblings' cases, which lie before and after its own.
    before: np.ndarray
    after: np.ndarray


def new_buffers(problem: Problem, n_cases: int) -> Buffers:
    n_classes, by_subsets = problem.criteria.n_classes, problem.criteria.discrete_kind == SUBSETS
    blocks = new_blocks(int(problem.n_values.max(initial=0)) if by_subsets else 0, n_classes)
    n_codes = int(problem.codes.sizes.max(initial=0))
    batch, cut_bins = new_batch(n_cases, len(problem.n_values)), new_cut_bins(n_codes)
    # A largest child's histogram was laid out for more cases than that child has.
    sums = new_sums(min((n_codes + 1) * n_classes, most_cells(MAX_ROWS, n_classes)))
    return Buffers(batch, new_sorter(n_cases), cut_bins, sums, np.empty((3, n_classes)), np.zeros(1, BOOKMARK), blocks)


@inlined
def score_attributes(
    problem: Problem, cases: NodeCases, depth: int, plan: NodePlan, candidates: Candidates, buffers: Buffers
) -> bool:
    """Scores those that the bookmark names. False if it has paused, and the same call then goes on from there."""
    mark, effort = buffers.bookmark[0], 0
    while mark.position < mark.stop:
        if mark.position == mark.n_read and not is_sparse(problem.codes.matrix):
            if effort > BUDGET:
                return False
            effort += _read_batch(problem, cases, plan, buffers)
        attribute, n_entries, hidden_cuts = int(plan.listed[mark.position]), mark.n_entries, ZERO
        if not n_entries:
            candidates.scores[attribute].kind = LEAF
            if _score_counted(problem, attribute, depth, plan, buffers, candidates.scores[attribute]):
                mark.position += 1
                continue
            n_entries, hidden_cuts = _list_entries(problem, cases.own, attribute, plan, buffers)
        if n_entries == _HOPELESS:
            candidates.scores[attribute].varies = True
        else:
            known = _known(buffers.sorter.entries[:n_entries], hidden_cuts, problem, attribute, plan, buffers.by_class)
            if not _score(known, problem, attribute, depth, candidates, buffers.blocks):
                mark.n_entries = n_entries
                return False
        mark.position, mark.n_entries = mark.position + 1, 0
    return True


@helper
def _read_batch(problem: Problem, cases: NodeCases, plan: NodePlan, buffers: Buffers) -> int:
    """A batch is as many attributes as the cache holds cells for, and a few that need sorting. Returns the effort."""
    facts, mark, n_cases = plan.facts[0], buffers.bookmark[0], len(cases.own)
    counted, firsts, keyed, keys = buffers.batch
    most_keyed, most_counted = min(KEY_LINES, len(keys) // n_cases), 8 + 16 * BUDGET // n_cases
    n_counted, n_keyed, n_cells, end = 0, 0, 0, 0
    while mark.n_read < mark.stop and n_keyed < most_keyed and n_counted < most_counted:
        attribute, first = plan.listed[mark.n_read], plan.firsts[mark.n_read]
        if first == KEYED:
            keyed[n_keyed] = attribute
            n_keyed += 1
        else:
            size = problem.codes.sizes[attribute] + 1
            if (n_cells + size) * facts.n_present > CACHED_CELLS and n_cells:
                break
            counted[n_counted], firsts[n_counted] = attribute, first
            n_counted, n_cells, end = n_counted + 1, n_cells + size, first + size
        mark.n_read += 1
    mark.line = 0

    matrix, histogram = problem.codes.matrix.dense, plan.histogram
    if facts.inherits:
        for dropped in (cases.before, cases.after):
            read_rows(dropped, -1.0, matrix, Batch(counted[:n_counted], firsts, keyed[:0], keys), histogram, plan.lines)
        n_counted = 0
    elif n_counted:
        for line in plan.present_lines[: facts.n_present]:
            histogram[line + firsts[0] : line + firsts[0] + n_cells] = 0
    read_rows(cases.own, 1.0, matrix, Batch(counted[:n_counted], firsts, keyed[:n_keyed], keys), histogram, plan.lines)
    if end and facts.n_present > 2:
        histograms.add_up(
            histogram[firsts[0] :], plan.present_lines[1 : facts.n_present], facts.rest_line, end - firsts[0]
        )
    return n_cases * (n_counted + 8 * n_keyed) + n_cells * facts.n_present


@inlined
def _score_counted(problem: Problem, attribute: int, depth: int, plan: NodePlan, buffers: Buffers, score: Any) -> bool:
    """False if the attribute is not in the histogram, or its kind of test needs entries."""
    facts, criteria, n_values = plan.facts[0], problem.criteria, problem.n_values[attribute]
    first = plan.firsts[buffers.bookmark[0].position]
    if first == KEYED or is_sparse(problem.codes.matrix) or (n_values > 2 and criteria.discrete_kind != MULTIWAY):
        return False
    lines, n_codes = plan.present_lines[: facts.n_present], problem.codes.sizes[attribute]
    histogram = Histogram(
        plan.histogram[first:], lines, facts.rest_line, n_codes, plan.present, facts.weight, facts.is_in_table != 0
    )
    if n_values == CONTINUOUS:
        histograms.score_threshold(histogram, buffers.sums, criteria, score)
    else:
        histograms.score_multiway(histogram, criteria, score)
    if score.kind == LEAF and (n_values != CONTINUOUS or not score.varies):
        score.spent_at = depth
    return True


@helper
def _list_entries(
    problem: Problem, cases: np.ndarray, attribute: int, plan: NodePlan, buffers: Buffers
) -> tuple[int, int]:
    """Returns their number, and that of the allowed cuts which they hide."""
    codes, mark, sorter, n_present = problem.codes, buffers.bookmark[0], buffers.sorter, plan.facts[0].n_present
    first, unknown = plan.firsts[mark.position], codes.sizes[attribute]
    if is_sparse(codes.matrix):
        own, weight = plan.stored.entries[first : plan.firsts[mark.position + 1]], 0.0
        for entry in own:
            weight += entry.weight
        key_start, zero = int(codes.key_starts[attribute]), int(codes.matrix.blanks[attribute])
        # Every test has a branch without the zeros.
        if not at_most(problem.criteria.min_cases, weight) and own[0].code - key_start != unknown:
            return _HOPELESS, 0
        present = plan.present[:n_present]
        return list_stored(own, key_start, zero, plan.stored.n_cases, present, buffers.by_class, sorter.entries), 0
    if first != KEYED:
        return list_histogram(plan.histogram[first:], unknown + 1, plan.present_lines[:n_present], sorter.entries), 0

    keys = buffers.batch.keys[mark.line * len(cases) :][: len(cases)]
    mark.line += 1
    lowest, highest = range_of(keys, unknown)
    if lowest == highest:
        return 0, 0
    if problem.n_values[attribute] == CONTINUOUS and is_worth_bounding(len(cases), n_present):
        places, cut_bins, has_repeats = plan.places, buffers.cut_bins, codes.has_repeats[attribute]
        return list_promising(
            cases, keys, places, n_present, cut_bins, sorter, lowest, highest, unknown, has_repeats, problem.criteria
        )
    return list_sorted(cases, keys, plan.places, sorter, lowest, highest), 0


@inlined
def _known(
    entries: np.ndarray, hidden_cuts: int, problem: Problem, attribute: int, plan: NodePlan, by_class: np.ndarray
) -> Known:
    facts, unknown = plan.facts[0], problem.codes.sizes[attribute]
    counts, weight, information, size = plan.present[: facts.n_present], facts.weight, facts.information, len(entries)
    if size and entries[size - 1].code == unknown:
        counts = by_class[0, : facts.n_present]
        for label in range(len(counts)):
            counts[label] = plan.present[label]
        while size and entries[size - 1].code == unknown:
            size -= 1
            counts[entries[size].label] -= entries[size].weight
        weight, terms = 0.0, 0.0
        for count in counts:
            weight += count
            terms += n_log_n(count, problem.criteria.logs)
        information = n_log_n(weight, problem.criteria.logs) - terms
    left, class_terms = by_class[1, : len(counts)], by_class[2, : len(counts)]
    return Known(entries[:size], hidden_cuts, counts, weight, information, facts.weight, left, class_terms)


@helper
def _score(known: Known, problem: Problem, attribute: int, depth: int, candidates: Candidates, blocks: Blocks) -> bool:
    score, criteria, n_values = candidates.scores[attribute], problem.criteria, problem.n_values[attribute]
    score.varies = len(known.entries) > 0 and known.entries[0].code != known.entries[-1].code
    if not score.varies or not at_most(2 * criteria.min_cases, known.weight):
        score.spent_at = depth
    elif n_values == CONTINUOUS:
        score_threshold(known, criteria, score)
    elif criteria.discrete_kind == MULTIWAY or n_values < 3:
        score_multiway(known, n_values, criteria, score)
        if score.kind == LEAF:  # It lacks two branches of enough cases, and further down they only lose cases.
            score.spent_at = depth
    elif criteria.discrete_kind == BINARY:
        score_binary(known, criteria, score)
    else:
        branch_map = candidates.branch_maps[problem.map_starts[attribute] :][:n_values]
        return score_subsets(known, criteria, blocks, branch_map, score)
    return True
