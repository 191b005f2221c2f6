"""A scorecard as a sum with one CASE for each block, and the class that such totals give."""

import math
from collections.abc import Iterator

import numpy as np

from ...common.limits import refuse_past
from ...core.tolerances import RELATIVE
from ...core.trees.card import DOUBLING
from ...nodes.scorecards import Block, Line, NamedCard
from ..routes import card_entries, choices, real_costs
from ..scores import cut_off, quoted
from .plain import MAX_ENTRIES, Source, layered, read_table, select, spare_prefix, stacked, tests_of
from .request import Request
from .values import comment, double

#: Odds of more points than this, times a cost, might not fit in a float, which PostgreSQL takes for an error.
_MOST_POINTS = 15_000
_UNKNOWN = "An unknown value, or a category that the model has not seen, takes the ELSE."


def card_query(card: NamedCard, request: Request) -> str:
    what = "The card is too large for SQL. Lines and categories, for each column of points"
    refuse_past(MAX_ENTRIES, card_entries(card) * len(card.base), what, "Set a lower max_tests.")
    names = [f"score_{label + 1}" for label in card.scored] if len(card.base) > 1 else ["score"]
    request.refuse_keeping(*names)
    sums = {name: "\n    ".join(_Sum(card, request, column).lines()) for column, name in enumerate(names)}
    # Several scores are each compared again and again.
    source = layered(request, read_table(request), sums, "scores", once=len(names) > 1 or not request.plain)
    answers = [request.dialect.literal(request.answers[label]) for label in card.present]
    odds: list[str] = []
    if request.probabilities or (len(answers) > 2 and card.stakes.costs is not None):
        source, odds = _with_odds(card, request, source, names)
    if card.target.is_number:
        note, case = "The score is the prediction." + " It is in seconds." * bool(card.target.unit_of_points[0]), names
    elif len(answers) < 3:
        note, case = f"{DOUBLING} points double the odds.", _by_cut_off(card, answers)
    elif card.stakes.costs is None:
        note = "The greatest score wins" + ", with a lead for the class weights" * (card.stakes.factors is not None)
        note, tests = f"{note}.", _leads(card, names)
        case = _first_best(tests, answers)
    else:
        note = f"{DOUBLING} points double a class's odds, and the class of the least expected cost wins."
        source, costs = _with_costs(card, request, source, names, odds)
        tests = [[f"{own} <= {other} * (1 + {RELATIVE})" for other in costs] for own in costs]
        case = _first_best(tests, answers)
    results, shares = {"prediction": stacked(case)}, dict(zip(card.present.tolist(), odds, strict=False))
    if card.bands.are_classes:
        results["segment"] = stacked(_first_best(tests, [str(at + 1) for at in range(len(answers))]))
    else:
        cuts = map(request.dialect.number, card.bands.cuts.tolist())
        whens = [f"  WHEN score <= {cut} THEN {number}" for number, cut in enumerate(cuts, 1)]
        results["segment"] = stacked(["CASE", *whens, f"  ELSE {len(whens) + 1}", "END"]) if whens else "1"
    for label, name in enumerate(request.probabilities):
        results[name] = f"{shares[label]} / ({' + '.join(odds)})" if label in shares else request.dialect.as_float(0.0)
    return select(request, [note, _UNKNOWN], results, source, beside=names)


class _Sum:
    """Of one column of points."""

    def __init__(self, card: NamedCard, request: Request, column: int) -> None:
        self._card, self._request, self._column = card, request, column

    def lines(self) -> Iterator[str]:
        card = self._card
        if card.target.is_number:
            yield f"{self._request.dialect.as_float(float(card.base[0]))}  -- The base"
        else:
            whose = quoted(card.classes[card.scored[self._column]])
            yield f"{self._number(card.base)}  {comment(f'The base of the points for {whose}')}"
        for block in card.blocks:
            if block.points[:, self._column].any():
                first, *rest = self._case(block, None)
                yield from (f"+ {first}", *(f"  {line}" for line in rest))
        yield ""  # The base's line ends in a comment.

    def _case(self, block: Block, above: Line | None) -> Iterator[str]:
        listed = choices(block, above)
        yield "CASE" + " WHEN 1 = 0 THEN 0" * (len(listed) == 1)
        for line, clause in listed:
            start = (
                f"WHEN {' AND '.join(tests_of(clause, line.question.column, self._request))} THEN" if clause else "ELSE"
            )
            remark = "" if clause else f"  {comment(line.text)}"
            if line.points is None:
                yield f"  {start}{remark}"
                yield from (f"    {each}" for each in self._case(block, line))
            else:
                yield f"  {start} {self._number(line.points)}{remark}"
        yield "END"

    def _number(self, points: np.ndarray) -> str:
        own = float(points[self._column])
        return double(own) if self._card.target.is_number else str(int(own))


def _by_cut_off(card: NamedCard, answers: list[str]) -> list[str]:
    least, most = (int(end[0]) for end in card.total_range)
    low, high = card.present.searchsorted(card.link(np.array([[least], [most]], float))[0])
    if low == high:
        return [answers[low]]
    return ["CASE", f"  WHEN score >= {cut_off(card)} THEN {answers[high]}", f"  ELSE {answers[low]}", "END"]


def _leads(card: NamedCard, names: list[str]) -> list[list[str]]:
    """Totals are whole, so class weights come down to a whole number of points for each pair of classes."""
    factors = np.ones(len(names)) if card.stakes.factors is None else card.stakes.factors

    def test(own: int, other: int) -> str:
        lead = math.ceil(DOUBLING * (math.log2(factors[other] * (1 - RELATIVE)) - math.log2(factors[own])))
        return f"{names[own]} >= {names[other]}" + f" {'-' if lead < 0 else '+'} {abs(lead)}" * bool(lead)

    return [[test(own, other) for other in range(len(names))] for own in range(len(names))]


def _with_odds(card: NamedCard, request: Request, source: Source, scores: list[str]) -> tuple[Source, list[str]]:
    """With a column for each class that has cases, in proportion to its probability."""
    what = "The totals are too large for probabilities or costs in SQL. Points"
    refuse_past(_MOST_POINTS, int(np.abs(card.total_range).max()), what, "Export the card as Python.")
    totals, two = dict(zip(card.scored.tolist(), scores, strict=True)), request.dialect.as_float(2.0)
    powers = {
        f"{spare_prefix(request)}odds_{label + 1}": f"power({two}, {totals.get(label, 0)} / {DOUBLING}e0)"
        for label in card.present.tolist()
    }
    return layered(request, source, powers, "odds", once=True, passed=scores), list(powers)


def _with_costs(
    card: NamedCard, request: Request, source: Source, scores: list[str], odds: list[str]
) -> tuple[Source, list[str]]:
    """With a column for each class that is in proportion to the expected cost of predicting it."""
    costs = [each.replace("odds", "cost") for each in odds]
    sums = {
        name: " + ".join(f"{double(cost)} * {each}" for cost, each in zip(column, odds, strict=True) if cost) or "0"
        for name, column in zip(costs, real_costs(card).T.tolist(), strict=True)
    }
    return layered(request, source, sums, "costs", once=True, passed=[*scores, *odds]), costs


def _first_best(tests: list[list[str]], answers: list[str]) -> list[str]:
    """`tests[a][b]` says that class a is as good as b. A class that gets its turn is the best unless a later one is."""
    whens = [f"  WHEN {' AND '.join(tests[at][at + 1 :])} THEN {answer}" for at, answer in enumerate(answers[:-1])]
    return ["CASE", *whens, f"  ELSE {answers[-1]}", "END"]
