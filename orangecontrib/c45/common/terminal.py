"""A line that tells a script's user how far a long job is."""

import sys
import time
from typing import Self


class StatusLine:
    """A terminal or a notebook sees it change, and then go. A log gets it once, if it `is_logged`."""

    def __init__(self, text: str, quiet_seconds: float = 0, is_logged: bool = True) -> None:
        self._text, self._quiet_seconds, self._is_logged = text, quiet_seconds, is_logged
        self._is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._start, self._shown = time.monotonic(), ""

    def __enter__(self) -> Self:
        return self

    def show(self, share: float) -> None:
        seconds = time.monotonic() - self._start
        line = f"{self._text}: {share:4.0%} after {seconds:.0f} s"
        if not sys.stderr or seconds < self._quiet_seconds or line == self._shown:
            return
        if self._is_watched:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self._shown = line
        elif self._is_logged:
            print(f"{self._text}.", file=sys.stderr, flush=True)
            self._is_logged = False

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)
