"""C4.5 and Ruggieri's Figs. 2 to 4, transcribed plainly and recursively. It shares no code with the product."""

import math
from collections import namedtuple
from dataclasses import dataclass, field

import numpy as np

Case = namedtuple("Case", "x y w")
TINY = 1e-9


@dataclass
class Node:
    label: int
    counts: list
    attribute: int | None = None
    threshold: float | None = None
    value: int | None = None  # of a one-against-the-rest test
    children: list = field(default_factory=list)

    def branch(self, x):
        value = x[self.attribute]
        if math.isnan(value):
            return None
        if self.threshold is not None:
            return int(value > self.threshold)
        return int(value) if self.value is None else int(value != self.value)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def size(self):
        return len(list(self.walk()))

    def leaves(self):
        return sum(not node.children for node in self.walk())


def cases_of(table):
    weights = table.W if table.has_weights() else np.ones(len(table))
    return [Case(x, int(y), w) for x, y, w in zip(table.X.tolist(), table.Y, weights.tolist(), strict=True) if w > 0]


def weight(cases):
    return sum(case.w for case in cases)


def count(cases, n_classes):
    return [weight(case for case in cases if case.y == label) for label in range(n_classes)]


def entropy(weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights if w > 0)


def most_frequent(counts, old=0):
    tied = [label for label, value in enumerate(counts) if value >= max(counts) - TINY]
    return old if old in tied else tied[0]


def select(node, cases, branch, growing):
    """The cases that take a branch. The growing cases at the node give the shares."""
    known = [case for case in growing if node.branch(case.x) is not None]
    share = weight(case for case in known if node.branch(case.x) == branch) / weight(known) if known else 0
    unknown = [case._replace(w=case.w * share) for case in cases if node.branch(case.x) is None and share > 0]
    return [case for case in cases if node.branch(case.x) == branch] + unknown


class Grower:
    def __init__(self, table, min_cases=2, max_depth=None, criterion="gain_ratio", splits="multiway"):
        self.all = cases_of(table)
        self.values = [len(column.values) if column.is_discrete else None for column in table.domain.attributes]
        self.n_classes = len(table.domain.class_var.values)
        self.least, self.max_depth, self.criterion, self.splits = min_cases, max_depth, criterion, splits

    def grow(self, cases=None, depth=0, parent_label=0):
        cases = self.all if cases is None else cases
        counts = count(cases, self.n_classes)
        leaf = Node(most_frequent(counts) if cases else parent_label, counts)
        if sum(c > 0 for c in counts) < 2 or weight(cases) < 2 * self.least - TINY or depth == self.max_depth:
            return leaf
        tests = [self.test(cases, attribute) for attribute in range(len(self.values))]
        node = self.choose([test for test in tests if test])
        if node is None:
            return leaf
        node.label, node.counts = leaf.label, counts
        branches = self.values[node.attribute] if node.threshold is None and node.value is None else 2
        node.children = [self.grow(select(node, cases, i, cases), depth + 1, node.label) for i in range(branches)]
        errors = sum(sum(each.counts) - each.counts[each.label] for each in node.walk() if not each.children)
        return leaf if errors >= sum(counts) - counts[leaf.label] - 0.001 else node

    def score(self, node, cases, branches):
        """Gain, split information, and the branches' weights."""
        groups = [[case for case in cases if node.branch(case.x) == branch] for branch in range(branches)]
        known, sizes = sum(groups, []), [weight(group) for group in groups]
        after = sum(weight(group) * entropy(count(group, self.n_classes)) for group in groups)
        gain = (weight(known) * entropy(count(known, self.n_classes)) - after) / weight(cases)
        return gain, entropy([*sizes, weight(case for case in cases if node.branch(case.x) is None)]), sizes

    def test(self, cases, attribute):
        n_values = self.values[attribute]
        if n_values is None:
            return self.continuous_test(cases, attribute)
        binary = self.splits == "binary" and n_values > 2
        tests = []
        for value in range(n_values) if binary else [None]:
            node = Node(0, [], attribute, value=value)
            gain, split, sizes = self.score(node, cases, 2 if binary else n_values)
            if sum(size >= self.least - TINY for size in sizes) >= 2:
                tests.append((node, gain, split))
        return first_best(tests, self.worth)

    def continuous_test(self, cases, attribute):
        known = [case for case in cases if not math.isnan(case.x[attribute])]
        side = 0.1 * weight(known) / self.n_classes
        side = self.least if side <= self.least else min(side, 25)
        values, cuts = sorted({case.x[attribute] for case in known}), []
        for lower, upper in zip(values, values[1:], strict=False):
            middle = (lower + upper) / 2
            gain, split, sizes = self.score(Node(0, [], attribute, middle), cases, 2)
            if min(sizes) >= side - TINY and weight(known) >= 2 * self.least - TINY:
                cuts.append((middle, gain, split))
        if not cuts:
            return None
        middle, gain, split = first_best(cuts, lambda cut: cut[1])
        gain -= math.log2(len(cuts)) / weight(cases)
        threshold = max(case.x[attribute] for case in self.all if case.x[attribute] <= middle + TINY)
        return (Node(0, [], attribute, threshold), gain, split) if gain > TINY else None

    def worth(self, test):
        return test[1] if self.criterion == "gain" else test[1] / test[2]

    def choose(self, tests):
        if self.criterion == "gain_ratio":
            many = [n is not None and n >= 0.3 * weight(self.all) for n in self.values]
            gains = [gain for node, gain, _ in tests if all(many) or not many[node.attribute]]
            least = sum(gains) / len(gains) - 0.001 if gains else math.inf
            tests = [test for test in tests if test[1] >= least and test[2] > 0.001]
        return first_best(tests, self.worth)[0] if tests else None


def first_best(items, key):
    return next((item for item in items if key(item) >= max(map(key, items)) - TINY), None)


def base_error(counts, label):
    return sum(counts) - counts[label]


def ebp_estimate(confidence):
    z = np.interp(
        confidence, [0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1], [4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]
    )

    def extra(n, e):
        if e < 1e-6:
            return n * (1 - confidence ** (1 / n))
        if e < 0.9999:
            return extra(n, 0) + e * (extra(n, 1) - extra(n, 0))
        if e + 0.5 >= n - TINY:
            return 0.67 * (n - e)
        f = e + 0.5
        return n * (f + z**2 / 2 + math.sqrt(z**2 * (f * (1 - f / n) + z**2 / 4))) / (n + z**2) - e

    def estimate(counts, label):
        errors = base_error(counts, label)
        return errors + extra(sum(counts), errors) if sum(counts) else 0

    return estimate


def mep_estimate(m, priors):
    def estimate(counts, label):
        n = sum(counts)
        return n * min((n - own + m * (1 - prior)) / (n + m) for own, prior in zip(counts, priors, strict=True))

    return estimate


@dataclass
class Simplifier:
    n_classes: int
    estimate: object
    grafting: str
    slack: float = 0
    relabels: bool = True
    charge: object = None
    labeller: object = most_frequent
    drops_unanimous: bool = False
    visits: int = 0
    grafts: int = 0

    def acc(self, node, c, t):
        """Fig. 2."""
        self.visits += 1
        if not node.children:
            counts = count(c, self.n_classes)
            return self.estimate(counts, self.labeller(counts, node.label) if self.relabels else node.label)
        errors = [
            self.acc(child, select(node, c, i, t), select(node, t, i, t)) for i, child in enumerate(node.children)
        ]
        return sum(errors) + (self.charge(node) if self.charge else 0)

    def best_graft(self, node, t, error_of):
        sizes = [weight(case for case in t if node.branch(case.x) == i) for i in range(len(node.children))]
        largest = [child for child, size in zip(node.children, sizes, strict=True) if size >= max(sizes) - TINY][-1:]
        tried = [
            (error_of(child), child) for child in {"none": [], "largest": largest, "any": node.children}[self.grafting]
        ]
        lowest = [pair for pair in tried if pair[0] <= min(error for error, _ in tried) + TINY]
        return min(lowest, key=lambda pair: pair[1].size(), default=(math.inf, None))

    def update(self, node, t, parent_label):
        node.counts = count(t, self.n_classes)
        node.label = self.labeller(node.counts, node.label) if t else parent_label

    def simp(self, node, c, t, parent_label=0):
        """Fig. 3."""
        self.visits += 1
        self.update(node, t, parent_label)
        n_err = self.estimate(count(c, self.n_classes), node.label)
        if not node.children:
            return n_err
        tree_err = self.charge(node) if self.charge else 0
        for i, child in enumerate(node.children):
            tree_err += self.simp(child, select(node, c, i, t), select(node, t, i, t), node.label)
        l_err, large = self.best_graft(node, t, lambda child: self.acc(child, c, t))
        labels = {each.label for each in node.walk() if not each.children and sum(each.counts)}
        is_best = n_err <= l_err + self.slack + TINY and n_err <= tree_err + self.slack + TINY
        if is_best or (self.drops_unanimous and len(labels) < 2):
            vars(node).update(vars(Node(node.label, node.counts)))
            return n_err
        if l_err <= tree_err + self.slack + TINY:
            self.grafts += 1
            vars(node).update(vars(large))
            return self.simp(node, c, t, parent_label)
        return tree_err

    def simp_top_down(self, node, c, parent_label=0):
        """Fig. 4."""

        def corrected(subtree):
            err = self.acc(subtree, c, c) + subtree.leaves() / 2
            return err + math.sqrt(max(err * (weight(c) - err), 0) / weight(c))

        self.update(node, c, parent_label)
        if not node.children:
            return
        n_err, tree_err = base_error(node.counts, node.label) + 0.5, corrected(node)
        l_err, large = self.best_graft(node, c, corrected)
        if l_err <= tree_err + TINY and l_err < n_err - TINY:
            self.grafts += 1
            vars(node).update(vars(large))
            self.simp_top_down(node, c, parent_label)
        elif n_err <= tree_err + TINY:
            vars(node).update(vars(Node(node.label, node.counts)))
        else:
            for i, child in enumerate(node.children):
                self.simp_top_down(child, select(node, c, i, c), node.label)


def paths(node, x, part=1.0, parent=None, length=1):
    """(leaf's label, class shares, weight, nodes) for each path that a row takes."""
    if not node.children:
        counts = np.array(node.counts if sum(node.counts) else parent.counts)
        return [(node.label, counts / counts.sum(), part, length)]
    branch = node.branch(x)
    if branch is not None:
        return paths(node.children[branch], x, part, node, length + 1)
    shares = [(child, sum(child.counts) / sum(node.counts)) for child in node.children]
    return [path for child, share in shares if share for path in paths(child, x, part * share, node, length + 1)]


def predict(node, x):
    taken = paths(node, x)
    probabilities = sum(shares * part for _, shares, part, _ in taken)
    return taken[0][0] if len(taken) == 1 else most_frequent(probabilities), probabilities
