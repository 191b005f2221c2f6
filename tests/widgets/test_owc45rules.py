"""The C4.5 Rules widget. No test pins the rules of real data, which are the search's business."""

import html
import threading
from dataclasses import replace

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from awkward_tables import ODD_NAMES, table, with_labels
from made_rules import rule_list
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize
from search_driver import SearchRig
from workflow_harness import Workflow, wait_until

from orangecontrib.c45 import C45RulesLearner
from orangecontrib.c45.learners.rules.options import RulesOptions
from orangecontrib.c45.widgets import owc45rules
from orangecontrib.c45.widgets.owc45rules import OWC45Rules
from orangecontrib.c45.widgets.rules.cells import CLASS, CONDITIONS, PROBABILITIES

X = ContinuousVariable("x")
#: With `rule_list`, x ≤ 1 is a, then x ≤ 3 is b, and the rest is a.
DATA = table([X], [0, 1, 1, 2, 3, 3, 4, 5, 6, np.nan], [0, 0, 1, 1, 1, 1, 0, 0, 0, 0])


class Rig(SearchRig):
    def __init__(self, ui, data=None, **settings):
        super().__init__(ui, OWC45Rules, data, settings)
        self.table = self.widget.table

    def cell(self, row, column, role=Qt.DisplayRole):
        return self.table.cells.index(row, column).data(role)

    def click(self, row, modifier=Qt.NoModifier):
        middle = self.table.visualRect(self.table.cells.index(row, 0)).center()
        QTest.mouseClick(self.table.viewport(), Qt.LeftButton, modifier, middle)


@pytest.fixture
def found(monkeypatch):
    """Every search gives the last model of this list."""
    models = [rule_list(DATA, [[("x", 1)], [("x", 3)]])]
    monkeypatch.setattr(owc45rules, "_fit", lambda _, data, __: (models[-1], models[-1].apply(data)))
    return models


def test_the_defaults_are_the_learners_and_every_option_has_a_control(ui):
    rig = Rig(ui)
    assert rig.output("learner").params == C45RulesLearner().params
    assert set(rig.widget.chosen_options()) == set(RulesOptions.declared())
    assert "Connect data" in rig.table.placeholder and rig.output("annotated_data") is None
    size = rig.widget.minimumSizeHint()
    assert size.width() < 800 and size.height() < 700


def test_the_controls_reach_the_search(ui):
    iris = Table("iris")[::3]
    rig = Rig(ui, iris, limit_rules=True, max_rules=1, confidence=0.1, class_weight="balanced", shrink=False)
    expected = C45RulesLearner(0.1, 1, class_weight="balanced", smoothing=None)(iris)
    assert rig.output().options == expected.options and rig.output().to_text() == expected.to_text()
    assert rig.widget.is_compiled() and "10%" in rig.report()


def test_the_table_has_each_rules_figures_and_the_default_last(ui, found):
    rig = Rig(ui, DATA)
    assert [[rig.cell(row, column) for column in range(6)] for row in range(3)] == [
        ["1", "x ≤ 1", "a", "3", "66.7%", "67% a, 33% b"],
        ["2", "x ≤ 3", "b", "3", "100.0%", "100% b"],
        ["3 (default)", "every other row", "a", "4", "100.0%", "100% a"],
    ]
    assert "2 rules, 2 conditions" in rig.widget.outcome.text() and "10.0%" in rig.widget.outcome.text()


def test_selected_rules_send_the_rows_that_they_decide(ui, found):
    data = with_labels(DATA, [np.nan])
    rig = Rig(ui, data)
    assert rig.output("selected_data") is None and not rig.output("annotated_data").get_column("Selected").any()
    rig.click(1)
    assert rig.output("selected_data").ids.tolist() == data.ids[3:6].tolist()
    rig.click(0, Qt.ControlModifier)
    assert rig.output("annotated_data").get_column("Selected").tolist() == [1] * 6 + [0] * 4
    assert "2 selected rules decide 6 of the 10 rows" in rig.widget.footer.text()
    rig.send(None)
    assert [rig.output(name) for name in ("model", "selected_data", "annotated_data")] == [None] * 3


def test_the_rows_are_sent_as_they_came_before_the_preprocessor(ui):
    iris = Table("iris")[::3]
    rig = Rig(ui)
    rig.send(Discretize(), "preprocessor")
    rig.send(iris)
    rig.click(0)
    selected = rig.output("selected_data")
    assert selected.domain == iris.domain and len(selected) == rig.output().to_frame()["cases"][0]


def test_a_stored_selection_follows_its_rule_and_never_takes_another(ui, found):
    rig = Rig(ui, DATA)
    rig.click(1)
    stored = rig.widget.settingsHandler.pack_data(rig.widget)
    found.append(rule_list(DATA, [[("x", 0)], [("x", 1)], [("x", 3)]]))
    again = Rig(ui, DATA, **stored)
    assert again.table.selected_places() == [2] and len(again.output("selected_data")) == 3
    found.append(rule_list(DATA, [[("x", 1)], [("x", 2)]]))
    again.send(DATA)
    assert again.table.selected_places() == [] and again.output("selected_data") is None


def test_odd_names_stay_text(ui, found):
    codes = np.arange(len(ODD_NAMES))
    data = table([ContinuousVariable("<i>R&D</i>")], codes, codes, DiscreteVariable("<u>class</u>", ODD_NAMES))
    found.append(rule_list(data, [[("<i>R&D</i>", code)] for code in codes[:-1]]))
    rig = Rig(ui, data)
    report = rig.report()
    assert [rig.cell(row, CLASS) for row in codes] == [name.replace("\n", r"\n") for name in ODD_NAMES]
    assert all(html.escape(rig.cell(row, CLASS), quote=False) in report for row in codes)
    tooltips = "".join(rig.cell(10, column, Qt.ToolTipRole) for column in range(6))
    for text in (report, tooltips):
        assert "&lt;i&gt;R&amp;D" in text and not any(tag in text for tag in ("<i>R", "<b>x", "<u>class"))


def test_hundreds_of_long_rules_with_many_classes_stay_readable(ui, found):
    name, codes = "a rather long name " * 8, np.arange(300)
    data = table([ContinuousVariable(name)], codes, codes, DiscreteVariable("y", [f"class {n}" for n in codes]))
    found.append(rule_list(data, [[(name, code)] for code in codes[:-1]], smoothing=1.0))
    rig = Rig(ui, data)
    line = rig.table.fontMetrics().height()
    rig.widget.resize(800, 600)
    wait_until(lambda: rig.table.rowHeight(298) > 4 * line, 10)
    assert rig.table.columnWidth(CONDITIONS) > 100 and rig.cell(299, 0) == "300 (default)"
    assert rig.cell(7, PROBABILITIES) == "50% class 7" and rig.cell(7, PROBABILITIES, Qt.ToolTipRole).count("%") == 20
    assert "99 more rules" in rig.report() and "every other row" in rig.report()


def test_a_class_that_is_not_the_most_probable_has_a_star(ui, found):
    fit = found[0]._fit
    found.append(found[0]._with_fit(replace(fit, labels=1 - fit.labels, options=RulesOptions(class_weight="balanced"))))
    rig = Rig(ui, DATA)
    assert rig.cell(0, CLASS) == "b *" and "class weights" in rig.cell(0, CLASS, Qt.ToolTipRole)
    assert "starred class" in rig.report()


def test_a_list_with_no_rules_says_why_in_the_words_of_the_controls(ui):
    rig = Rig(ui, table([X], [1] * 12, [0] * 9 + [1] * 3))
    assert rig.cell(0, CONDITIONS) == "every row" and not rig.widget.Warning.about_fit.is_shown()
    assert "“Min. cases of a rule”" in rig.report() and "class_weight" not in rig.report()


def test_data_with_no_target_is_refused_in_the_table_too(ui):
    rig = Rig(ui, DATA.transform(Domain([X])))
    assert rig.table.placeholder == str(rig.widget.Error.data_error) and rig.output() is None


def test_a_cancelled_search_takes_the_rows_back(ui, found, monkeypatch):
    rig, release = Rig(ui, DATA), threading.Event()
    rig.click(0)
    monkeypatch.setattr(owc45rules, "_fit", lambda *_: release.wait(30))
    rig.widget.controls.limit_rules.click()
    assert rig.table.placeholder == "Searching…"
    rig.widget.cancel_button.click()
    release.set()
    assert rig.output() is None and rig.output("selected_data") is None and rig.widget.selection


@pytest.mark.parametrize(("sink", "signal"), [("Test and Score", "Learner"), ("Predictions", "Model")])
def test_a_new_link_carries_the_learner_or_the_model(sink, signal):
    with Workflow() as flow:
        flow.add("C4.5 Rules")
        flow.add(sink)
        best, *others = flow.scheme.propose_links(flow.node("C4.5 Rules"), flow.node(sink))
        assert best[0].name == signal and all(weight < best[2] for *_, weight in others)
