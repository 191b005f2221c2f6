"""The Pruning Options widget."""

from typing import Any

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..common.wording import listed
from ..data.diagnoses import class_names
from ..learners.c45.options import C45Options
from ..precompile import background, parts
from .controls.pruning_controls import ABSENT_CLASSES, PruningControls
from .pruning import Pruning, describe
from .shared.text import AsText, html_items

__all__ = ["OWPruningOptions"]


class OWPruningOptions(OWWidget):
    name = "Pruning Options"
    description = "Set the pruning method and subtree raising (grafting) of one or several C4.5 trees."
    icon = "icons/PruningOptions.svg"
    priority = 20
    keywords = "pruning options, grafting, subtree raising, confidence factor, simplify, costs"

    want_main_area = False
    resizing_enabled = False

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        pruning = Output("Pruning", Pruning)

    class Warning(AsText, OWWidget.Warning):
        no_classes = Msg("The data has no categorical target, so it gives no class names for the costs.")
        absent_classes = Msg(ABSENT_CLASSES)

    settings_version = 1
    pruning_state: dict[str, Any] = Setting({})
    auto_apply: bool = Setting(True)

    def __init__(self) -> None:
        background.start_all(parts.FOR_C45)
        super().__init__()
        self.pruning_controls = PruningControls(self.pruning_state)
        self.pruning_controls.changed.connect(self._on_edit)
        gui.vBox(self.controlArea, "Pruning").layout().addWidget(self.pruning_controls)
        gui.auto_apply(self.buttonsArea, self)
        self._lacks_classes = False
        self._sent: dict[str, Any] | None = None
        self.commit.now()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        classes = class_names(data)
        self._lacks_classes = data is not None and classes is None
        self.pruning_controls.set_classes(classes)
        self._on_edit()

    def _on_edit(self) -> None:
        self.pruning_state = self.pruning_controls.state()
        options, absent = self.pruning_controls.options(), self.pruning_controls.absent_classes()
        self.Warning.no_classes(shown=self._lacks_classes and "costs" in options)
        self.Warning.absent_classes(listed(absent), shown=bool(absent))
        if options != self._sent:  # Sending the same again would refit every tree downstream.
            self.commit.deferred()

    @gui.deferred
    def commit(self) -> None:
        self._sent = self.pruning_controls.options()
        self.Outputs.pruning.send(Pruning(self._sent))

    def send_report(self) -> None:
        self.report_items(html_items(describe(C45Options(**self.pruning_controls.options()))))
