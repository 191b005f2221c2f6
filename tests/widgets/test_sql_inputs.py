"""Every widget takes Orange's SQL Table at each of its inputs for tables."""

import pytest
from Orange.data import Table
from sql_tables import HEART, repeated, sql_tables
from study_driver import messages
from workflow_harness import wait_until

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.widgets.owc45 import OWC45
from orangecontrib.c45.widgets.owc45rules import OWC45Rules
from orangecontrib.c45.widgets.owcompacttree import OWCompactTree
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owexplainrows import OWExplainRows
from orangecontrib.c45.widgets.owpruningcurves import OWPruningCurves
from orangecontrib.c45.widgets.owpruninginspector import OWPruningInspector
from orangecontrib.c45.widgets.owpruningoptions import OWPruningOptions
from orangecontrib.c45.widgets.owscorecard import OWScorecard
from orangecontrib.c45.widgets.owtreeeditor import OWTreeEditor

OTHERS = (OWScorecard, OWC45Rules, OWCompactTree, OWComparePruning, OWPruningCurves, OWPruningInspector, OWExplainRows)
INPUTS = pytest.mark.parametrize(
    ("widget_class", "name"),
    [
        (OWC45, "data"),
        (OWC45, "pruning_data"),
        (OWTreeEditor, "data"),
        (OWTreeEditor, "test_data"),
        *((each, "data") for each in OTHERS),
    ],
)


@pytest.fixture(scope="module")
def sql():
    with sql_tables() as table_of:
        yield table_of


@pytest.fixture
def send(ui):
    def send_to(widget, name, value):
        ui.send_signal(getattr(widget.Inputs, name), value, widget=widget)
        wait_until(lambda: widget.task is None)
        return messages(widget.Error)

    return send_to


def with_model(ui, send, widget_class):
    widget = ui.create_widget(widget_class, stored_settings={"folds": 2, "repeats": 1})
    if hasattr(widget.Inputs, "model"):
        send(widget, "model", C45Learner()(HEART))
    return widget


@INPUTS
def test_a_small_table_is_downloaded(ui, send, sql, widget_class, name):
    widget = with_model(ui, send, widget_class)
    assert send(widget, name, sql()) == ""
    table = getattr(widget, name)
    assert type(table) is Table and table.checksum() == HEART.checksum()
    widget.send_report()


@INPUTS
def test_a_large_table_is_refused_until_it_goes(ui, send, sql, widget_class, name):
    widget = with_model(ui, send, widget_class)
    for query in (repeated(40), "SELECT cases.* FROM cases, generate_series(1, 100)"):
        assert "10,000 rows or more" in send(widget, name, sql(query))
        assert getattr(widget, name) is None
    assert send(widget, name, None) == ""


def test_a_refusal_outlasts_another_input(ui, send, sql):
    widget = ui.create_widget(OWC45)
    send(widget, "pruning_data", sql(repeated(40)))
    assert "10,000 rows or more" in send(widget, "data", HEART)


def test_a_table_that_cannot_be_downloaded_is_told(ui, send, sql):
    table = sql()
    table.domain.class_var.to_sql = lambda: '1 / ("row number" / 1000)'
    assert "division by zero" in send(ui.create_widget(OWComparePruning), "data", table)


def test_pruning_options_needs_only_the_classes(ui, sql, monkeypatch):
    widget, classes = ui.create_widget(OWPruningOptions), []
    monkeypatch.setattr(widget.pruning_controls, "set_classes", classes.append)
    ui.send_signal(widget.Inputs.data, sql(repeated(40)), widget=widget)
    assert classes == [HEART.domain.class_var.values] and not widget.Error.active
