"""Why a scorecard gives a row its prediction: the total, and the points that set it apart from the average case."""

from functools import cache

import numpy as np

from ..common.wording import joined, one_line
from ..core.sparse import Matrix
from ..nodes.scorecards import Line, NamedCard
from .reasons import are_unknown, cause_of, chosen, note_rare, predicted
from .scores import cut_off, quoted, why_shifted
from .steps import value_caption

_MOST_BLOCKS, _ROWS_AT_ONCE = 3, 20_000


def card_reasons(card: NamedCard, values: Matrix, labels: np.ndarray, rare: dict[int, np.ndarray]) -> list[str]:
    parts = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(values), _ROWS_AT_ONCE))
    return [
        reason
        for part in parts
        for reason in _reasons(card, values[part], labels[part], {at: marks[part] for at, marks in rare.items()})
    ]


def _reasons(card: NamedCard, values: Matrix, labels: np.ndarray, rare: dict[int, np.ndarray]) -> list[str]:
    totals = card.formula.totals(values)
    starts, weights = _starts(card, totals, labels)
    if not card.blocks:
        return [f"{start} The card is empty, so every row gets the same." for start in starts]
    ends = np.column_stack([block.question.ends_of(values) for block in card.blocks])
    reasons = [" ".join(pair) for pair in zip(starts, _largest(card, values, ends, weights), strict=True)]
    _note_odd_values(card, reasons, values, ends, rare)
    return reasons


def _starts(card: NamedCard, totals: np.ndarray, labels: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Each row's first sentences, and how its columns of points count. Past two classes only a lead matters."""
    text, weights = cache(card.total_text), np.ones_like(totals)
    if card.target.is_number:
        name, average = one_line(card.target.name), card.target.answer(card.average()[0])
        return [f"Predicted {name} = {text(own)}, where the average case has {average}." for own in labels], weights
    labels, rows = labels.astype(np.intp), np.arange(len(labels))
    if len(card.scored) == 1:
        cut, name = cut_off(card), quoted(card.classes[card.scored[0]])
        rest = f" for {name}, where the average case has {text(card.average()[0])}"
        rests = [rest + ("" if cut is None else f" and the cut-off is {cut}")] * len(rows)
        own = totals[:, 0]
    else:
        columns = card.present.searchsorted(labels)
        rivals = np.where(np.eye(len(card.scored), dtype=bool)[columns], -np.inf, totals).argmax(axis=1)
        own, weights = totals[rows, columns], np.eye(len(card.scored))[columns] - np.eye(len(card.scored))[rivals]
        names = [quoted(card.classes[at]) for at in card.scored]
        rests = [f", against {text(totals[row, rival])} for {names[rival]}" for row, rival in enumerate(rivals)]
    shares = card.link(totals)[1]
    notes = np.where(shares[rows, labels] < shares.max(axis=1), "".join(chosen(why_shifted(card))), "")
    if (at := card.target.interest) is not None:
        told = (
            f". The probability of {card.target.rated} is {card.target.output_text(each)}" for each in shares[:, at]
        )
        rests = list(map(str.__add__, rests, told))
    return [
        f"{predicted(card, label)} with a total of {text(total)}{rest}. {note}".rstrip()
        for label, total, rest, note in zip(labels.tolist(), own.tolist(), rests, notes.tolist(), strict=True)
    ], weights


def _by_columns(
    card: NamedCard, ends: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[list[int]]]:
    """[row, block]: the points above the average case's, and which of the lists of columns that follow gave them.

    Where blocks ask a row for the same columns, the first has their sum.
    """
    lists: dict[frozenset[int], list[int]] = {}
    moves, asked = np.empty(ends.shape), np.empty_like(ends)
    for at, block in enumerate(card.blocks):
        paths = [list(dict.fromkeys(line.question.column for line in end.path)) for end in block.ends]
        paths = [lists.setdefault(frozenset(path), path) for path in paths]
        asked[:, at] = np.take(list(map(list(lists.values()).index, paths)), ends[:, at])
        own = ((block.points - block.question.mean())[ends[:, at]] * weights).sum(axis=1)
        moves[:, at] = 0
        moves[np.arange(len(ends)), (asked[:, : at + 1] == asked[:, [at]]).argmax(axis=1)] += own
    return moves, asked, list(lists.values())


def _largest(card: NamedCard, values: Matrix, ends: np.ndarray, weights: np.ndarray) -> list[str]:
    moves, asked, lists = _by_columns(card, ends, weights)
    cells = {column: values[:, column] for columns in lists for column in columns}
    caption = cache(lambda column, value: value_caption(card.domain.attributes[column], value))
    unit, size = card.target.unit_of_points
    step = size * 10.0**card.card.exponent
    amount = cache(lambda steps: card.points_text(steps * step, signed=True) + f" {unit}s" * bool(unit))
    subject = f"Against the average, {'its lead' if len(card.scored) > 1 else 'the row'}"
    sentences, rounded = [], np.rint(moves / step)
    for row, order in enumerate(np.argsort(-np.abs(moves), axis=1, kind="stable")[:, :_MOST_BLOCKS].tolist()):
        parts = [
            f"{amount(steps)} because {joined([caption(at, cells[at][row]) for at in lists[asked[row, block]]])}"
            for block in order
            if (steps := rounded[row, block])
        ]
        sentences.append(f"{subject} gets {'; '.join(parts)}." if parts else "No line sets it apart from the average.")
    return sentences


def _note_odd_values(
    card: NamedCard, reasons: list[str], values: Matrix, ends: np.ndarray, rare: dict[int, np.ndarray]
) -> None:
    """Only those that a row is asked for."""
    unknown, is_rare = dict[int, dict[int, tuple[str, str]]](), {at: np.zeros(len(values), bool) for at in rare}
    for block, own in zip(card.blocks, ends.T, strict=True):
        for line in (line for line in block.lines if not line.branch):
            rows = np.flatnonzero(np.take([line.parent in (None, *end.path) for end in block.ends], own))
            column = line.question.column
            cells = values[rows, column]
            is_unknown = _counts_as_unknown(line, cells)
            for row, value in zip(rows[is_unknown].tolist(), cells[is_unknown].tolist(), strict=True):
                unknown.setdefault(row, {})[column] = cause_of(value)
            if column in rare:
                is_rare[column][rows] |= rare[column][rows] & ~is_unknown
    for row, causes in unknown.items():
        reasons[row] += f" {are_unknown(card, tuple(causes.items()))}, so the row went the way of unknown values."
    for column, marks in is_rare.items():
        note_rare(card, reasons, np.flatnonzero(marks), column)


def _counts_as_unknown(line: Line, cells: np.ndarray) -> np.ndarray:
    answers = line.question.of_category
    return ~np.isin(cells, np.flatnonzero(answers >= 0)) if len(answers) else np.isnan(cells)
