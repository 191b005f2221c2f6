"""The Synthetic Data widget."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from .. import synthetic
from .shared.tasks import TaskWidget, cause_of
from .studies.study_widget import add_form

__all__ = ["OWSyntheticData"]

STRUCTURELESS, QUEST = range(2)
_GENERATORS = ("Structure-less", "QUEST")
_ABOUT = (
    "Random binary attributes and a random class. There is nothing to learn: the right tree is a single leaf.",
    "People described by nine attributes, and classed by a known rule before noise is added.",
)
_FUNCTIONS = {5: "5: bands of age, salary and loan", 7: "7: linear in income and loan"}
#: A generator cannot be interrupted, so the widget stays within what takes seconds.
MAX_ROWS = 10_000_000


class OWSyntheticData(TaskWidget):
    name = "Synthetic Data"
    description = "Generate structure-less or QUEST data, of any size, for studying how trees grow."
    icon = "icons/SyntheticData.svg"
    priority = 70
    keywords = "synthetic data, generate, random, noise, structureless, quest, agrawal"

    class Outputs:
        data = Output("Data", Table)

    want_main_area = False
    resizing_enabled = False

    settings_version = 1
    generator = Setting(STRUCTURELESS)
    n_rows = Setting(1000)
    random_state = Setting(0)
    n_attributes = Setting(30)
    function = Setting(5)
    fix_class_share = Setting(False)
    class_percent = Setting(50)
    perturbation_percent = Setting(5)
    auto_commit = Setting(True)

    def __init__(self) -> None:
        super().__init__()
        self._sent_settings: list[tuple[str, str]] = []

        box = gui.radioButtons(
            self.controlArea, self, "generator", _GENERATORS, box="Generator", orientation=Qt.Horizontal,
            callback=self._changed,
        )  # fmt: skip
        self._about = gui.widgetLabel(self.controlArea, "", wordWrap=True, alignment=Qt.AlignTop, margin=4)
        self._about.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 8)
        self._about.setMinimumWidth(box.fontMetrics().averageCharWidth() * 50)

        form = add_form(self.controlArea, "Table")
        form.addRow("Rows:", self._spin("n_rows", 1, MAX_ROWS, "The number of rows.", step=250))
        form.addRow("Seed:", self._spin("random_state", 0, 2**31 - 1, "The same seed gives the same rows."))
        self._boxes = (self._add_structureless_box(), self._add_quest_box())

        gui.auto_apply(self.buttonsArea, self, "auto_commit")
        self._show_generator()
        self.commit.now()

    def _add_structureless_box(self) -> QWidget:
        form = add_form(self.controlArea, _GENERATORS[STRUCTURELESS])
        tip = "The number of binary attributes. Hall et al. use 30."
        form.addRow("Attributes:", self._spin("n_attributes", 1, synthetic.MAX_ATTRIBUTES, tip))
        return form.parentWidget()

    def _add_quest_box(self) -> QWidget:
        form = add_form(self.controlArea, _GENERATORS[QUEST])
        self.function_combo = gui.comboBox(None, self, None, items=_FUNCTIONS.values())
        self.function_combo.setToolTip("The rule that gives each person a class.")
        self.function_combo.setCurrentIndex(self.function == 7)
        self.function_combo.currentIndexChanged.connect(self._function_chosen)
        form.addRow("Function:", self.function_combo)
        tip = "After labelling, each number moves by up to half of this share of its range, either way."
        form.addRow("Perturbation:", self._spin("perturbation_percent", 0, 100, tip, suffix="%"))
        tip = "The share of rows whose class is 'true'. Unticked, it is left to chance."
        fixed = gui.checkBox(None, self, "fix_class_share", "Share of 'true':", callback=self._changed, tooltip=tip)
        form.addRow(fixed, self._spin("class_percent", 0, 100, tip, step=5, suffix="%"))
        return form.parentWidget()

    def _spin(self, setting: str, least: int, most: int, tip: str, step: int = 1, suffix: str = "") -> QWidget:
        spin = gui.spin(
            None, self, setting, least, most, step, callback=self._changed, alignment=Qt.AlignRight, tooltip=tip
        )
        spin.setSuffix(suffix)
        spin.setGroupSeparatorShown(setting != "random_state")
        return spin

    def _function_chosen(self, index: int) -> None:
        self.function = list(_FUNCTIONS)[index]
        self._changed()

    def _changed(self) -> None:
        self._show_generator()
        self.commit.deferred()

    def _show_generator(self) -> None:
        self._about.setText(_ABOUT[self.generator])
        for generator, box in enumerate(self._boxes):
            box.setVisible(generator == self.generator)
        self.controls.class_percent.setEnabled(self.fix_class_share)

    def _job(self) -> Callable[[], Table]:
        if self.generator == STRUCTURELESS:
            return partial(synthetic.structureless, self.n_rows, self.n_attributes, self.random_state)
        share = self.class_percent / 100 if self.fix_class_share else None
        noise = self.perturbation_percent / 100
        return partial(synthetic.quest, self.n_rows, self.function, share, noise, self.random_state)

    def _described_settings(self) -> list[tuple[str, str]]:
        items = [("Generator", _GENERATORS[self.generator]), ("Rows", f"{self.n_rows:,}")]
        if self.generator == STRUCTURELESS:
            items.append(("Attributes", f"{self.n_attributes:,}"))
        else:
            items.append(("Function", _FUNCTIONS[self.function]))
            items.append(("Perturbation", f"{self.perturbation_percent}%"))
            items.append(("Share of 'true'", f"{self.class_percent}%" if self.fix_class_share else "left to chance"))
        return [*items, ("Seed", str(self.random_state))]

    @gui.deferred
    def commit(self) -> None:
        self.Error.clear()
        self._sent_settings = self._described_settings()
        job = self._job()
        self.start(lambda _state: job())

    def on_done(self, data: Table) -> None:
        self.Outputs.data.send(data)

    def on_exception(self, error: Exception) -> None:
        self.Error.failed(cause_of(error).replace("n_rows", "The number of rows"))
        self.Outputs.data.send(None)

    def send_report(self) -> None:
        self.report_items(self._sent_settings)
