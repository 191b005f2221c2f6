"""A rule list as one CASE, with a WHEN for each rule."""

from ...common.limits import refuse_past
from ...nodes.rule_lists import HOW_TO_READ, NamedRules
from .plain import MAX_ENTRIES, evidence, read_table, select, tests_of
from .request import Request


def rules_query(listed: NamedRules, request: Request) -> str:
    size = len(listed.rule_list.tests) + listed.rule_list.members.sum()
    refuse_past(MAX_ENTRIES, size, "The list is too large for SQL. Conditions and categories", "Set a lower max_rules.")
    *rules, default = listed.rules
    answers = [request.dialect.literal(answer) for answer in request.answers]
    lines = ["CASE"]
    for rule in rules:
        first, *others = [part for column, clause in rule.clauses.items() for part in tests_of(clause, column, request)]
        lines += [f"  WHEN {first}", *(f"    AND {part}" for part in others)]
        lines.append(f"    THEN {answers[rule.label]}{evidence(listed, [rule])} (rule {rule.number})")
    last = f"{answers[default.label]}{evidence(listed, [default])}"
    return select(request, [HOW_TO_READ], [*lines, f"  ELSE {last}", "END"] if rules else [last], read_table(request))
