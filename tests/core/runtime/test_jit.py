"""Numba's cache: a second process uses it, and an edit to any file of the core renews it."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from numba.core import event
from random_tables import random_table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.runtime import jit
from orangecontrib.c45.precompile import background, parts


def run(code, folder=None):
    done = subprocess.run([sys.executable, "-B", "-c", code], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_editing_a_callee_renews_its_callers(tmp_path):
    package = tmp_path / "little"
    for folder in ("runtime", "growing"):
        (package / folder).mkdir(parents=True)
    shutil.copytree(
        Path(jit.__file__).parent, package / "runtime", dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "caller.py").write_text(
        "from .runtime.jit import kernel\nfrom .growing.callee import answer\n@kernel\ndef ask(): return answer()\n"
    )
    code = "from little import caller; from little.runtime import jit; print(jit.is_compiled(caller.ask), caller.ask())"
    callee = "from ..runtime.jit import helper\n@helper\ndef answer():\n    return {}\n"
    for value, expected in [(1, ["False", "1"]), (1, ["True", "1"]), (2, ["False", "2"])]:
        (package / "growing" / "callee.py").write_text(callee.format(value))
        assert run(code, tmp_path) == expected


def test_kernels_run_uncached_where_no_folder_is_writable():
    namespace = {}
    exec(compile("def double(x):\n    return 2 * x", str(Path(os.devnull) / "nowhere.py"), "exec"), namespace)
    assert jit.kernel(namespace["double"])(21) == 42


@pytest.fixture(params=["kernel", "pointer"])
def start_process(request, tmp_path, monkeypatch):
    """Decorates a function afresh, as a new process would, and gives what compiles and calls it."""
    if not jit.is_enabled():
        pytest.skip("needs the compiler")
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "little.py").write_text("def double(x):\n    return 2 * x\n")

    def start():
        double = runpy.run_path(str(tmp_path / "little.py"))["double"]
        double.__globals__["__name__"] = double.__module__ = __name__  # Numba imports it when it loads the cache.
        if request.param == "kernel":
            return jit.kernel(double)
        return lambda x: jit.as_pointer(double, numba.int64(numba.int64)).ctypes(x)

    return start


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cache_file_cut_short_is_written_again(start_process, tmp_path, suffix, share):
    start_process()(1)
    [path] = tmp_path.rglob(f"*.{suffix}")
    os.truncate(path, int(share * path.stat().st_size))
    assert start_process()(21) == start_process()(21) == 42
    with event.install_recorder("numba:compile") as compilations:
        assert start_process()(4) == 8
    assert not compilations.buffer


def test_a_file_in_the_place_of_the_cache_folder(start_process, tmp_path):
    start_process()(1)
    double = start_process()
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert double(21) == 42


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_cache_folder_that_takes_no_more_files(start_process, tmp_path, monkeypatch, is_damaged):
    def refuse(*_):
        raise OSError("No space left on device")

    if is_damaged:
        start_process()(1)
        os.truncate(next(tmp_path.rglob("*.nbi")), 5)
    monkeypatch.setattr(os, "replace", refuse)
    assert start_process()(21) == 42


@pytest.mark.quick
def test_nothing_is_left_to_compile_after_a_fit():
    C45Learner()(random_table(0))
    assert background.is_compiled(parts.FOR_C45)


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="needs the compiler")
def test_a_function_that_numba_cannot_compile_is_explained():
    with pytest.raises(ValueError, match="Numba cannot compile the function '<lambda>'.*open"):
        C45Learner(pruning=lambda counts, label: float(open("price").read()))(random_table(0))  # noqa: SIM115
