"""The waits that a user notices: small fits and cancelling. A part of speed.py."""

import time

import numpy as np
from measuring import figures, take_turns, timed
from Orange.data import Table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.synthetic import quest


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
    small = take_turns({"iris": timed(C45Learner(), Table("iris"))}, rounds=200)["iris"]
    data = quest(1_000_000, 7, class_share=0.1)
    stops = [_seconds_to_stop(data, after) for after in np.linspace(0, timed(C45Learner(), data)(), 10, endpoint=False)]
    found = {
        "One more fit of Iris": small,
        "A million rows: the longest time between reports of progress": _longest_silence(data),
        "A million rows: the slowest of ten stops after cancelling": max(stops),
    }
    bench.write_table("waits", [{"What": name, "ms": figures(1000 * each)} for name, each in found.items()])
