"""Numba's cache on disk, made safe against stale code, and readable by other accounts."""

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
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_name

#: What Numba lets through from a cache that it cannot read or write. No kernel raises these, so none has begun to run.
CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)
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


def cached(compiler: Callable[..., Any], function: Callable[..., Any], *signature: Any, **options: Any) -> Any:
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


def cache_files(folder: Path, function: Callable[..., Any]) -> list[Path]:
    """The function's code in a folder, and last its index."""
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    return sorted(folder.glob(f"*.{function.__qualname__}-*.{python}*.nb[ci]"))


def _copy_shared_code(function: Callable[..., Any]) -> None:
    """Numba reads only a folder that it can write to, so what another account has compiled is copied to one.

    To share a writable folder instead would let each account run code as the others, since the files are pickles.
    """
    own, beside, chosen = _own_folder(function), Path(function.__code__.co_filename).parent, numba.config.CACHE_DIR
    shared = list(Path(chosen).glob(f"{beside.name}_*")) if chosen else [beside / "__pycache__"]
    if own in shared or (own and cache_files(own, function)):
        return
    files = [path for folder in shared for path in cache_files(folder, function)]
    if files and own is None:  # The account has no home.
        numba.config.CACHE_DIR = _temporary_folder().name
        own = _own_folder(function)
    if own:
        for path in files:
            shutil.copyfile(path, own / path.name)


@cache
def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="c45-", ignore_cleanup_errors=True)


def empty_cache(function: Callable[..., Any]) -> None:
    # With nothing to compile again, this only writes a blank index.
    cached(numba.njit, function).recompile()
