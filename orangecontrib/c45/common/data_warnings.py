"""How a user is told that data was not what it seemed: by a warning in a script, and by a message in a widget."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile

#: A warning points to the first caller outside these packages.
_LIBRARIES = ("orangecontrib.c45", "Orange.", "sklearn.", "joblib.", "contextlib")

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)
#: By a key that a learner hands on to its models: a function of a table's name and of what is wrong with that table.
#: Orange's own widgets show no warnings, so the widget that made a model listens here for what becomes of it.
listeners: dict[str, Callable[[str, list[str]], None]] = {}


class DataWarning(UserWarning):
    """The data or an option may not mean what it seems to. The message names the column or the cause."""


def warn(*messages: str | None) -> None:
    for message in filter(None, messages):
        if (told := _collected.get()) is None:
            warnings.warn(message, DataWarning, stacklevel=_callers_level())
        elif message not in told:
            told.append(message)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gathers what this thread tells, each message once. `warnings.catch_warnings` would disturb the other threads."""
    told: list[str] = []
    token = _collected.set(told)
    try:
        yield told
    finally:
        _collected.reset(token)


def callers() -> list[str]:
    """The modules of the calls that have led here, from the innermost out."""
    return [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe())][1:]


def is_called_by(kind: type) -> bool:
    """Whether a method of such an object has led here."""
    return any(isinstance(frame.f_locals.get("self"), kind) for frame, _ in traceback.walk_stack(None))


def _callers_level() -> int:
    return sum(1 for _ in takewhile(lambda module: module.startswith(_LIBRARIES), callers()))
