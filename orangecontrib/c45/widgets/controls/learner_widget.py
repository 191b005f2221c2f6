"""What the widget of every learner shares: controls from the table of options, and a fit in the background."""

import textwrap
import uuid
from collections.abc import Callable, Collection
from typing import Any

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QFormLayout, QLabel, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Msg

from ...common import data_warnings
from ...common.option_table import Choices, Numbers, Option, WholeNumbers
from ...common.wording import listed
from ...data import diagnoses
from ...data.class_weights import ClassWeight
from ...data.encoding import target_problem
from ...models.learner import BaseLearner
from ...precompile import background, parts
from ..one_answer import why_one_answer
from ..pruning import value_text
from ..shared.sql_inputs import SqlErrors
from ..shared.tasks import COMPILING, cause_of, progress_of
from ..shared.text import AsText, Items, as_html, html_items, items_html, report_data, wrapped
from .class_weight_field import ClassWeightField
from .fields import field_for
from .groups_field import GroupsField
from .pruning_controls import ABSENT_CLASSES

#: The level of `apply_as` at which Orange makes a new learner and a new model. Its name for that is private.
_REFIT = getattr(OWBaseLearner, "_UPDATE", 2)


def run_fitter(fitter: Callable[..., Any], data: Table, state: TaskState) -> tuple[Any, list[str]]:
    with data_warnings.collected() as told:
        return fitter(data, progress_of(state)), told


def _filled(text: str, lines: int, width: int) -> str:
    return as_html(textwrap.fill(text, width, max_lines=lines, placeholder=" …"))


class LearnerWidget(OWBaseLearner, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """A subclass lays its controls out with `add_options` and `add_outcome`, and fills in `outcome_items`.

    Each option that it shows in this way is a setting of the same name.
    """

    #: For an option that may be None: the setting of the check box that switches it on.
    SWITCHES: dict[str, str] = {}
    #: For an option of a kind of its own: what makes its field.
    FIELDS: dict[str, Callable[[], QWidget]] = {"groups": GroupsField, "class_weight": ClassWeightField}
    #: What must be compiled for its first model.
    COMPILED: tuple[parts.Part, ...] = parts.FOR_C45
    #: What the widget calls its model.
    NOUN = "tree"
    #: The room for the outcome and for a remark, in lines and in characters a line.
    OUTCOME_ROOM, REMARK_ROOM = (3, 46), (8, 54)

    class Error(AsText, SqlErrors, OWBaseLearner.Error):
        cannot_fit = Msg("{}")  # Orange's `fitting_failed` keeps the cause out of the message bar.

    class Warning(AsText, OWBaseLearner.Warning):
        about_data = Msg("{}")
        about_fit = Msg("{}")
        about_later_data = Msg("Data that was given to this model elsewhere may not suit it.\n{}")
        cancelled = Msg("The fit was cancelled, so there is no model.")
        absent_classes = Msg(ABSENT_CLASSES)
        absent_weights = Msg("The weights of {} are not used: the data has no such class.")
        replaced_weights = Msg(
            "The class weights are not used, because costs are set.\n"
            "Both shift the predictions, and together they would multiply. To use the weights, clear the costs."
        )

    class Information(AsText, OWBaseLearner.Information):
        compiling = Msg(COMPILING)
        about_data = Msg("{}")

    #: A table's name and its problems, from whichever thread has given that table to a model.
    _heard = Signal(str, list)

    groups: str | None = Setting(None, schema_only=True)
    target_class: str | None = Setting(None, schema_only=True)
    class_weight: ClassWeight | None = Setting(None)

    learner: Any
    model: Any

    def __init__(self) -> None:
        background.start_all(self.COMPILED)
        self.fields: dict[str, Any] = {}
        self._shown_options: dict[str, Option] = {}
        self._controls: dict[str, list[QWidget]] = {}
        self.hidden_options: Collection[str] = ()
        self._data_warnings: list[str] = []
        self._key, self._later_problems = uuid.uuid4().hex, dict[str, list[str]]()
        OWBaseLearner.__init__(self)
        self._heard.connect(self._on_later_data)
        data_warnings.listeners[self._key] = self._heard.emit
        ConcurrentWidgetMixin.__init__(self)
        self.apply_as(_REFIT, unconditional=True)

    def outcome_items(self) -> Items:
        """A few lines about `self.model`."""
        raise NotImplementedError

    def outcome_details(self) -> Items:
        """The tooltip of those lines."""
        return []

    def outcome_remark(self) -> str | None:
        """A few sentences below those lines. They take the place of the warnings in `said_by_remark`."""
        return why_one_answer(self.model)

    def said_by_remark(self) -> list[str | None]:
        return [self.model._remark()]

    def add_options(self, group: str) -> QWidget:
        """Adds a box with a control for each option of the group."""
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow, labelAlignment=Qt.AlignLeft)
        box = gui.widgetBox(self.controlArea, group, orientation=form)
        for name, option in self.LEARNER.OPTIONS.declared(group).items():
            self._controls[name] = self._controls_for(name, option)
            self.word_option(name, option)
            form.addRow(*self._controls[name])
        return box

    def word_option(self, name: str, option: Option) -> None:
        self._shown_options[name] = option
        for control in self._controls[name]:
            control.setToolTip(wrapped(option.tooltip))
        for label in self._controls[name][:-1]:
            label.setText(f"{option.caption}:")

    def hide_options(self, names: Collection[str]) -> None:
        """They keep their values, and all others are shown."""
        self.hidden_options = names
        for name, controls in self._controls.items():
            for control in controls:
                control.setVisible(name not in names)

    def _controls_for(self, name: str, option: Option) -> list[QWidget]:
        allowed, caption = option.check, f"{option.caption}:"
        if isinstance(allowed, WholeNumbers) and name not in self.FIELDS:
            looks = {"keyboardTracking": False, "alignment": Qt.AlignRight}
            field = gui.spin(None, self, name, *allowed.box[:2], callback=self.settings_changed, **looks)
        elif name in self.FIELDS or isinstance(allowed, Choices | Numbers):
            field = self.fields[name] = self.FIELDS[name]() if name in self.FIELDS else field_for(option)
            field.set_value(getattr(self, name))
            field.changed.connect(lambda: self._set_option(name, field.value()))
        else:
            return [gui.checkBox(None, self, name, option.caption, callback=self.settings_changed)]
        if name not in self.SWITCHES:
            return [QLabel(caption), field]
        switch = gui.checkBox(None, self, self.SWITCHES[name], caption, callback=self.settings_changed)
        switch.toggled.connect(field.setEnabled)
        field.setEnabled(switch.isChecked())
        return [switch, field]

    def _set_option(self, name: str, value: Any) -> None:
        setattr(self, name, value)
        self.settings_changed()

    def chosen_options(self) -> dict[str, Any]:
        """The learner's options, as the controls have them."""
        off = {name: None for name, switch in self.SWITCHES.items() if not getattr(self, switch)}
        return {name: getattr(self, name) for name in self._shown_options} | off

    def add_outcome(self, box: QWidget) -> None:
        self.outcome = QLabel(textFormat=Qt.RichText, alignment=Qt.AlignTop)
        # The window keeps its size while a fit comes and goes.
        self.outcome.setMinimumHeight(self.OUTCOME_ROOM[0] * self.fontMetrics().lineSpacing())
        box.layout().addRow(self.outcome)

    def add_bottom_buttons(self) -> None:
        self.cancel_button = gui.button(self.buttonsArea, self, "Cancel", self._cancel_or_refit, autoDefault=False)
        super().add_bottom_buttons()

    def settings_changed(self, *_: Any) -> None:
        # Orange's own would only send the old model again if the name, too, was edited before Apply.
        self.Warning.outdated_learner(shown=not self.auto_apply)
        self.apply_as(_REFIT)

    def set_data(self, data: Table | None) -> None:
        self.data, self.model = data, None
        self.fields["groups"].set_columns(data)
        self.fields["class_weight"].set_classes(diagnoses.class_names(data))
        self._data_warnings = [] if data is None else diagnoses.warnings_about(data)
        self.Warning.about_data("\n".join(self._data_warnings), shown=bool(self._data_warnings))
        note = None if data is None else diagnoses.note_about(data)
        self.Information.about_data(note, shown=bool(note))

    def check_data(self) -> bool:
        """Unlike Orange's learners, these take a single class or no features, and give a leaf."""
        problem = None
        if self.data is not None:
            problem = target_problem(self.data.domain, self.LEARNER.TAKES_NUMBERS) or (
                None if len(self.data) else "The data has no rows."
            )
        self.Error.data_error(problem, shown=bool(problem))
        self.valid_data = self.data is not None and not problem
        return self.valid_data

    def adopted(self, learner: BaseLearner) -> Any:
        """The learner, with the widget's name and with the widget as its listener."""
        learner.name, learner._listener = self.effective_learner_name(), self._key
        return learner

    def update_learner(self) -> None:
        self.learner = self.adopted(self.create_learner())
        self.Warning.outdated_learner.clear()
        self.Outputs.learner.send(self.learner)

    def _on_later_data(self, name: str, problems: list[str]) -> None:
        if problems != self._later_problems.get(name, []):
            self._later_problems[name] = problems
            lines = [f"{table}: {problem}" for table, told in self._later_problems.items() for problem in told]
            self.Warning.about_later_data("\n".join(lines), shown=bool(lines))
            if self.task is None:
                self._show_outcome()

    def fitter(self) -> Callable[..., Any]:
        """What is called in the background, on the data and a progress callback."""
        return self.learner

    def model_from(self, result: Any) -> Any:
        """The model to send, given what the fitter has returned."""
        return result

    def is_compiled(self) -> bool:
        """Whether a fit can start without a long wait."""
        return background.is_compiled(background.awaited(self.COMPILED, self.data.X.shape if self.data else (0, 0)))

    def forget_fit(self) -> None:
        self.cancel()
        self.model = None
        for message in (self.Error.cannot_fit, self.Warning.cancelled, self.Information.compiling):
            message.clear()

    def update_model(self) -> None:
        self.forget_fit()
        self._later_problems.clear()
        self.Warning.about_later_data.clear()
        self.Warning.about_fit.clear()
        weights = self.fields["class_weight"]
        self.Warning.absent_weights(listed(absent := weights.absent_classes()), shown=bool(absent))
        self.Warning.replaced_weights(shown="class_weight" not in self.hidden_options and weights.is_replaced())
        if not self.check_data():
            self._finish()
            return
        is_compiling = not self.is_compiled()
        self.start(run_fitter, self.fitter(), self.data)
        self.Information.compiling(shown=is_compiling)
        self.setStatusMessage("Compiling…" if is_compiling else "")
        self._show_state(COMPILING.replace("\n", "<br/>") if is_compiling else "Fitting…")

    def on_done(self, result: tuple[Any, list[str]]) -> None:
        model, told = self.model_from(result[0]), result[1]
        model.name = self.effective_learner_name()
        self.model = model
        news = [message for message in told if message not in (*self._data_warnings, *self.said_by_remark())]
        self.Warning.about_fit("\n".join(news), shown=bool(news))
        self._finish()

    def on_exception(self, error: Exception) -> None:
        self.Error.cannot_fit(cause_of(error))
        self._finish()

    def _cancel_or_refit(self) -> None:
        if self.task is None:
            self.update_model()
            return
        self.cancel()
        self.Warning.cancelled()
        self._finish()

    def _finish(self) -> None:
        self.Information.compiling.clear()
        self._show_outcome()
        self.Outputs.model.send(self.model)

    def _show_outcome(self) -> None:
        text = items_html(self.outcome_items()) if self.model else self._why_no_model()
        mismatch = self.Warning.about_later_data  # It comes unasked, and the message bar shows two words of it.
        for remark in (self.model and self.outcome_remark(), mismatch.is_shown() and str(mismatch)):
            if remark:
                text += f"<p>{_filled(remark, *self.REMARK_ROOM)}</p>"
        self._show_state(text)

    def _why_no_model(self) -> str:
        """The message bar of so narrow a window has room for a few words only."""
        text = " ".join([f"No {self.NOUN}.", *map(str, self.Error.active)])
        return _filled(text, *self.OUTCOME_ROOM)

    def _show_state(self, text: str) -> None:
        self.outcome.setText(text)
        self.outcome.setToolTip(items_html(self.outcome_details()) if self.model else "")
        was_cancelled = self.Warning.cancelled.is_shown()
        self.cancel_button.setText("Fit Again" if was_cancelled else "Cancel")
        self.cancel_button.setEnabled(was_cancelled or self.task is not None)

    def send_report(self) -> None:
        values = self.learner.options.as_dict()
        names = [name for name in self._shown_options if name not in self.hidden_options]
        shown = [(self._shown_options[name].caption, self.reported(name, values[name])) for name in names]
        self.report_items(html_items({"Name": self.effective_learner_name()}))
        self.report_items("Model parameters", html_items(shown))
        self.report_model()
        report_data(self, "Data", self.data)

    def reported(self, name: str, value: Any) -> Any:
        """An option's value as the report gives it."""
        if name in ("class_weight", "costs", "smoothing", "confidence") and value is not None:
            return value_text(name, value)
        check = self._shown_options[name].check
        return check.titles[value] if isinstance(check, Choices) else value

    def report_model(self) -> None:
        if self.model:
            self.report_items(self.NOUN.capitalize(), html_items(self.outcome_items()))
            if remark := self.outcome_remark():
                self.report_paragraph(as_html(remark))

    def onDeleteWidget(self) -> None:
        self.data = None  # The first `apply` comes from a timer, which may fire yet.
        data_warnings.listeners.pop(self._key, None)
        self.shutdown()
        super().onDeleteWidget()
