"""When two names plainly spell the same thing: 1 and 1.0, True and 1, or Red and red."""

from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import Decimal, InvalidOperation

#: What people write for a number that they do not know.
UNKNOWN_MARKS = frozenset(["", "?", "-", ".", "na", "n/a", "#n/a", "nan", "none", "null"])


def meaning(name: str) -> Hashable:
    text = name.strip().casefold()
    try:
        number = Decimal({"true": "1", "false": "0"}.get(text, text))
    except InvalidOperation:
        return text
    return number if number.is_finite() and "_" not in text else text


def positions(given: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Where each given name is among the known: the very same name, or else the only one that means the same."""
    exact = {name: position for position, name in enumerate(known)}
    if all(name in exact for name in given):
        return [exact[name] for name in given]
    meanings = list(map(meaning, known))
    counts = Counter(meanings)
    alike = {each: position for position, each in enumerate(meanings) if counts[each] == 1}
    return [exact[name] if name in exact else alike.get(meaning(name)) for name in given]
