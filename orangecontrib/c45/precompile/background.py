"""Has other processes compile into Numba's cache. This one stays responsive, and can cancel or exit at any moment.

They finish their work even if this one ends first, so that the next run gains from it. Whatever goes wrong with them
costs only time: what is not in the cache is compiled here when it is needed.
"""

import atexit
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ..common.checks import thread_count
from ..common.terminal import StatusLine
from ..core.c45_growing.nodes import job_size
from ..core.runtime import jit
from ..core.runtime.progress import Progress, ignore
from . import worker
from .parts import ALL, FOR_C45, Part, part_of

#: The grower takes a third of all the time, so that more processes would gain little.
_MOST_PROCESSES = 2
_LONGEST_WAIT = 600
#: On Windows it opens no console, and gives way to other programs.
_QUIETLY = sum(getattr(subprocess, name, 0) for name in ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS"))
#: It gives way to the fit that runs meanwhile. The package's own start would import Orange, which it does not need.
_SCRIPT = f"""
import os, sys, types
if hasattr(os, "nice"):
    os.nice(10)
package = sys.modules["{__name__.rsplit(".", 2)[0]}"] = types.ModuleType("c45")
package.__path__ = [sys.argv.pop(1)]
from {worker.__name__} import main
main()
"""
#: A widget's task sets this to be told how far compiling is. A script gets a line of text.
watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)

_lock, _loading = threading.Lock(), threading.Lock()
#: The parts that a process has been started for, those that need no more waiting, and those that are being loaded.
_started: set[Part] = set()
_settled: set[Part] = set()
_loaded: set[Part] = set()
_processes: list["subprocess.Popen[bytes]"] = []


def is_compiled(parts: Sequence[Part]) -> bool:
    """Whether those parts can run without a long wait."""
    return all(jit.is_compiled(part.kernel) and not worker.is_at_work_on(part) for part in parts)


def awaited(parts: Sequence[Part], shape: tuple[int, ...]) -> list[Part]:
    """Those that a fit of a table of that shape cannot do without."""
    return [part for part in parts if part not in FOR_C45 or job_size(*shape) > jit.MOST_INTERPRETED]


def prepare(parts: Sequence[Part], shape: tuple[int, ...], progress: Progress) -> None:
    """Before a fit."""
    if not _settled.issuperset(parts):
        start(parts)
        wait(awaited(parts, shape), progress)


def start_all(first: Sequence[Part]) -> None:
    """Returns at once. Those parts come first, and are then loaded here. The others follow."""
    start([*first, *(part for part in ALL if part not in first)])
    if unloaded := [part for part in first if part not in _loaded]:
        _loaded.update(unloaded)
        threading.Thread(target=_load, args=[unloaded], name="loading-c45", daemon=True).start()


def _load(parts: Sequence[Part]) -> None:
    """Reading the code from the cache would add about a second to the first fit."""
    watcher.set(ignore)
    for part in parts:
        wait([part], ignore)
        with _loading:
            if is_compiled([part]):
                part.compile_here()


def start(parts: Sequence[Part]) -> None:
    with _lock:
        new = [part for part in parts if part not in _started]
        _started.update(new)
        _settled.update(part for part in new if is_compiled([part]))
        names = [each.name for each in new if each not in _settled and jit.has_cache(each.kernel)]
        n_free = sum(each.name in names and not worker.is_at_work_on(each) for each in new)
        if "python" not in Path(sys.executable or "").name.lower():  # A program that embeds Python is the executable.
            return
        for _ in range(min(_MOST_PROCESSES, thread_count(-1), n_free)):
            with suppress(OSError):
                _processes.append(_new_process(names))


def _new_process(names: list[str]) -> "subprocess.Popen[bytes]":
    """It holds none of this one's streams and folders, so that nobody who waits for those waits for it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SCRIPT, Path(__file__).parents[1], *names],
        env=os.environ | _settings(),
        cwd=sys.prefix,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,  # Ctrl+C is not meant for it.
        creationflags=_QUIETLY,
    )


def _settings() -> dict[str, str]:
    cache = {name: os.path.abspath(path) for name in ["NUMBA_CACHE_DIR"] if (path := os.environ.get(name))}
    return cache | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING": "1",  # Numba words an error for every signature that it rules out.
    }


def wait(parts: Sequence[Part], progress: Progress) -> None:
    """Until the parts are compiled, or nobody is left to compile them."""
    parts, deadline = [part for part in parts if part not in _settled], time.monotonic() + _LONGEST_WAIT
    with StatusLine("Orange3-C45 is compiling for this computer, which it does once") as line:
        left = parts
        while left := [part for part in left if not is_compiled([part])]:
            (watcher.get() or line.show)(1 - sum(1 - worker.share_done(part) for part in left) / len(parts))
            progress(0)
            is_coming = any(each.poll() is None for each in _processes) or any(map(worker.is_at_work_on, left))
            if not is_coming or time.monotonic() > deadline:
                break
            time.sleep(0.1)
    _settled.update(parts)


def _demand(kernel: Any, must_wait: bool) -> None:
    if part := part_of(kernel):
        start([part])
        wait([part] * must_wait, ignore)


jit.on_demand.append(_demand)
atexit.register(_loading.acquire, timeout=5)  # Python must not take Numba apart under a thread that is using it.
