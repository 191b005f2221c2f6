"""The Compact Tree widget."""

from collections.abc import Callable
from functools import partial
from typing import Any

from AnyQt.QtCore import QSize, Qt, QTimer
from AnyQt.QtWidgets import QFormLayout, QSizePolicy
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ..common.option_table import AUTO
from ..common.wording import leaves_text
from ..data.class_weights import ClassWeight
from ..learners.compact.learner import CompactTreeLearner
from ..learners.compact.model import CompactTreeModel
from ..learners.compact.options import CHOOSING, CLASSES, SIZE, CompactOptions
from ..precompile import parts
from .compact.fields import LeavesField
from .compact.frontier import Frontier, aim_of, noun
from .compact.panes import Panes
from .controls.cost_editor import NamedCosts
from .controls.costs_field import CostsField
from .controls.search_widget import SearchWidget
from .shared.saving import SAFE_GRAPH_WRITERS
from .shared.text import Items, report_picture

__all__ = ["OWCompactTree"]

#: A drag sends its size on after resting for so many milliseconds. Tree Viewer, for one, would make it stutter.
_REST = 150
_WELCOME = "Connect data to see the best tree of each size.\nThen drag along the curve to choose one."
_FOR_CLASSES = ("class_weight", "costs", "scoring")
_SHRINKING = CompactOptions.declared()["smoothing"]
_SHRINKING_NUMBERS = _SHRINKING._replace(
    caption="Shrink predictions by",
    tooltip="Draw each leaf's mean towards those of the nodes above it, as strongly as this many cases would.",
)


def _search(
    searcher: CompactTreeLearner,
    learner: CompactTreeLearner,
    known: Frontier | None,
    data: Table,
    progress: Callable[..., None],
) -> Frontier:
    return (known or Frontier.of(searcher, data, progress)).reaching(learner, data, progress)


class OWCompactTree(SearchWidget):
    name = "Compact Tree"
    description = "Search for the most accurate tree of each size, and choose one on the curve of error against size."
    icon = "icons/CompactTree.svg"
    priority = 15
    keywords = (
        "compact tree, small tree, decision tree, classification tree, regression tree, leaves, size, frontier, "
        "interpretable"
    )

    graph_name = "panes.picture"
    graph_writers = SAFE_GRAPH_WRITERS

    COMPILED = parts.FOR_COMPACT_TREES
    LEARNER = CompactTreeLearner
    SWITCHES = {"max_depth": "limit_depth", "smoothing": "shrink"}
    FIELDS = SearchWidget.FIELDS | {"max_leaves": LeavesField, "costs": partial(CostsField, "leaf")}
    OUTCOME_ROOM, REMARK_ROOM = (6, 46), (9, 46)

    class Information(SearchWidget.Information):
        past_the_end = Msg(
            "The curve ends at {}.\nWith your limit of {:,}, the search may go on to trees that are not validated."
        )

    settings_version = 1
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
    #: The measure to plot, or "" for the one that the options aim at.
    measure: str = Setting("", schema_only=True)

    learner: CompactTreeLearner | None
    model: CompactTreeModel | None

    def __init__(self) -> None:
        #: The learner of the curve. It has the options that were last applied, and always chooses its own size.
        self.searcher: CompactTreeLearner | None = None
        self.frontier: Frontier | None = None
        super().__init__()
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() * 0.92))

    def sizeHint(self) -> QSize:
        return QSize(1400, 700)

    def add_main_layout(self) -> None:
        self.boxes = {group: self.add_options(group) for group in (SIZE, CLASSES, CHOOSING)}
        self.add_outcome(gui.widgetBox(self.controlArea, "Tree", orientation=QFormLayout()))
        self.outcome.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)  # The curve must not move under a drag.
        gui.rubber(self.controlArea)
        self._resting = QTimer(self, singleShot=True, interval=_REST, timeout=self._send_pick)
        self.panes = Panes()
        self.panes.curve.picked.connect(self.pick)
        self.panes.curve.released.connect(self._on_release)
        self.panes.measure_chosen.connect(self._set_measure)
        self.mainArea.layout().addWidget(self.panes)
        self.panes.curve.setFocus(Qt.OtherFocusReason)

    def set_data(self, data: Table | None) -> None:
        super().set_data(data)
        if self._resting.isActive():
            self.learner = None

    @property
    def _has_number(self) -> bool:
        return self.data is not None and self.data.domain.has_continuous_class

    def suit_target(self) -> None:
        self.hide_options(_FOR_CLASSES if self._has_number else ())
        self.boxes[CLASSES].setVisible(not self._has_number)
        self.word_option("smoothing", _SHRINKING_NUMBERS if self._has_number else _SHRINKING)

    def chosen_options(self) -> dict[str, Any]:
        return super().chosen_options() | {"max_leaves": AUTO}

    def update_learner(self) -> None:
        self._resting.stop()
        self.searcher = self.adopted(CompactTreeLearner(**self.chosen_options(), preprocessors=self.preprocessors))
        super().update_learner()

    def create_learner(self) -> CompactTreeLearner:
        assert self.searcher
        params: dict[str, Any] = self.searcher.params | {"max_leaves": self.max_leaves}
        if CompactTreeLearner(**params).options.unused():  # Once the size is given, scoring may have nothing to choose.
            del params["scoring"]
        return CompactTreeLearner(**params)

    def update_model(self) -> None:
        self.frontier = None
        super().update_model()

    def fitter(self) -> Callable[..., Frontier]:
        assert self.searcher
        return partial(_search, self.searcher, self.create_learner(), self.frontier)

    def model_from(self, result: Frontier) -> CompactTreeModel:
        self.frontier = result
        return result.model_for(self.max_leaves) or result.model.with_leaves(int(self.max_leaves))

    def on_done(self, result: tuple[Frontier, list[str]]) -> None:
        if result[0].model_for(self.max_leaves):
            super().on_done(result)
        else:  # The limit was raised meanwhile.
            self.frontier = result[0]
            super().update_model()

    def _set_option(self, name: str, value: Any) -> None:
        if name == "max_leaves":
            self.pick(value)
            return
        if name in _FOR_CLASSES:
            self.measure = ""
        super()._set_option(name, value)

    def _set_measure(self, measure: str) -> None:
        self.measure = measure
        self._show_outcome()

    def pick(self, max_leaves: int | str, is_dragging: bool = False) -> None:
        """Takes another tree of the curve. Only a size past its end needs a new search."""
        if max_leaves == self.max_leaves:
            return
        self.max_leaves = max_leaves
        self.fields["max_leaves"].set_value(max_leaves)
        self.learner = self.adopted(self.create_learner())
        if self.frontier and not self.frontier.model_for(max_leaves):
            super().update_model()
        elif self.frontier and self.task is None:
            self.model = self.model_from(self.frontier)
        if self.task is None:
            self._show_outcome()
        else:
            self._present()
        if is_dragging:
            self._resting.start()
        else:
            self._send_pick()

    def _on_release(self) -> None:
        if self._resting.isActive():
            self._send_pick()

    def _send_pick(self) -> None:
        self._resting.stop()
        self.Warning.outdated_learner(shown=not self.auto_apply)
        self.learner_name_changed()  # Orange's one public way to send both outputs, on Apply, without a new fit.

    @property
    def plotted(self) -> str:
        if not self.frontier:
            return "rmse" if self._has_number else "error"
        wanted = (self.measure, aim_of(self.frontier.model.options), *self.frontier.measures)
        return next(name for name in wanted if name in self.frontier.measures)

    def _show_state(self, text: str) -> None:
        super()._show_state(text)
        self._present()

    def _present(self) -> None:
        frontier, limit = self.frontier, self.max_leaves
        sizes = frontier.sizes if frontier else []
        self.fields["max_leaves"].show_sizes(sizes, sizes[frontier.chosen] if frontier else None)
        self.panes.present_curve(frontier, self.plotted, frontier.place_of(limit) if frontier else 0)
        self.panes.tree.present(self.model, self.notice(_WELCOME))
        self.Information.past_the_end.clear()
        if sizes and isinstance(limit, int) and limit > sizes[-1]:
            self.Information.past_the_end(leaves_text(sizes[-1]), limit)

    def outcome_items(self) -> Items:
        assert self.model and self.frontier
        frontier = self.frontier
        return [
            ("Size", f"{leaves_text(self.model.leaf_count())}, depth {self.model.depth():,}"),
            *frontier.scores(frontier.place_of(self.max_leaves), self.plotted)
            * (self.model.leaf_count() in frontier.sizes),
            ("Auto chose", self._at_auto()),
            ("C4.5", frontier.c45_text(self.plotted)),
        ]

    def _at_auto(self) -> str:
        assert self.frontier
        score = self.frontier.validated(self.plotted)[self.frontier.chosen]
        return f"{leaves_text(self.frontier.sizes[self.frontier.chosen])}, {self.frontier.text(self.plotted, score)}"

    def outcome_details(self) -> Items:
        beside = "Beside Auto" if self._has_number else "Beside Auto and C4.5"
        return {beside: f"the validated {noun(self.plotted)}", **dict(super().outcome_details())}

    def said_by_remark(self) -> list[str | None]:
        assert self.frontier
        return [self.frontier.model._remark()]

    def reported(self, name: str, value: Any) -> Any:
        if name == "scoring" and self.searcher:
            value = self.searcher.options.scoring
        return super().reported(name, value)

    def report_model(self) -> None:
        super().report_model()
        if self.model:
            report_picture(self, self.panes.picture)

    def onDeleteWidget(self) -> None:
        self._resting.stop()
        super().onDeleteWidget()
