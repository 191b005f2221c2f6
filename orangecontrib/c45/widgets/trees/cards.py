"""The size and the words of each node's card, and where the cards on show stand."""

from functools import cache
from typing import NamedTuple

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QFontMetricsF

from ...common.wording import one_line
from ...nodes import Condition, NamedTree, Node
from ...nodes.layout import Outline, Place, lay_out, open_heaviest_first, side_by_side
from ..shared.painting import Look, amount, percent
from .folding import FIRST_BRANCHES, MOST_FANNED, MOST_LEVELS, Folding

#: The height of a line of a label, and of the bands in which subtrees are packed.
LINE = 13
#: From a column's spine to its branches' labels.
INDENT = 14
#: A histogram is so much taller than a bar of classes.
HISTOGRAM_ROOM = 10
_TEST_HEIGHT, _LEAF_HEIGHT, _CARD_BANDS = 40, 48, 4
_NARROWEST, _WIDEST, _WIDEST_LABEL, _GAP = 76, 156, 120, 10
_SHORTEST_BAR = 24
#: No more tests are tried when a tree opens by itself, however large it is.
_MOST_TRIES = 70
_UNKNOWN = "or unknown"


class Card(NamedTuple):
    title: str
    #: The line below the title.
    note: str
    width: float
    height: float
    #: The condition on the branch that leads here, in lines.
    label: list[str]
    label_width: float


def is_in_column(place: Place) -> bool:
    """A test with a few branches fans them out below, and one with many lists them in a column."""
    return place.parent is not None and len(place.parent.node.children) > MOST_FANNED


class Cards:
    def __init__(self, tree: NamedTree, look: Look, level_bands: int, most_lines: int) -> None:
        self._tree, self._level_bands, self._most_lines = tree, level_bands, most_lines
        self._bold, self._small = QFontMetricsF(look.title), QFontMetricsF(look.small)
        self.of = cache(self._card_of)

    def _card_of(self, node: Node) -> Card:
        target = self._tree.target
        title, note = node.attribute.name if node.attribute else target.answer(node.label), amount(node.weight)
        height = _TEST_HEIGHT if node.children else _LEAF_HEIGHT
        if rate := target.rate_text(node.counts):
            note = f"{rate} of {note}"
            # The legend names the class too, so a name that does not fit is left out.
            if not node.children and self._small.horizontalAdvance(f"{target.rated}: {note}") <= _WIDEST - 18:
                note = f"{target.rated}: {note}"
        elif not node.children and target.is_number:
            note, height = f"{amount(node.weight)} case{'s' * (node.weight != 1)}", height + HISTOGRAM_ROOM
        elif not node.children:
            note = f"{percent(node.accuracy)} of {amount(node.weight)}" if node.has_cases else "no cases"
        bar = _SHORTEST_BAR * bool(node.children and rate)
        width = max(self._bold.horizontalAdvance(one_line(title)), self._small.horizontalAdvance(note) + bar) + 18
        label = self._lines(node.condition) if node.condition else []
        label_width = max(map(self._small.horizontalAdvance, label), default=0) + 14
        return Card(title, note, min(max(width, _NARROWEST), _WIDEST), height, label, label_width)

    def _lines(self, condition: Condition) -> list[str]:
        """A long condition is cut short, but never its words on unknown values."""
        text = one_line(condition.caption)
        ending = [_UNKNOWN] if condition.or_unknown and text.endswith(f" {_UNKNOWN}") else []
        is_list = condition.operator.endswith("in") and len(condition.values) > 1 and self._most_lines > 1
        if is_list and not condition.range:  # Its lines end between two categories.
            words = [f"{one_line(condition.attribute.values[value])}," for value in condition.values]
            words[0], words[-1] = text[: text.index("{") + 1] + words[0], words[-1][:-1] + "}"
        else:
            words = text.removesuffix(f" {_UNKNOWN}" * len(ending)).split(" ")
        lines = [[words[0]]]
        for number, word in enumerate(words[1:], 1):
            if self._small.horizontalAdvance(" ".join([*lines[-1], word])) <= _WIDEST_LABEL:
                lines[-1].append(word)
            elif len(lines) + len(ending) < self._most_lines:
                lines.append([word])
            else:
                rest = lines[-1] + words[number:]
                lines[-1] = [f"and {len(rest):,} more}}"] if is_list else rest
                break
        return [self._small.elidedText(" ".join(line), Qt.ElideRight, _WIDEST - 14) for line in lines] + ending

    def box(self, place: Place) -> QRectF:
        card = self.of(place.node)
        width, height = (_NARROWEST, 24) if place.more else (card.width, card.height)
        return QRectF(place.x - width / 2, place.y, width, height)

    def arranged(self, top: Node, folding: Folding) -> tuple[list[Place], QRectF]:
        """The cards on show, and the box around them."""

        def branches(node: Node) -> tuple[list[Node], list[Node]]:
            shown = folding.branches(node) if node.depth - top.depth < MOST_LEVELS - 1 else []
            return shown, list(set(node.children).difference(shown)) if shown else []

        places, bounds = lay_out(top, branches, self._outline_of), QRectF()
        for place in places:
            bounds |= self.box(place) | QRectF(place.x - self._half_of(place), place.y, 2 * self._half_of(place), 1)
        return places, bounds

    def _half_of(self, place: Place) -> float:
        has_label_above = place.parent and not is_in_column(place)
        return max(self.box(place).width(), self.of(place.node).label_width if has_label_above else 0) / 2

    def _outline_of(self, place: Place, below: list[Outline]) -> Outline:
        own = [(-self._half_of(place), self._half_of(place))] * _CARD_BANDS
        if not below:
            return own
        cards = [self.of(child.node) for child in place.children if not child.more]
        if not is_in_column(place.children[0]):
            bands = self._level_bands + max(len(card.label) for card in cards) - 1
            merged = side_by_side(place.children, below, _GAP)
            for child in place.children:
                child.y = bands * LINE
            return own + merged[:1] * (bands - _CARD_BANDS) + merged
        own.append((-_GAP, _GAP))
        labels_end = INDENT + max(card.label_width for card in cards) + _GAP
        for child, outline in zip(place.children, below, strict=True):
            child.x = max(labels_end + self._half_of(child), INDENT - min(left for left, _ in outline))
            child.y = len(own) * LINE
            own += [(-_GAP, right + child.x) for _, right in outline + outline[-1:]]  # Room for marks.
        return own

    def open_to_fit(self, folding: Folding, width: float, height: float) -> None:
        """Opens the heaviest tests first, as long as the picture, with what is revealed, stays within that size."""
        root, tries, folding.opened = self._tree.nodes[0], iter(range(_MOST_TRIES, 0, -1)), {}

        def open_test(node: Node) -> list[Node]:
            if folding.top is not None or not next(tries, 0):
                return []
            folding.opened[node.origin] = FIRST_BRANCHES
            bounds = self.arranged(root, folding)[1]
            if node.parent and (bounds.width() > width or bounds.height() > height):
                del folding.opened[node.origin]
            return folding.branches(node)

        open_heaviest_first(root, open_test)
