"""Trees to start a search from. The moves are local, so where it starts decides much of where it ends."""

import heapq
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from ..cases import Sample
from ..tree import THRESHOLD, Tree
from .climber import Climber, Sketch, blank
from .draft import HIGH
from .problem import UNKNOWN, Coding, Problem

#: The root's tests are ranked on at most so many rows. They get a further level until so many cells have been read.
_MOST_ROWS, _MOST_CELLS = 2_000, 30_000_000


def stumps(problem: Problem, sample: Sample, check_in: Callable[[], None]) -> list[Sketch]:
    """Trees of one test, at most one for each column, those first that are best with a further level below.

    A test that gains nothing by itself, as in XOR, has no best cut. So each numeric column is also cut at its median.
    """
    sample = sample.where(np.arange(len(sample)) < _MOST_ROWS)
    climber, ranked = Climber(problem, sample, check_in), []
    medians = np.median(problem.codes[sample.rows], axis=0).astype(np.int64)
    for column in range(len(medians)):
        climber.load(blank(problem, 1))
        if climber.grow(1, column):
            ranked.append((climber.loss, column, climber.sketch()))
    deeper = []
    for _, column, stump in sorted(ranked)[: max(_MOST_CELLS // (len(sample) * len(medians) + 1), 8)]:
        tried = [stump]
        if not problem.is_subset[column] and 0 < medians[column] != stump.nodes["cut"][0]:
            tried.append(stump._replace(nodes=stump.nodes.copy()))
            tried[1].nodes["cut"][0] = medians[column]
        losses = []
        for each in tried:
            climber.load(each)
            climber.grow(2)
            losses.append(climber.loss)
        deeper.append((min(losses), column, tried[np.argmin(losses)]))
    return [stump for _, _, stump in sorted(deeper)]


def as_binary(tree: Tree, problem: Problem, coding: Coding) -> Sketch:
    """C4.5's tree with each many-way test rewritten as subsets. Its thresholds must be values of the coding."""
    nodes, tests = tree.nodes, np.flatnonzero(tree.nodes["kind"] == THRESHOLD)
    cuts = dict(zip(tests.tolist(), _codes_of(nodes[tests], problem, coding).tolist(), strict=True))
    fields = nodes[["attribute", "first_child", "n_children", "weight", "label"]].tolist()
    # A part is one of C4.5's nodes, or a column with two sides that each have their categories and their part.
    queue: list[Any] = [0]
    written = []
    for place, part in enumerate(queue):
        while isinstance(part, int) and fields[part][2] and part not in cuts:
            part = _joined(fields, part)
        if isinstance(part, int) and part in cuts:
            column, first, *_ = fields[part]
            written.append((place, column, cuts[part], len(queue), [HIGH], fields[first][3] < fields[first + 1][3]))
            queue += [first, first + 1]
        elif not isinstance(part, int):
            column, (light, light_part), (_, heavy_part) = part
            codes = coding.category_codes[coding.category_starts[column] + np.array(light)]
            written.append((place, column, 0, len(queue), codes[codes != UNKNOWN], False))
            queue += [heavy_part, light_part]
    sketch = blank(problem, len(queue))
    for place, column, cut, first_child, right, unknown_side in written:
        node = sketch.nodes[place]
        node.column, node.cut, node.first_child, node.n_listed = column, cut, first_child, len(right)
        sketch.sides[place, right], sketch.sides[place, UNKNOWN] = 1, unknown_side
    return sketch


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
