"""How the loops are compiled: lazily, cached on disk, without the GIL, and without allocating.

Every kernel keeps these rules.

- It does not recurse. A cached recursive function can crash the next process, and threads have small stacks.
- It does not allocate. Python owns all memory, so it can refuse a job that is too large before anything is lost.
- It returns to Python after some hundredths of a second. Only there can progress be shown, or a fit cancelled.
- It has no parallel loops. Numba's own threads abort the process when two fits overlap, as in Test and Score.
- It checks no bounds, which would slow the inner loops. `stored` checks a stored tree before a kernel sees it.
- It takes one set of types. Each other width, layout or writability of an argument would be compiled anew.
"""

import hashlib
import pickle
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name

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
_HELPER_OPTIONS, _INLINING = _OPTIONS | _if_known(no_cpython_wrapper=True), _if_known(forceinline=True)

#: What Numba lets through from a cache that it cannot read or write. No kernel raises these, so none has begun to run.
_CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)
#: Held while Numba's setting may name the temporary folder.
_choosing_folder = threading.RLock()


def digest_of(folder: Path) -> str:
    """A short name for all the sources in a folder and below it, for the compiler and for the processor.

    Numba itself ignores what another version or processor has cached, but `is_compiled` goes by the files' names.
    """
    sources = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    compiler = f"{numba.__version__} {numba.config.CPU_NAME or get_host_cpu_name()}"
    return hashlib.sha256(sources + compiler.encode()).hexdigest()[:12]


_DIGEST = digest_of(Path(__file__).parents[1]) + ("checked" if numba.config.BOUNDSCHECK else "")


def _cached(compiler: Callable[..., Any], function: Callable[..., Any], *signature: Any, **options: Any) -> Any:
    # Numba looks only at a function's own file, and would keep stale code when a callee elsewhere changes.
    function.__qualname__ = f"{function.__name__}_{_DIGEST}"
    with _choosing_folder:
        chosen = numba.config.CACHE_DIR
        try:
            with suppress(OSError):
                _copy_shared_code(function)
            return compiler(*signature, cache=_own_folder(function) is not None, **options)(function)
        finally:
            numba.config.CACHE_DIR = chosen


def _own_folder(function: Callable[..., Any]) -> Path | None:
    """Where Numba keeps the function's code: the first of its folders that this account can write to."""
    try:
        return Path(numba.njit(cache=True)(function).stats.cache_path)
    except RuntimeError:
        return None


def _cache_files(folder: Path, function: Callable[..., Any]) -> list[Path]:
    """The function's code in a folder, and last its index."""
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    return sorted(folder.glob(f"*.{function.__qualname__}-*.{python}*.nb[ci]"))


def _copy_shared_code(function: Callable[..., Any]) -> None:
    """Numba reads only a folder that it can write to, so what another account has compiled is copied to one.

    To share a writable folder instead would let each account run code as the others, since the files are pickles.
    """
    own, beside, chosen = _own_folder(function), Path(function.__code__.co_filename).parent, numba.config.CACHE_DIR
    shared = list(Path(chosen).glob(f"{beside.name}_*")) if chosen else [beside / "__pycache__"]
    if own in shared or (own and _cache_files(own, function)):
        return
    files = [path for folder in shared for path in _cache_files(folder, function)]
    if files and own is None:  # The account has no home.
        numba.config.CACHE_DIR = _temporary_folder().name
        own = _own_folder(function)
    if own:
        for path in files:
            shutil.copyfile(path, own / path.name)


@cache
def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="c45-", ignore_cleanup_errors=True)


def _empty_cache(function: Callable[..., Any]) -> None:
    # With nothing to compile again, this only writes a blank index.
    _cached(numba.njit, function).recompile()


class _Kernel:
    """Numba's dispatcher, replaced by another if its cache is damaged or can no longer be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._mending = function, threading.Lock()
        self._compiled = _cached(numba.njit, function, **_OPTIONS)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self._compiled(*arguments)
        except _CACHE_FAULTS:
            pass
        with self._mending:
            with suppress(*_CACHE_FAULTS):  # Only the saving may have failed, or another thread has mended it.
                return self._compiled(*arguments)
            try:
                _empty_cache(self._function)
                self._compiled = _cached(numba.njit, self._function, **_OPTIONS)
                return self._compiled(*arguments)
            except _CACHE_FAULTS:
                self._compiled = numba.njit(self._function, **_OPTIONS)
            return self._compiled(*arguments)


def kernel(function: Function) -> Function:
    """A compiled function that Python calls, and that no other kernel does."""
    return cast(Function, _Kernel(function)) if is_enabled() else function


def helper(function: Function, **options: Any) -> Function:
    """A compiled function that only kernels call. Leaving out its Python wrapper saves compiling time."""
    return cast(Function, numba.njit(function, **_HELPER_OPTIONS, **options))


def fused(function: Function) -> Function:
    """A helper in which a product and a sum may be one instruction. Its last bits then depend on the processor."""
    return helper(function, fastmath={"contract"})


def inlined(function: Function) -> Function:
    """A helper that runs so often that a call would cost more than its work."""
    return helper(function, **_INLINING)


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
        return _cached(numba.cfunc, function, signature, error_model="numpy")
    except _CACHE_FAULTS:
        with suppress(OSError):  # The next process can then fill it again.
            _empty_cache(function)
        return numba.cfunc(signature, error_model="numpy")(function)


def has_cache(compiled: Any) -> bool:
    return is_enabled() and compiled.stats.cache_path is not None


def is_compiled(compiled: Any) -> bool:
    """Whether a kernel can run without a long wait, because it is in memory or in the cache."""
    if not is_enabled() or compiled.signatures:
        return True
    files = _cache_files(Path(compiled.stats.cache_path), compiled.py_func) if has_cache(compiled) else []
    return any(path.suffix == ".nbi" for path in files)
