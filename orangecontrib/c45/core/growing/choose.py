"""Scores the attributes at a node, and chooses its test."""

from typing import Any, NamedTuple

import numpy as np

from ..cases import CONTINUOUS
from ..guards import ABSOLUTE, at_most
from ..runtime.jit import ZERO, helper, inlined
from ..tree import BINARY, LEAF, MULTIWAY, SUBSETS
from . import screen
from .codes import Codes
from .splits import Known, Rules, n_log_n, score_binary, score_multiway, score_threshold, worth
from .subsets import Blocks, new_blocks, score_subsets
from .tally import KEY_LINES, Tally, compiled_most_cells, list_histogram, list_sorted, new_tally, range_of, read_rows

#: Where scoring stood when a search for subsets paused. The tally still holds that batch and that attribute's entries.
BOOKMARK = np.dtype(
    (np.record, [(name, "i8") for name in ("is_set", "taken", "n_batch", "n_keyed", "position", "n_entries")])
)


class Problem(NamedTuple):
    codes: Codes
    rules: Rules
    n_values: np.ndarray
    averaged: np.ndarray  # whether an attribute's gain counts towards the average
    map_starts: np.ndarray  # where each attribute's candidate for a subset test is kept


class Candidates(NamedTuple):
    """Each attribute's best test at the current node."""

    scores: np.ndarray
    branch_maps: np.ndarray


class Buffers(NamedTuple):
    """One thread's room to score in."""

    tally: Tally
    by_class: np.ndarray
    bookmark: np.ndarray  # of one record
    #: None unless subsets are sought. Numba then leaves their search out, and compiles in less time.
    blocks: Blocks | None


def new_buffers(problem: Problem, n_cases: int) -> Buffers:
    n_classes, blocks = problem.rules.n_classes, None
    if problem.rules.discrete_kind == SUBSETS:
        blocks = new_blocks(int(problem.n_values.max(initial=0)), n_classes)
    tally = new_tally(n_cases, len(problem.n_values), n_classes, len(problem.codes.matrix))
    return Buffers(tally, np.empty((4, n_classes)), np.zeros(1, BOOKMARK), blocks)


@helper
def score_attributes(
    problem: Problem,
    cases: np.ndarray,
    counts: np.ndarray,
    depth: int,
    attributes: np.ndarray,
    candidates: Candidates,
    buffers: Buffers,
) -> bool:
    """False if a search for subsets has paused. The same call then goes on from there."""
    tally, present, matrix = buffers.tally, buffers.by_class[0], problem.codes.matrix
    n_present, weight = ZERO, 0.0
    for label in range(len(counts)):
        tally.places[label], present[n_present] = n_present, counts[label]
        n_present += int(counts[label] > 0)
        weight += counts[label]

    mark = buffers.bookmark[0]
    taken = mark.taken if mark.is_set else ZERO
    while mark.is_set or taken < len(attributes):
        if mark.is_set:
            n_batch, n_keyed, first = mark.n_batch, mark.n_keyed, mark.position
        else:
            taken, n_batch, n_keyed = _take_batch(
                problem, attributes, taken, candidates.scores, tally, len(cases), n_present, depth
            )
            first = ZERO
            if n_batch + n_keyed:
                read_rows(cases, matrix, tally, n_batch, n_keyed, n_present)
        for position in range(first, n_batch + n_keyed):
            attribute = int(tally.batch[position] if position < n_batch else tally.keyed[position - n_batch])
            hidden_cuts = ZERO
            if mark.is_set:
                mark.is_set, n_entries = False, mark.n_entries
            elif position < n_batch:
                n_entries = list_histogram(tally, position, n_batch, n_present)
            else:
                line = position - n_batch
                n_entries, hidden_cuts = _list_keyed(problem, cases, line, tally, buffers.by_class[:, :n_present])
            entries = tally.entries[:n_entries]
            known = _known(entries, hidden_cuts, problem, attribute, buffers.by_class, n_present, weight)
            if not _score(known, problem, attribute, depth, candidates, buffers.blocks):
                mark.is_set, mark.taken, mark.n_batch, mark.n_keyed = True, taken, n_batch, n_keyed
                mark.position, mark.n_entries = position, n_entries
                return False
    return True


@inlined
def _take_batch(
    problem: Problem,
    attributes: np.ndarray,
    taken: int,
    scores: np.ndarray,
    tally: Tally,
    n_cases: int,
    n_present: int,
    depth: int,
) -> tuple[int, int, int]:
    """A batch is as many attributes as the histogram holds, and a few that need sorting."""
    most_cells, most_keyed = compiled_most_cells(n_cases), min(KEY_LINES, len(tally.keys) // n_cases)
    n_batch, cells, n_keyed = ZERO, ZERO, ZERO
    tally.offsets[0] = 0
    while taken < len(attributes) and n_keyed < most_keyed:
        attribute = attributes[taken]
        score, size = scores[attribute], problem.codes.sizes[attribute] + 1
        score.kind = LEAF
        if score.constant_at >= depth:
            score.constant_at = problem.rules.max_depth
            if size * n_present > most_cells:
                tally.keyed[n_keyed] = attribute
                n_keyed += 1
            elif (cells + size) * n_present > len(tally.histogram):
                break
            else:
                cells += size
                tally.batch[n_batch], tally.offsets[n_batch + 1] = attribute, cells
                n_batch += 1
        taken += 1
    return taken, n_batch, n_keyed


@inlined
def _list_keyed(problem: Problem, cases: np.ndarray, line: int, tally: Tally, by_class: np.ndarray) -> tuple[int, int]:
    attribute, keys = tally.keyed[line], tally.keys[line * len(cases) :][: len(cases)]
    lowest, highest = range_of(keys)
    is_worth_screening = len(cases) >= screen.FEWEST_CASES and by_class.shape[1] <= screen.MOST_CLASSES
    if is_worth_screening and problem.n_values[attribute] == CONTINUOUS and lowest < highest:
        unknown = problem.codes.sizes[attribute]
        has_repeats = unknown < len(problem.codes.matrix)
        return screen.list_screened(cases, keys, tally, lowest, highest, unknown, has_repeats, by_class, problem.rules)
    return list_sorted(cases, keys, tally, lowest, highest), 0


@inlined
def _known(
    entries: np.ndarray,
    hidden_cuts: int,
    problem: Problem,
    attribute: int,
    by_class: np.ndarray,
    n_present: int,
    node_weight: float,
) -> Known:
    counts = by_class[1, :n_present]
    for label in range(n_present):
        counts[label] = by_class[0, label]
    size = len(entries)
    while size and entries[size - 1].code == problem.codes.sizes[attribute]:
        size -= 1
        counts[entries[size].label] -= entries[size].weight
    weight, terms = 0.0, 0.0
    for count in counts:
        weight += count
        terms += n_log_n(count, problem.rules.logs)
    information = n_log_n(weight, problem.rules.logs) - terms
    left, class_terms = by_class[2, :n_present], by_class[3, :n_present]
    return Known(entries[:size], hidden_cuts, counts, weight, information, node_weight, left, class_terms)


@inlined
def _score(
    known: Known, problem: Problem, attribute: int, depth: int, candidates: Candidates, blocks: Blocks | None
) -> bool:
    score, rules, n_values = candidates.scores[attribute], problem.rules, problem.n_values[attribute]
    if not len(known.entries) or known.entries[0].code == known.entries[-1].code:
        score.constant_at = depth
    elif n_values == CONTINUOUS:
        if at_most(2 * rules.min_cases, known.weight):
            score_threshold(known, rules, score)
    elif rules.discrete_kind == MULTIWAY or n_values < 3:
        score_multiway(known, n_values, rules, score)
    elif rules.discrete_kind == BINARY:
        score_binary(known, rules, score)
    elif blocks is not None:
        branch_map = candidates.branch_maps[problem.map_starts[attribute] :][:n_values]
        return score_subsets(known, rules, blocks, branch_map, score)
    return True


@inlined
def choose_attribute(problem: Problem, scores: np.ndarray) -> int:
    """The attribute of the best admissible test, the first on a tie, or -1."""
    least_gain = -np.inf
    if problem.rules.by_ratio:
        total, count = 0.0, 0
        for attribute in range(len(scores)):
            if scores[attribute].kind != LEAF and problem.averaged[attribute]:
                total += scores[attribute].gain
                count += 1
        least_gain = total / count - 0.001 - ABSOLUTE if count else np.inf
    best, best_worth = -1, -0.5
    for attribute in range(len(scores)):
        score = scores[attribute]
        if score.kind != LEAF and score.gain >= least_gain:
            value = worth(score.gain, score.split_information, problem.rules)
            if value > best_worth + ABSOLUTE:
                best, best_worth = attribute, value
    return best


@inlined
def threshold_of(score: Any, attribute: int, codes: Codes, values: np.ndarray) -> float:
    """The greatest value in the whole growing set that does not exceed the middle of the gap."""
    examples, low, high = codes.examples[codes.example_starts[attribute] :], score.low, score.high
    lower, upper = values[examples[low], attribute], values[examples[high], attribute]
    # In floats 0.15 may lie past the middle of 0.1 and 0.2.
    middle = lower / 2 + upper / 2 + min(1e-15 * max(abs(lower), abs(upper)), 1e-6 * upper - 1e-6 * lower)
    while high - low > 1:
        code = (low + high) // 2
        if values[examples[code], attribute] <= middle:
            low = code
        else:
            high = code
    return values[examples[low], attribute] + 0.0
