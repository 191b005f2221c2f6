"""Runs a kernel's own source as plain Python, so that a small job need not wait for the compiler."""

import threading
from collections.abc import Callable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

_CORE = __name__.rsplit(".", 2)[0]
#: Python is so many times as slow, and must still return in time to be cancelled.
_SLOWER = 200

#: By module, a copy of its names in which every compiled function is a plain one.
_namespaces: dict[str, dict[str, Any]] = {}
_copying = threading.RLock()


def interpreted(function: Any) -> Callable[..., Any]:
    """A copy of the function that calls such copies of its helpers."""
    with _copying:
        return FunctionType(function.__code__, _namespace(function.__globals__), function.__name__)


def _namespace(names: dict[str, Any]) -> dict[str, Any]:
    if names["__name__"] not in _namespaces:
        copy = _namespaces[names["__name__"]] = dict(names)
        for name, value in names.items():
            if isinstance(value, ModuleType):
                copy[name] = SimpleNamespace(**_namespace(vars(value))) if value.__name__.startswith(_CORE) else value
            elif hasattr(value, "py_func"):
                copy[name] = interpreted(value.py_func)
        if "BUDGET" in copy:
            copy["BUDGET"] //= _SLOWER
    return _namespaces[names["__name__"]]
