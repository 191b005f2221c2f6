"""How the loops are compiled: lazily, cached on disk, without the GIL, and without allocating.

Every kernel keeps these rules.

- It does not recurse. A cached recursive function can crash the next process, and threads have small stacks.
- It does not allocate. Python owns all memory, so it can refuse a job that is too large before anything is lost.
- It returns to Python after some hundredths of a second. Only there can progress be shown, or a fit cancelled.
- It has no parallel loops. Numba's own threads abort the process when two fits overlap, as in Test and Score.
- It checks no bounds, which would slow the inner loops. `columns` checks a stored tree before a kernel sees it.
- It takes one set of types. Each other width, layout or writability of an argument would be compiled anew.
"""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba compiles a helper again for each literal argument, and for each width of integer. These three spare it that.
ZERO, FALSE = cast(int, np.int64(0)), cast(bool, np.False_)
wide = cast(Callable[[Any], int], np.int64)

# `_nrt` is private to Numba. Turning it off drops the reference counts of arrays, so that passing a record of them is
# free. doc/libraries.md has what that buys, and tests/test_private_uses.py fails if the option goes.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def digest_of(folder: Path) -> str:
    """A short name for the state of all the sources in a folder and below it."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:12]


_DIGEST = digest_of(Path(__file__).parents[1]) + ("checked" if numba.config.BOUNDSCHECK else "")


def _cached(compiler: Callable[..., Any], function: Callable[..., Any], *signature: Any, **options: Any) -> Any:
    # Numba looks only at a function's own file, and would keep stale code when a callee elsewhere changes.
    function.__qualname__ = f"{function.__name__}_{_DIGEST}"
    try:
        return compiler(*signature, cache=True, **options)(function)
    except RuntimeError:  # No folder is writable.
        return compiler(*signature, **options)(function)


def kernel(function: Function) -> Function:
    """A compiled function that Python calls."""
    return cast(Function, _cached(numba.njit, function, **_OPTIONS))


def helper(function: Function, inline: bool = False) -> Function:
    """A compiled function that only kernels call. Leaving out its Python wrapper saves compiling time."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, forceinline=inline, **_OPTIONS))


def inlined(function: Function) -> Function:
    """A helper that runs so often that a call would cost more than its work."""
    return helper(function, inline=True)


def expanded(function: Function) -> Function:
    """A helper that returns a slice. Without reference counts Numba allows that only if it is pasted in."""
    return cast(Function, numba.njit(inline="always")(function))


def is_enabled() -> bool:
    return not numba.config.DISABLE_JIT


@cache
def as_pointer(function: Function, signature: Any) -> Function:
    """One of the core's functions in a form that a kernel can take as an argument and still be cached."""
    return _cached(numba.cfunc, function, signature, error_model="numpy") if is_enabled() else function


def has_cache(compiled: Any) -> bool:
    return compiled.stats.cache_path is not None


def is_compiled(compiled: Any) -> bool:
    """Whether a kernel can run without a long wait, because it is in memory or in the cache."""
    if not is_enabled() or compiled.signatures:
        return True
    index = f"*{compiled.py_func.__qualname__}-*.py{sys.version_info.major}{sys.version_info.minor}*.nbi"
    return has_cache(compiled) and any(Path(compiled.stats.cache_path).glob(index))
