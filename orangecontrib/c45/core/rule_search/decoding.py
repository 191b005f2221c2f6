"""From a search's snapshot to a list that predicts: from codes to values, and from invented cases to the real ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..binning.problem import Coding, Problem
from ..cases import CONTINUOUS, Sample
from ..trees.rule_list import RuleList, Test
from .local_search import Snapshot


class Finished(NamedTuple):
    rules: RuleList
    #: These two have the default last.
    labels: np.ndarray
    counts: np.ndarray  # [rule, class], of the cases that a rule decides


def finish(
    snapshot: Snapshot,
    sample: Sample,
    problem: Problem,
    coding: Coding,
    costs: np.ndarray | None,
    check_in: Callable[[], None],
) -> Finished:
    """Each rule takes its cases' cheapest class. One that decides too few cases, or gains nothing, is dropped."""
    rules = [
        [_as_test(*each, problem, coding) for each in zip(conditions[:size].tolist(), members, strict=False)]
        for size, conditions, members in zip(snapshot.rules["n_conditions"], *snapshot[1:3], strict=True)
    ]
    labels, n_classes = np.append(snapshot.rules["label"], snapshot.default), sample.n_classes
    while True:
        check_in()
        listed = RuleList.of(rules)
        deciders = listed.deciders(sample.values, sample.rows)
        counts = np.bincount(deciders * n_classes + sample.labels, sample.weights, len(labels) * n_classes)
        counts = counts.reshape(-1, n_classes)
        merits, places = counts if costs is None else -(counts @ costs), np.arange(len(labels))
        best = merits.max(axis=1)
        labels = np.where(merits[places, labels] >= best - 1e-10 * np.abs(best), labels, merits.argmax(axis=1))
        if not counts[-1].any():  # The last rule is then the default in all but name.
            rules, labels = rules[:-1], labels[:-1]
            continue
        own, other = labels[deciders], labels[listed.deciders(sample.values, sample.rows, deciders + 1)]
        if costs is None:
            stakes = (own == sample.labels).astype(float) - (other == sample.labels)
        else:
            stakes = costs[sample.labels, other] - costs[sample.labels, own]
        gains = np.bincount(deciders, stakes * sample.weights, len(labels))[:-1]
        gains[counts[:-1].sum(axis=1) < problem.constraints.min_cases * (1 - 1e-9)] = -np.inf
        if not rules or gains.min() > 1e-9:
            return Finished(listed, labels, counts)
        del rules[gains.argmin()]
        labels = np.delete(labels, gains.argmin())


def _as_test(condition: tuple[int, ...], words: np.ndarray, problem: Problem, coding: Coding) -> Test:
    column, low, high, _ = condition
    if coding.n_values[column] == CONTINUOUS:
        above, at_most = coding.numbers(np.array([column, column]), np.array([max(low - 1, 1), high])).tolist()
        return Test(column, above if low > 1 else np.nan, at_most if high < problem.sizes[column] else np.nan)
    codes = coding.category_codes[coding.category_starts[column] : coding.category_starts[column + 1]].astype(np.int64)
    return Test(column, members=((words[codes >> 6] >> (codes & 63)) & 1).astype(bool))
