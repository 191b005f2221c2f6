"""The columns as a search sees them, and the way back from its cuts to the tests that a model shows.

A search sees an ordered category as its rank, and under `digits` a number as rounded up. It cuts at such values.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from Orange.data import Domain

from ...common.wording import listed
from ...core.cases import CONTINUOUS, Sample, as_values, copied
from ...core.sparse import Matrix, Sparse
from ...core.tree_search.decoding import gaps_of
from ...core.trees.card import Card, Question
from ...core.trees.rule_list import RuleList, Test
from ...core.trees.tree import SUBSETS, THRESHOLD, Tree, immutable_tree
from ...data.orders import ranks_of
from ...data.rounding import in_single
from ...data.thresholds import rounded_up, roundest

#: Moving one bound of a rule can change the gap of another. They are gone over at most so many times.
_PASSES = 4


@dataclass(frozen=True, kw_only=True)
class NamedSample(Sample):
    domain: Domain

    @classmethod
    def of(cls, sample: Sample, domain: Domain) -> "NamedSample":
        return cls(**{each.name: getattr(sample, each.name) for each in fields(Sample) if each.init}, domain=domain)


class Cuts:
    def __init__(self, given: NamedSample, digits: int | None, keeps_digits: bool = False) -> None:
        """With `keeps_digits` only the search sees rounded numbers, since a start's thresholds may have more."""
        self._variables, self._rows, self.n_values = given.domain.attributes, given.rows, given.n_values
        ranks = {at: ranks_of(self._variables[at]) for at in np.flatnonzero(given.n_values != CONTINUOUS).tolist()}
        #: By ordered column, each category's rank, or -1.
        self.ranks = {column: each for column, each in ranks.items() if each is not None}
        rounded = given.values if digits is None else self._rounded(given.values, digits)
        #: What finished tests are tried on. The categories have their own codes.
        self.values = given.values if keeps_digits else rounded
        n_values = given.n_values.copy()
        n_values[list(self.ranks)] = CONTINUOUS
        #: What is searched.
        self.seen: Sample = replace(given, values=self._ranked(rounded), n_values=n_values)
        self._of_blocks: dict[Any, list[np.ndarray]] = {}

    def _rounded(self, values: Matrix, digits: int) -> Matrix:
        is_number = np.array([each.is_continuous and not each.is_time for each in self._variables], bool)
        if isinstance(values, Sparse):
            _, _, columns, stored, blanks = values.cells
            are_single = np.bincount(columns, _needs_double(stored), len(blanks)) == 0
            rounded = np.where(is_number[columns], rounded_up(stored, digits, are_single[columns]), stored)
            return values.holding(rounded, blanks)
        rounded = values.copy()
        for column in np.flatnonzero(is_number):
            cells = values[:, column].copy()
            rounded[:, column] = rounded_up(cells, digits, not _needs_double(cells).any())
        return as_values(rounded)

    def _ranked(self, values: Matrix) -> Matrix:
        """The table is copied only if a rank differs from its code."""
        ranked, firsts = values, np.zeros(values.shape[1])
        for column, ranks in self.ranks.items():
            codes, variable = values[:, column], self._variables[column]
            codes = np.where((codes >= 0) & (codes < len(ranks)), codes, -1).astype(np.intp)
            if left_out := [variable.values[at] for at in np.intersect1d(codes[self._rows], np.flatnonzero(ranks < 0))]:
                raise ValueError(
                    f"The order of {listed([variable.name])} leaves out {listed(left_out)}. Name them all."
                )
            places = np.append(np.where(ranks < 0, np.nan, ranks), np.nan)
            if not np.array_equal(places[codes], values[:, column], equal_nan=True):
                ranked = values.copy() if ranked is values else ranked
                ranked[np.arange(len(codes)), column] = places[codes]
                firsts[column] = places[0]
        if isinstance(ranked, Sparse) and ranked is not values:  # A cell that is not stored has the first category.
            return ranked.holding(ranked.cells.stored, firsts)
        return as_values(ranked)

    def _settled(
        self, column: int, cells: np.ndarray, cut: float, before: float = -np.inf, after: float = np.inf
    ) -> float:
        """The threshold that parts the cells as the cut does, and stays between its neighbours."""
        low = np.where(cells <= cut, cells, -np.inf).max(initial=-np.inf)
        return self._in_gap(column, cut, low, np.where(cells > cut, cells, after).min(initial=after), before)

    def _in_gap(self, column: int, cut: float, low: float, high: float, before: float = -np.inf) -> float:
        if column in self.ranks:
            return (low + high - 1) // 2 if before < low and high < np.inf else cut
        # With no case above it, a cut only parts the known from the unknown, and must not come down.
        low = cut if high == np.inf or (low <= before > -np.inf) else low
        return roundest(low, high, self._variables[column])

    def rounded_tree(self, tree: Tree, rows: np.ndarray) -> Tree:
        """A tree that was searched on the rows, with each threshold the roundest that parts its cases alike."""
        nodes, tests = copied(tree.nodes), np.flatnonzero(tree.nodes["kind"] == THRESHOLD)
        if len(tests):
            cuts, gaps = nodes[["attribute", "threshold"]][tests].tolist(), gaps_of(tree, self.seen.values, rows)[tests]
            nodes["threshold"][tests] = [self._in_gap(*cut, *gap) for cut, gap in zip(cuts, gaps.tolist(), strict=True)]
        return immutable_tree(nodes, tree.counts, tree.branch_maps)

    def with_subsets(self, tree: Tree) -> Tree:
        """A searched tree, with subsets for its cuts of ranks."""
        if not self.ranks:
            return tree
        nodes, maps, start = copied(tree.nodes), [tree.branch_maps], len(tree.branch_maps)
        for index in np.flatnonzero((nodes["kind"] == THRESHOLD) & np.isin(nodes["attribute"], list(self.ranks))):
            node = nodes[index]
            ranks = self.ranks[node["attribute"]]
            maps.append(np.where(ranks < 0, -1, ranks > node["threshold"]))
            node["kind"], node["threshold"], node["n_values"], node["map_start"] = SUBSETS, 0, len(ranks), start
            start += len(ranks)
        return immutable_tree(nodes, tree.counts, np.concatenate(maps))

    def card(self, card: Card) -> Card:
        blocks = []
        for block in card.blocks:  # Most of them are those of the card before, with other points.
            shape = shape_of(block)
            if shape not in self._of_blocks:
                self._of_blocks[shape] = list(self._cuts_of(block, self._rows))
            blocks.append(self._with_cuts(block, iter(self._of_blocks[shape])))
        return card._replace(blocks=tuple(blocks))

    def _cuts_of(self, question: Question, rows: np.ndarray) -> Iterator[np.ndarray]:
        """Its own, and then those of the questions below it, in preorder."""
        cells, ends = self.seen.values[rows, question.column], [-np.inf, *question.cuts.tolist(), np.inf]
        bands = zip(ends, ends[1:], ends[2:], strict=False)
        yield np.array([self._settled(question.column, cells, cut, before, after) for before, cut, after in bands])
        for at, answer in enumerate(question.answers):
            if answer.question:
                yield from self._cuts_of(answer.question, rows[question.answered(cells) == at])

    def _with_cuts(self, question: Question, found: Iterator[np.ndarray]) -> Question:
        question = question._replace(cuts=next(found))
        if (ranks := self.ranks.get(question.column)) is not None:
            answered = np.where(ranks < 0, -1, question.cuts.searchsorted(ranks))
            question = question._replace(cuts=np.empty(0), of_category=answered)
        answers = (
            each._replace(question=each.question and self._with_cuts(each.question, found)) for each in question.answers
        )
        return question._replace(answers=tuple(answers))

    def rules(self, listed: RuleList) -> RuleList:
        """A bound's gap is among the cases that reach its rule and meet the other conditions."""
        rules, values = [listed.tests_of(rule) for rule in range(listed.n_rules)], self.seen.values
        deciders = listed.deciders(values, self._rows)
        for place, tests in enumerate(rules):
            rows = self._rows[deciders >= place]
            for _ in range(_PASSES):
                bounds = [test[1:3] for test in tests]
                for at, test in enumerate(tests):
                    if test.members is None:
                        meets = RuleList.of([tests[:at] + tests[at + 1 :]]).deciders(values, rows) == 0
                        tests[at] = self._settled_test(test, values[rows[meets], test.column])
                if np.array_equal(bounds, [test[1:3] for test in tests], equal_nan=True):
                    break
        return RuleList.of([list(map(self._as_shown, tests)) for tests in rules])

    def _settled_test(self, test: Test, cells: np.ndarray) -> Test:
        above, at_most = (cut if np.isnan(cut) else self._settled(test.column, cells, cut) for cut in test[1:3])
        return Test(test.column, above, at_most)

    def _as_shown(self, test: Test) -> Test:
        if (ranks := self.ranks.get(test.column)) is None:
            return test
        return Test(test.column, members=~((ranks < 0) | (ranks <= test.above) | (ranks > test.at_most)))


def shape_of(block: Question) -> tuple[Any, ...]:
    """Blocks of one shape part the rows alike, whatever their points."""
    return tuple(
        (column, cuts.tobytes(), answered.tobytes(), unknown, *(not each.question for each in answers))
        for column, cuts, answered, unknown, answers in block.questions()
    )


def _needs_double(cells: np.ndarray) -> np.ndarray:
    return (cells != in_single(cells)) & ~np.isnan(cells)
