"""How the loops are compiled: lazily, cached on disk, without the GIL, and without allocating.

Every kernel keeps these rules.

- It does not recurse. A cached recursive function can crash the next process, and threads have small stacks.
- It does not allocate. Python owns all memory, so it can refuse a job that is too large before anything is lost.
- It returns to Python after some hundredths of a second. Only there can progress be shown, or a fit cancelled.
- It has no parallel loops. Numba's own threads abort the process when two fits overlap, as in Test and Score.
- It checks no bounds, which would slow the inner loops. `stored` checks a stored tree before a kernel sees it.
- It takes one set of types. Each other width, layout or writability of an argument would be compiled anew.
- If it is `tiered`, it never mixes `np.uint64` with a signed number. In a thread, NumPy 2.1.0 makes a float of that.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from . import linking
from .disk_cache import CACHE_FAULTS, cache_files, cached, empty_cache
from .interpreting import interpreted

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba compiles a helper again for each literal argument, and for each width of integer. These two spare it that.
ZERO = cast(int, np.int64(0))
wide = cast(Callable[[Any], int], np.int64)


def _if_known(**options: Any) -> dict[str, Any]:
    """Those of Numba's private options that it still has. They only save time."""
    known = getattr(getattr(numba.njit(lambda: None), "targetdescr", None), "options", None)
    return {name: value for name, value in options.items() if hasattr(known, name)}


# Turning `_nrt` off drops the reference counts of arrays, so that passing a record of them is free.
_OPTIONS = {"nogil": True, "error_model": "numpy"} | _if_known(_nrt=False, no_cfunc_wrapper=True)
_KERNEL = _OPTIONS | linking.FOR_KERNELS
# Unless it is told otherwise, a helper is inlined because its first caller is.
_CALLED = _OPTIONS | _if_known(no_cpython_wrapper=True, forceinline=False) | linking.FOR_CALLED
_INLINED = _CALLED | _if_known(forceinline=True) | linking.FOR_INLINED


#: A job of more rows, or of more nodes, waits for the compiler.
MOST_INTERPRETED = 5_000
#: So does a kernel that has run as Python for so many seconds, as in a long study.
_PATIENCE = 20
#: Whether a kernel that is not compiled yet is compiled here and now.
compiles_here = ContextVar("compiles_here", default=False)
#: Each is told of a kernel that is not compiled yet, and whether the job must wait for it.
on_demand: list[Callable[[Any, bool], None]] = []


@dataclass(frozen=True)
class Pointer:
    """One of the core's functions as an argument of a kernel."""

    function: Callable[..., Any]
    signature: Any

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def _longest(*arguments: Any) -> int:
    lengths = (
        _longest(*each) if isinstance(each, tuple) else len(each) for each in arguments if hasattr(each, "__len__")
    )
    return max(lengths, default=0)


class _Kernel:
    """Numba's dispatcher, replaced by another if its cache is damaged or can no longer be written."""

    def __init__(self, function: Callable[..., Any], size: Callable[..., int] | None) -> None:
        self._function, self._size, self._mending = function, size, threading.Lock()
        self._is_ready, self._seconds_as_python = False, 0.0
        self._compiled = cached(numba.njit, function, **_KERNEL)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)

    def __call__(self, *arguments: Any) -> Any:
        if not (self._is_ready or compiles_here.get() or is_compiled(self)):
            must_wait = (
                not self._size or self._size(*arguments) > MOST_INTERPRETED or self._seconds_as_python > _PATIENCE
            )
            for listener in on_demand:
                listener(self, must_wait)
            if not must_wait:
                return self._run_as_python(*arguments)
        self._is_ready = True
        return self._run(
            *(as_pointer(each.function, each.signature) if type(each) is Pointer else each for each in arguments)
        )

    def _run_as_python(self, *arguments: Any) -> Any:
        started = time.thread_time()
        with np.errstate(all="ignore"):  # as in compiled code
            result = interpreted(self._function)(*arguments)
        self._seconds_as_python += time.thread_time() - started
        return result

    def _run(self, *arguments: Any) -> Any:
        try:
            return self._compiled(*arguments)
        except CACHE_FAULTS:
            pass
        with self._mending:
            with suppress(*CACHE_FAULTS):  # Only the saving may have failed, or another thread has mended it.
                return self._compiled(*arguments)
            try:
                empty_cache(self._function)
                self._compiled = cached(numba.njit, self._function, **_KERNEL)
                return self._compiled(*arguments)
            except CACHE_FAULTS:
                self._compiled = numba.njit(self._function, **_KERNEL)
            return self._compiled(*arguments)


def kernel(function: Function) -> Function:
    """A compiled function that Python calls, and that no other kernel does."""
    return cast(Function, _Kernel(function, None)) if is_enabled() else function


def tiered(function: Function, size: Callable[..., int] = _longest) -> Function:
    """A kernel that runs small jobs as Python until it has been compiled. `size` measures one by its arguments."""
    return cast(Function, _Kernel(function, size)) if is_enabled() else function


def helper(function: Function, **options: Any) -> Function:
    """A compiled function that only kernels call. Leaving out its Python wrapper saves compiling time."""
    return cast(Function, numba.njit(function, **_CALLED, **options))


def fused(function: Function) -> Function:
    """A helper in which a product and a sum may be one instruction. Its last bits then depend on the processor."""
    return helper(function, fastmath={"contract"})


def inlined(function: Function) -> Function:
    """A helper that runs so often that a call would cost more than its work."""
    return cast(Function, numba.njit(function, **_INLINED))


def expanded(function: Function) -> Function:
    """A helper that returns a slice. Without reference counts Numba allows that only if it is pasted in."""
    return cast(Function, numba.njit(inline="always")(function))


def is_enabled() -> bool:
    return not numba.config.DISABLE_JIT


@cache
def as_pointer(function: Function, signature: Any) -> Function:
    """One of the core's functions in a form that a kernel can take as an argument and still be cached."""
    if not is_enabled():
        return function
    try:
        return cached(numba.cfunc, function, signature, error_model="numpy")
    except CACHE_FAULTS:
        with suppress(OSError):  # The next process can then fill it again.
            empty_cache(function)
        return numba.cfunc(signature, error_model="numpy")(function)


def has_cache(compiled: Any) -> bool:
    return is_enabled() and compiled.stats.cache_path is not None


def is_compiled(compiled: Any) -> bool:
    """Whether a kernel can run without a long wait, because it is in memory or in the cache."""
    if not is_enabled() or compiled.signatures:
        return True
    files = cache_files(Path(compiled.stats.cache_path), compiled.py_func) if has_cache(compiled) else []
    return any(path.suffix == ".nbi" for path in files)
