"""A list of rules as an immutable record of flat arrays. The first rule that matches decides, and the last has no
conditions: it is the default. No condition holds for an unknown value."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..cases import CONTINUOUS, category_of
from ..cells import Cells, cell
from ..runtime.jit import inlined, tiered
from ..runtime.progress import BUDGET
from ..sparse import Matrix, cells_of

TEST = np.dtype(
    (
        np.record,
        [
            ("above", "f8"),  # with the next, a number's bounds. NaN is no bound.
            ("at_most", "f8"),
            ("column", "i4"),
            ("n_values", "i4"),  # of a column of categories, or CONTINUOUS
            ("map_start", "i8"),  # where `members` starts to say which of those categories pass
        ],
    )
)


class Test(NamedTuple):
    """One condition, on its way into a `RuleList` or out of it."""

    column: int
    above: float = np.nan
    at_most: float = np.nan
    members: np.ndarray | None = None


class RuleList(NamedTuple):
    #: Where each rule's tests start, and where the default's end.
    starts: np.ndarray
    tests: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, rules: Iterable[Sequence[Test]]) -> "RuleList":
        """From the tests of each rule but the default."""
        starts, rows, maps, n_mapped = [0], [], [np.empty(0, bool)], 0
        for rule in rules:
            for column, above, at_most, members in rule:
                rows.append((above, at_most, column, CONTINUOUS if members is None else len(members), n_mapped))
                if members is not None:
                    maps.append(members)
                    n_mapped += len(members)
            starts.append(len(rows))
        return cls(np.array([*starts, len(rows)], np.int64), np.array(rows, TEST), np.concatenate(maps))

    @property
    def n_rules(self) -> int:
        """Not counting the default."""
        return len(self.starts) - 2

    def tests_of(self, rule: int) -> list[Test]:
        return [
            Test(column, above, at_most, None if size == CONTINUOUS else self.members[start : start + size])
            for above, at_most, column, size, start in self.tests[self.starts[rule] : self.starts[rule + 1]].tolist()
        ]

    def deciders(self, values: Matrix, rows: np.ndarray | None = None, first: np.ndarray | int = 0) -> np.ndarray:
        """For each row, the first rule that matches it, from its `first` rule on."""
        rows = np.arange(len(values), dtype=np.uint32) if rows is None else np.array(rows, np.uint32)
        found = np.minimum(np.broadcast_to(first, len(rows)), self.n_rules, dtype=np.int64)
        step = BUDGET // len(self.starts)
        for start in range(0, len(rows), step):
            _find_deciders(self, cells_of(values), rows[start : start + step], found[start : start + step])
        return found


def smoothed_shares(counts: np.ndarray, strength: float | None) -> np.ndarray:
    """Each rule's class shares, as if it had so many more cases in the shares of the whole table."""
    lent = counts + (strength or 0) * counts.sum(axis=0) / counts.sum()
    return lent / lent.sum(axis=1, keepdims=True)


@tiered
def _find_deciders(rules: RuleList, values: Cells, rows: np.ndarray, found: np.ndarray) -> None:
    for position in range(len(rows)):
        rule = found[position]
        while not _matches(rules, rule, values, rows[position]):
            rule += 1
        found[position] = rule


@inlined
def _matches(rules: RuleList, rule: int, values: Cells, row: int) -> bool:
    for index in range(rules.starts[rule], rules.starts[rule + 1]):
        test = rules.tests[index]
        value = cell(values, row, test.column)
        if test.n_values == CONTINUOUS:
            if np.isnan(value) | (value <= test.above) | (value > test.at_most):
                return False
        else:
            category = category_of(value, test.n_values)
            if category == test.n_values or not rules.members[test.map_start + category]:
                return False
    return True
