"""The tokens of a line of an ARFF file, the text that a token stands for, and the token for a text."""

import re

from .source import Fault, shown

_SINGLE_QUOTED = r"'(?:[^'\\]++|\\.)*+'"
# As in Weka, commas and white space both just separate tokens. A quoted token keeps its quotes until it is used, so
# that '?' and '{' stay text.
_TOKEN = re.compile(rf"""[^\0- ,%{{}}'"][^\0- ,%{{}}]*|{_SINGLE_QUOTED}|"(?:[^"\\]++|\\.)*+"|[{{}}]|%.*|['"].*""")
_QUOTED = re.compile(rf"""{_SINGLE_QUOTED}|"(?:[^"\\]++|\\.|"")*+\"""")
_CELLS = {
    separator: re.compile(rf"""{gap}*+({_QUOTED.pattern}|(?!['"])[^{separator}\t%{{}}]*+){gap}*+({separator}?)""")
    for separator, gap in {";": r"[ \t]", ",": r"[ \t]", "\t": " "}.items()
}
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)")
_CONTROL_CHARACTERS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_BARE = re.compile(r"[A-Za-z0-9_.+-]+")
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | str.maketrans(
    {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


def weka_tokens(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    elif tokens and tokens[-1][0] in "'\"" and not _QUOTED.fullmatch(tokens[-1]):
        raise Fault(f"the quote that starts {shown(tokens[-1])} is not closed")
    return tokens


def separated_tokens(text: str, separator: str) -> list[str]:
    """The tokens of a dense row in which only the separator ends a value, so that a token may be empty."""
    tokens, position, more = [], 0, True
    while more and (match := _CELLS[separator].match(text, position)):
        tokens.append(match[1].rstrip())
        position, more = match.end(), bool(match[2])
    rest = weka_tokens(text[position:])
    if rest and rest[0] not in ("{", "}"):
        raise Fault(f"expected {separator!r} before {shown(rest[0])}; use one separator in the whole file")
    if rest and not tokens[-1]:
        tokens.pop()  # the separator before a weight
    return tokens + rest


def quoted(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def token_text(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    inner = token[1:-1]
    if token[0] == '"' and '""' in inner:
        inner = re.sub(r'(\\.)|""', lambda match: match[1] or '"', inner)  # a spreadsheet doubles a quote
    return _ESCAPE.sub(_unescape, inner) if "\\" in inner else inner


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROL_CHARACTERS.get(code, code)
