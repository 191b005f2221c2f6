"""The candidate rules: the path to every node of several different trees."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..binning.problem import UNKNOWN
from ..cases import CONTINUOUS, Sample, as_values
from ..constraints import allows_test_at
from ..runtime.jit import helper, kernel, wide
from ..runtime.progress import Progress
from ..sparse import Sparse, matrix_of
from ..trees.tree import NODE, THRESHOLD, Tree, immutable_tree
from .draft import Cases, Draft, best_place, code_of
from .refining import CATEGORY, COMPARISON, cheapest_class

#: Grows and prunes a tree, by gain ratio or else by gain.
Grower = Callable[[Sample, bool, Progress], Tree]
#: Each tree, with the columns that it was given.
Trees = list[tuple[Tree, np.ndarray]]

#: A test's sides. The first is up to its code or, of categories, that very code. `_ALSO` adds a category to the last.
_SECOND, _FIRST, _ALSO = range(3)
#: A candidate matches the cases from `start` to `stop` of the pool's `rows`. Its own test is the last of its path.
CANDIDATE = np.dtype(
    (
        np.record,
        [
            ("start", "i8"),
            ("stop", "i8"),
            ("parent", "i4"),
            ("column", "i4"),
            ("code", "i4"),
            ("side", "i4"),
            ("label", "i4"),
            ("depth", "i4"),
            ("weight", "f8"),
        ],
    )
)

_STUMPS, _BALANCED = 3, (3, 4, 5)
#: A binary tree takes a column's categories off one by one, and the work on such a chain grows with its square.
MAX_DEPTH = 48
#: The first tree sees at most so many rows, and each other tree at most so many.
_ROWS_OF_FIRST, _ROWS_OF_OTHERS = 200_000, 20_000
#: No tree sees more cells than this, since it takes a copy of them.
_MOST_CELLS = 15_000_000
#: The share of the rows, and that of the columns, which each other tree is given.
_SHARE = 0.7


class Pool(NamedTuple):
    candidates: np.ndarray
    rows: np.ndarray
    #: One of each group of candidates that match the same cases.
    distinct: np.ndarray


def grow_trees(
    cases: Cases, n_classes: int, grow: Grower, n_trees: int, seed: int, check_in: Callable[[], None]
) -> Trees:
    """The first is C4.5's own binary tree. The others differ in their rows, their columns and their criterion.

    Some have balanced classes, because pruning drops a test that tells risks apart without changing the class.
    """
    random, width, size, trees = np.random.RandomState(seed), len(cases.sizes), len(cases.labels), []
    most_rows = size if isinstance(matrix_of(cases.by_case), Sparse) else _MOST_CELLS // max(width, 1)
    for number in range(n_trees):
        chosen, columns = np.arange(min(size, _ROWS_OF_FIRST, most_rows)), np.arange(width)
        if number:
            chosen = np.sort(random.permutation(size)[: min(int(np.ceil(_SHARE * size)), _ROWS_OF_OTHERS, most_rows)])
            columns = np.sort(random.permutation(width)[: int(np.ceil((_SHARE if number % 3 else 1) * width))])
        sample = _as_sample(cases, chosen, columns, n_classes)
        if number in _BALANCED:
            factors = sample.weight() / sample.classes_present() / sample.class_weights()[sample.labels]
            sample = sample.reweighted(sample.weights * factors)
        trees.append((grow(sample, number % 2 == 0, lambda _: check_in()), columns))
    return trees + _tests_of_being_known(cases, n_classes)


def _tests_of_being_known(cases: Cases, n_classes: int) -> Trees:
    """C4.5 never asks whether a value is known, which may tell the class. These stumps do, on the likeliest columns."""
    sizes, purities = np.bincount(cases.labels, cases.weights, n_classes), {}
    for column, codes in _columns_with_gaps(cases):
        if codes.any() and not codes.all():
            known = np.bincount(cases.labels, cases.weights * (codes != UNKNOWN), n_classes)
            purities[column] = sum(part @ part / (part.sum() or 1) for part in (known, sizes - known))
    stump = np.zeros(3, NODE)  # Its threshold is below every value, so the second branch takes all that are known.
    stump[["kind", "threshold", "first_child", "n_children"]][0] = THRESHOLD, -1, 1, 2
    tree = immutable_tree(stump, np.empty((3, 0)), np.empty(0))
    return [(tree, np.array([column])) for column in sorted(purities, key=purities.__getitem__)[-_STUMPS:]]


def _columns_with_gaps(cases: Cases) -> Iterable[tuple[int, np.ndarray]]:
    """The codes of at least those columns that have unknown values."""
    if not isinstance(matrix := matrix_of(cases.by_case), Sparse):
        return enumerate(cases.codes)
    _, _, columns, stored, blanks = matrix.cells
    chosen = np.union1d(columns[stored == UNKNOWN], np.flatnonzero(blanks == UNKNOWN))
    return ((column, matrix[:, column]) for column in chosen.tolist())


def fill_pool(cases: Cases, n_classes: int, trees: Trees, check_in: Callable[[], None]) -> Pool:
    size, many_valued = len(cases.labels), _many_valued(cases, n_classes)
    rows, parts = np.tile(np.arange(size, dtype=np.uint32), len(trees) + len(many_valued)), list[np.ndarray]()
    for number, (tree, columns) in enumerate(trees):
        check_in()
        part = np.zeros(len(tree.nodes), CANDIDATE)
        part["start"][0], part["stop"][0] = number * size, (number + 1) * size
        _route(cases, tree.nodes, columns.astype(np.int64), part, rows, np.empty(n_classes))
        part["parent"] += sum(map(len, parts))
        parts.append(part)
    for number, column in enumerate(many_valued, len(trees)):
        part, rows[number * size : (number + 1) * size] = _one_for_each_category(cases, n_classes, column)
        for end in ("start", "stop"):
            part[end] += number * size
        part["parent"] += sum(map(len, parts))
        parts.append(part)
    candidates = np.concatenate(parts).view(CANDIDATE)
    # A sum of random numbers tells one set of cases from another. It may overflow.
    sums = np.zeros(len(rows) + 1, np.uint64)
    np.cumsum(np.random.RandomState(0).randint(2**63, size=size, dtype=np.uint64)[rows], out=sums[1:])
    usable = np.flatnonzero((candidates["depth"] > 0) & (candidates["weight"] > 0))
    usable = usable[np.argsort(candidates["depth"][usable], kind="stable")]
    _, firsts = np.unique(sums[candidates["stop"][usable]] - sums[candidates["start"][usable]], return_index=True)
    return Pool(candidates, rows, np.sort(usable[firsts]))


def _many_valued(cases: Cases, n_classes: int) -> list[int]:
    """The likeliest of the columns that have more categories than a tree can reach."""
    columns = np.flatnonzero(cases.is_subset & (cases.sizes > MAX_DEPTH)).tolist()
    rights = {column: _by_category(cases, n_classes, column)[1].max(axis=1).sum() for column in columns}
    return sorted(columns, key=rights.__getitem__)[-_STUMPS:]


def _by_category(cases: Cases, n_classes: int, column: int) -> tuple[np.ndarray, np.ndarray]:
    """The column's codes, and the weights by [code, class]."""
    matrix = matrix_of(cases.by_case)
    codes = (matrix[:, column] if isinstance(matrix, Sparse) else cases.codes[column]).astype(np.int64)
    counts = np.bincount(codes * n_classes + cases.labels, cases.weights, (cases.sizes[column] + 1) * n_classes)
    return codes, counts.reshape(-1, n_classes)


def _one_for_each_category(cases: Cases, n_classes: int, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Candidates, and the order of the rows that they refer to. The unknown and the rare get none.

    Categories that are too light for a rule of their own share one, which is right for at least one of them.
    """
    codes, counts = _by_category(cases, n_classes, column)
    weights, sizes, least = counts.sum(axis=1), np.bincount(codes, minlength=len(counts)), cases.constraints.min_cases
    is_listed = (sizes > 0) & ~np.isin(np.arange(len(counts)), (UNKNOWN, len(counts) - 1))
    is_light = is_listed & (weights < least)
    order = np.lexsort((~is_listed, ~is_light))
    listed, stops = order[: is_listed.sum()], sizes[order].cumsum()
    found, places = np.zeros(len(listed), CANDIDATE), np.arange(len(listed))
    n_before = places % int(np.clip(np.ceil(least), 1, MAX_DEPTH)) * is_light[listed]
    found["start"], found["stop"] = (stops - sizes[order])[places - n_before], stops[places]
    found["column"], found["code"], found["side"] = column, listed, np.where(n_before, _ALSO, _FIRST)
    found["parent"], found["depth"] = places - 1, n_before + 1
    found["weight"] = (totals := np.append(0, weights[listed].cumsum()))[places + 1] - totals[places - n_before]
    found["label"] = (
        (counts[listed] @ cases.costs).argmin(axis=1) if len(cases.costs) else counts[listed].argmax(axis=1)
    )
    return found, np.argsort(order.argsort()[codes], kind="stable")


def _as_sample(cases: Cases, chosen: np.ndarray, columns: np.ndarray, n_classes: int) -> Sample:
    """With the codes for values, from 0, so that a tree's thresholds are codes too. Rare categories are unknown."""
    greatest = (cases.sizes - cases.is_subset).clip(0)[columns]
    if isinstance(matrix := matrix_of(cases.by_case), Sparse):
        part = matrix[chosen].narrowed(columns)
        values = part.holding(
            _from_zero(part.cells.stored, greatest[part.cells.columns]), _from_zero(part.cells.blanks, greatest)
        )
    else:
        values = np.empty((len(chosen), len(columns)))
        for position, column in enumerate(columns.tolist()):
            values[:, position] = _from_zero(cases.codes[column, chosen], greatest[position])
    n_values = np.where(cases.is_subset[columns], greatest, CONTINUOUS).astype(np.int32)
    rows, labels = np.arange(len(chosen), dtype=np.uint32), cases.labels[chosen].astype(np.uint16)
    return Sample(as_values(values), n_values, n_classes, ("",) * len(columns), rows, labels, cases.weights[chosen])


def _from_zero(codes: np.ndarray, greatest: np.ndarray) -> np.ndarray:
    return np.where((codes == UNKNOWN) | (codes > greatest), np.nan, codes - 1.0)


@kernel
def _route(
    cases: Cases, nodes: np.ndarray, columns: np.ndarray, found: np.ndarray, rows: np.ndarray, by_class: np.ndarray
) -> None:
    """Orders the rows so that each node's are neighbours. A case of unknown value goes no further."""
    for index in range(len(nodes)):
        node, candidate = nodes[index], found[index]
        by_class[:] = 0
        for case in rows[candidate.start : candidate.stop]:
            by_class[cases.labels[case]] += cases.weights[case]
            candidate.weight += cases.weights[case]
        candidate.label, start = cheapest_class(cases, by_class, wide(node.label)), candidate.start
        for branch in range(node.n_children):
            child, column = found[node.first_child + branch], columns[node.attribute]
            # A column of two categories has a test with a branch for each, whose threshold is 0.
            child.parent, child.depth, child.column = index, candidate.depth + 1, column
            child.code, child.side, child.start = node.threshold + 1, _SECOND if branch else _FIRST, start
            for position in range(child.start, candidate.stop):
                code = code_of(cases, column, rows[position])
                is_first = code <= child.code if node.kind == THRESHOLD else code == child.code
                is_taken = (code != UNKNOWN) & (is_first == (branch == 0))
                rows[position], rows[start] = rows[start], rows[position]
                start += is_taken
            child.stop = start


@kernel
def rate(cases: Cases, draft: Draft, pool: Pool, chosen: np.ndarray, gains: np.ndarray, sums: np.ndarray) -> None:
    """What each chosen candidate would gain at its best place, before its price."""
    for position in range(len(chosen)):
        candidate = pool.candidates[chosen[position]]
        covered = pool.rows[candidate.start : candidate.stop]
        gains[position] = best_place(cases, draft, covered, wide(candidate.label), sums)[1]


@kernel
def take(cases: Cases, draft: Draft, pool: Pool, index: int) -> None:
    """Takes a candidate in hand, with its tests on one column merged. Those past the limit are left out."""
    hand = draft.order[draft.state[0].n_rules]
    rule, conditions = draft.rules[hand], draft.conditions[hand]
    rule.label, rule.n_conditions = pool.candidates[index].label, 0
    for depth in range(1, pool.candidates[index].depth + 1):
        test = pool.candidates[index]
        while test.depth > depth:
            test = pool.candidates[test.parent]
        position, size = 0, cases.sizes[test.column]
        while position < rule.n_conditions and conditions[position].column != test.column:
            position += 1
        if not allows_test_at(cases.constraints, position):
            continue
        condition, members = conditions[position], draft.members[hand, position]
        if position == rule.n_conditions:
            rule.n_conditions += 1
            condition.column, condition.low, condition.high = test.column, 1, size
            condition.length = (COMPARISON - CATEGORY) * cases.luck[test.column]
            members[:] = -1
            members[0] = -2  # The unknown is no member.
        if cases.is_subset[test.column]:
            _narrow_subset(condition, members, wide(test.code), wide(test.side), cases.luck[test.column])
        else:
            condition.low = condition.low if test.side == _FIRST else max(condition.low, test.code + 1)
            condition.high = min(condition.high, test.code) if test.side == _FIRST else condition.high
            condition.length = COMPARISON * (1 + (condition.low > 1 and condition.high < size))


@helper
def _narrow_subset(condition: np.record, members: np.ndarray, code: int, side: int, luck: float) -> None:
    if side == _FIRST:
        members[:] = 0
        members[code >> 6], condition.length = 1 << (code & 63), COMPARISON * luck
    else:
        members[code >> 6] = members[code >> 6] & ~(1 << (code & 63)) | wide(side == _ALSO) << (code & 63)
        condition.length += CATEGORY * luck
