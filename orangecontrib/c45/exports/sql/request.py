"""What a query is asked to read and to give, checked once for every form of query."""

from collections.abc import Mapping, Sequence
from typing import Any

from Orange.data import Domain

from ...common import checks
from ...common.data_warnings import warn
from ...common.limits import refuse_past
from ...common.wording import listed, one_line
from ...nodes.terms import Tests
from ..columns import Input
from .dialects import Dialect, dialect_named

OUTPUTS = ("prediction", "probability", "segment")
#: PostgreSQL allows 1,664 columns in a result.
_MOST_PROBABILITIES = 1_000


class Request:
    def __init__(
        self,
        domain: Domain,
        tests: Tests,
        inputs: dict[int, Input],
        answers: Sequence[Any],
        table: str | Sequence[str],
        keep: str | Sequence[str],
        columns: Mapping[str, str] | None,
        dialect: str | None,
        plain: bool,
        outputs: str | Sequence[str],
    ) -> None:
        """`inputs` are the tested columns, and `answers` what to give for each class. The rest is as in `to_sql`."""
        self.tests, self.inputs, self.answers = tests, inputs, answers
        self.table, self.keep, self.dialect = _names("table", table), _names("keep", keep), dialect_named(dialect)
        if not self.table:
            raise ValueError("table must be a name, or a schema and a name.")
        #: By position in the domain, each column's name in the database.
        self.names = _column_names(domain, inputs, {} if columns is None else columns, self.dialect)
        if self.dialect.name == "mysql":
            _warn_of_percent_signs([*self.table, *self.keep, *(self.names[column] for column in inputs)])
        self.plain, self.outputs = checks.flag("plain", plain), _outputs(outputs, len(answers))
        self.refuse_keeping(*self.results)

    @property
    def only_predicts(self) -> bool:
        return self.outputs == ["prediction"]

    @property
    def probabilities(self) -> list[str]:
        """Their columns, if they are asked for. These are numbered, since a class's name may not suit a database."""
        return [f"probability_{at}" for at in range(1, len(self.answers) + 1) if "probability" in self.outputs]

    @property
    def results(self) -> list[str]:
        """The columns of the outputs."""
        return [name for each in self.outputs for name in (self.probabilities if each == "probability" else [each])]

    @property
    def legend(self) -> list[str]:
        pairs = zip(self.probabilities, self.answers, strict=False)
        return [f"{name} is that of '{one_line(str(answer))}'." for name, answer in pairs]

    @property
    def reads_any_type(self) -> bool:
        return self.dialect.reads_any_type and not self.plain

    @property
    def quoted_table(self) -> str:
        return ".".join(map(self.dialect.identifier, self.table))

    def among(self, column: int, reading: str, categories: Sequence[str]) -> str:
        spellings = self.inputs[column].spellings
        return self.dialect.among(reading, [text for name in categories for text in spellings[name]])

    def refuse_keeping(self, *outputs: str) -> None:
        for name in outputs:
            if name in map(self.dialect.folded, self.keep):
                raise ValueError(f"A column called '{name}' cannot be kept: the query's answer has that name.")


def _outputs(given: str | Sequence[str], n_classes: int) -> list[str]:
    outputs = list(dict.fromkeys(_names("outputs", given)))
    if not outputs or set(outputs) - set(OUTPUTS):
        raise ValueError(f"outputs must be one or more of {listed(OUTPUTS)}, not {given!r}.")
    if "probability" in outputs:
        if not n_classes:
            raise ValueError("The model predicts a number, so outputs cannot have 'probability'.")
        refuse_past(_MOST_PROBABILITIES, n_classes, "Too many classes for a column of probability each")
    return outputs


def _warn_of_percent_signs(names: list[str]) -> None:
    if found := [name for name in dict.fromkeys(names) if "%" in name]:
        warn(
            f"MySQL cannot write these names without a %, which a driver may take for a parameter: {listed(found)}. "
            "With an SQLAlchemy engine, pass sqlalchemy.text(query)."
        )


def _names(argument: str, given: str | Sequence[str]) -> list[str]:
    names: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(name, str) and name for name in names):
        raise ValueError(f"{argument} must be a name or a list of names, not {given!r}.")
    return names


def _column_names(domain: Domain, inputs: dict[int, Input], columns: Mapping[str, str], dialect: Dialect) -> list[str]:
    if not isinstance(columns, Mapping):
        raise ValueError(f"columns must map attributes' names to those in the database, not {columns!r:.60}.")
    own = [attribute.name for attribute in domain.attributes]
    if strangers := sorted(map(str, set(columns) - set(own))):
        raise ValueError(f"columns names what is not an attribute of the model: {listed(strangers)}.")
    names = _names("Each value of columns", [columns.get(name, name) for name in own])
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(dialect.folded(name), []).append(name)
    for column in inputs:
        if len(clash := alike[dialect.folded(names[column])]) > 1:
            raise ValueError(
                f"SQL cannot tell the columns {listed(clash)} apart, because it ignores {dialect.ignores}. "
                "Rename one, or give its name in the database with columns={name: name there}."
            )
    return names
