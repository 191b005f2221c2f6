"""Seconds and bytes."""

import ctypes
import math
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

ROUNDS = 30
#: A contestant that has used so many seconds sits the later rounds out.
ALLOWANCE = 3


def timed(call, *arguments):
    """A contestant: a function that makes the call and returns its seconds."""

    def run():
        start = time.perf_counter()
        call(*arguments)
        return time.perf_counter() - start

    return run


def take_turns(contestants, rounds=ROUNDS):
    """The least seconds of each. Taking turns spreads the machine's slow spells over all of them."""
    seconds = defaultdict(list)
    for _ in range(rounds):
        for name, run in contestants.items():
            if sum(seconds[name]) < ALLOWANCE:
                seconds[name].append(run())
    return {name: min(times) for name, times in seconds.items()}


def peak_megabytes(fit, data):
    """How far a fresh process's resident memory rises while it fits, once the table and the code are loaded."""
    return seconds_and_megabytes(fit, data, max(len(data) // 2000, 1))[1] if sys.platform == "linux" else math.nan


def seconds_and_megabytes(fit, data, step=40):
    """Both from one run, on Linux. A first fit on every so many rows loads the code."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measured, fit, data, step).result()


def _measured(fit, data, step):
    fit(data[::step].copy())
    ctypes.CDLL(None).malloc_trim(0)  # Otherwise the fit could reuse freed memory unseen.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _status_bytes("VmRSS")
    seconds = timed(fit, data)()
    return seconds, (_status_bytes("VmHWM") - before) / 1e6


def _status_bytes(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def table_megabytes(data):
    return (data.X.nbytes + data.Y.nbytes) / 1e6


def figures(number):
    """Three significant digits, with no exponent."""
    if math.isnan(number):
        return "–"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number))) if number > 0 else 0}f}"
