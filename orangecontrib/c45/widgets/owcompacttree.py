"""The Compact Tree widget."""

from functools import partial

import numpy as np
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner

from ..common.option_table import AUTO
from ..common.wording import leaves_text
from ..data.class_weights import ClassWeight
from ..learners.compact.learner import CompactTreeLearner
from ..learners.compact.model import CompactTreeModel
from ..learners.compact.options import CHOOSING, CLASSES, SIZE, CompactOptions
from ..precompile import parts
from .compact.frontier import TreeFrontier
from .compact.pane import TreePane
from .controls.cost_editor import NamedCosts
from .controls.costs_field import CostsField
from .controls.search_widget import row_outputs
from .shared.text import Items
from .sizes.field import SizeField
from .sizes.widget import FrontierWidget

__all__ = ["OWCompactTree"]

_SHRINKING = CompactOptions.declared()["smoothing"]
_SHRINKING_NUMBERS = _SHRINKING._replace(
    caption="Shrink predictions by",
    tooltip="Draw each leaf's mean towards those of the nodes above it, as strongly as this many cases would.",
)


class OWCompactTree(FrontierWidget):
    name = "Compact Tree"
    description = "Search for the most accurate tree of each size, and choose one on the curve of error against size."
    icon = "icons/CompactTree.svg"
    priority = 15
    keywords = (
        "compact tree, small tree, decision tree, classification tree, regression tree, leaves, size, frontier, "
        "interpretable"
    )

    COMPILED = parts.FOR_COMPACT_TREES
    LEARNER, GROUPS = CompactTreeLearner, (SIZE, CLASSES, CHOOSING)
    FRONTIER, PANE = TreeFrontier, TreePane
    SWITCHES = {"max_depth": "limit_depth", "smoothing": "shrink"}
    FIELDS = FrontierWidget.FIELDS | {
        "max_leaves": partial(SizeField, CompactOptions.declared()["max_leaves"]),
        "costs": partial(CostsField, "leaf"),
    }

    class Outputs(OWBaseLearner.Outputs):
        selected_data, annotated_data = row_outputs()

    max_leaves: int | str = Setting(AUTO, schema_only=True)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(4)
    min_cases: int = Setting(CompactOptions.min_cases)
    class_weight: ClassWeight | None = Setting(None)
    costs: NamedCosts | None = Setting(None, schema_only=True)
    scoring: str = Setting(CompactOptions.scoring)
    shrink: bool = Setting(True)
    smoothing: float | str = Setting(AUTO)
    random_state: int = Setting(CompactOptions.random_state)
    #: The conditions that lead to the selected node.
    selected: list[str] | None = Setting(None, schema_only=True)

    learner: CompactTreeLearner | None
    model: CompactTreeModel | None
    frontier: TreeFrontier | None

    def add_main_layout(self) -> None:
        super().add_main_layout()
        self.pane: TreePane = self.panes.pane
        self.pane.selected = self.selected
        self.pane.changed.connect(self._on_selected)

    def _on_selected(self) -> None:
        self.selected = self.pane.selected
        self._send_rows()

    def _selected_rows(self) -> np.ndarray | None:
        assert self.model
        return self.model._rows_at(self.data, [self.pane.node]) if self.pane.node else None

    def suit_target(self) -> None:
        super().suit_target()
        self.word_option("smoothing", _SHRINKING_NUMBERS if self._has_number else _SHRINKING)

    def size_text(self) -> str:
        assert self.model
        return f"{leaves_text(self.model.leaf_count())}, depth {self.model.depth():,}"

    def outcome_items(self) -> Items:
        assert self.frontier
        return dict(super().outcome_items()) | {"C4.5": self.frontier.c45_text(self.plotted)}
