"""Release 8's -s: a discrete test whose branches are subsets of values, found by greedy merging."""

from typing import Any, NamedTuple

import numpy as np

from ..guards import ABSOLUTE, at_most
from ..runtime.jit import ZERO, helper, inlined, wide
from ..tree import LEAF, SUBSETS
from .splits import Known, Rules, add_up_value, n_log_n, set_score, worth

#: A block's values form a chain from `first` to `last`, through the array that will become the branch map.
BLOCK = np.dtype((np.record, [("weight", "f8"), ("class_terms", "f8"), ("first", "i4"), ("last", "i4")]))


class Blocks(NamedTuple):
    blocks: np.ndarray
    counts: np.ndarray
    chain: np.ndarray


def new_blocks(n_values: int, n_classes: int) -> Blocks:
    return Blocks(np.empty(n_values + 1, BLOCK), np.empty((n_values + 1, n_classes)), np.empty(n_values, np.int32))


@helper
def score_subsets(known: Known, rules: Rules, work: Blocks, branch_map: np.ndarray, score: Any) -> None:
    blocks, counts = work.blocks, work.counts[:, : len(known.counts)]
    size, start = ZERO, ZERO
    while start < len(known.entries):
        work.counts[size, : len(known.counts)] = 0
        block, code = blocks[size], known.entries[start].code
        start, block.weight = add_up_value(known.entries, start, work.counts[size])
        if not at_most(block.weight, 0.5):
            block.first, block.last, work.chain[code] = code, code, -1
            size += 1
    n_placed = size

    size = _merge_pure(work, counts, size)
    floor = -1.0
    while True:
        current = _score_partition(blocks[:size], counts, known, rules, score)
        floor = score.gain / 2 if floor < 0 else floor
        if size <= 2:
            break
        earlier, later = _best_pair(blocks[:size], counts, known, rules, score, floor, current)
        if earlier < 0:
            break
        size = _merge(work, counts, earlier, later, size)

    if current <= ABSOLUTE or _count_sizable(blocks[:size], rules.min_cases) < 2:
        score.kind = LEAF
        return
    score.n_children = size + int(n_placed < len(branch_map))
    branch_map[:] = size
    for branch in range(size):
        value = blocks[branch].first
        while value >= 0:
            branch_map[value] = branch
            value = work.chain[value]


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
def _score_partition(blocks: np.ndarray, counts: np.ndarray, known: Known, rules: Rules, score: Any) -> float:
    branch_terms, class_terms, weight = 0.0, 0.0, 0.0
    for index in range(len(blocks)):
        block = blocks[index]
        block.class_terms = 0.0
        for label in range(counts.shape[1]):
            block.class_terms += n_log_n(counts[index, label], rules.logs)
        class_terms += block.class_terms
        branch_terms += n_log_n(block.weight, rules.logs)
        weight += block.weight
    # The values that take no part count towards neither the branches nor the whole.
    left_out = n_log_n(known.node_weight, rules.logs) - n_log_n(known.node_weight - known.weight + weight, rules.logs)
    set_score(score, wide(SUBSETS), len(blocks), branch_terms - class_terms, branch_terms + left_out, known, rules)
    return worth(score.gain, score.split_information, rules) if _count_sizable(blocks, 1.0) >= 2 else -1.0


@inlined
def _best_pair(
    blocks: np.ndarray, counts: np.ndarray, known: Known, rules: Rules, score: Any, floor: float, current: float
) -> tuple[int, int]:
    """The two blocks to merge next, or (-1, -1) to stop."""
    sizable, whole, barred = _count_sizable(blocks, rules.min_cases), _count_sizable(blocks, 1.0), -1
    if sizable < 3:
        barred = 0
        for index in range(len(blocks)):
            barred = barred if at_most(blocks[index].weight, blocks[barred].weight) else index
    must_merge = not rules.by_ratio or sizable < 2
    leader, leader_worth, leader_at_floor = (-1, -1), 0.0, False
    for earlier in range(len(blocks)):
        for later in range(earlier + 1, len(blocks)):
            if earlier == barred or later == barred:
                continue
            one, other = blocks[earlier], blocks[later]
            weight = one.weight + other.weight
            lost = n_log_n(weight, rules.logs) - n_log_n(one.weight, rules.logs) - n_log_n(other.weight, rules.logs)
            class_terms = -one.class_terms - other.class_terms
            for label in range(counts.shape[1]):
                class_terms += n_log_n(counts[earlier, label] + counts[later, label], rules.logs)
            gain = score.gain - (lost - class_terms) / known.node_weight
            value = worth(gain, score.split_information - lost / known.node_weight, rules)
            at_floor = gain >= floor - ABSOLUTE
            if whole + int(at_most(1.0, weight)) - int(at_most(1.0, one.weight)) - int(at_most(1.0, other.weight)) < 2:
                value, at_floor = -1.0, False
            if value >= leader_worth - ABSOLUTE or (at_floor and not leader_at_floor) or (leader[0] < 0 and must_merge):
                leader, leader_worth, leader_at_floor = (earlier, later), value, at_floor
    return leader if must_merge or leader_worth >= current + 1e-5 else (-1, -1)
