"""What a branch asks of one column, and how that is written."""

from dataclasses import dataclass

from Orange.data import TimeVariable, Variable

from ..common.wording import as_operand

_SIGNS = {"<=": "≤ ", ">": "> ", "!=": "≠ ", "not in": "not "}


def format_threshold(attribute: Variable, threshold: float) -> str:
    """The shortest text that reads back as the very same value, as a date or time where the column is one."""
    if isinstance(attribute, TimeVariable) and (attribute.have_date or attribute.have_time):
        text = attribute.repr_val(threshold)
        try:
            # Parsing changes the variable's format, so a copy does it.
            if TimeVariable(attribute.name).parse(text) == threshold:
                return text
        except ValueError:
            pass
        return f"{text} ({threshold!r})"
    return repr(threshold).removesuffix(".0")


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
        return self._with_unknown(f"{self.operator} {self.operand}", "is unknown")

    @property
    def caption(self) -> str:
        """What a drawn branch says, below a node that names the attribute."""
        if self.operator == "=":  # No sign stands before the category, so it needs no quotes.
            return self._with_unknown(self.attribute.values[self.values[0]], "unknown")
        return self._with_unknown(_SIGNS.get(self.operator, "") + self.operand, "unknown")

    def _with_unknown(self, known: str, alone: str) -> str:
        if not self.or_unknown:
            return known
        return alone if self.operator == "in" and not self.values else f"{known} or unknown"

    def __str__(self) -> str:
        return f"{self.attribute.name} {self.predicate}"
