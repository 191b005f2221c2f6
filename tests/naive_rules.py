"""A rule list in plain Python: how it predicts, what it costs, and every change of one condition, by enumeration."""

import itertools
import math
from functools import cache

from naive_search import share_of_luck

RULE, COMPARISON, CATEGORY = 1, 0.5, 0.25
_luck_of = cache(share_of_luck)


def holds(condition, value):
    """A condition is a set of categories, or (above, at most) with None for no bound."""
    if math.isnan(value):
        return False
    if isinstance(condition, frozenset):
        return value in condition
    above, at_most = condition
    return (above is None or value > above) and (at_most is None or value <= at_most)


def decider(rules, row):
    """A rule is ({column: condition}, label), and the last has no conditions."""
    return next(at for at, (tests, _) in enumerate(rules) if all(holds(each, row[c]) for c, each in tests.items()))


def loss(rules, table, costs=None):
    weights = table.W if table.has_weights() else [1] * len(table)
    labels = [rules[decider(rules, row)][1] for row in table.X]
    wrong = (lambda actual, label: actual != label) if costs is None else (lambda actual, label: costs[actual][label])
    return sum(weight * wrong(int(y), label) for weight, y, label in zip(weights, table.Y, labels, strict=True))


def length(rules, table):
    total = RULE * (len(rules) - 1)
    for tests, _ in rules:
        for column, condition in tests.items():
            if isinstance(condition, frozenset):
                others = len(known_values(table, column)) - len(condition)
                total += luck_of(table, column) * (COMPARISON + CATEGORY * max(min(len(condition), others) - 1, 0))
            else:
                total += COMPARISON * max(sum(bound is not None for bound in condition), 1)
    return total


def luck_of(table, column):
    if len(table.domain.attributes[column].values) <= 2:
        return 1
    weights = table.W if table.has_weights() else [1] * len(table)
    return _luck_of(tuple(case for case in zip(table.X[:, column], table.Y, weights, strict=True) if case[0] >= 0))


def known_values(table, column):
    return sorted({value for value in table.X[:, column] if not math.isnan(value)})


def all_conditions(table, column):
    values = known_values(table, column)
    if table.domain.attributes[column].is_discrete:
        return [frozenset(some) for size in range(len(values)) for some in itertools.combinations(values, size + 1)]
    cuts = values[:-1]
    return [
        (None, None),
        *((None, cut) for cut in cuts),
        *((cut, None) for cut in cuts),
        *itertools.combinations(cuts, 2),
    ]


def neighbours(rules, place, table):
    """The lists in which one rule has lost, gained or changed a condition, or has moved, or has another class."""
    (tests, label), others = rules[place], rules[:place] + rules[place + 1 :]
    changed = [({c: each for c, each in tests.items() if c != column}, label) for column in tests if len(tests) > 1]
    changed += [(tests | {c: each}, label) for c in range(table.X.shape[1]) for each in all_conditions(table, c)]
    changed += [(tests, other) for other in range(len(table.domain.class_var.values))]
    yield from ([*others[:place], rule, *others[place:]] for rule in changed)
    yield from ([*others[:at], rules[place], *others[at:]] for at in range(len(others)))


def rules_of(rule_list, labels):
    """From the core's arrays."""

    def condition(test):
        if test.members is not None:
            return frozenset(value for value, passes in enumerate(test.members) if passes)
        return tuple(None if math.isnan(bound) else bound for bound in (test.above, test.at_most))

    return [
        ({test.column: condition(test) for test in rule_list.tests_of(at)}, label) for at, label in enumerate(labels)
    ]


def rules_of_model(model):
    return rules_of(model._fit.rules, model._fit.labels.tolist())
