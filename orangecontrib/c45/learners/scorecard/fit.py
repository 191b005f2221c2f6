"""All that a scorecard knows apart from names, and the same as plain values for pickles and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from Orange.data import Domain

from ...common.limits import MAX_CARD_DEPTH, MAX_CARD_TESTS
from ...core.cases import CONTINUOUS
from ...core.trees.card import Answer, Card, Question
from ...core.trees.moments import Range
from ...data.class_weights import Stakes
from ...data.encoding import value_counts
from ...nodes.bands import Bands
from ...stored.versions import positions
from .options import ScorecardOptions

#: Far more than a class's points ever are, and few enough for a total to fit in a database's integer.
_MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class ScorecardFit:
    options: ScorecardOptions
    #: The frontier, from the empty card up.
    cards: tuple[Card, ...]
    #: Each card's segments.
    bands: tuple[Bands, ...]
    #: The place there of the card that predicts, and the one that "auto" chose.
    place: int
    chosen: int | None
    #: By name, a number for each card.
    measures: dict[str, list[float]]
    #: The training cases of each class, or all of them as one.
    sizes: np.ndarray
    #: Among the classes that have cases.
    stakes: Stakes = Stakes(None, None)
    #: Only for a number.
    range: Range | None = None
    smoothing = None

    @property
    def card(self) -> Card:
        return self.cards[self.place]


def to_state(fit: ScorecardFit) -> dict[str, Any]:
    cards = [
        {"tests": card.n_tests, "exponent": card.exponent, "base": card.base, "blocks": list(map(_stored, card.blocks))}
        | {"bands": bands._asdict()}
        for card, bands in zip(fit.cards, fit.bands, strict=True)
    ]
    return ({"range": list(fit.range)} if fit.range else {}) | {
        "options": fit.options.as_dict(),
        "cards": cards,
        "tests": fit.card.n_tests,
        "chosen": None if fit.chosen is None else fit.cards[fit.chosen].n_tests,
        "measures": fit.measures,
        "cases": fit.sizes,
        "stakes": fit.stakes._asdict(),
    }


def _stored(question: Question) -> dict[str, Any]:
    answers = [
        {"cases": each.weight} | ({"question": _stored(each.question)} if each.question else {"points": each.points})
        for each in question.answers
    ]
    test = {"categories": question.of_category} if len(question.of_category) else {"cuts": question.cuts}
    return {"column": question.column, **test, "unknown": question.of_unknown, "answers": answers}


def from_state(state: Mapping[str, Any], domain: Domain) -> ScorecardFit:
    sizes, n_classes = _numbers(state["cases"], "cases"), len(getattr(domain.class_var, "values", [None]))
    if not 0 < len(sizes) <= n_classes or (sizes < 0).any() or not sizes.any():
        raise ValueError("its classes' cases are wrong.")
    n_present, n_values = int(np.count_nonzero(sizes)), value_counts(domain)
    cards = tuple(_read_card(each, n_values, 1 if n_present == 2 else n_present) for each in state["cards"])
    counts = [card.n_tests for card in cards]
    if counts[0] or any(smaller >= larger for smaller, larger in pairwise(counts)):
        raise ValueError("its cards do not rise in size from the empty one.")
    _check_cards(cards, domain)
    measures = {
        str(name): np.array(each, float).reshape(len(cards)).tolist() for name, each in state["measures"].items()
    }
    factors, costs = (state["stakes"][name] for name in Stakes._fields)
    stakes = Stakes(
        None if factors is None else _numbers(factors, "stakes", (n_present,)),
        None if costs is None else _numbers(costs, "stakes", (n_present, n_present)),
    )
    if (stakes.factors is not None and stakes.factors.min() <= 0) or (
        stakes.costs is not None and stakes.costs.min() < 0
    ):
        raise ValueError("a class's weight or a cost is out of range.")
    bounds = Range(*_numbers(state["range"], "range", (2,)).tolist()) if domain.has_continuous_class else None
    if bounds and not 0 <= bounds.span < np.inf:
        raise ValueError("the range of its target is wrong.")
    if state["tests"] not in counts or state["chosen"] not in (*counts, None):
        raise ValueError("none of its cards has the size in use, or the chosen one.")
    places = counts.index(state["tests"]), None if state["chosen"] is None else counts.index(state["chosen"])
    bands = tuple(_read_bands(each["bands"], n_present, None if bounds else len(sizes)) for each in state["cards"])
    options = ScorecardOptions(**dict(state["options"]))
    return ScorecardFit(options, cards, bands, *places, measures, sizes, stakes, bounds)


def _read_bands(stored: Mapping[str, Any], n_present: int, n_classes: int | None) -> Bands:
    edges = _numbers(stored["edges"], "edges", (0,) if n_present > 2 else None)
    figures = _numbers(stored["figures"], "figures", (n_present if n_present > 2 else len(edges) + 1, n_classes or 3))
    cases = figures if n_classes else figures[:, ::2]
    if (edges[1:] < edges[:-1]).any() or (cases < 0).any() or not (figures if n_classes else cases[:, 0]).any():
        raise ValueError("a card's bands are out of order, or their cases are wrong.")
    return Bands(edges, figures)


def _check_cards(cards: tuple[Card, ...], domain: Domain) -> None:
    """What the exports rely on."""
    blocks = [block for card in cards for block in card.blocks]
    known = {(each.column, len(each.of_category)) for block in blocks for each in block.questions()}
    if len(known) > len(dict(known)):
        raise ValueError("the questions about one attribute know different numbers of values.")
    if max(len(card.blocks) for card in cards) > MAX_CARD_TESTS:
        raise ValueError("a card has too many blocks.")
    points = np.array([card.base for card in cards] + [end.points for block in blocks for end in block.ends()])
    if domain.has_discrete_class:
        positions(np.abs(points), _MOST_POINTS, "a class's points are not whole numbers, or are too many")


def _numbers(stored: Any, name: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    numbers = np.array(stored, np.float64)
    if not np.isfinite(numbers).all() or numbers.shape != (shape or (numbers.size,)):
        raise ValueError(f"'{name}' has the wrong length, or is not a list of numbers.")
    return numbers


def _read_card(stored: Mapping[str, Any], n_values: np.ndarray, width: int) -> Card:
    blocks = tuple(_read_question(each, n_values, width, MAX_CARD_DEPTH) for each in stored["blocks"])
    n_tests = int(positions(stored["tests"], MAX_CARD_TESTS + 1, "a card's number of tests is out of range"))
    exponent = int(positions(stored["exponent"] + 400, 800, "a card's exponent is out of range")) - 400
    return Card(_numbers(stored["base"], "base", (width,)), blocks, n_tests, exponent)


def _read_question(stored: Mapping[str, Any], n_values: np.ndarray, width: int, depth: int) -> Question:
    if not depth:
        raise ValueError("a block is too deep.")
    answers = tuple(
        Answer(float(each["cases"]), None, _read_question(each["question"], n_values, width, depth - 1))
        if "question" in each
        else Answer(float(each["cases"]), _numbers(each["points"], "points", (width,)))
        for each in stored["answers"]
    )
    weights = _numbers([each.weight for each in answers], "cases")
    if (weights < 0).any() or not weights.any():
        raise ValueError("a question has no cases, or a negative number of them.")
    column = int(positions(stored["column"], len(n_values), "an attribute is absent"))
    unknown = int(positions(stored["unknown"], len(answers), "an unknown value has no answer"))
    if n_values[column] == CONTINUOUS:
        cuts = _numbers(stored["cuts"], "cuts")
        if (cuts[1:] <= cuts[:-1]).any() or len(answers) != max(len(cuts), unknown) + 1 or unknown > len(cuts) + 1:
            raise ValueError("a question's bands do not match its answers.")
        return Question(column, cuts, np.empty(0, np.intp), unknown, answers)
    given = positions(_numbers(stored["categories"], "categories") + 1, len(answers) + 1, "a category has no answer")
    if not 0 < len(given) <= n_values[column]:
        raise ValueError("a question knows more values than its attribute has.")
    return Question(column, np.empty(0), given - 1, unknown, answers)
