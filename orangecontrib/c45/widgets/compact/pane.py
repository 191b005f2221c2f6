"""The tree that stands beside the curve."""

from AnyQt.QtCore import Signal

from ...common.wording import leaves_text
from ...learners.compact.model import CompactTreeModel
from ...nodes import Node
from ..trees.drawing import Drawing
from ..trees.panel import TreePanel


def _key_of(node: Node) -> list[str]:
    """A number would mean another node in another tree."""
    return list(map(str, node.path()))


class TreePane(TreePanel):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(["Tree"])
        self.model: CompactTreeModel | None = None
        (self.view,) = self.views
        #: The key of the selected node, which outlasts a tree that lacks it, and that node in the tree on show.
        self.selected: list[str] | None = None
        self.node: Node | None = None
        self.view.chosen.connect(self._select)

    def present(self, model: CompactTreeModel | None, notice: str) -> None:
        """The notice stands in for a model."""
        self.view.notice = notice
        if model is not self.model or model is None:
            nodes = model.named_tree.nodes if model and self.selected is not None else []
            alike = (node for node in nodes if node.depth == len(self.selected or ()))
            self.model, self.node = model, next((node for node in alike if _key_of(node) == self.selected), None)
            self.clear()
            self.redraw()
            self.rescale()

    def _select(self, number: int | None) -> None:
        self.node = self.drawings[0].node(number) if self.drawings else None
        self.selected = _key_of(self.node) if self.node else None
        self.redraw()
        self.changed.emit()

    def redraw(self) -> None:
        if model := self.model:
            self.titles = [(f"The tree of {leaves_text(model.leaf_count())}", f"depth {model.depth():,}")]
            drawing = Drawing(model.named_tree, self.look)
            drawing.selected = self.node.origin if self.node else None
            self.view.present(drawing, [self.node] if self.node else [], {}, False)
