"""Compiles the whole add-on for this computer, so that nobody waits for a first model."""

import argparse
import sys
import time

from ..core.runtime import jit
from ..core.runtime.progress import ignore
from . import background
from .parts import ALL, GROWER


def main() -> None:
    argparse.ArgumentParser("python -m orangecontrib.c45.precompile", description=__doc__).parse_args()
    if not jit.is_enabled():
        sys.exit("Numba is switched off by NUMBA_DISABLE_JIT, so nothing can be compiled.")
    if not jit.has_cache(GROWER.kernel):
        sys.exit("No folder for the compiled code is writable. Set NUMBA_CACHE_DIR to one that is.")
    started = time.monotonic()
    print("Compiling for this computer. The first time, this takes under a minute.", flush=True)
    background.watcher.set(ignore)
    background.start(ALL)
    for part in ALL:
        background.wait([part], ignore)
        part.compile_here()  # This shows that the part loads, or else raises what the other process has met.
        print(f"  Ready: {part.name}", flush=True)
    print(f"Done in {time.monotonic() - started:.0f} s.")
    print(f"The code is kept in folders such as {GROWER.kernel.stats.cache_path}")


if __name__ == "__main__":
    main()
