"""A scorecard as a Python module that needs no package."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..common.limits import refuse_past
from ..core.tolerances import RELATIVE
from ..core.trees.card import DOUBLING
from ..nodes.scorecards import Block, Line, NamedCard
from .columns import Input
from .python import HOLDS, MAX_NUMBERS, module, wanted_by
from .routes import card_entries, choices, real_costs

_POINTS = '''

def _points(row):
    """The base, and the row's points in each block."""
    _check(row)
    values = {name: _read(row, name) for name in COLUMNS}
    yield BASE
    for found in BLOCKS:
        while isinstance(found, dict):
            value = values[found["column"]]
            found = next((then for wanted, then in found["answers"] if _holds(value, wanted)), found["else"])
        yield found
'''

_ONE_SCORE = '''

def score(row):
    """The row's total of points."""
    total = 0
    for points in _points(row):
        total += points
    return total
'''

_SEVERAL_SCORES = '''

def score(row):
    """The row's total of points for each class."""
    return dict(zip(PREDICTED, map(sum, zip(*_points(row)))))
'''

_NUMBER = '''

def predict(row):
    """The score is the number. A date or a time is in seconds since 1970."""
    return score(row)
'''

_CLASSES = '''

def predict_proba(row):
    """The probability of each class. {doubling} points double the odds."""
    totals = {totals}
    most = max(totals.values())
    odds = {{name: 2 ** ((total - most) / {doubling}) for name, total in totals.items()}}
    return {{name: odds.get(name, 0) / sum(odds.values()) for name in CLASSES}}


def predict(row):
    """The {best} class, and the first on a tie."""
    chances = predict_proba(row)
    merits = [{merit} for name in PREDICTED]
    best = max(merits)
    return next(name for name, merit in zip(PREDICTED, merits) if merit >= best - {tie} * abs(best))
'''


def card_module(card: NamedCard, inputs: dict[int, Input], answers: Sequence[Any]) -> str:
    what = "The card is too large for a Python module. Points and categories"
    refuse_past(MAX_NUMBERS, card_entries(card) + len(card.lines) * len(card.base), what, "Set a lower max_tests.")
    lines, functions = ([], _NUMBER) if card.target.is_number else _deciding(card, [answers[at] for at in card.present])
    lines += [
        *["# The points are in seconds."] * bool(card.target.unit_of_points[0]),
        f"BASE = {_points(card, card.base)}",
        "# An answer is a set of categories or a range (above, at most), with its points or a further question.",
        "# Any other value, and an unknown one, takes 'else'.",
        "BLOCKS = [",
        *(f"    {line}" for block in card.blocks for line in _question(card, block, None, inputs, ",")),
        "]",
    ]
    functions = HOLDS + _POINTS + (_SEVERAL_SCORES if len(card.base) > 1 else _ONE_SCORE) + functions
    return module("scorecard", inputs, answers, lines, functions, "score(row) adds up a row's points.\n")


def _deciding(card: NamedCard, names: list[Any]) -> tuple[list[str], str]:
    """The constants and the functions that turn totals into a class."""
    at = int(card.scored[0] != card.present[0])
    whose = f" The points are for the {('first', 'second')[at]}."
    about = {1: "", 2: whose}.get(len(names), " Each has its points, in this order.")
    lines = [f"# The classes that had training cases.{about}", f"PREDICTED = {names!r}"]
    pair = f"{{PREDICTED[{1 - at}]: 0, PREDICTED[{at}]: score(row)}}"
    totals = {1: "{PREDICTED[0]: score(row)}", 2: pair}.get(len(names))
    best, merit = "most probable", "chances[name]"
    if card.stakes.costs is not None:
        best, merit = "cheapest", "-sum(chances[actual] * COSTS[actual][name] for actual in PREDICTED)"
        rows = (dict(zip(names, row, strict=True)) for row in real_costs(card).tolist())
        lines += ["# By actual and predicted class.", "COSTS = {"]
        lines += [*(f"    {name!r}: {row!r}," for name, row in zip(names, rows, strict=True)), "}"]
    elif card.stakes.factors is not None:
        best, merit = "heaviest", "chances[name] * WEIGHTS[name]"
        lines.append(f"WEIGHTS = {dict(zip(names, card.stakes.factors.tolist(), strict=True))!r}")
    parts = {"totals": totals or "score(row)", "best": best, "merit": merit}
    return lines, _CLASSES.format(doubling=DOUBLING, tie=RELATIVE, **parts)


def _question(card: NamedCard, block: Block, above: Line | None, inputs: dict[int, Input], end: str) -> Iterator[str]:
    def answer(start: str, line: Line, end: str) -> Iterator[str]:
        if line.points is None:
            yield f"{start.rstrip()}  # {line.text}"
            indent = "    " * (1 if line is last else 2)
            yield from (indent + each for each in _question(card, block, line, inputs, end))
        else:
            yield f"{start}{_points(card, line.points)}{end}  # {line.text}"

    *listed, (last, _) = choices(block, above)
    yield f"{{'column': {last.attribute.name!r}, 'answers': ["
    for line, clause in listed:
        assert clause
        yield from answer(f"    ({wanted_by(clause, inputs[line.question.column])}, ", line, "),")
    yield from answer("], 'else': ", last, "}" + end)


def _points(card: NamedCard, points: np.ndarray) -> str:
    numbers = (points if card.target.is_number else points.astype(np.int64)).tolist()
    return repr(tuple(numbers) if len(numbers) > 1 else numbers[0])
