"""A rule list as a Python module, with each rule as a line of data below its words."""

from collections.abc import Sequence
from typing import Any

from ...common.limits import refuse_past
from ...common.wording import one_line
from ...nodes.clauses import Clause, conjunction
from ...nodes.rule_lists import NamedRules
from ..tested_columns import Input
from .reading import module

#: Python needs several hundred bytes for each while it compiles the module.
_MAX_NUMBERS = 2_000_000

_FUNCTIONS = '''

def _holds(value, wanted):
    if value is None:
        return False
    if isinstance(wanted, set):
        return value in wanted
    above, at_most = wanted
    return (above is None or not _at_most(value, above)) and (at_most is None or _at_most(value, at_most))


def rule_of(row):
    """The position in RULES of the first rule that matches the row."""
    _check(row)
    values = {name: _read(row, name) for name in COLUMNS}
    for position, rule in enumerate(RULES):
        if all(_holds(values[name], wanted) for name, wanted in rule["if"].items()):
            return position


def predict_proba(row):
    """The probability of each class."""
    return dict(zip(CLASSES, RULES[rule_of(row)]["probabilities"]))


def predict(row):
    """The class of the first rule that matches the row."""
    return RULES[rule_of(row)]["then"]
'''


def rules_module(listed: NamedRules, inputs: dict[int, Input], answers: Sequence[Any]) -> str:
    what = "The list is too large for a Python module. Probabilities and categories"
    refuse_past(_MAX_NUMBERS, listed.counts.size + listed.rule_list.members.sum(), what, "Set a lower max_rules.")
    lines = [
        "# A condition is a set of categories, or a range (above, at most). An unknown value meets no condition.",
        "RULES = [",
    ]
    for rule in listed.rules:
        conditions = ", ".join(_condition(clause, inputs[column]) for column, clause in rule.clauses.items())
        lines += [
            f"    # {one_line(conjunction(rule.clauses)) or 'The default'}",
            f"    {{'if': {{{conditions}}}, 'then': {answers[rule.label]!r},",
            f"     'probabilities': {rule.outputs.tolist()!r}}},",
        ]
    return module("list of rules", inputs, answers, [*lines, "]"], _FUNCTIONS)


def _condition(clause: Clause, source: Input) -> str:
    if source.variable.is_discrete:
        names = ", ".join(map(repr, clause.categories(source.categories)))
        return f"{source.variable.name!r}: " + (f"{{{names}}}" if names else "set()")
    return f"{source.variable.name!r}: {(clause.above, clause.at_most)!r}"
