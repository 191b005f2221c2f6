"""How users' names are written in messages."""

import re
from collections.abc import Sequence

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def one_line(text: str) -> str:
    r"""The text with line breaks and other control characters spelled out, as in `\n`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def as_operand(category: str) -> str:
    """A category after an operator. One that reads as a comparison itself, such as <0, stands in quotes."""
    return f'"{category}"' if re.search("[<>=≤≥≠]", category) else category


def counted(number: float, noun: str, plural: str = "") -> str:
    """Such as "1 rule" and "2,000 leaves"."""
    return f"{round(number, 2):,}".removesuffix(".0") + f" {noun if number == 1 else plural or noun + 's'}"


def leaves_text(leaves: int) -> str:
    return counted(leaves, "leaf", "leaves")


def joined(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listed(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(f"'{one_line(name)}'" for name in names[:5]) + more


# What a spreadsheet would run. A lone sign or a signed number is harmless, and a common name for a class.
_FORMULA = re.compile(r"'*\s*(?![+-][0-9.]*\Z)([=+@-]|\{=)")


def cell_text(name: str) -> str:
    """An apostrophe is how spreadsheets mark text. A text that starts with a word of ours needs none."""
    return "'" + name if _FORMULA.match(name) else name


def weight_text(weight: float) -> str:
    return repr(round(weight, 2))
