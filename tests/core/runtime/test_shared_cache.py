"""What one account has compiled, another uses without writing to it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from orangecontrib.c45.core.runtime import jit

pytestmark = [
    pytest.mark.skipif(not jit.is_enabled(), reason="needs the compiler"),
    pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root, to be a second account"),
]

LOOPS = """
from .runtime.jit import kernel

@kernel
def double(x):
    return 2 * x

def triple(x):
    return 3 * x
"""

# The libraries are loaded first, since Python itself may be in a folder that only root can read.
USE = """
import os, pwd, sys, numba
from numba.core import event
numba.njit(lambda: 0)(), numba.cfunc("int64()")(lambda: 0)
import hashlib, shutil, tempfile
os.setuid(pwd.getpwnam(sys.argv[1]).pw_uid)
with event.install_recorder("numba:compile") as compilations:
    from little import loops
    from little.runtime import jit
    was_ready = jit.is_compiled(loops.double)
    results = loops.double(21), jit.as_pointer(loops.triple, numba.int64(numba.int64)).ctypes(2)
print(was_ready, len(compilations.buffer) > 0, *results, numba.config.CACHE_DIR == os.getenv("NUMBA_CACHE_DIR", ""))
"""
COMPILES, LOADS = "False True 42 6 True", "True False 42 6 True"


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:  # Pytest's own are closed to other accounts.
        folder = Path(name)
        folder.chmod(0o755)
        for each in ("little/runtime", "home", "temporary"):
            (folder / each).mkdir(parents=True)
        shutil.copytree(
            Path(jit.__file__).parent,
            folder / "little" / "runtime",
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        (folder / "little" / "loops.py").write_text(LOOPS)
        shutil.chown(folder / "temporary", "nobody")
        yield folder


def use(folder, account, shared):
    kept = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    env = kept | {"HOME": str(folder / "home"), "TMPDIR": str(folder / "temporary")}
    env |= {"NUMBA_CACHE_DIR": str(folder / shared)} if shared else {}
    command = [sys.executable, "-B", "-c", USE, account]
    done = subprocess.run(command, cwd=folder, env=env, umask=0o022, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("shared", ["shared", None], ids=["NUMBA_CACHE_DIR", "the add-on's folder"])
@pytest.mark.parametrize("has_home", [True, False])
def test_a_second_account_needs_only_to_read(folder, shared, has_home):
    if has_home:
        shutil.chown(folder / "home", "nobody")
    assert use(folder, "root", shared) == COMPILES
    assert use(folder, "nobody", shared) == LOADS
    assert not any((folder / "temporary").iterdir())


def test_a_second_account_mends_its_own_copy_of_a_damaged_file(folder):
    shutil.chown(folder / "home", "nobody")
    use(folder, "root", "shared")
    os.truncate(next((folder / "shared").rglob("*double*.nbc")), 10)
    assert use(folder, "nobody", "shared") == "True True 42 6 True"
    assert use(folder, "nobody", "shared") == LOADS
