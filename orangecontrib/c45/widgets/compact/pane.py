"""The tree that stands beside the curve."""

from ...common.wording import leaves_text
from ...learners.compact.model import CompactTreeModel
from ..trees.drawing import Drawing
from ..trees.panel import TreePanel


class TreePane(TreePanel):
    def __init__(self) -> None:
        super().__init__(["Tree"])
        self.model: CompactTreeModel | None = None
        (self.view,) = self.views
        self._selected: int | None = None
        self.view.chosen.connect(self._select)

    def present(self, model: CompactTreeModel | None, notice: str) -> None:
        """The notice stands in for a model."""
        self.view.notice = notice
        if model is not self.model or model is None:
            self.model, self._selected = model, None
            self.clear()
            self.redraw()
            self.rescale()

    def _select(self, number: int | None) -> None:
        self._selected = number
        self.redraw()

    def redraw(self) -> None:
        if model := self.model:
            self.titles = [(f"The tree of {leaves_text(model.leaf_count())}", f"depth {model.depth():,}")]
            drawing = Drawing(model.named_tree, self.look)
            drawing.selected = self._selected
            self.view.present(drawing, list(filter(None, [drawing.node(self._selected)])), {}, False)
