"""The process that compiles. A lock on each part lets several, also of different programs, share the work."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from numba.core import event

from ..core.c45_pruning.closures import Closure
from ..core.runtime import jit
from .parts import ALL, Part

#: The share of a part's time that its helpers take. The rest goes on optimising them together.
_OF_HELPERS = 0.7


def _file(part: Part, suffix: str) -> Path:
    return Path(part.kernel.stats.cache_path, f"{part.kernel.py_func.__qualname__}.{suffix}")


def is_at_work_on(part: Part) -> bool:
    """Whether any process is."""
    if not jit.has_cache(part.kernel):
        return False
    try:
        with FileLock(_file(part, "lock"), timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def share_done(part: Part) -> float:
    with suppress(OSError, ValueError):
        return float(_file(part, "progress").read_text())
    return 0.0


class _Counter(event.Listener):
    def __init__(self, part: Part) -> None:
        self._path, self._helpers = _file(part, "progress"), Closure(part.kernel.py_func).helpers

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, _: Any) -> None:
        done = sum(bool(each.signatures) for each in self._helpers)
        self._path.write_text(str(_OF_HELPERS * done / len(self._helpers)))


def main() -> None:
    """Compiles the parts that the command line names, but for those that are done or that another has taken."""
    gc.freeze()  # Looking through Numba's objects again and again would take a tenth of the time.
    gc.set_threshold(100_000)
    for part in (next(each for each in ALL if each.name == name) for name in sys.argv[1:]):
        # Whoever only looks at a lock holds it for a moment too.
        with suppress(Timeout), FileLock(_file(part, "lock"), timeout=0.2):
            if not jit.is_compiled(part.kernel):
                with event.install_listener("numba:compile", _Counter(part)):
                    part.compile_here()
                _file(part, "progress").unlink(missing_ok=True)
