"""Trees to start a search from. The moves are local, so where it starts decides much of where it ends."""

import heapq
from collections.abc import Callable
from itertools import chain, count
from typing import Any

import numpy as np

from ..binning.problem import UNKNOWN, Coding, Problem
from ..cases import Sample
from ..sparse import matrix_of
from ..trees.tree import THRESHOLD, Tree
from .draft import HIGH
from .local_search import LocalSearch, Snapshot, blank

#: The root's tests are ranked on at most so many rows. They get a further level until so many cells have been read.
_MOST_ROWS, _MOST_CELLS = 2_000, 30_000_000
#: A first, rough look at the columns keeps so many times as many as get that further level.
_SHORTLIST = 4


def two_levels(problem: Problem, sample: Sample, cuts: int, check_in: Callable[[], None]) -> list[Snapshot]:
    """Trees of a root and the best test on either side, from the least loss up.

    A test that gains nothing by itself, as in XOR, has no best cut. So so many evenly spaced cuts are tried as well.
    """
    sample = sample.where(np.arange(len(sample)) < _MOST_ROWS)
    current, leaf, stumps = LocalSearch(problem, sample, check_in), blank(problem, 1), []
    n_kept, codes = max(_MOST_CELLS // (len(sample) * len(problem.sizes) + 1), 8), matrix_of(problem.codes)
    for column in np.argsort(current.costs_at_root().round(9), kind="stable")[: _SHORTLIST * n_kept].tolist():
        current.load(leaf)
        if current.grow_on(0, column):
            stumps.append((current.loss, column, current.snapshot()))
    trees, places = [], np.arange(1, cuts + 1) * (len(sample) - 1) // (cuts + 1)
    for _, column, stump in sorted(stumps)[:n_kept]:
        own, spaced = stump.nodes["cut"][0], np.sort(codes[sample.rows, column])[places]
        for cut in [own, *(sorted({*spaced} - {UNKNOWN, own}) if own else ())]:
            stump.nodes["cut"][0] = cut
            current.load(stump)
            if current.leaves > 1:
                current.grow_below(0)
                trees.append(current.snapshot())
    return sorted(trees, key=lambda tree: tree.loss)


def grown_greedily(problem: Problem, sample: Sample, most_leaves: int, check_in: Callable[[], None]) -> Snapshot:
    """For as long as its tests gain more than their charges, and one step more."""
    current, loss = LocalSearch(problem, sample, check_in), np.inf
    while current.leaves < most_leaves and current.loss < loss:
        loss = current.loss
        current.grow(min(max(current.leaves // 2, 1), most_leaves - current.leaves))
    return current.snapshot()


def as_binary(tree: Tree, problem: Problem, coding: Coding) -> Snapshot:
    """C4.5's tree with each many-way test rewritten as subsets. Its thresholds must be values of the coding."""
    nodes, tests = tree.nodes, np.flatnonzero(tree.nodes["kind"] == THRESHOLD)
    cuts = dict(zip(tests.tolist(), _codes_of(nodes[tests], problem, coding).tolist(), strict=True))
    fields = nodes[["attribute", "first_child", "n_children", "weight", "label"]].tolist()
    # A part is one of C4.5's nodes, or a column with two sides that each have their categories and their part.
    queue: list[Any] = [0]
    written, category_codes, starts = [], coding.category_codes.tolist(), coding.category_starts.tolist()
    for place, part in enumerate(queue):
        while isinstance(part, int) and fields[part][2] and part not in cuts:
            part = _joined(fields, part)
        if isinstance(part, int) and part in cuts:
            column, first, *_ = fields[part]
            written.append((place, column, cuts[part], len(queue), [HIGH], fields[first][3] < fields[first + 1][3]))
            queue += [first, first + 1]
        elif not isinstance(part, int):
            column, (light, light_part), (_, heavy_part) = part
            codes = (category_codes[starts[column] + category] for category in light)
            written.append((place, column, 0, len(queue), [code for code in codes if code != UNKNOWN], False))
            queue += [heavy_part, light_part]
    snapshot = blank(problem, len(queue))
    if written:
        places, columns, at_cuts, firsts, rights, unknown_sides = map(list, zip(*written, strict=True))
        drafted, sizes = snapshot.nodes, list(map(len, rights))
        drafted["column"][places], drafted["cut"][places] = columns, at_cuts
        drafted["first_child"][places], drafted["n_listed"][places] = firsts, sizes
        snapshot.sides[np.repeat(places, sizes), list(chain(*rights))] = 1
        snapshot.sides[places, UNKNOWN] = unknown_sides
    return snapshot


def _joined(fields: list[Any], index: int) -> Any:
    """A many-way test as binary ones. Leaves of one label become one. Then the two lightest join, again and again."""
    column, first, n_children, *_ = fields[index]
    groups: dict[Any, list[Any]] = {}
    for category, (_, _, is_test, weight, label) in enumerate(fields[first : first + n_children]):
        if weight > 0:
            group = groups.setdefault((category,) if is_test else label, [0.0, category, [], first + category])
            group[0] += weight
            group[2].append(category)
    waiting, numbers = sorted(groups.values()), count(n_children)
    while len(waiting) > 1:
        light, heavy = heapq.heappop(waiting), heapq.heappop(waiting)
        part = column, light[2:], heavy[2:]
        heapq.heappush(waiting, [light[0] + heavy[0], next(numbers), light[2] + heavy[2], part])
    return waiting[0][3]


def _codes_of(tests: np.ndarray, problem: Problem, coding: Coding) -> np.ndarray:
    """The thresholds' codes, by bisection in all the columns at once."""
    columns = tests["attribute"]
    low, high = np.ones(len(tests), np.int64), problem.sizes[columns]
    while (low < high).any():
        middle = (low + high + 1) // 2
        is_above = coding.numbers(columns, middle) > tests["threshold"]
        low, high = np.where(is_above, low, middle), np.where(is_above, middle - 1, high)
    return low
