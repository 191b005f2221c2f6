"""A column as the model sees it: a float or a category's spelling, NULL where it is unknown, or else an error."""

from collections.abc import Sequence

import numpy as np

from ...nodes.conditions import shows_time
from ..columns import Input
from . import text_numbers
from .dialects import Cases, Dialect
from .request import Request

#: A whole number of seconds since 1970 that is larger than this would lie past the year 5000.
_LATEST_SECOND = 1e11
#: A whole number of seconds is believed up to here, or up to 1,000 times the column's largest threshold.
_LONG_DURATION = 1e6


def reading(request: Request, position: int, column: str) -> str:
    source = request.inputs[position]
    if source.variable.is_discrete:
        return request.dialect.collated(_category(request.dialect, column, source))
    columns, _, thresholds = request.tests
    return _number(request, column, source, thresholds[(columns == position) & ~np.isnan(thresholds)].tolist())


def _case(cases: Cases, otherwise: str, indent: str = "\n      ") -> str:
    whens = "".join(f"{indent}WHEN {test}{indent}  THEN {value}" for test, value in cases)
    return f"CASE{whens}{indent}ELSE {otherwise} END" if cases else otherwise


def _refusal(dialect: Dialect, column: str, source: Input, need: str) -> str:
    return dialect.error(f"The column {source.variable.name} must hold {need}, not ", column)


def _category(dialect: Dialect, column: str, source: Input) -> str:
    """Text as it is, and any other value in the form that `stored_forms` expects."""
    stored, text = source.stored, dialect.text(column)
    is_text, error = dialect.is_text(column, source), dialect.as_text(_refusal(dialect, column, source, "text"))
    cases = dialect.connection_checks(column, source)
    if not stored.categories and not stored.ambiguous:
        return _case([*cases, (is_text, dialect.as_text(column))], error)
    as_text = []
    if fractions := source.needless_fractions:
        as_text.append((dialect.among(text, fractions), f"replace({text}, '.0', '')"))
    if not_for_text := [alias for alias in source.aliases if alias not in source.text_aliases]:
        as_text.append((dialect.among(text, not_for_text), "NULL"))
    cases.append((is_text, _case(as_text, text, "\n          ")))
    form, lost = dialect.form(column), dialect.unfit_types(column, stored.types)
    if stored.ambiguous:
        lost.append(dialect.among(form, stored.ambiguous))
    return _case([*cases, (" OR ".join(lost), error)] if lost else cases, form)


def _number(request: Request, column: str, source: Input, thresholds: Sequence[float]) -> str:
    dialect, is_moment = request.dialect, shows_time(source.variable)
    error, value = _refusal(dialect, column, source, "numbers"), dialect.as_double(column, source)
    if request.reads_any_type:
        text = f"trim(CAST({column} AS TEXT))"
        cases = text_numbers.spelled_seconds(text, source)
        cases += [(text_numbers.is_garbled(column, text), error), (text_numbers.is_word(column, text), "NULL")]
    elif is_moment and (seconds := dialect.typed_seconds(column, source)):
        return seconds
    else:
        cases = dialect.seconds(column, source, error) if is_moment or source.is_duration else []
        cases += [(test, error) for test in dialect.not_numbers(column)]
    if is_moment or source.is_duration:
        # pandas stores these as whole nanoseconds, and nothing but their size tells them from seconds.
        most = _LATEST_SECOND if is_moment else max([_LONG_DURATION, *(1e3 * abs(each) for each in thresholds)])
        is_finer = f"{dialect.is_whole(column)} AND abs({value}) > {most:.0f}"
        cases.append((is_finer, _refusal(dialect, column, source, "seconds")))
    if _any_rounds_up(thresholds) and (is_single := dialect.is_single(column)):
        # 0.6 in 32 bits is 0.60000002. Lowered by what rounding can add, it meets a threshold of 0.6 again.
        sign = f" * sign({value})" if min(thresholds) < 0 else ""
        value += f" * CASE WHEN {is_single} THEN 1 - 6e-8{sign} ELSE 1 END"
    number = _case(cases, value)
    return f"nullif({number}, 'NaN')" if dialect.has_nan and not request.reads_any_type else number


def _any_rounds_up(thresholds: Sequence[float]) -> bool:
    exact = np.array(thresholds, np.float64)
    with np.errstate(over="ignore"):
        return bool((exact.astype(np.float32) > exact).any())
