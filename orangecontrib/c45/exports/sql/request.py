"""What a query is asked to read and to give, checked once for every form of query."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Domain

from ...common import checks
from ...common.data_warnings import warn
from ...common.limits import refuse_past
from ...common.wording import listed, one_line
from ...nodes.terms import Tests
from ..columns import Input
from .categories import spellings
from .dialects import Dialect, dialect_named

OUTPUTS = ("prediction", "probability", "segment")
#: PostgreSQL allows 1,664 columns in a result.
_MOST_PROBABILITIES = 1_000


class Request(NamedTuple):
    dialect: Dialect
    #: The table's name, after that of its schema.
    table: list[str]
    keep: list[str]
    #: By position in the domain: the columns that are tested, and each column's name in the database.
    inputs: dict[int, Input]
    names: list[str]
    #: What to answer for each class.
    answers: Sequence[Any]
    #: For each tested column and each of its categories, the texts to look for.
    spellings: dict[int, dict[str, list[str]]]
    plain: bool
    #: Of each tested column.
    thresholds: Mapping[int, Sequence[float]]
    #: Some of `OUTPUTS`, in the order that was asked for.
    outputs: Sequence[str]

    @property
    def only_predicts(self) -> bool:
        return list(self.outputs) == ["prediction"]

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
        return self.dialect.among(reading, [text for name in categories for text in self.spellings[column][name]])

    def refuse_keeping(self, *outputs: str) -> None:
        for name in outputs:
            if name in map(self.dialect.folded, self.keep):
                raise ValueError(f"A column called '{name}' cannot be kept: the query's answer has that name.")

    @classmethod
    def of(
        cls,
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
    ) -> "Request":
        parts, keep, spoken = _names("table", table), _names("keep", keep), dialect_named(dialect)
        if not parts:
            raise ValueError("table must be a name, or a schema and a name.")
        names = _column_names(domain, inputs, columns or {}, spoken)
        if spoken.name == "mysql":
            _warn_of_percent_signs([*parts, *keep, *(names[column] for column in inputs)])
        spelled = {column: spellings(source) for column, source in inputs.items()}
        tested, _, thresholds = tests
        numbers = {column: thresholds[(tested == column) & ~np.isnan(thresholds)].tolist() for column in inputs}
        plain, outputs = checks.flag("plain", plain), _outputs(outputs, len(answers))
        request = cls(spoken, parts, keep, inputs, names, answers, spelled, plain, numbers, outputs)
        request.refuse_keeping(*request.results)
        return request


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
