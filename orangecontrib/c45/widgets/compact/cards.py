"""Sizes and places the cards of a binary tree, and folds what has no room."""

import heapq
from dataclasses import dataclass, field

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QFontMetricsF

from ...common.wording import one_line
from ...nodes import Condition, NamedTree, Node
from ..shared.outlines import Outline, side_by_side, size_of
from ..shared.painting import Look, amount, percent
from .survey import leaves_text

LINE = 13
_TEST_HEIGHT, _END_HEIGHT = 38, 50
_NARROWEST, _WIDEST = 64, 156
_WIDEST_LABEL, _MOST_LINES = 120, 4
#: Between neighbours, and from a level's cards down to the next one's labels.
_GAP, _DROP = 12, 42
#: A picture never has more tests open, and no more are tried, however large the tree is.
_MOST_TRIES = 70
_UNKNOWN = "or unknown"


@dataclass(eq=False)
class Card:
    node: Node
    parent: "Card | None"
    title: str
    #: The line below the title, unless the card is an open test.
    note: str
    width: float
    #: The condition on the branch that leads here, in lines.
    label: list[str]
    label_width: float
    children: list["Card"] = field(default_factory=list)
    #: The centre and the top.
    x: float = 0
    y: float = 0

    @property
    def is_folded(self) -> bool:
        return bool(self.node.children) and not self.children

    @property
    def height(self) -> float:
        return _TEST_HEIGHT if self.children else _END_HEIGHT

    @property
    def box(self) -> QRectF:
        return QRectF(self.x - self.width / 2, self.y, self.width, self.height)

    @property
    def label_box(self) -> QRectF:
        height = LINE * len(self.label) + 4
        return QRectF(self.x - self.label_width / 2, self.y - height - 2, self.label_width, height)


class Cards:
    """The tree from `top` down. The heaviest tests open first, for as long as the picture stays within the room."""

    def __init__(self, tree: NamedTree, top: Node, look: Look, width: float, height: float) -> None:
        self._classes = tree.classes
        self._bold, self._small = QFontMetricsF(look.title), QFontMetricsF(look.small)
        #: Each after its parent.
        self.all = [root := self._card(top, None)]
        waiting = [(0.0, top.number, root)] if top.children else []
        for _ in range(_MOST_TRIES):
            if not waiting:
                break
            card = heapq.heappop(waiting)[2]
            card.children = [self._card(child, card) for child in card.node.children]
            self.all += card.children
            bounds = self._arrange()
            if card.parent and (bounds.width() > width or bounds.height() > height):
                del self.all[-len(card.children) :]
                card.children = []
            for child in card.children:
                if child.node.children:
                    heapq.heappush(waiting, (-child.node.weight, child.node.number, child))
        self.bounds = self._arrange()

    def _card(self, node: Node, parent: Card | None) -> Card:
        if node.attribute:
            title, note = node.attribute.name, leaves_text((size_of(node) + 1) // 2)
        else:
            share = float(node.counts[node.label]) / (node.weight or 1)
            title, note = self._classes[node.label], f"{percent(share)} of {amount(node.weight)}"
        width = max(self._bold.horizontalAdvance(one_line(title)), self._small.horizontalAdvance(note), _NARROWEST - 18)
        label = self._lines(node.condition) if parent and node.condition else []
        label_width = max(map(self._small.horizontalAdvance, label), default=0) + 14
        return Card(node, parent, title, note, min(width + 18, _WIDEST), label, label_width)

    def _lines(self, condition: Condition) -> list[str]:
        """A long condition is cut short, but never its words on unknown values."""
        text = one_line(condition.caption)
        ending = [_UNKNOWN] if condition.or_unknown and text.endswith(f" {_UNKNOWN}") else []
        is_list = condition.operator.endswith("in") and len(condition.values) > 1
        if is_list:  # Its lines end between two categories.
            words = [f"{one_line(condition.attribute.values[value])}," for value in condition.values]
            words[0], words[-1] = text[: text.index("{") + 1] + words[0], words[-1][:-1] + "}"
        else:
            words = text.removesuffix(f" {_UNKNOWN}" * len(ending)).split(" ")
        lines = [[words[0]]]
        for number, word in enumerate(words[1:], 1):
            if self._small.horizontalAdvance(" ".join([*lines[-1], word])) <= _WIDEST_LABEL:
                lines[-1].append(word)
            elif len(lines) + len(ending) < _MOST_LINES:
                lines.append([word])
            else:
                rest = lines[-1] + words[number:]
                lines[-1] = [f"and {len(rest):,} more}}"] if is_list else rest
                break
        return [self._small.elidedText(" ".join(line), Qt.ElideRight, _WIDEST - 14) for line in lines] + ending

    def _arrange(self) -> QRectF:
        outlines: dict[Card, Outline] = {}
        lines: dict[int, int] = {}
        for card in reversed(self.all):
            half = max(card.width, card.label_width) / 2
            outlines[card] = [(-half, half)]
            if card.children:
                offsets, below = side_by_side([outlines.pop(child) for child in card.children], _GAP)
                outlines[card] += below
                for child, offset in zip(card.children, offsets, strict=True):
                    child.x = offset
            lines[card.node.depth] = max(lines.get(card.node.depth, 0), len(card.label))
        for card in self.all:
            if card.parent:
                card.x += card.parent.x
                card.y = card.parent.y + _TEST_HEIGHT + _DROP + LINE * lines[card.node.depth] + 6
        lefts, rights = zip(*outlines[self.all[0]], strict=True)
        return QRectF(min(lefts), 0, max(rights) - min(lefts), max(card.y + card.height for card in self.all) + 6)
