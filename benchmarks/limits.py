"""Checks each stated limit under a cap of 4 GB: input just below it works, and input past it is refused quickly.

    python benchmarks/limits.py [CASE ...]

Each case runs in a process of its own, on two threads. The cap is on address space, as with `ulimit -v`. Linux only.
"""

import gc
import resource
import subprocess
import sys
import time

CAP = 4 * 2**30
MOST_SECONDS_TO_REFUSE = 5


def check(name):
    """Prints the case's line of the table, and returns whether it passed."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    from limits_cases import CASES

    call, start = CASES[name](is_past=False), time.perf_counter()
    call()
    working = time.perf_counter() - start
    del call
    gc.collect()
    call, start = CASES[name](is_past=True), time.perf_counter()
    try:
        call()
    except ValueError as error:
        refusing, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"| {name} | {working:.1f} | {refusing:.1f} | {peak:.1f} | {error} |")
        return refusing < MOST_SECONDS_TO_REFUSE
    print(f"| {name} | {working:.1f} | | | Not refused |")
    return False


def main(names):
    from limits_cases import CASES, compile_core

    compile_core()
    print(
        "| Case | Seconds below | Seconds to refuse | Peak resident GB | Refusal |\n|---|--:|--:|--:|---|", flush=True
    )
    failed = [name for name in names or CASES if subprocess.run([sys.executable, __file__, "--child", name]).returncode]
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(not check(sys.argv[2]) if sys.argv[1:2] == ["--child"] else main(sys.argv[1:]))
