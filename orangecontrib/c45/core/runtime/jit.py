"""How the loops are compiled: lazily, cached on disk, without the GIL, and without allocating."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from .fragments import FragmentCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Python owns all memory, so the kernels need no reference counts, and passing a record of arrays is free.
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
    compiled = numba.njit(
        function, pipeline_class=FragmentCompiler, no_cpython_wrapper=True, forceinline=inline, **_OPTIONS
    )
    if is_enabled():
        # Numba would compile it again for each constant argument and each width of integer.
        resolve = compiled.get_call_template
        compiled.get_call_template = lambda types, keywords: resolve(tuple(map(_widened, types)), keywords)
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)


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
