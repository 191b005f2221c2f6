"""Measures and wraps text, in points, so that a picture can be laid out before it is drawn."""

import re
from functools import cache

from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from ...common.wording import one_line

SIZE, LINE = 11, 14
#: Matplotlib's own font lacks Chinese, Japanese and Korean, which the first of these that is installed supplies.
_OTHER_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "PingFang SC",
    "Hiragino Sans",
    "Arial Unicode MS",
    "Droid Sans Fallback",
    "WenQuanYi Zen Hei",
)
#: Letters are fitted to the pixels, which can make a line a little longer.
_SLACK = 1.04


@cache
def font(bold: bool = False, size: float = SIZE) -> font_manager.FontProperties:
    installed = set(font_manager.get_font_names())
    families = ["DejaVu Sans", *(name for name in _OTHER_FONTS if name in installed)]
    return font_manager.FontProperties(family=families, weight="bold" if bold else "normal", size=size, style="normal")


@cache
def _advance(letter: str, bold: bool) -> float:
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font(bold), ismath=False)[0] for text in (f"|{letter}|", "||")
    )
    return with_it - without


def width_of(text: str, bold: bool = False) -> float:
    return _SLACK * sum(_advance(letter, bold) for letter in text)


def wrapped(text: str, width: float, most_lines: int, bold: bool = False) -> list[str]:
    """Lines break at spaces and after underscores, and else anywhere. What does not fit ends in an ellipsis."""
    lines = [""]
    for word in re.findall(r"[^ _]*[ _]|[^ _]+", one_line(text[: 200 * most_lines])):
        for piece in [word] if width_of(word.rstrip(), bold) <= width else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), bold) > width:
                lines.append("")
            lines[-1] += piece
    lines = [line.rstrip() for line in lines]
    if len(lines) > most_lines:
        del lines[most_lines:]
        while width_of(lines[-1] + " …", bold) > width:
            lines[-1] = lines[-1][:-1]
        lines[-1] += " …"
    return lines
