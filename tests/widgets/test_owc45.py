import ast
import html
import threading

import numpy as np
import pytest
from AnyQt.QtGui import QTextDocumentFragment
from awkward_tables import LABEL, ODD_NAMES, odd_names, table, with_id, with_labels
from Orange.data import ContinuousVariable, Domain, Table
from Orange.preprocess import Discretize
from workflow_harness import Workflow, wait_until

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.learners.c45.methods import METHODS
from orangecontrib.c45.precompile import background
from orangecontrib.c45.widgets.owc45 import OWC45
from orangecontrib.c45.widgets.pruning import Pruning

IRIS, HEART, TITANIC = Table("iris"), Table("heart_disease"), Table("titanic")
X = ContinuousVariable("x")


class Rig:
    def __init__(self, ui, **settings):
        self.ui, self.widget = ui, ui.create_widget(OWC45, stored_settings=settings or None)
        self.fields = self.widget.pruning_controls.fields
        ui.process_events()

    def send(self, **signals):
        for name, value in signals.items():
            self.ui.send_signal(getattr(self.widget.Inputs, name), value, widget=self.widget)
        return self

    def output(self, name="model"):
        wait_until(lambda: self.widget.task is None)
        return self.ui.get_output(getattr(self.widget.Outputs, name), widget=self.widget)

    def said(self, group):
        self.output()
        return "\n".join(map(str, getattr(self.widget, group).active))

    def report(self):
        self.output()
        self.widget.create_report_html()
        return self.widget.report_html


@pytest.fixture
def rig(ui):
    return Rig(ui)


class Gate:
    """Holds each fit half way, reporting progress, until it is opened."""

    def __init__(self, monkeypatch):
        self.opened, self.entered, self.stopped = threading.Event(), [], []
        fit = C45Learner.__call__

        def held(learner, data, progress):
            self.entered.append(data)
            try:
                while not self.opened.wait(0.002):
                    progress(0.5)
            except BaseException:
                self.stopped.append(data)
                raise
            return fit(learner, data, progress)

        monkeypatch.setattr(C45Learner, "__call__", held)


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.opened.set()


def test_alone_it_sends_the_default_learner_and_no_model(rig):
    assert rig.output("learner").params == C45Learner().params
    assert rig.output() is None
    rig.ui.check_minimum_size(rig.widget)
    rig.ui.check_msg_base_class(rig.widget)


def test_it_fits_what_a_script_fits_and_shows_both_sizes(rig):
    model, expected = rig.send(data=HEART).output(), C45Learner(target_class="1")(HEART)
    assert model.to_text() == expected.to_text()
    assert model.instances is HEART
    assert f"Grown:</b> {expected.grown.node_count()} nodes" in rig.widget.outcome.text()
    assert f"Simplified:</b> {expected.node_count()} nodes" in rig.widget.outcome.text()
    assert rig.said("Warning") == rig.said("Error") == rig.said("Information") == ""
    assert rig.send(data=None).output() is None
    assert rig.widget.outcome.text() == "No tree."


@pytest.mark.parametrize("method", METHODS)
def test_every_method(rig, method):
    rig.fields["grafting"].set_value("any")
    rig.fields["pruning"].set_value(method)
    assert rig.send(data=HEART).output().to_text() == C45Learner(method, "any", target_class="1")(HEART).to_text()
    assert METHODS[method].title in rig.report()


def test_every_other_control_reaches_the_model(rig):
    widget = rig.send(data=HEART).widget
    widget.fields["criterion"].set_value("gain")
    widget.fields["splits"].set_value("subsets")
    widget.controls.min_cases.setValue(5)
    widget.controls.max_depth.setValue(3)
    for name in ("limit_depth", "laplace", "record"):
        getattr(widget.controls, name).click()
    expected = C45Learner(
        criterion="gain", splits="subsets", min_cases=5, max_depth=3, laplace=True, record=True, target_class="1"
    )
    assert rig.output().options == expected.options
    assert f"Nodes visited:</b> {expected(HEART).visits}" in widget.outcome.text()
    assert all(control.toolTip() for control in (*widget.fields.values(), widget.controls.min_cases))


def test_the_chosen_factor_and_its_curve_are_shown(rig):
    rig.fields["confidence"].auto.click()
    tuning = rig.send(data=HEART).output().tuning
    assert f"chosen:</b> {100 * tuning.chosen:g}%" in rig.widget.outcome.text()
    assert rig.widget.outcome.toolTip().count("error") == len(tuning.curve)
    assert f"error {tuning.curve['error'][0]:.2%}" in rig.report()


def test_pruning_input_takes_the_controls_over_and_gives_them_back(rig):
    rig.fields["pruning"].set_value("pep")
    rig.widget.controls.laplace.click()
    rig.send(data=IRIS, pruning=Pruning(C45Learner(confidence=0.01, grafting="any").options.simplifying()))
    assert rig.output().options == C45Learner(confidence=0.01, grafting="any", laplace=True).options
    assert not rig.fields["pruning"].isEnabled()
    assert rig.fields["confidence"].box.text() == "1 %"
    assert rig.send(pruning=None).output().options == C45Learner("pep", laplace=True).options
    assert rig.fields["pruning"].isEnabled()


def test_preprocessor(rig):
    model = rig.send(data=IRIS, preprocessor=Discretize()).output()
    assert all(column.is_discrete for column in model.domain.attributes)
    assert np.mean(model(IRIS) == IRIS.Y) > 0.85
    assert rig.send(preprocessor=None).output().domain is IRIS.domain


def test_pruning_data_is_used_only_by_methods_that_take_it(rig):
    growing, held = HEART[:200], HEART[200:]
    assert "Pruning Data is not used" in rig.send(data=growing, pruning_data=held).said("Warning")
    rig.fields["pruning"].set_value("rep")
    assert rig.said("Warning") == ""
    assert rig.output().to_text() == C45Learner("rep", pruning_data=held, target_class="1")(growing).to_text()
    assert rig.output("learner").pruning_data is held
    assert rig.fields["holdout"].isHidden()
    assert rig.send(pruning_data=None).output().to_text() == C45Learner("rep", target_class="1")(growing).to_text()
    assert not rig.fields["holdout"].isHidden()


@pytest.mark.filterwarnings("ignore:.*also training rows")
def test_doubtful_pruning_data(rig):
    rig.fields["pruning"].set_value("rep")
    assert "50 of the 153 pruning rows are also" in rig.send(data=HEART[:200], pruning_data=HEART[150:]).said("Warning")
    narrow = HEART[200:].transform(Domain(HEART.domain.attributes[1:], HEART.domain.class_var))
    assert "lacks 'age'" in rig.send(pruning_data=narrow).said("Error")
    unlabelled = with_labels(HEART[200:], [np.nan] * 103)
    assert "pruning data has no labelled rows" in rig.send(pruning_data=unlabelled).said("Error")
    assert "pruning data lacks" in rig.send(pruning_data=IRIS).said("Error")


def test_costs_follow_the_data(ui):
    costs = {"yes": {"no": 9.0}}
    rig = Rig(ui, pruning_state={"pruning": "cost", "costs": costs})
    assert rig.send(data=TITANIC).output().options.costs == costs
    assert rig.send(data=IRIS).output().options.costs is None
    assert "'yes', 'no' are not used" in rig.said("Warning")
    assert rig.send(data=TITANIC).output().options.costs == costs
    assert "the class 'Aye'" in rig.send(pruning=Pruning({"pruning": "cost", "costs": {"Aye": {}}})).said("Error")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (IRIS.transform(Domain(IRIS.domain.attributes)), "no target"),
        (Table("housing"), "'MEDV' is numeric"),
        (TITANIC.transform(Domain([], TITANIC.domain.attributes[:2])), "2 target columns"),
        (IRIS[:0], "no rows"),
        (with_labels(IRIS, [np.nan] * 150), "no labelled rows"),
        (table([X], [1, 2], [0, 1], weights=np.array([1.0, -1])), "weight -1"),
        (table([X], [1, 2], [0, 1], weights=np.array([np.nan, 1])), "weight nan"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_data_is_refused_by_cause_and_forgotten(rig, data, cause):
    rig.send(data=IRIS).output()
    assert cause in rig.send(data=data).said("Error").splitlines()[0]
    assert rig.output() is None
    assert cause in " ".join(QTextDocumentFragment.fromHtml(rig.widget.outcome.text()).toPlainText().split())
    assert "Error-based" in rig.report()
    assert rig.send(data=None).said("Error") == ""
    assert rig.send(data=data).send(data=IRIS).said("Error") == ""
    assert rig.output() is not None


@pytest.mark.parametrize(
    "data",
    [IRIS[:50], IRIS[:1], IRIS.transform(Domain([], IRIS.domain.class_var)), table([X], [np.nan] * 4, [0, 0, 1, 1])],
    ids=["one class", "one row", "no features", "all unknown"],
)
def test_a_single_leaf_is_no_error(rig, data):
    assert rig.send(data=data).output().node_count() == 1
    assert rig.said("Error") == ""


def test_sparse_data(rig):
    assert rig.send(data=IRIS.to_sparse()).output().to_text() == C45Learner()(IRIS).to_text()


def test_warnings_come_and_go_with_the_data(rig):
    assert "7 of the 150 rows are skipped" in rig.send(data=with_labels(IRIS, [np.nan] * 7)).said("Warning")
    assert "'id' looks like an ID" in rig.send(data=with_id(40)).said("Warning")
    assert rig.output() is not None
    assert rig.send(data=Table("zoo")).said("Warning") == ""
    assert "'name'" in rig.said("Information")


def test_a_csv_with_a_title_row_gets_advice_beside_the_error(rig, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("Sales,,\nprice,size,sold\n" + "".join(f"{row}.5,{row},yes\n" for row in range(50)))
    assert "CSV File Import" in rig.send(data=Table(str(path))).said("Warning")
    assert "no target" in rig.said("Error")


def test_names_stay_text_in_the_report(rig):
    rig.widget.name_line_edit.setText("<s>mine</s>")
    costs = {name: {ODD_NAMES[0]: 2} for name in ODD_NAMES}
    report = rig.send(data=odd_names(), pruning=Pruning({"pruning": "cost", "costs": costs})).report()
    shown = QTextDocumentFragment.fromHtml(report).toPlainText()
    for name in ("<s>mine</s>", "<i>R&D</i> <5", "<u>class</u>", "<b>x</b>", "温度", "{0}"):
        assert name in shown


def test_names_stay_text_in_the_message_bar_and_on_the_canvas():
    name = "<b>R&D</b> {0}"
    with Workflow() as flow:
        widget = flow.add("C4.5")
        widget.set_data(table([X], [1], [1.5], ContinuousVariable(name)))
        widget.handleNewSignals()
        assert name in widget.message_bar.summarize().text
        (tooltip,) = (message.contents for message in flow.node("C4.5").state_messages() if message.contents)
        assert html.escape(name) in tooltip


def test_it_says_when_it_is_compiling(rig, gate, monkeypatch):
    monkeypatch.setattr(background, "is_compiled", lambda _: False)
    rig.send(data=IRIS)
    assert rig.widget.Information.compiling.is_shown()
    gate.opened.set()
    assert rig.said("Information") == ""


def test_cancel_stops_the_fit_and_it_can_start_again(rig, gate):
    widget = rig.send(data=IRIS).widget
    wait_until(lambda: widget.progressBarValue == 50)
    assert widget.isInvalidated()
    widget.cancel_button.click()
    wait_until(lambda: gate.stopped)
    assert rig.output() is None
    assert "cancelled" in rig.said("Warning")
    gate.opened.set()
    widget.cancel_button.click()
    assert rig.output().instances is IRIS
    assert rig.said("Warning") == ""
    assert not widget.cancel_button.isEnabled()


@pytest.mark.parametrize("later", [HEART, None], ids=["changed", "removed"])
def test_data_that_goes_mid_run(rig, gate, later):
    rig.send(data=IRIS)
    wait_until(lambda: gate.entered)
    rig.send(data=later)
    wait_until(lambda: gate.stopped)
    gate.opened.set()
    assert getattr(rig.output(), "instances", None) is later
    assert not rig.widget.isInvalidated()


def test_being_deleted_mid_run(gate):
    with Workflow() as flow:
        flow.add("File")
        flow.add("C4.5").saveSettings = lambda: None
        flow.link("File", "Data", "C4.5", "Data")
        wait_until(lambda: gate.entered)
        flow.scheme.remove_node(flow.node("C4.5"))
        flow.run()
        assert len(gate.stopped) == len(gate.entered)


def test_two_fits_at_once(ui, gate):
    first, second = Rig(ui).send(data=HEART), Rig(ui).send(data=TITANIC)
    wait_until(lambda: len(gate.entered) == 2)
    gate.opened.set()
    for rig, data, rarer in ((first, HEART, "1"), (second, TITANIC, "yes")):
        assert rig.output().to_text() == C45Learner(target_class=rarer)(data, None).to_text()


def test_running_out_of_memory(rig, monkeypatch):
    monkeypatch.setattr(C45Learner, "__call__", lambda *_: np.empty(10**18, np.uint8))
    assert "not enough memory" in rig.send(data=table([X], [1], [0], LABEL)).said("Error")


def test_changes_wait_for_apply_also_after_a_new_name(ui):
    rig = Rig(ui, auto_apply=False).send(data=IRIS)
    rig.output()
    rig.widget.name_line_edit.setText("Mine")
    rig.widget.learner_name_changed()
    rig.fields["pruning"].set_value("pep")
    assert rig.output().options.pruning == "ebp"
    assert "Press Apply" in rig.said("Warning")
    rig.widget.apply_button.button.click()
    assert (rig.output().name, rig.output().options.pruning) == ("Mine", "pep")


def test_settings_are_literals_and_keep_the_users_own_pruning(ui, rig):
    rig.fields["confidence"].box.setValue(0.001)
    rig.send(pruning=Pruning({"pruning": "mdl"}))
    stored = ast.literal_eval(repr(rig.widget.settingsHandler.pack_data(rig.widget)))
    assert stored["__version__"] == 2
    assert Rig(ui, **stored).output("learner").options == C45Learner(confidence=0.00001).options


def test_the_class_of_interest_starts_as_the_rarer_of_two(rig):
    assert rig.send(data=HEART).output().options.target_class == "1"
    assert rig.send(data=IRIS).output().options.target_class is None
    rig.widget.fields["target_class"].set_value("Iris-setosa")
    assert "50 cases, 100% 'Iris-setosa'" in rig.output().to_text()
    assert rig.send(data=HEART).output().options.target_class is None
    assert rig.widget.fields["target_class"].currentText() == "Iris-setosa (no cases)"


def test_an_older_workflow_has_no_class_of_interest(ui):
    rig = Rig(ui, __version__=1, controlAreaVisible=True)
    assert rig.send(data=HEART).output().options.target_class is None
