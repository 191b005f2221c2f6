"""Times this checkout against others, such as the last release, taking turns.

    python benchmarks/against.py FOLDER CHECKOUT [CHECKOUT ...]

FOLDER is as for speed.py. Each checkout runs in a process of its own. A figure is its least time over this one's, so
above 1 means that this checkout is the faster. Run nothing else meanwhile.
"""

import argparse
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

import pandas as pd
from measuring import take_turns, timed
from scipy.stats import gmean
from speed_peers import SETS
from workbench import Workbench

from orangecontrib.c45 import C45Learner

JOBS = ("fit", "fit on two threads", "predict")


def serve(bench):
    """Answers each line, a set and a job, with the job's seconds."""

    @cache
    def jobs(name):
        data = bench.load(name)
        model = C45Learner()(data)
        calls = [(C45Learner(n_jobs=1), data), (C45Learner(n_jobs=2), data), (model, data, model.Probs)]
        return dict(zip(JOBS, (timed(*call) for call in calls), strict=True))

    for line in sys.stdin:
        name, job = line.strip().split(" ", 1)
        print(jobs(name)[job](), flush=True)


def ask(process, name, job):
    print(name, job, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checkouts", type=Path, nargs="*")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    bench = Workbench(options.folder, None, None, Path())
    if not options.checkouts:
        return serve(bench)

    own, command = Path(__file__).parents[1], [sys.executable, __file__, options.folder]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes = {
            path: stack.enter_context(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(path)}, **pipes))
            for path in (own, *options.checkouts)
        }
        for job in JOBS:
            seconds = {}
            for name in bench.present(SETS):
                contestants = {path: partial(ask, process, name, job) for path, process in processes.items()}
                seconds[name] = take_turns(contestants, options.rounds)
            ratios = pd.DataFrame(seconds).T.pipe(lambda times: times.drop(columns=own).div(times[own], axis=0))
            ratios.loc["Geometric mean"] = ratios.apply(gmean)
            print(f"\n{job}\n{ratios.round(3)}", flush=True)


if __name__ == "__main__":
    main()
