"""The waits that a user notices: compiling, starting, small fits and cancelling. A part of speed.py."""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import scipy.sparse
from measuring import figures, take_turns, timed
from Orange.data import Table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.synthetic import quest

PROCESSES = 2


def _first_fits():
    """The seconds of this process's first fit, and then of the first of each other kind."""
    iris, heart = Table("iris"), Table("heart_disease")
    others = [
        heart,
        Table("titanic"),
        quest(40_000),
        Table.from_numpy(iris.domain, np.asfortranarray(iris.X, np.float32), iris.Y, W=np.arange(150.0)),
        Table.from_numpy(iris.domain, scipy.sparse.csr_matrix(iris.X), iris.Y),
    ]
    return {
        "Iris": timed(C45Learner(), iris)(),
        "Then five tables of other sizes, layouts and column types": sum(timed(C45Learner(), t)() for t in others),
        "Then predicting": timed(C45Learner()(heart), heart)(),
        "Then pessimistic pruning": timed(C45Learner("pep"), heart)(),
    }


def in_new_process(cache, *command):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return json.loads(
        subprocess.run([sys.executable, *command], env=environment, stdout=subprocess.PIPE, check=True).stdout
    )


def _longest_silence(data):
    """The longest time between two reports of progress, which is how long cancelling can take."""
    moments = [time.perf_counter()]
    C45Learner()(data, lambda _: moments.append(time.perf_counter()))
    return np.diff(moments).max()


def _seconds_to_stop(data, after):
    """From the moment of cancelling, which the fit learns of at its next report, until the fit has returned."""
    cancelled = time.perf_counter() + after

    def progress(_):
        if time.perf_counter() > cancelled:
            raise KeyboardInterrupt

    try:
        C45Learner()(data, progress)
    except KeyboardInterrupt:
        return time.perf_counter() - cancelled
    return 0.0


def waits(bench):
    cold, warm = [], []
    for _ in range(PROCESSES):
        with tempfile.TemporaryDirectory() as cache:
            cold.append(in_new_process(cache, __file__))
            warm.append(in_new_process(cache, __file__))

    def spread(runs, name):
        return " to ".join(figures(pick(run[name] for run in runs)) for pick in (min, max))

    rows = [{"Seconds": name, "First time ever": spread(cold, name), "Later": spread(warm, name)} for name in cold[0]]
    bench.write_table("starting", rows)

    small = take_turns({"iris": timed(C45Learner(), Table("iris"))}, rounds=200)["iris"]
    data = quest(1_000_000, 7, class_share=0.1)
    stops = [_seconds_to_stop(data, after) for after in np.linspace(0, timed(C45Learner(), data)(), 10, endpoint=False)]
    found = {
        "One more fit of Iris": small,
        "A million rows: the longest time between reports of progress": _longest_silence(data),
        "A million rows: the slowest of ten stops after cancelling": max(stops),
    }
    bench.write_table("waits", [{"What": name, "ms": figures(1000 * each)} for name, each in found.items()])


if __name__ == "__main__":
    print(json.dumps(_first_fits()))
