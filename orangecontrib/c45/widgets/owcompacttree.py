"""The Compact Tree widget."""

from functools import partial
from typing import Any

import numpy as np
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..common.option_table import AUTO
from ..common.wording import leaves_text
from ..learners.compact.learner import CompactTreeLearner
from ..learners.compact.model import CompactTreeModel
from ..learners.compact.options import CHOOSING, CLASSES, SIZE, CompactOptions
from ..models.tree_model import BaseTreeModel
from ..nodes.outlines import Outline, checked_outline
from ..precompile import parts
from .compact.frontier import TreeFrontier
from .compact.pane import TreePane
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
    FIELDS = FrontierWidget.FIELDS | {"max_leaves": partial(SizeField, CompactOptions.declared()["max_leaves"])}

    class Inputs(FrontierWidget.Inputs):
        start = Input("Start Tree", BaseTreeModel)

    class Information(FrontierWidget.Information):
        raised_limit = Msg("The Start Tree has {}, which all stay.\nSo your limit of {:,} is raised to that.")

    max_leaves: int | str = Setting(AUTO, schema_only=True)
    limit_depth: bool = Setting(False)
    max_depth: int = Setting(4)
    min_cases: int = Setting(CompactOptions.min_cases)
    scoring: str = Setting(CompactOptions.scoring)
    shrink: bool = Setting(True)
    smoothing: float | str = Setting(AUTO)
    random_state: int = Setting(CompactOptions.random_state)
    #: The conditions that lead to the selected node.
    selected: list[str] | None = Setting(None, schema_only=True)

    learner: CompactTreeLearner | None
    model: CompactTreeModel | None
    frontier: TreeFrontier | None

    #: The tests of the Start Tree. The name `start` is Orange's, for starting a task.
    outline: Outline | None = None

    @Inputs.start
    def set_start(self, tree: BaseTreeModel | None) -> None:
        self.outline = checked_outline("Start Tree", tree)
        self.learner = self.model = None
        self.fields["max_leaves"].set_least(self._least)
        self.fields["max_leaves"].set_value(self.limit)

    @property
    def _least(self) -> int:
        return self.outline.count(None) if self.outline else 1

    @property
    def limit(self) -> int | str:
        """The setting itself stays, for when the Start Tree has gone."""
        return self.max_leaves if isinstance(self.max_leaves, str) else max(self.max_leaves, self._least)

    def chosen_options(self) -> dict[str, Any]:
        return super().chosen_options() | {"start": self.outline}

    def _present(self) -> None:
        super()._present()
        self.Information.raised_limit.clear()
        if self.limit != self.max_leaves:
            self.Information.raised_limit(leaves_text(self._least), self.max_leaves)

    def add_main_layout(self) -> None:
        super().add_main_layout()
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
        self.word_option("smoothing", _SHRINKING_NUMBERS if self.has_number else _SHRINKING)

    def size_text(self) -> str:
        assert self.model
        return f"{leaves_text(self.model.leaf_count())}, depth {self.model.depth():,}"

    def outcome_remark(self) -> str | None:
        caution = "If the Start Tree was made from these rows, the validated figures are optimistic."
        return super().outcome_remark() or (caution if self._least > 1 else None)

    def outcome_items(self) -> Items:
        assert self.frontier
        start = f"{leaves_text(self._least)}, kept in every fold" if self.outline else None
        return dict(super().outcome_items()) | {"C4.5": self.frontier.c45_text(self.plotted), "Start Tree": start}
