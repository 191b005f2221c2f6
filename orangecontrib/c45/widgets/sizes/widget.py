"""A widget that searches once for the best model of each size, and lets its user choose among them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import QSizePolicy
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ...common.option_table import AUTO
from ..controls.search_widget import FOR_CLASSES, SearchWidget
from ..pruning import value_text
from ..shared.text import Items, report_picture
from .frontier import Frontier, aim_of, noun
from .panes import Panes

#: A drag sends its size on after resting for so many milliseconds. Tree Viewer, for one, would make it stutter.
_REST = 150


class FrontierWidget(SearchWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass adds a `SizeField` to `FIELDS`."""

    FRONTIER: type[Frontier]
    #: Makes what shows the model, beside the curve.
    PANE: Any
    #: Whether the report's picture has the model as well as the curve.
    PICTURES_MODEL = True

    graph_name = "panes.picture"

    OUTCOME_ROOM, REMARK_ROOM = (6, 46), (9, 46)

    class Information(SearchWidget.Information):
        past_the_end = Msg(
            "The curve ends at {}.\nWith your limit of {:,}, the search may go on to {}s that are not validated."
        )

    monotonic: dict[str, int] | None = Setting(None, schema_only=True)
    #: The measure to plot, or "" for the one that the options aim at.
    measure: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        #: The learner of the curve. It has the options that were last applied, and always chooses its own size.
        self.searcher: Any = None
        self.frontier: Frontier | None = None
        super().__init__()

    def add_main_layout(self) -> None:
        super().add_main_layout()
        self.outcome.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)  # The curve must not move under a drag.
        self._resting = QTimer(self, singleShot=True, interval=_REST, timeout=self._send_pick)
        self.pane = self.PANE()
        self.panes = Panes(self.pane, self.FRONTIER.COUNTS[1])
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
    def limit(self) -> int | str:
        return getattr(self, self.FRONTIER.LIMIT)

    def chosen_options(self) -> dict[str, Any]:
        return super().chosen_options() | {self.FRONTIER.LIMIT: AUTO}

    def update_learner(self) -> None:
        self._resting.stop()
        self.searcher = self.adopted(self.LEARNER(**self.chosen_options(), preprocessors=self.preprocessors))
        super().update_learner()

    def create_learner(self) -> Any:
        params: dict[str, Any] = self.searcher.params | {self.FRONTIER.LIMIT: self.limit}
        if self.LEARNER(**params).options.unused():  # Once the size is given, scoring may have nothing to choose.
            del params["scoring"]
        return self.LEARNER(**params)

    def apply(self) -> None:
        super().apply()
        if self.model:  # It was picked on the curve, with no new search.
            self._send_tables()

    def update_model(self) -> None:
        self.frontier = None
        super().update_model()

    def fitter(self) -> Callable[..., Frontier]:
        search, learner, known = partial(self.FRONTIER.of, self.searcher), self.create_learner(), self.frontier
        return lambda data, progress: (known or search(data, progress)).reaching(learner, data, progress)

    def model_from(self, result: Frontier) -> Any:
        self.frontier = result
        return result.model_for(self.limit)

    def _set_option(self, name: str, value: Any) -> None:
        if name == self.FRONTIER.LIMIT:
            self.pick(value)
            return
        if name in FOR_CLASSES:
            self.measure = ""
        super()._set_option(name, value)

    def _set_measure(self, measure: str) -> None:
        self.measure = measure
        self._show_outcome()

    def pick(self, limit: int | str, is_dragging: bool = False) -> None:
        """Takes another model of the curve. Only a size past its end needs a new search."""
        if limit == self.limit:
            return
        setattr(self, self.FRONTIER.LIMIT, limit)
        self.fields[self.FRONTIER.LIMIT].set_value(limit)
        self.learner = self.adopted(self.create_learner())
        if self.frontier and (model := self.frontier.model_for(limit)):
            self.forget_fit()  # A search past the end may be under way, or have been cancelled.
            self.model = model
            self._show_outcome()
        elif self.frontier or (self.task and isinstance(limit, int) and limit > self.FRONTIER.COVERED):
            super().update_model()  # A search that is under way may stop short of this size.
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
            return "rmse" if self.has_number else "error"
        wanted = (self.measure, aim_of(self.frontier.model.options), *self.frontier.measures)
        return next(name for name in wanted if name in self.frontier.measures)

    def _show_state(self, text: str) -> None:
        super()._show_state(text)
        self._present()

    def _present(self) -> None:
        frontier, limit = self.frontier, self.limit
        sizes = frontier.sizes if frontier else []
        self.fields[self.FRONTIER.LIMIT].show_sizes(sizes, sizes[frontier.chosen] if frontier else None)
        self.panes.present_curve(frontier, self.plotted, frontier.place_of(limit) if frontier else 0)
        welcome = f"Connect data to see the best {self.NOUN} of each size.\nThen drag along the curve to choose one."
        self.pane.present(self.model, self.notice(welcome))
        self.Information.past_the_end.clear()
        if frontier and isinstance(limit, int) and limit > sizes[-1]:
            self.Information.past_the_end(frontier.size_text(sizes[-1]), limit, self.NOUN)

    def size_text(self) -> str:
        """Of `self.model`."""
        raise NotImplementedError

    def outcome_items(self) -> Items:
        assert self.model and self.frontier
        frontier, plotted = self.frontier, self.plotted
        scores = frontier.scores(frontier.place_of(self.limit), plotted)
        auto = frontier.text(plotted, frontier.validated(plotted)[frontier.chosen])
        return [
            ("Size", self.size_text()),
            *scores * (frontier.size_of(self.model) in frontier.sizes),
            ("Auto chose", f"{frontier.size_text(frontier.sizes[frontier.chosen])}, {auto}"),
        ]

    def outcome_details(self) -> Items:
        beside = "Beside Auto and C4.5" if self.frontier and self.frontier.c45 else "Beside Auto"
        return {beside: f"the validated {noun(self.plotted)}", **dict(super().outcome_details())}

    def said_by_remark(self) -> list[str | None]:
        assert self.frontier
        return [self.frontier.model._remark()]

    def reported(self, name: str, value: Any) -> Any:
        if name == "scoring" and self.searcher:
            value = self.searcher.options.scoring
        if (name, value) == (self.FRONTIER.LIMIT, AUTO):
            return value_text("smoothing", AUTO)
        return super().reported(name, value)

    def report_model(self) -> None:
        super().report_model()
        if self.model:
            report_picture(self, self.panes.drawn(self.PICTURES_MODEL))

    def onDeleteWidget(self) -> None:
        self._resting.stop()
        super().onDeleteWidget()
