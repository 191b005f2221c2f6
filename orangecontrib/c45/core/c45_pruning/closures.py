"""What a function reads from outside itself. Numba freezes that, so a change to any of it needs a new compilation."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

_PLAIN = (int, float, complex, str, bytes, np.generic, np.ndarray)


class Closure:
    def __init__(self, function: Callable[..., Any]) -> None:
        #: The compiled functions that it calls, each after those that it calls in turn.
        self.helpers: list[Any] = []
        self._values: list[Any] = []
        self._visited: set[tuple[int, tuple[str, ...]]] = set()
        self._add_function(function)
        #: Differs whenever one of the values does.
        self.digest = hashlib.sha256(pickle.dumps(self._values)).digest()

    def _add_function(self, function: Any) -> None:
        names = tuple(sorted(_names_in(function.__code__)))
        values = [function.__globals__.get(name) for name in names]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The variable has no value yet.
                values.append(cell.cell_contents)
        self._add((*values, function.__defaults__), names)

    def _add(self, value: Any, names: tuple[str, ...]) -> None:
        if isinstance(value, tuple):
            self._values.append(len(value))
            for item in value:
                self._add(item, names)
            return
        self._values.append(value if isinstance(value, _PLAIN) else id(value))
        if isinstance(value, ModuleType) and self._is_new(value, names):
            # Any name in the code may be read from any module, also through a local variable.
            self._add(tuple(map(vars(value).get, names)), names)
        elif is_jitted(value) and self._is_new(value, ()):
            self._add_function(value.py_func)
            self.helpers.append(value)

    def _is_new(self, value: Any, names: tuple[str, ...]) -> bool:
        is_new = (id(value), names) not in self._visited
        self._visited.add((id(value), names))
        return is_new


def _names_in(code: CodeType) -> set[str]:
    """Of globals and attributes, also in inner functions and comprehensions."""
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if isinstance(each, CodeType)))
