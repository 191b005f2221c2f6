"""How a scorecard's totals turn into a prediction: as a small table, and in sentences."""

from bisect import bisect_left

import numpy as np
import pandas as pd

from ..common.wording import joined, one_line
from ..core.trees.card import DOUBLING
from ..nodes.scorecards import NamedCard

_MOST_STEPS = 10
#: Past a total of this size, a probability is within 0.1% of certain.
_CERTAIN = 10 * DOUBLING
_LEADS = DOUBLING * np.array([0, 0.5, 1, 2, 3, 4, 5, 6])


def score_table(card: NamedCard) -> pd.DataFrame | None:
    if len(card.present) < 2:
        return None
    if len(card.present) == 2:
        totals = _round_totals(card)
        labels, probabilities = card.link(np.array(totals, float)[:, None])
        predictions = pd.Series([card.classes[int(label)] for label in labels], dtype=object)
        marks = [total == cut_off(card) for total in totals]
        columns = {"probability": probabilities[:, card.scored[0]], "prediction": predictions, "cut_off": marks}
        table = pd.DataFrame({"total": totals, **columns})
    else:
        table = pd.DataFrame({"lead": _LEADS.astype(int), "odds": 2 ** (_LEADS / DOUBLING)})
        table.attrs["handicaps"] = handicaps(card)
    table.attrs["note"] = decision_note(card)
    return table


def _ends(card: NamedCard) -> list[int]:
    return [round(end[0]) for end in card.total_range]


def _class_at(card: NamedCard, total: int) -> str:
    return card.classes[int(card.link(np.array([[total]], float))[0][0])]


def cut_off(card: NamedCard) -> int | None:
    """Of two classes: the total at which the prediction changes, if the card can give totals on both sides."""
    least, most = _ends(card)
    first = _class_at(card, least)
    total = least + bisect_left(range(least, most + 1), True, key=lambda each: _class_at(card, each) != first)
    return total if total <= most else None


def _round_totals(card: NamedCard) -> list[int]:
    """With the least, the greatest and the cut-off."""
    (least, most), cut = _ends(card), cut_off(card)
    low, high = max(least, -_CERTAIN), min(most, _CERTAIN)
    step = next(step for step in (5, 10, 20, 40) if high - low <= step * _MOST_STEPS)
    named = {least, most} | ({cut} if cut is not None else set())
    steps = range(-(-low // step) * step, high + 1, step)
    return sorted(named | {total for total in steps if not total or min(abs(total - each) for each in named) > 2})


def handicaps(card: NamedCard) -> dict[str, float]:
    """What class weights add to each class's total, with the fewest decimals that change no prediction."""
    if card.stakes.factors is None or card.stakes.costs is not None:
        return {}

    def leads_needed(added: np.ndarray) -> np.ndarray:
        return np.triu(np.ceil(added[None] - added[:, None] - 1e-9))

    exact = DOUBLING * np.log2(card.stakes.factors / card.stakes.factors.min())
    tried = (exact.round(decimals) for decimals in range(10))
    added = next((each for each in tried if np.array_equal(leads_needed(each), leads_needed(exact))), exact)
    return {card.classes[at]: points for at, points in zip(card.present, added.tolist(), strict=True) if points}


def quoted(name: str) -> str:
    return f"'{one_line(name)}'"


def why_shifted(card: NamedCard) -> str | None:
    """Why another class than the most probable one may be predicted."""
    if card.stakes.factors is None:
        return None
    return f"because of the {'class weights' if card.stakes.costs is None else 'costs'}"


def decision_note(card: NamedCard) -> str:
    """For two classes or more."""
    if len(card.present) == 2:
        cut, low = cut_off(card), quoted(_class_at(card, _ends(card)[0]))
        cause = f", {why}" if (why := why_shifted(card)) else ""
        if cut is None:
            return f"Every total predicts {low}{cause}."
        return f"A total of {cut} or more predicts {quoted(_class_at(card, cut))}, and a lower one {low}{cause}."
    if card.stakes.costs is not None:
        return "The costs decide: the class with the least expected cost is predicted, even without the highest total."
    added = [f"{points:.12g} for {quoted(name)}" for name, points in handicaps(card).items()]
    start = f"Because of the class weights, add {joined(added)} to choose the class, but not for the odds. "
    return start * bool(added) + "The class with the highest total is predicted, and of equals the first."


def score_rows(card: NamedCard) -> list[list[str]]:
    """The table as texts, lying on its side. Each row starts with its heading."""
    if (table := score_table(card)) is None:
        return []
    if "lead" in table:
        odds = [f"{each:.2g}:1" for each in table["odds"]]
        return [["Lead over another class", *map(str, table["lead"])], ["Odds between the two", *odds]]
    shares = [f"{share:.1%}" if 0.001 <= share <= 0.999 else _near_certain(share) for share in table["probability"]]
    return [["Total", *map(str, table["total"])], [f"Probability of {quoted(card.classes[card.scored[0]])}", *shares]]


def _near_certain(share: float) -> str:
    return "<0.1%" if share < 0.5 else ">99.9%"
