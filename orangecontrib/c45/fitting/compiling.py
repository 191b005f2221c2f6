"""The first fit on a machine compiles the core. Numba does that on one core, so a second process takes a part.

While this process compiles the grower, the other compiles the simplifier and the predictor into Numba's cache. If it
fails, they are simply compiled here when they are needed.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..core.answers import answers_of
from ..core.cases import CONTINUOUS, Sample, as_values
from ..core.growing import sprout
from ..core.predict import Predictor
from ..core.runtime import jit
from ..core.runtime.progress import Progress, ignore
from ..core.simplifying import estimates
from ..core.simplifying.simplify import Plan, simplify
from ..core.tree import NODE, frozen_tree

_LONGEST_WAIT = 120


def is_compiled() -> bool:
    """False until the first fit on this machine has compiled the core."""
    return jit.is_compiled(sprout.grow_nodes)


def compile_simplifier() -> None:
    """Simplifies a tree of one leaf, and predicts with it."""
    values, one = as_values(np.full((1, 1), np.nan)), np.zeros(1, np.uint32)
    sample = Sample(values, np.array([CONTINUOUS], np.int32), 1, ("x",), one, one.astype(np.uint16), np.ones(1))
    leaf = frozen_tree(np.zeros(1, NODE), np.ones((1, 1)), np.empty(0))
    plan = Plan(estimates.error_based, estimates.error_based_parameters(0.25, sample), "largest")
    tree, _ = simplify(leaf, sample, None, plan, ignore)
    predictor = Predictor(tree, answers_of(tree))
    predictor.predict(values)
    predictor.fractions(values[0])


def _run_second_process() -> None:
    command = [sys.executable, "-P", "-c", f"import {__name__} as module; module.compile_simplifier()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=_LONGEST_WAIT)


_watcher = threading.Thread(target=_run_second_process, name="c45-compiling", daemon=True)


def start_second_process() -> None:
    # In a program that embeds Python, the executable is that program.
    if not is_compiled() and jit.has_cache(sprout.grow_nodes) and "python" in Path(sys.executable or "").name.lower():
        with suppress(RuntimeError):  # Another fit has started it.
            _watcher.start()


def wait_for_second_process(progress: Progress) -> None:
    while _watcher.is_alive():
        progress(0)
        _watcher.join(0.1)
