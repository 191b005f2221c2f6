"""A text file as numbered lines, and errors that say where in it they arose."""

import lzma
import math
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from charset_normalizer import from_bytes
from Orange.data.io_util import Compression, open_compressed

MAX_LINE_LENGTH = 50_000_000

Line = tuple[int, str]

# The strictest comes first: nearly any bytes are valid Windows-1252.
_CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# Western words have no four accented letters in a row, and reading Chinese or Russian so would garble it unseen.
_ANOTHER_SCRIPT = re.compile(b"[\x80-\xff]{4}")
_BLANK = " \f\x1a"  # DOS programs end a file with Ctrl-Z
_FILLER = _BLANK + ",;\t"
_BLOCK_LENGTH = 2**16


class Fault(ValueError):
    """What is wrong with a piece of a file. `Source.error` adds the place."""


class FileError(ValueError):
    """A fault with its place. `line` is None if the fault is the whole file's."""

    line: int | None = None


class Source:
    def __init__(self, path: str | Path, comment: str) -> None:
        self.path = Path(path)
        self._comment = comment

    def lines(self) -> Iterator[Line]:
        """The lines with their numbers, but for comment lines and those of nothing but separators."""
        for first, block in self._blocks(self._encoding):
            suspect = _NOT_TEXT.search(block) if not block.isascii() else "\0" in block
            for number, text in enumerate(block.split("\n"), first):
                if text.lstrip(_FILLER)[:1] in ("", self._comment):
                    continue
                if suspect and _NOT_TEXT.search(text):
                    raise self._not_text(number)
                yield number, text.strip(_BLANK)

    def count_lines(self, most: int) -> int:
        """How many lines `lines` gives, many times faster than it, or some number over `most`."""
        kept = re.compile(f"\n(?=[{_FILLER}]*+[^\n{self._comment}])")
        count = 0
        for _, block in self._blocks(self._encoding):
            count += len(kept.findall("\n" + block))
            if count > most:
                break
        return count

    def error(self, line: int | None, cause: object) -> FileError:
        place = self.path.name if line is None else f"{self.path.name}, line {line}"
        error = FileError(f"{place}: {cause}.")
        error.line = line
        return error

    @cached_property
    def _encoding(self) -> str:
        number, sample = self._first_line_beyond_ascii()
        # No threshold, since a table's punctuation can look like noise in any encoding.
        matches = from_bytes(sample, cp_isolation=list(_CODECS), threshold=math.inf, preemptive_behaviour=False)
        valid = {match.encoding for match in matches}
        for name, codec in _CODECS.items():
            if name in valid and not (name == "cp1252" and _ANOTHER_SCRIPT.search(sample)):
                return codec
        raise self._not_text(number)

    def _first_line_beyond_ascii(self) -> tuple[int, bytes]:
        """The line that shows the encoding, as a file may be too large to hold. Comments may be in another one."""
        telling = re.compile(
            f"^(?!(?:\xef\xbb\xbf)?[{_FILLER}]*+[{self._comment}])[^\0\n\x80-\xff]*+[\x80-\xff][^\0\n]*", re.MULTILINE
        )
        for first, block in self._blocks("latin-1"):
            if not block.isascii() and (match := telling.search(block)):
                sample = match[0].encode("latin-1")
                return first + block.count("\n", 0, match.start()), sample + b" " * (len(sample) % 2)  # UTF-16's pairs
        return 1, b""

    def _blocks(self, encoding: str) -> Iterator[Line]:
        """Runs of whole lines, each with the number of its first."""
        number = 1
        with open_compressed(str(self.path), "rt", encoding=encoding, errors="surrogateescape") as file:
            try:
                while block := file.read(min(_BLOCK_LENGTH, MAX_LINE_LENGTH)):
                    block += file.readline(MAX_LINE_LENGTH + 1)
                    last_start = block.rfind("\n", 0, -1) + 1
                    if len(block) - last_start - block.endswith("\n") > MAX_LINE_LENGTH:
                        cause = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
                        raise self.error(number + block.count("\n", 0, last_start), cause)
                    yield number, block
                    number += block.count("\n")
            except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as cause:
                raise self.error(number, f"the file is damaged or cut short at or after this line ({cause})") from None

    def _not_text(self, line: int) -> FileError:
        cause = "this is not UTF-8, UTF-16 or Windows-1252 text, or the file mixes them"
        return self.error(line, f"{cause}; save the file with the encoding UTF-8")


def uncompressed(path: Path) -> Path:
    """The path without the extension of its compression."""
    return path.with_suffix("") if path.suffix in Compression.all else path


def shown(text: str) -> str:
    """A piece of a file, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
