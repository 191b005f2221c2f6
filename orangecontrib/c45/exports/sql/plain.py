"""What the queries with one CASE share: the SELECT around it, and its comments."""

from ...common.wording import counted
from ..inputs import computed_note
from .request import Request

MAX_ENTRIES = 100_000
COLUMNS_NOTE = "Numbers must be stored as numbers, and categories as the model names them. NULL is unknown."


def select(request: Request, notes: list[str], case: list[str], source: str | None = None) -> str:
    dialect, table = request.dialect, request.quoted_table
    notes = [f"For {dialect.title}.", *(notes if request.inputs else ()), computed_note(request.inputs)]
    kept = [f"  {dialect.column(name)}," for name in request.keep]
    body = [f"  {line}" for line in case]
    body[-1] += "\n  AS prediction" if len(case) == 1 else " AS prediction"  # A lone answer ends in a comment.
    lines = [*(f"-- {note}" for note in notes if note), "SELECT", *kept, *body]
    return "\n".join([*lines, f"FROM {source or table + dialect.alias}", ""])


def evidence(weight: float, errors: float) -> str:
    return f"  -- {counted(weight, 'case')}" + (f", {1 - errors / weight:.0%} right" if weight else "")
