import pytest
from Orange.classification import TreeLearner
from Orange.data import Domain, Table, TimeVariable
from study_driver import column, finish, messages, output, report, run, show

from orangecontrib.c45 import C45Learner, CompactTreeLearner, stability
from orangecontrib.c45.widgets.owstability import OWStability

HEART = Table("heart_disease")


def refit(ui, learner, data=HEART, **settings):
    widget = run(ui, OWStability, data, **{"repeats": 4} | settings)
    assert "Connect a learner" in messages(widget.Information)
    ui.send_signal(widget.Inputs.learner, learner, widget=widget)
    return finish(widget)


@pytest.mark.parametrize(("learner", "data"), [(C45Learner(), HEART), (CompactTreeLearner(3), Table("housing"))])
def test_it_shows_and_sends_what_a_script_gets(ui, learner, data):
    widget = refit(ui, learner, data, percent=60, random_state=3)
    expected = stability(learner, data, 4, share=0.6, random_state=3)
    assert widget.verdict.text() == expected.verdict
    columns = output(ui, widget, "columns")
    assert dict(zip(column(columns, "column"), column(columns, "used"), strict=True)) == dict(expected.columns["used"])
    assert column(output(ui, widget, "thresholds"), "threshold") == list(expected.thresholds["threshold"])
    assert column(output(ui, widget, "fits"), "leaves") == list(expected.fits["leaves"])
    ui.send_signal(widget.Inputs.data, None, widget=widget)
    assert output(ui, widget, "columns") is None and not widget.verdict.text() and len(widget.table.texts()) == 1


def test_the_plot_follows_the_selection_which_is_kept(ui):
    widget = refit(ui, C45Learner(), selection="thal")
    assert widget.plot.column == widget.table.currentIndex().data() == "thal"
    show(widget)
    for row, (name, *_) in enumerate(widget.table.texts()[1:]):
        widget.table.selectRow(row)
        assert widget.plot.column == widget.selection == name


def test_dates_are_drawn_and_names_stay_text_in_the_report(ui):
    iris = Table("iris")
    domain = Domain([TimeVariable("<b>day", have_date=1)], iris.domain.class_var)
    widget = refit(ui, C45Learner(), Table.from_numpy(domain, 1e9 + 1e7 * iris.X[:, 2:3], iris.Y))
    show(widget)
    assert widget.study._spreads["<b>day"].text(1e9) == "2001-09-09"
    assert "&lt;b&gt;day" in report(widget) and "<b>day" not in report(widget)


def test_single_leaves_give_empty_tables(ui):
    widget = refit(ui, C45Learner(min_cases=200))
    show(widget)
    assert len(output(ui, widget, "thresholds")) == 0 and "agree only because" in report(widget)


def test_a_foreign_learner_is_refused_by_name(ui):
    widget = refit(ui, TreeLearner())
    assert "not TreeLearner" in messages(widget.Error) and output(ui, widget, "columns") is None
