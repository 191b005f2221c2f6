"""Release 8's -s: a discrete test whose branches are subsets of values, found by greedy merging."""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import ZERO, helper, inlined, wide
from ..runtime.progress import BUDGET
from ..tolerances import ABSOLUTE, at_most
from ..trees.tree import LEAF, SUBSETS
from .information import n_log_n
from .splits import Criteria, Known, add_up_value, set_score_of, worth

#: A block's values form a chain from `first` to `last`, through the array that will become the branch map.
BLOCK = np.dtype((np.record, [("weight", "f8"), ("class_terms", "f8"), ("first", "i4"), ("last", "i4")]))

#: How far a search has come. It takes cubic time, so it can pause and return to Python.
SEARCH = np.dtype(
    (
        np.record,
        [
            ("is_paused", "i8"),
            ("effort", "i8"),  # the cells read since the last pause, by this search and those before it
            ("n_blocks", "i8"),  # those that are left
            ("n_placed", "i8"),  # the values that take part
            ("floor", "f8"),
            ("n_paired", "i8"),  # the blocks that have been tried with all later ones for the next merge
            ("earlier", "i8"),  # with the next three, the best of those pairs
            ("later", "i8"),
            ("worth", "f8"),
            ("at_floor", "i8"),
        ],
    )
)


class Blocks(NamedTuple):
    blocks: np.ndarray
    counts: np.ndarray
    chain: np.ndarray
    search: np.ndarray  # of one record


def new_blocks(n_values: int, n_classes: int) -> Blocks:
    blocks, counts = np.empty(n_values + 1, BLOCK), np.empty((n_values + 1, n_classes))
    return Blocks(blocks, counts, np.empty(n_values, np.int32), np.zeros(1, SEARCH))


@helper
def score_subsets(known: Known, criteria: Criteria, work: Blocks, branch_map: np.ndarray, score: Any) -> bool:
    """False if it has paused. The same call then goes on from there."""
    blocks, counts, search = work.blocks, work.counts[:, : len(known.counts)], work.search[0]
    if not search.is_paused:
        search.n_placed = _place_values(known, work)
        search.n_blocks, search.floor, search.n_paired = _merge_pure(work, counts, search.n_placed), -1.0, 0
        if _pauses(search, search.n_placed * counts.shape[1] + len(branch_map)):
            return False
    search.is_paused = False
    while True:
        size = search.n_blocks
        current = _score_partition(blocks[:size], counts, known, criteria, score)
        search.floor = score.gain / 2 if search.floor < 0 else search.floor
        if size <= 2:
            break
        earlier, later = _best_pair(blocks[:size], counts, known, criteria, score, search, current)
        if search.is_paused:
            return False
        if earlier < 0:
            break
        search.n_blocks = _merge(work, counts, earlier, later, size)

    if current <= ABSOLUTE or _count_sizable(blocks[:size], criteria.min_cases) < 2:
        score.kind = LEAF
        return True
    score.n_children = size + int(search.n_placed < len(branch_map))
    branch_map[:] = size
    for branch in range(size):
        value = blocks[branch].first
        while value >= 0:
            branch_map[value] = branch
            value = work.chain[value]
    return True


@inlined
def _pauses(search: Any, effort: int) -> bool:
    search.effort += effort
    if search.effort > BUDGET:
        search.is_paused, search.effort = True, 0
    return search.is_paused != 0


@inlined
def _place_values(known: Known, work: Blocks) -> int:
    """Makes a block of each value that has more than half a case, and counts them."""
    size, start = ZERO, ZERO
    while start < len(known.entries):
        work.counts[size, : len(known.counts)] = 0
        block, code = work.blocks[size], known.entries[start].code
        start, block.weight = add_up_value(known.entries, start, work.counts[size])
        if not at_most(block.weight, 0.5):
            block.first, block.last, work.chain[code] = code, code, -1
            size += 1
    return size


@inlined
def _merge_pure(work: Blocks, counts: np.ndarray, size: int) -> int:
    earlier = ZERO
    while earlier < size - 1:
        label = ZERO
        while label < counts.shape[1] and not _is_pure(work, earlier, label):
            label += 1
        later = earlier + 1
        while label < counts.shape[1] and later < size:
            if _is_pure(work, later, label):
                size = _merge(work, counts, earlier, later, size)
            else:
                later += 1
        earlier += 1
    return size


@inlined
def _is_pure(work: Blocks, block: int, label: int) -> bool:
    return at_most(work.blocks[block].weight, work.counts[block, label] + 0.1)


@helper
def _merge(work: Blocks, counts: np.ndarray, earlier: int, later: int, size: int) -> int:
    """The last block takes the later one's place."""
    kept, gone = work.blocks[earlier], work.blocks[later]
    kept.weight += gone.weight
    work.chain[kept.last], kept.last = gone.first, gone.last
    work.blocks[later] = work.blocks[size - 1]
    for label in range(counts.shape[1]):
        counts[earlier, label] += counts[later, label]
        counts[later, label] = counts[size - 1, label]
    return size - 1


@inlined
def _count_sizable(blocks: np.ndarray, least: float) -> int:
    count = 0
    for block in blocks:
        count += int(at_most(least, block.weight))
    return count


@inlined
def _score_partition(blocks: np.ndarray, counts: np.ndarray, known: Known, criteria: Criteria, score: Any) -> float:
    branch_terms, class_terms, weight = 0.0, 0.0, 0.0
    for index in range(len(blocks)):
        block = blocks[index]
        block.class_terms = 0.0
        for label in range(counts.shape[1]):
            block.class_terms += n_log_n(counts[index, label], criteria.logs)
        class_terms += block.class_terms
        branch_terms += n_log_n(block.weight, criteria.logs)
        weight += block.weight
    # The values that take no part count towards neither the branches nor the whole.
    left_out = n_log_n(known.node_weight, criteria.logs) - n_log_n(
        known.node_weight - known.weight + weight, criteria.logs
    )
    set_score_of(
        known, score, wide(SUBSETS), len(blocks), branch_terms - class_terms, branch_terms + left_out, criteria
    )
    return worth(score.gain, score.split_information, criteria) if _count_sizable(blocks, 1.0) >= 2 else -1.0


@inlined
def _best_pair(
    blocks: np.ndarray, counts: np.ndarray, known: Known, criteria: Criteria, score: Any, search: Any, current: float
) -> tuple[int, int]:
    """The two blocks to merge next, or (-1, -1) to stop or to pause."""
    sizable, whole, barred = _count_sizable(blocks, criteria.min_cases), _count_sizable(blocks, 1.0), -1
    if sizable < 3:
        barred = 0
        for index in range(len(blocks)):
            barred = barred if at_most(blocks[index].weight, blocks[barred].weight) else index
    must_merge = not criteria.by_ratio or sizable < 2
    leader, leader_worth, leader_at_floor, floor = (-1, -1), 0.0, False, search.floor
    if search.n_paired:
        leader, leader_worth, leader_at_floor = (search.earlier, search.later), search.worth, search.at_floor != 0
    for earlier in range(search.n_paired, len(blocks)):
        for later in range(earlier + 1, len(blocks)):
            if earlier == barred or later == barred:
                continue
            one, other = blocks[earlier], blocks[later]
            weight = one.weight + other.weight
            lost = (
                n_log_n(weight, criteria.logs)
                - n_log_n(one.weight, criteria.logs)
                - n_log_n(other.weight, criteria.logs)
            )
            class_terms = -one.class_terms - other.class_terms
            for label in range(counts.shape[1]):
                class_terms += n_log_n(counts[earlier, label] + counts[later, label], criteria.logs)
            gain = score.gain - (lost - class_terms) / known.node_weight
            value = worth(gain, score.split_information - lost / known.node_weight, criteria)
            at_floor = gain >= floor - ABSOLUTE
            if whole + int(at_most(1.0, weight)) - int(at_most(1.0, one.weight)) - int(at_most(1.0, other.weight)) < 2:
                value, at_floor = -1.0, False
            if value >= leader_worth - ABSOLUTE or (at_floor and not leader_at_floor) or (leader[0] < 0 and must_merge):
                leader, leader_worth, leader_at_floor = (earlier, later), value, at_floor
        # A pair's own arithmetic costs about as much as four classes do.
        if _pauses(search, (len(blocks) - earlier) * (counts.shape[1] + 4)):
            search.n_paired, search.worth, search.at_floor = earlier + 1, leader_worth, leader_at_floor
            search.earlier, search.later = leader
            return -1, -1
    search.n_paired = 0
    return leader if must_merge or leader_worth >= current + 1e-5 else (-1, -1)
