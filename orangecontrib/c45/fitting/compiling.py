"""The first fit on a machine compiles the core. Numba does that on one core, so a second process takes a part.

While this process compiles the grower, the other compiles the simplifier and the predictor, or the compact tree's
search, into Numba's cache. If it fails, they are simply compiled here when they are needed.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..core.answers import answers_of
from ..core.cases import CONTINUOUS, Sample, as_values
from ..core.growing import nodes
from ..core.predict import Predictor
from ..core.runtime import jit
from ..core.runtime.progress import Progress, ignore
from ..core.searching import moves
from ..core.searching.climber import Climber
from ..core.searching.problem import Problem
from ..core.searching.teaching import taught
from ..core.simplifying import estimates
from ..core.simplifying.simplify import Plan, simplify
from ..core.sparse import cells_of
from ..core.tree import NODE, frozen_tree

_LONGEST_WAIT = 120


def is_compiled(with_search: bool = False) -> bool:
    """False until the first fit on this machine has compiled C4.5, and the first compact tree its search."""
    return jit.is_compiled(nodes.grow_nodes) and (not with_search or jit.is_compiled(moves.examine))


def _sample_of(values: list[float], labels: list[int]) -> Sample:
    rows, n_values = np.arange(len(values), dtype=np.uint32), np.array([CONTINUOUS], np.int32)
    matrix = as_values(np.reshape(values, (-1, 1)))
    return Sample(matrix, n_values, max(labels) + 1, ("x",), rows, np.array(labels, np.uint16), np.ones(len(rows)))


def compile_simplifier() -> None:
    """Simplifies a tree of one leaf, and predicts with it."""
    sample = _sample_of([np.nan], [0])
    values = sample.values
    leaf = frozen_tree(np.zeros(1, NODE), np.ones((1, 1)), np.empty(0))
    plan = Plan(estimates.error_based, estimates.error_based_parameters(0.25, sample), "largest")
    tree, _ = simplify(leaf, sample, None, plan, ignore)
    predictor = Predictor(tree, answers_of(tree))
    predictor.predict(values)
    predictor.fractions(values[0])


def compile_search() -> None:
    """Makes each move on a table of two rows, which is posed by hand because ranking is the other process's part."""
    sample, codes = _sample_of([0, 1], [0, 1]), np.array([[1], [2]], np.uint32)
    problem = Problem(
        cells_of(codes), np.array([2], np.int64), np.zeros(1, bool), np.array([0, 3], np.int64), np.zeros(2), 1.0, 1
    )
    climber = Climber(problem, sample, lambda: None)
    climber.grow(1)
    climber.refit(1)
    climber.shrink(1)
    taught(sample, problem, 0, lambda: None)


class SecondProcess:
    """Runs one of this module's functions, once, unless its kernel is compiled."""

    def __init__(self, function: Callable[[], None], kernel: Any) -> None:
        self._kernel, self._code = kernel, f"import {__name__} as module; module.{function.__name__}()"
        self._watcher = threading.Thread(target=self._run, name="c45-compiling", daemon=True)

    def start(self) -> None:
        # In a program that embeds Python, the executable is that program.
        is_python = "python" in Path(sys.executable or "").name.lower()
        if not jit.is_compiled(self._kernel) and jit.has_cache(self._kernel) and is_python:
            with suppress(RuntimeError):  # Another fit has started it.
                self._watcher.start()

    def wait(self, progress: Progress) -> None:
        while self._watcher.is_alive():
            progress(0)
            self._watcher.join(0.1)

    def _run(self) -> None:
        command = [sys.executable, "-P", "-c", self._code]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=_LONGEST_WAIT)


SIMPLIFIER = SecondProcess(compile_simplifier, nodes.grow_nodes)
SEARCH = SecondProcess(compile_search, moves.examine)
