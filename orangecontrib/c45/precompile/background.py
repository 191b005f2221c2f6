"""Has other processes compile into Numba's cache. This one stays responsive, and can cancel or exit at any moment.

Whatever goes wrong with them costs only time: what is not in the cache is compiled here when it is first called.
"""

import atexit
import gc
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..common.checks import thread_count
from ..core.runtime import jit
from ..core.runtime.progress import Progress, ignore
from .parts import ALL, Part

#: The grower takes as long as several other parts, so that more processes would gain little.
_MOST_PROCESSES = 2
_LONGEST_WAIT = 600

_lock = threading.Lock()
_waiting: list[Part] = []
_running: set[Part] = set()
#: The parts that need no more thought: they are compiled, or another process has tried.
_settled: set[Part] = set()
#: The parts that this process has been asked to load, and a lock that is held while it does.
_loaded: set[Part] = set()
_loading = threading.Lock()
_watchers: list[threading.Thread] = []
_processes: list["subprocess.Popen[str]"] = []


def is_compiled(parts: Sequence[Part]) -> bool:
    """Whether those parts can run without a long wait."""
    return all(part not in _running and jit.is_compiled(part.kernel) for part in parts)


def start_all(first: Sequence[Part]) -> None:
    """Returns at once. Those parts come first, and are then loaded here. The others follow."""
    start([*first, *(part for part in ALL if part not in first)])
    if unloaded := [part for part in first if part not in _loaded]:
        _loaded.update(unloaded)
        threading.Thread(target=_load, args=[unloaded], name="loading-c45", daemon=True).start()


def _load(parts: Sequence[Part]) -> None:
    """Reading the code from the cache would add about a second to the first fit."""
    for part in parts:
        wait([part], ignore)
        with _loading:
            if is_compiled([part]):
                part.rehearse()


def prepare(parts: Sequence[Part], threads: int, progress: Progress) -> None:
    """Before a fit. One that keeps to a single thread starts no process, and only waits for those at work."""
    if not _settled.issuperset(parts):
        start([part for part in parts if threads > 1 or part in _waiting])
        wait(parts, progress)


def start(parts: Sequence[Part], even_if_compiled: bool = False) -> None:
    """Puts the parts at the front of the queue."""
    # In a program that embeds Python, the executable is that program.
    is_python = "python" in Path(sys.executable or "").name.lower()
    with _lock:
        for part in reversed(parts):
            if part in _running or part in _settled:
                continue
            if part in _waiting:
                _waiting.remove(part)
            if is_python and jit.has_cache(part.kernel) and (even_if_compiled or not jit.is_compiled(part.kernel)):
                _waiting.insert(0, part)
            else:
                _settled.add(part)
        while len(_watchers) < min(_MOST_PROCESSES, thread_count(-1), len(_waiting) + len(_running)):
            _watchers.append(threading.Thread(target=_watch, name="c45-compiling", daemon=True))
            _watchers[-1].start()


def wait(parts: Sequence[Part], progress: Progress) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT
    while time.monotonic() < deadline:
        with _lock:
            # A forked process has the queue, but none of the threads.
            if _running.union(_waiting).isdisjoint(parts) or not any(each.is_alive() for each in _watchers):
                return
        progress(0)
        time.sleep(0.05)


def _watch() -> None:
    """Hands one process part after part, until the queue is empty."""
    process = None
    while part := _next_part():
        with suppress(OSError):
            process = process or _new_process()
            assert process.stdin and process.stdout
            print(part.name, file=process.stdin, flush=True)
            any(line.strip() == part.name for line in process.stdout)  # Reads up to the answer, or to the end.
        with _lock:
            _running.remove(part)
            _settled.add(part)
    if process:
        with suppress(OSError):
            process.communicate()


def _next_part() -> Part | None:
    with _lock:
        if not _waiting:
            _watchers.remove(threading.current_thread())
            return None
        _running.add(_waiting[0])
        return _waiting.pop(0)


def _new_process() -> "subprocess.Popen[str]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as module; module.serve()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    _processes.append(process)
    return process


def serve() -> None:
    """In the other process: compiles each part that is named to it, and answers with the name."""
    gc.freeze()  # Looking through Orange's objects again and again would take a tenth of the time.
    gc.set_threshold(100_000)
    for line in sys.stdin:
        next(part for part in ALL if part.name == line.strip()).rehearse()
        print(line.strip(), flush=True)


@atexit.register
def _stop() -> None:
    """Numba writes each file of its cache in one step, so a process can be ended at any moment."""
    with _lock:
        _waiting.clear()
    for process in _processes:
        process.kill()
    _loading.acquire(timeout=5)  # Python must not take Numba apart under a thread that is using it.
