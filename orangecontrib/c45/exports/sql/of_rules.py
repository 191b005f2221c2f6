"""A rule list as one CASE, with a WHEN for each rule."""

from ...clauses import Clause
from ...common.limits import refuse_past
from ...named_rules import NamedRules
from ..rule_list import HOW_TO_READ
from .dialects import AlreadyRead
from .plain import COLUMNS_NOTE, MAX_ENTRIES, evidence, select
from .request import Request


def rules_query(listed: NamedRules, request: Request, reads_any_type: bool) -> str:
    """With `reads_any_type`, an inner query first reads each column as the recursive query of a tree does."""
    size, source = len(listed.rule_list.tests) + listed.rule_list.members.sum(), None
    refuse_past(MAX_ENTRIES, size, "The list is too large for SQL. Conditions and categories", "Set a lower max_rules.")
    notes = [HOW_TO_READ, COLUMNS_NOTE]
    if reads_any_type and request.inputs:
        source, request, notes = *_with_readings(request), notes[:1]
    *rules, default = listed.rules
    answers = [request.dialect.literal(answer) for answer in request.answers]
    lines = ["CASE"]
    for rule in rules:
        first, *others = [part for column, clause in rule.clauses.items() for part in _parts(clause, column, request)]
        lines += [f"  WHEN {first}", *(f"    AND {part}" for part in others)]
        lines.append(f"    THEN {answers[rule.label]}{evidence(rule.weight, rule.errors)} (rule {rule.number})")
    last = f"{answers[default.label]}{evidence(default.weight, default.errors)}"
    return select(request, notes, [*lines, f"  ELSE {last}", "END"] if rules else [last], source)


def _with_readings(request: Request) -> tuple[str, Request]:
    """The inner query, and the request for the outer one. A column that is also kept is read under another name."""
    dialect, names = AlreadyRead(), list(request.names)
    dialect.title = request.dialect.title
    lines = [f"source.{dialect.identifier(name)}" for name in dict.fromkeys(request.keep)]
    taken = set(map(dialect.folded, request.keep))
    for column, source in request.inputs.items():
        while dialect.folded(names[column]) in taken:
            names[column] += " (read)"
        taken.add(dialect.folded(names[column]))
        lines.append(f"{dialect.read(request.names[column], source)} AS {dialect.identifier(names[column])}")
    table, readings = request.quoted_table, ",\n    ".join(lines)
    # The offset keeps SQLite from copying a reading into every condition.
    inner = f"(\n  SELECT\n    {readings}\n  FROM {table} AS source\n  LIMIT {2**62 - 1} OFFSET 0\n) AS r"
    return inner, request._replace(dialect=dialect, names=names)


def _parts(clause: Clause, column: int, request: Request) -> list[str]:
    dialect, source = request.dialect, request.inputs[column]
    name = dialect.column(request.names[column])
    if source.variable.is_discrete:
        return [dialect.among(name, source, clause.categories(source.categories))]
    bounds = [(sign, bound) for sign, bound in ((">", clause.above), ("<=", clause.at_most)) if bound is not None]
    return [dialect.compared(name, source, *each) for each in bounds] or [f"{name} IS NOT NULL"]
