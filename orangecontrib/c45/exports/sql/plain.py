"""What the queries with one CASE share: the SELECT around it, the readings below it, and its comments."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ...nodes.clauses import Clause
from ...nodes.targets import Outcome
from ...nodes.terms import Term
from ..columns import computed_note
from .readings import reading
from .request import Request
from .values import comment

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


def spare_prefix(request: Request) -> str:
    """For the names of inner columns, so that none is that of a kept one."""
    return "_" * max((len(name) - len(name.lstrip("_")) + 1 for name in request.keep), default=0)


def select(request: Request, notes: list[str], case: list[str], source: Source, beside: Sequence[str] = ()) -> str:
    """`beside` are further outputs, before the prediction."""
    notes = [f"For {request.dialect.title}.", *([*notes, _READING] if request.inputs else ())]
    kept = [f"  {each}," for each in (*map(source.kept.get, request.keep), *beside)]
    body = [f"  {line}" for line in case]
    body[-1] += "\n  AS prediction" if "--" in case[-1] else " AS prediction"  # A lone answer may end in a comment.
    lines = [*(comment(note) for note in (*notes, computed_note(request.inputs)) if note), "SELECT", *kept, *body]
    return "\n".join([*lines, f"FROM {source.text}", ""])


def evidence(term: Term, leaves: Sequence[Outcome]) -> str:
    return "  " + comment(term.target.evidence(leaves))


def tests_of(clause: Clause, column: int, request: Request) -> list[str]:
    dialect, source = request.dialect, request.inputs[column]
    name = dialect.identifier(request.names[column])
    if source.variable.is_discrete:
        return [request.among(column, name, clause.categories(source.categories))]
    bounds = [(sign, bound) for sign, bound in ((">", clause.above), ("<=", clause.at_most)) if bound is not None]
    return [dialect.compared(name, source, *each) for each in bounds] or [f"{name} IS NOT NULL"]
