"""All that a rule list knows apart from names, and the same as plain values for pickles and JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from Orange.data import Domain

from ...core.cases import CONTINUOUS
from ...core.trees.rule_list import RuleList, Test
from ...data.encoding import value_counts
from ...stored.versions import positions, stored_smoothing
from .options import RulesOptions


@dataclass(frozen=True)
class RulesFit:
    options: RulesOptions
    rules: RuleList
    #: These two have the default rule last.
    labels: np.ndarray
    counts: np.ndarray
    smoothing: float | None


def to_state(fit: RulesFit) -> dict[str, Any]:
    return {
        "options": fit.options.as_dict(),
        "rules": [list(map(_stored, fit.rules.tests_of(rule))) for rule in range(fit.rules.n_rules)],
        "labels": fit.labels,
        "counts": fit.counts,
        "smoothing": fit.smoothing,
    }


def _stored(test: Test) -> dict[str, Any]:
    if test.members is not None:
        return {"column": test.column, "in": np.flatnonzero(test.members).tolist(), "of": len(test.members)}
    bounds = {"above": test.above, "at_most": test.at_most}
    return {"column": test.column} | {name: bound for name, bound in bounds.items() if not math.isnan(bound)}


def from_state(state: Mapping[str, Any], domain: Domain) -> RulesFit:
    """Everything is checked, because the kernel that predicts checks no bounds."""
    options, n_values = RulesOptions(**dict(state["options"])), value_counts(domain)
    rules = [[_read_test(each, n_values) for each in rule] for rule in state["rules"]]
    if any(not rule or len({test.column for test in rule}) < len(rule) for rule in rules):
        raise ValueError("a rule has no condition, or two on one column.")
    counts = np.array(state["counts"], np.float64)
    if counts.ndim != 2 or len(counts) != len(rules) + 1 or counts.shape[1] > len(domain.class_var.values):
        raise ValueError("'counts' has the wrong length.")
    if not ((counts >= 0).all() and (counts < 1e300).all() and counts.any(axis=1).all()):
        raise ValueError("a rule has no cases, or a class weight is negative or too large.")
    labels = positions(state["labels"], counts.shape[1], "a label is not one of the classes").reshape(len(counts))
    return RulesFit(options, RuleList.of(rules), labels, counts, stored_smoothing(options, state["smoothing"]))


def _read_test(stored: Mapping[str, Any], n_values: np.ndarray) -> Test:
    column = int(positions(stored["column"], len(n_values), "an attribute is absent"))
    if set(stored) - ({"column", "above", "at_most"} if n_values[column] == CONTINUOUS else {"column", "in", "of"}):
        raise ValueError("a condition does not suit its attribute.")
    if n_values[column] == CONTINUOUS:
        bounds = {name: float(bound) for name, bound in stored.items() if name != "column"}
        if not all(map(math.isfinite, bounds.values())):
            raise ValueError("a bound is not a number.")
        return Test(column, bounds.get("above", math.nan), bounds.get("at_most", math.nan))
    size = int(positions(stored["of"], n_values[column] + 1, "a condition knows more values than its attribute has"))
    return Test(column, members=np.isin(np.arange(size), positions(stored["in"], size, "a category is absent")))
