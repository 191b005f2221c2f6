"""A rule list as one CASE, with a WHEN for each rule."""

from ...common.limits import refuse_past
from ...nodes.rule_lists import HOW_TO_READ, NamedRules
from .plain import MAX_ENTRIES, case_query, end_of_case, tests_of
from .request import Request


def rules_query(listed: NamedRules, request: Request) -> str:
    size = len(listed.rule_list.tests) + listed.rule_list.members.sum()
    refuse_past(MAX_ENTRIES, size, "The list is too large for SQL. Conditions and categories", "Set a lower max_rules.")
    *rules, default = listed.rules
    lines = ["CASE"]
    for rule in rules:
        first, *others = [part for column, clause in rule.clauses.items() for part in tests_of(clause, column, request)]
        lines += [f"  WHEN {first}", *(f"    AND {part}" for part in others)]
        lines.append(f"    THEN {end_of_case(request, listed, [rule])} (rule {rule.number})")
    last = end_of_case(request, listed, [default])
    return case_query(request, listed, [HOW_TO_READ], [*lines, f"  ELSE {last}", "END"] if rules else [last])
