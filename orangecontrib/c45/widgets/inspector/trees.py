"""The grown and the simplified tree side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from AnyQt.QtCore import QPointF, QRectF, Signal
from AnyQt.QtGui import QFontMetricsF, QPainter
from AnyQt.QtWidgets import QFrame

from ...explain.replay import Fate, Stage
from ...nodes import NamedTree, Node
from ...nodes.layout import heaviest
from ..shared.painting import write
from ..trees.folding import FIRST_BRANCHES
from ..trees.panel import SMALLEST_BY_ITSELF, TreePanel
from .fates import FateDrawing
from .marks import badge, frame

GROWN, SIMPLIFIED = range(2)
_LEGEND = {Fate.PRUNED: "Pruned", Fate.CUT_OFF: "Cut off", Fate.GRAFTED: "Grafted", Fate.DISCARDED: "Discarded"}
_LEGEND_TIP = (
    "<b>Pruned:</b> a test that became a leaf.<br/><b>Cut off:</b> was below a pruned test.<br/>"
    "<b>Grafted:</b> raised, with its subtree, to its parent's place.<br/>"
    "<b>Discarded:</b> that parent, and its other branches."
)


@dataclass(frozen=True)
class Sight:
    """What the two trees show. The sequences have an item for each side."""

    grown: NamedTree
    stage: Stage
    titles: Sequence[tuple[str, str]]
    paths: Sequence[Mapping[int, float]]
    #: The side on which a node is selected, and its number.
    selection: tuple[int, int] | None = None
    #: Whether the selected node's branches are unfolded too.
    with_branches: bool = False


class Trees(TreePanel):
    #: A side and a node's number, or None.
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(["Grown tree", "Simplified tree"])
        self.sight: Sight | None = None
        self.setFrameShape(QFrame.StyledPanel)
        for side, view in enumerate(self.views):
            view.chosen.connect(lambda number, side=side: self.chosen.emit(None if number is None else (side, number)))

    def present(self, sight: Sight, animate: bool = False) -> None:
        is_new = not (self.drawings and self.sight) or any(self.sight.paths) != any(sight.paths)
        self.sight, self.titles = sight, sight.titles
        for side, view in enumerate(self.views):
            drawing, tree = view.drawing, sight.grown if side == GROWN else sight.stage.model.named_tree
            if not (isinstance(drawing, FateDrawing) and drawing.stage is sight.stage and drawing.look is self.look):
                drawing = FateDrawing(tree, sight.stage, side == GROWN, self.look)
            needed = _needed(sight, side)
            drawing.selected = needed[0].origin if needed else None
            drawing.is_echo = sight.selection is not None and sight.selection[0] != side
            view.present(drawing, needed, sight.paths[side], animate)
        if is_new or SMALLEST_BY_ITSELF <= self.fitting_scale() < self.views[GROWN].transform().m11():
            self.rescale()
        self.update()

    def redraw(self) -> None:
        assert self.sight
        self.present(self.sight)

    def legend_lines(self) -> list[str]:
        return [_LEGEND_TIP, *super().legend_lines()]

    def paint_keys(self, painter: QPainter, box: QRectF) -> None:
        look, left = self.look, box.left()
        for fate, text in _LEGEND.items():
            sample, width = QRectF(left, box.center().y() - 8, 20, 16), QFontMetricsF(look.text).horizontalAdvance(text)
            frame(look, painter, sample, fate, look.paper, 4)
            if fate is not Fate.CUT_OFF:
                badge(look, painter, QPointF(sample.right() - 5, sample.center().y()), fate)
            write(painter, QRectF(left + 27, box.top(), width + 2, box.height()), text, look.text, look.ink)
            left += width + 39
        super().paint_keys(painter, box.adjusted(left - box.left() + 8, 0, 0, 0))


def _needed(sight: Sight, side: int) -> list[Node]:
    """The selected node, or what stands in for it on this side, and then the others that must be on show."""
    if sight.selection is None:
        return []
    stage, number = sight.stage, sight.selection[1]
    node = stage.grown[number] if side == GROWN else stage.stand_in(number)
    needed = [node]
    if side == GROWN and number in stage.heirs:
        needed.append(stage.grown[stage.heirs[number]])
    if sight.with_branches:
        needed += heaviest(node.children, FIRST_BRANCHES)
    return needed
