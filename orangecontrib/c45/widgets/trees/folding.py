"""Which nodes of a tree are on show. Nodes are known by `origin`, so a folding outlasts the steps of a replay."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...nodes.layout import heaviest
from ...nodes.trees import Node

#: The branches that a test shows at first, and how many more each request adds.
FIRST_BRANCHES, MORE_BRANCHES = 4, 20
#: A test with more branches than this lists them in a column, and may leave some out.
MOST_FANNED = 3
#: The levels drawn at once. A deeper node is shown with `CONTEXT` levels above it.
MOST_LEVELS, CONTEXT = 30, 4


def lineage(node: Node | None) -> Iterator[Node]:
    """The node and its ancestors, upwards."""
    while node:
        yield node
        node = node.parent


class Folding:
    def __init__(self) -> None:
        #: How many of its heaviest branches each open test shows.
        self.opened: dict[int, int] = {}
        #: Nodes that are on show only while a selection or a path needs them.
        self.revealed: set[int] = set()
        self._pinned: set[int] = set()
        #: The topmost node drawn, if it is not the root.
        self.top: int | None = None
        #: Whether the user has taken over from the automatic choice of open tests.
        self.is_manual = False

    def branches(self, node: Node) -> list[Node]:
        """The children on show, in the test's order."""
        wanted = {child for child in node.children if child.origin in self.revealed or child.origin in self._pinned}
        if not wanted and node.origin not in self.opened:
            return []
        wanted.update(heaviest(node.children, self.opened.get(node.origin, 0)))
        if len(node.children) <= max(MOST_FANNED, len(wanted) + 1):  # A card for "1 more" would save nothing.
            return node.children
        return [child for child in node.children if child in wanted]

    def reveal(self, nodes: Iterable[Node]) -> None:
        """Shows these nodes instead of those revealed before. The first decides which levels are drawn."""
        nodes = list(nodes)
        self.revealed = set()
        for node in nodes:
            for above in lineage(node):
                if above.origin in self.revealed:
                    break
                self.revealed.add(above.origin)
        if nodes:
            self._reach(nodes[0])

    def pin(self) -> None:
        """Keeps all that is on show, so that nothing folds away under the pointer."""
        self._pinned |= self.revealed
        self.is_manual = True

    def open(self, node: Node) -> None:
        self.pin()
        self.opened.setdefault(node.origin, FIRST_BRANCHES)
        self._reach(node.children[0])

    def close(self, node: Node) -> None:
        self.pin()
        self.opened.pop(node.origin, None)
        for shown in (self.revealed, self._pinned):
            shown.difference_update(child.origin for child in node.children)

    def show_more(self, node: Node) -> None:
        self.pin()
        self.opened[node.origin] = self.opened.get(node.origin, 0) + MORE_BRANCHES

    def climb(self, top: Node) -> None:
        """Draws some more of the levels above."""
        self.pin()
        above = list(islice(lineage(top), MOST_LEVELS // 2))
        self._pinned.update(node.origin for node in above)
        self.top = above[-1].origin

    def _reach(self, node: Node) -> None:
        above = list(islice(lineage(node), MOST_LEVELS))
        if self.top not in [each.origin for each in above]:
            self.top = None if above[-1].parent is None else above[CONTEXT].origin
