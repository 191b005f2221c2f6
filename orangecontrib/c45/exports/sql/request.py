"""What a query is asked to read and to give, checked once for every form of query."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Domain

from ...common import checks
from ...common.data_warnings import warn
from ...common.wording import listed
from ...nodes.terms import Tests
from ..columns import Input
from .categories import spellings
from .dialects import Dialect, dialect_named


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
        request = cls(spoken, parts, keep, inputs, names, answers, spelled, checks.flag("plain", plain), numbers)
        request.refuse_keeping("prediction")
        return request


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
