"""What a branch asks of one column, and how that is written."""

from collections.abc import Iterable
from dataclasses import dataclass

from Orange.data import TimeVariable, Variable

from ..common.wording import as_operand
from ..data.orders import ORDER, run_of

_SIGNS = {"<=": "≤ ", ">": "> ", "!=": "≠ ", "not in": "not "}


def shows_time(variable: Variable) -> bool:
    """A time variable with neither a date nor a time of day is shown as a plain number."""
    return variable.is_time and bool(variable.have_date or variable.have_time)


def format_threshold(attribute: Variable, threshold: float) -> str:
    """The shortest text that reads back as the very same value, as a date or time where the column is one."""
    if shows_time(attribute):
        text = attribute.repr_val(threshold)
        try:
            # Parsing changes the variable's format, so a copy does it.
            if TimeVariable(attribute.name).parse(text) == threshold:
                return text
        except ValueError:
            pass
        return f"{text} ({threshold!r})"
    return repr(threshold).removesuffix(".0")


def range_of(attribute: Variable, categories: Iterable[int]) -> tuple[str | None, str | None] | None:
    """For several neighbours in an order, the first and the last as operands. None stands for an open end."""
    if not (run := run_of(attribute, categories)):
        return None
    first, last, is_least, is_greatest = run
    return None if is_least > is_greatest else as_operand(first), None if is_greatest > is_least else as_operand(last)


@dataclass(frozen=True, slots=True)
class Condition:
    """What a case with a known value must satisfy to take a branch."""

    attribute: Variable
    column: int
    operator: str  # "<=", ">", "=", "!=", "in" or "not in"
    threshold: float | None = None
    values: tuple[int, ...] = ()  # indices of the categories that follow the operator
    #: Whether the branch is shown to take the unknown values too. Only a compact tree has such branches.
    or_unknown: bool = False

    @property
    def operand(self) -> str:
        if self.threshold is not None:
            return format_threshold(self.attribute, self.threshold)
        names = [as_operand(self.attribute.values[value]) for value in self.values]
        return "{" + ", ".join(names) + "}" if self.operator.endswith("in") else names[0]

    @property
    def predicate(self) -> str:
        """What follows the attribute's name."""
        known = self._as_range("<= {1}", ">= {0}", "from {0} to {1}") or f"{self.operator} {self.operand}"
        return self._with_unknown(known, "is unknown")

    @property
    def caption(self) -> str:
        """What a drawn branch says, below a node that names the attribute."""
        if self.operator == "=":  # No sign stands before the category, so it needs no quotes.
            return self._with_unknown(self.attribute.values[self.values[0]], "unknown")
        known = self._as_range("≤ {1}", "≥ {0}", "{0} to {1}") or _SIGNS.get(self.operator, "") + self.operand
        return self._with_unknown(known, "unknown")

    @property
    def range(self) -> tuple[str | None, str | None] | None:
        """The first and the last of its categories, if they are shown as a range."""
        if not self.operator.endswith("in") or ORDER not in self.attribute.attributes:
            return None
        others = set(range(len(self.attribute.values))).difference(self.values)
        return range_of(self.attribute, self.values if self.operator == "in" else others)

    def _as_range(self, up_to: str, onwards: str, between: str) -> str | None:
        ends = self.range
        return ends and (between if all(ends) else onwards if ends[0] else up_to).format(*ends)

    def _with_unknown(self, known: str, alone: str) -> str:
        if not self.or_unknown:
            return known
        return alone if self.operator == "in" and not self.values else f"{known} or unknown"

    def __str__(self) -> str:
        return f"{self.attribute.name} {self.predicate}"
