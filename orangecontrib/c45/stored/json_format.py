"""A model as strict JSON: the stored state of its fit, with the columns' names and categories."""

import json
import math
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta, timezone
from typing import Any, NoReturn

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, TimeVariable, Variable

from ..common import limits
from ..data.orders import ORDER, ranks_of
from .computed_columns import ColumnByName
from .versions import check_version

FORMAT = "orange3-c45-model"
#: Nodes × classes, over the grown tree, the simplified tree and the record of decisions. Loading takes 70 bytes each.
MAX_CLASS_WEIGHTS = 35_000_000
#: As Python's objects, numbers take several times their room in an array. So only this many are converted at once.
_NUMBERS_PER_PIECE = 20_000


def refuse_large(class_weights: int) -> None:
    what = "The model is too large for JSON. Nodes × classes"
    limits.refuse_past(MAX_CLASS_WEIGHTS, class_weights, what, "Keep it with Save Model (pickle).")


def to_json(
    state: Mapping[str, Any],
    domain: Domain,
    categories: Mapping[int, Sequence[str]],
    classes: Sequence[str],
    name: str,
) -> str:
    stored = _plain(state)
    attributes = [_describe(variable) for variable in domain.attributes]
    for column, variable in enumerate(domain.attributes):
        if column in categories and variable.is_discrete:
            attributes[column]["values"] = categories[column]
        if isinstance(variable.compute_value, ColumnByName):
            attributes[column]["computed"] = True
    target = _describe(own := domain.class_var)
    if own.is_discrete:
        target["values"] = classes
    elif not own.is_time and own.format_str != "%g":
        target["decimals"] = own.number_of_decimals
    document = {"format": FORMAT, "version": stored["version"], "name": name, "attributes": attributes}
    document |= {"class": target} | stored
    document["checksum"] = _checksum(document)
    pieces: list[str] = []
    for key, value in document.items():
        pieces += [",\n" if pieces else "{\n", f'"{key}": ', *_pieces(value, _as_written, list)]
    return "".join([*pieces, "\n}\n"])


def _pieces(value: Any, write: Callable[[Any], str], order: Callable[[Any], list[str]]) -> Iterator[str]:
    """The text that `write` would give for the whole value, with the keys in the given order."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        yield "{"
        for at, key in enumerate(order(value)):
            yield f"{', ' * bool(at)}{json.dumps(key)}: "
            yield from _pieces(value[key], write, order)
        yield "}"
    elif isinstance(value, list | np.ndarray) and len(value):
        width = len(value[0]) if isinstance(value[0], list | np.ndarray) else 1
        step = _NUMBERS_PER_PIECE // (width + 1) + 1
        for at in range(0, len(value), step):
            yield (", " if at else "[") + write(value[at : at + step])[1:-1]
        yield "]"
    else:
        yield write(value)


def _as_written(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=np.ndarray.tolist)


def _as_summed(value: Any) -> str:
    """With every number as a float, -0.0 as 0.0, and the keys sorted."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return json.dumps((value.astype(np.float64) + 0.0).tolist())
    content = json.dumps(value, default=np.ndarray.tolist)
    return json.dumps(json.loads(content, parse_int=float, parse_float=lambda text: float(text) + 0.0), sort_keys=True)


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity: the one becomes null, and the other the text "inf" or "-inf"."""
    if isinstance(value, np.ndarray | np.generic):
        return value if value.ndim and np.isfinite(value).all() else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else repr(value)
    return value


def _checksum(document: Mapping[str, Any]) -> int:
    """Of the content, so that another program may indent the file, sort its keys or write 50.0 as 50."""
    checksum = 0
    for piece in _pieces({key: value for key, value in document.items() if key != "checksum"}, _as_summed, sorted):
        checksum = zlib.crc32(piece.encode(), checksum)
    return checksum


def _describe(variable: Variable) -> dict[str, Any]:
    if variable.is_discrete:
        order = {} if ranks_of(variable) is None else {"order": variable.attributes[ORDER]}
        return {"name": variable.name, "type": "discrete", "values": variable.values} | order
    if not variable.is_time:
        duration = {"duration": True} if variable.attributes.get("duration") else {}
        return {"name": variable.name, "type": "continuous"} | duration
    offset = variable.timezone.utcoffset(None) or timedelta()
    shown = {"date": bool(variable.have_date), "time": bool(variable.have_time), "utc_offset": offset.total_seconds()}
    return {"name": variable.name, "type": "time"} | shown


def parse(text: str | bytes) -> dict[str, Any]:
    """The document, if it is a model of a version that can be read."""
    document = _parse(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'This JSON is not a C4.5 model: it lacks "format": "{FORMAT}".')
    check_version(document.get("version"))
    return document


def read(document: dict[str, Any], read_fit: Callable[[Mapping[str, Any], Domain], Any]) -> tuple[Any, Domain, str]:
    """The fit, the columns and the name."""
    domain = _read_domain(document)
    fit = read_fit(document, domain)
    if not isinstance(document.get("name"), str):
        _damaged("it has no name")
    if "checksum" in document and document["checksum"] != _checksum(document):
        _damaged('it does not match its checksum. If it was edited on purpose, remove "checksum"')
    return fit, domain, document["name"]


def _damaged(fault: str) -> NoReturn:
    raise ValueError(f"The stored model is damaged: {fault}.")


def _parse(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes):
        raise TypeError(f"from_json takes the text of a model file, not {type(text).__name__}. Read the file first.")
    try:
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text
        return json.loads(text, parse_constant=lambda word: _damaged(f"it holds {word}, which is not JSON"))
    except json.JSONDecodeError as error:
        content = error.doc.strip()
        if content.startswith("{") and (not content.endswith("}") or content.count("{") > content.count("}")):
            raise ValueError("The stored model is truncated: its JSON ends too early.") from None
        cause = f"{error.msg} at line {error.lineno}, column {error.colno}" if content else "it is empty"
        raise ValueError(f"The stored model is not valid JSON: {cause}.") from None
    except UnicodeDecodeError:
        raise ValueError("The stored model is not valid JSON: it is not UTF-8 text.") from None
    except RecursionError:
        raise ValueError("The stored model is damaged: its JSON is nested too deeply.") from None


def _read_domain(document: Mapping[str, Any]) -> Domain:
    if not isinstance(document.get("attributes"), list):
        _damaged("it has no list of attributes")
    *attributes, target = variables = [
        _read_column(entry) for entry in [*document["attributes"], document.get("class")]
    ]
    limits.refuse_past(limits.MAX_CLASSES, len(getattr(target, "values", ())), "The stored model has too many classes")
    if len({variable.name for variable in variables}) < len(variables):
        _damaged("two columns have one name")
    return Domain(attributes, target)


def _read_column(entry: Any) -> Variable:
    match entry:
        case {"name": ""}:
            _damaged("a column has no name")
        case {"name": str(name), "type": "continuous", "decimals": int(decimals)} if 0 <= decimals < 400:
            variable = ContinuousVariable(name, decimals)
        case {"name": str(name), "type": "continuous"}:
            variable = ContinuousVariable(name)
        case {"name": str(name), "type": "discrete", "values": list(values)}:
            if not all(isinstance(value, str) for value in values) or len(set(values)) < len(values):
                _damaged(f"the categories of {name!r} are not distinct texts")
            variable = DiscreteVariable(name, values)
            if (order := entry.get("order")) is not None:
                if not isinstance(order, list) or len(set(map(str, order))) < len(order):
                    _damaged(f"the order of {name!r} is not a list of distinct categories")
                variable.attributes[ORDER] = list(map(str, order))
        case {"name": str(name), "type": "time", "date": bool(), "time": bool(), "utc_offset": int() | float()} if (
            abs(entry["utc_offset"]) < 86_399
        ):
            variable = TimeVariable(name, have_date=int(entry["date"]), have_time=int(entry["time"]))
        case _:
            _damaged(f"a column's description is missing or malformed ({entry!r:.80})")
    if entry.get("computed"):
        variable = variable.copy(ColumnByName(variable))
    if entry.get("duration"):
        variable.attributes["duration"] = True
    if variable.is_time:
        variable.timezone = timezone(timedelta(seconds=entry["utc_offset"]))
    return variable
