"""The compact tree's loss and moves, written plainly from doc/compact-tree.md, with no care for speed.

A case is (codes, label, weight), where code 0 is unknown. A tree is None for a leaf, or (test, left, right).
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple


class Split(NamedTuple):
    column: int
    right: frozenset  # the codes that go right
    n_listed: int


class Twin:
    def __init__(self, problem, sample):
        self.sizes, self.is_subset, self.min_cases = problem.sizes, problem.is_subset, problem.constraints.min_cases
        codes = map(tuple, problem.codes.dense[sample.rows].tolist())
        self.cases = tuple(zip(codes, sample.labels.tolist(), sample.weights.tolist(), strict=True))
        self.luck = {
            column: share_of_luck([(codes[column], y, weight) for codes, y, weight in self.cases if codes[column]])
            for column, each in enumerate(self.is_subset)
            if each
        }

    def read(self, snapshot, index=0):
        node, sides = snapshot.nodes[index], snapshot.sides[index]
        if not node.first_child:
            return None
        codes = range(self.sizes[node.column] + 1)
        right = frozenset(code for code in codes if sides[(code > 0) + int(code > node.cut) if node.cut else code])
        children = (self.read(snapshot, node.first_child + side) for side in (0, 1))
        return Split(int(node.column), right, int(node.n_listed)), *children

    def all_tests(self, cases):
        for column, size in enumerate(self.sizes):
            known = sorted({codes[column] for codes, _, _ in cases} - {0})
            if self.is_subset[column]:
                parts = [set(part) for count in range(len(known) + 1) for part in combinations(known, count)]
            else:
                parts = [set(range(cut + 1, size + 1)) for cut in known]
                parts += [set(range(1, size + 1)) - part for part in parts]
            for part in parts:
                for unknown in (set(), {0}):
                    yield Split(column, frozenset(part | unknown), min(len(part), len(known) - len(part)))

    def charge(self, test, cases):
        size, mixed = self.sizes[test.column], self.mixedness(cases)
        if not self.is_subset[test.column]:
            return mixed * 0.25 * math.log(max(min(size, weight_of(cases)) - 1, 1))
        choices = math.log(math.comb(size, test.n_listed)) if size > 2 else 0
        return self.luck[test.column] * (mixed * 0.4 * choices + self.root_charge(choices, cases))

    def mixedness(self, cases):
        return min(self.leaf_cost(cases) / (0.6 * weight_of(cases)), 1)

    def root_charge(self, choices, cases):
        return 0.6 * math.sqrt(self.leaf_cost(cases) * max(choices - 5.5, 0))

    def leaf_cost(self, cases):
        counts = Counter()
        for _, label, weight in cases:
            counts[label] += weight
        total = counts.total()
        return total * (1 - sum((count / total) ** 2 for count in counts.values())) / 2 + total - max(counts.values())

    def case_cost(self, case, cases):
        """At a leaf whose probabilities come from `cases`."""
        shares = Counter()
        for _, label, weight in cases:
            shares[label] += weight / weight_of(cases)
        squared = sum((shares[label] - (label == case[1])) ** 2 for label in {*shares, case[1]})
        return case[2] * (squared / 2 + (case[1] != max(sorted(shares), key=shares.get)))

    def loss(self, tree, cases):
        if weight_of(cases) < self.min_cases - 1e-9:
            return math.inf
        if tree is None:
            return self.leaf_cost(cases)
        test, *children = tree
        return self.charge(test, cases) + sum(map(self.loss, children, divided(test, cases)))

    def changed(self, tree, cases, change):
        """Each tree in which one subtree is replaced by one of those that `change` gives for it and its cases."""
        yield from change(tree, cases)
        if tree:
            (test, left, right), (left_cases, right_cases) = tree, divided(tree[0], cases)
            yield from ((test, each, right) for each in self.changed(left, left_cases, change))
            yield from ((test, left, each) for each in self.changed(right, right_cases, change))

    def least_loss_by_growing(self, tree):
        def split(subtree, cases):
            is_open = subtree is None and len({label for _, label, _ in cases}) > 1
            return [(test, None, None) for test in self.all_tests(cases)] if is_open else []

        return min(self.loss(each, self.cases) for each in self.changed(tree, self.cases, split))

    def least_price_of_shrinking(self, tree):
        smaller = self.changed(tree, self.cases, lambda subtree, _: [None, *subtree[1:]] if subtree else [])
        loss = self.loss(tree, self.cases)
        return min((self.loss(each, self.cases) - loss) / (leaves_of(tree) - leaves_of(each)) for each in smaller)

    def refits(self, subtree, cases):
        """The subtree with the best test for its leaves as they are. Of tests that tie, the one that recounts worst."""
        if subtree is None:
            return []
        own, sides = divided(subtree[0], cases), subtree[1:]
        costs = {
            case: [self.case_cost(case, beside(case, sides[side], own[side])) for side in (0, 1)] for case in cases
        }
        caring = [case for case in cases if costs[case][0] != costs[case][1]]
        scores = {
            test: self.charge(test, cases) + sum(costs[case][goes_right(test, case)] for case in cases)
            for test in self.all_tests(cases)
            if all(divided(test, caring))
        }
        best = [(test, *sides) for test, score in scores.items() if score < min(scores.values()) + 1e-9]
        return sorted(best, key=lambda each: self.loss(each, cases))[-1:]

    @cache  # noqa: B019
    def least_loss(self, leaves, cases):
        """Of any tree with at most so many leaves."""
        losses = [self.loss(None, cases)]
        for test in self.all_tests(cases) if leaves > 1 else ():
            left, right = divided(test, cases)
            if left and right:
                below = (self.least_loss(n, left) + self.least_loss(leaves - n, right) for n in range(1, leaves))
                losses.append(self.charge(test, cases) + min(below))
        return min(losses)


class NumberTwin(Twin):
    """For a number, which stands in a case's place of the label."""

    def __init__(self, problem, sample):
        super().__init__(problem, sample)
        numbers = problem.objective.targets[sample.rows].tolist()
        self.cases = tuple((codes, y, weight) for (codes, _, weight), y in zip(self.cases, numbers, strict=True))

    def leaf_cost(self, cases):
        return sum(self.case_cost(case, cases) for case in cases)

    def case_cost(self, case, cases):
        return case[2] * (case[1] - sum(y * weight for _, y, weight in cases) / weight_of(cases)) ** 2

    def mixedness(self, cases):
        return 1

    def root_charge(self, choices, cases):
        return 0


def share_of_luck(known):
    """Of (category, label, weight), pair by pair. A case of weight w pairs with itself w(w - 1) times."""
    pairs = [(a == b, y != z, v * w) for a, y, v in known for b, z, w in known]
    total = sum(weight for *_, weight in known)
    any_two = sum(weight for _, differs, weight in pairs if differs) / (total * (total - 1))
    by_chance = (sum(weight for together, _, weight in pairs if together) - total) * any_two
    differing = sum(weight for together, differs, weight in pairs if together and differs)
    return min(round((differing + 5) / (by_chance + 5), 6), 1)


def weight_of(cases):
    return sum(weight for _, _, weight in cases)


def leaves_of(tree):
    return leaves_of(tree[1]) + leaves_of(tree[2]) if tree else 1


def goes_right(test, case):
    return case[0][test.column] in test.right


def divided(test, cases):
    return tuple(tuple(case for case in cases if goes_right(test, case) == side) for side in (False, True))


def beside(case, tree, cases):
    """Those of `cases` at the leaf that a case reaches."""
    while tree:
        side = goes_right(tree[0], case)
        tree, cases = tree[1 + side], divided(tree[0], cases)[side]
    return cases
