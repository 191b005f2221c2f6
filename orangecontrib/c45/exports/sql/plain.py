"""The queries with one CASE: the SELECT around it, the readings below it, and the CASE of a rule list."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from ...common.limits import refuse_past
from ...nodes.clauses import Clause
from ...nodes.rule_lists import HOW_TO_READ, NamedRules
from ...nodes.targets import Outcome
from ...nodes.terms import Term
from ..columns import computed_note
from .readings import reading
from .request import Request
from .values import comment, double

MAX_ENTRIES = 100_000
_READING = "The inner query only reads the columns. NULL is unknown, and a value of an unfit type is an error."


class Source(NamedTuple):
    #: What follows FROM.
    text: str
    #: How to select each kept column from there.
    kept: dict[str, str]


def subquery(columns: list[str], source: str, name: str, once: bool) -> str:
    """With `once`, a limit keeps the database from copying each column's expression into every comparison."""
    listed, limit = ",\n    ".join(columns), f"\n  LIMIT {2**62 - 1} OFFSET 0" if once else ""
    return f"(\n  SELECT\n    {listed}\n  FROM {source}{limit}\n) AS {name}"


def read_table(request: Request) -> Source:
    """The table with each tested column read, under its own name."""
    dialect, names = request.dialect, {column: request.names[column] for column in request.inputs}
    taken = set(map(dialect.folded, names.values()))
    reserved = taken | set(map(dialect.folded, request.keep))
    spare_names = (f"kept{number}" for number in count(1) if f"kept{number}" not in reserved)
    lines, kept = [], {}
    for name in dict.fromkeys(request.keep):
        quoted = dialect.identifier(name)
        inner = next(spare_names) if dialect.folded(name) in taken else quoted
        taken.add(dialect.folded(name))
        lines.append(dialect.column(name) + ("" if inner == quoted else f" AS {inner}"))
        kept[name] = quoted if inner == quoted else f"{inner} AS {quoted}"
    for column, name in names.items():
        lines.append(f"{reading(request, column, dialect.column(name))} AS {dialect.identifier(name)}")
    table = request.quoted_table + dialect.alias
    # A plain query stays open to a filter from outside, as a view on it needs.
    return Source(subquery(lines, table, "readings", once=not request.plain) if lines else table, kept)


def layered(
    request: Request, source: Source, columns: dict[str, str], name: str, once: bool, passed: Sequence[str] = ()
) -> Source:
    """A query on the source that computes columns, and passes on those that are kept."""
    listed = [*source.kept.values(), *passed, *(f"{value} AS {each}" for each, value in columns.items())]
    return Source(
        subquery(listed, source.text, name, once), {each: request.dialect.identifier(each) for each in request.keep}
    )


def spare_prefix(request: Request, others: Sequence[str] = ()) -> str:
    """For the names of inner columns, so that none is that of a kept one, or one of the others."""
    return "_" * max((len(name) - len(name.lstrip("_")) + 1 for name in (*request.keep, *others)), default=0)


def select(
    request: Request, notes: list[str], results: Mapping[str, str], source: Source, beside: Sequence[str] = ()
) -> str:
    """`results` has an expression for each column of the outputs. `beside` are further columns, before those."""
    notes = [f"For {request.dialect.title}.", *([*notes, _READING] if request.inputs else ()), *request.legend]
    columns = [*(source.kept[name] for name in request.keep), *beside]
    for name in request.results:
        ends_in_comment = "--" in results[name].rpartition("\n  ")[2]
        columns.append(results[name] + ("\n  " if ends_in_comment else " ") + f"AS {name}")
    lines = [comment(note) for note in (*notes, computed_note(request.inputs)) if note]
    return "\n".join([*lines, "SELECT", "  " + ",\n  ".join(columns), f"FROM {source.text}", ""])


def stacked(lines: Iterable[str]) -> str:
    """As a column of the outer query."""
    return "\n  ".join(lines)


def case_query(request: Request, term: Term, notes: list[str], case: Iterable[str]) -> str:
    """The CASE gives the prediction. If more is asked for, it gives the segment, by which the rest is looked up."""
    if request.only_predicts:
        return select(request, notes, {"prediction": stacked(case)}, read_table(request))
    number, segments = f"{spare_prefix(request)}segment", term.segments

    def looked_up(values: Iterable[str]) -> str:
        whens = (f"  WHEN {each.segment} THEN {value}" for each, value in zip(segments, values, strict=True))
        return stacked([f"CASE {number}", *whens, "END"])

    what = "The model is too large for SQL with probabilities. Segments times classes"
    refuse_past(MAX_ENTRIES, len(segments) * len(request.probabilities), what, "Leave them out, or use Python.")
    results = {"segment": number, "prediction": looked_up(answer_of(request, term, each) for each in segments)}
    for label, name in enumerate(request.probabilities):
        results[name] = looked_up(request.dialect.as_float(float(each.outputs[label])) for each in segments)
    inner = {number: "\n    ".join([*case, ""])}  # A lone answer ends in a comment.
    return select(request, notes, results, layered(request, read_table(request), inner, "segments", not request.plain))


def answer_of(request: Request, term: Term, leaf: Outcome) -> str:
    return double(leaf.label) if term.target.is_number else request.dialect.literal(request.answers[leaf.label])


def end_of_case(request: Request, term: Term, leaves: Sequence[Outcome]) -> str:
    """What the CASE of `case_query` gives for these leaves or this rule, with their training cases in a comment."""
    value = answer_of(request, term, leaves[0]) if request.only_predicts else leaves[0].segment
    return f"{value}  {comment(term.target.evidence(leaves))}"


def tests_of(clause: Clause, column: int, request: Request) -> list[str]:
    dialect, source = request.dialect, request.inputs[column]
    name = dialect.identifier(request.names[column])
    if source.variable.is_discrete:
        return [request.among(column, name, clause.categories(source.categories))]
    bounds = [(sign, bound) for sign, bound in ((">", clause.above), ("<=", clause.at_most)) if bound is not None]
    return [dialect.compared(name, source, *each) for each in bounds] or [f"{name} IS NOT NULL"]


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
