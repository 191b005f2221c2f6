"""The wait for a first model, with nothing compiled. A part of speed.py.

    python benchmarks/speed_first_fits.py [CHECKOUT]

By itself it prints the figures, for this checkout or for another, such as the last release.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import figures

LEARNERS = {
    "C4.5": "C45Learner",
    "Compact tree": "CompactTreeLearner",
    "Scorecard": "ScorecardLearner",
    "Rule list": "C45RulesLearner",
}
#: It then waits for what it has started, so that the next is timed alone.
FIRST_FIT = """
import time
start = time.perf_counter()
import Orange
imported = time.perf_counter()
import orangecontrib.c45
data = Orange.data.Table("heart_disease")
orangecontrib.c45.{}()(data)(data)
print(imported - start, time.perf_counter() - imported)
import contextlib, os
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
"""


def _run(checkout, cache, *arguments):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(checkout)}
    command = [sys.executable, "-P", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def measured(checkout):
    rows, imports = [], []
    for title, learner in LEARNERS.items():
        if learner not in (checkout / "orangecontrib/c45/__init__.py").read_text():  # An older release lacks it.
            continue
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = (_run(checkout, cache, "-c", FIRST_FIT.format(learner)).split() for _ in range(2))
        imports.append((float(cold[0]), float(warm[0])))
        rows.append((title, float(cold[1]), float(warm[1])))
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        _run(checkout, cache, "-m", "orangecontrib.c45.precompile")
        rows.append(("Compiling everything ahead", time.perf_counter() - start, float("nan")))
    rows.append(("Importing Orange, in the runs of C4.5", *imports[0]))
    return [{"Seconds": name, "First time ever": figures(cold), "Later": figures(warm)} for name, cold, warm in rows]


def first_fits(bench):
    bench.write_table("starting", measured(Path(__file__).parents[1]))


if __name__ == "__main__":
    print(*measured(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1]).resolve()), sep="\n")
