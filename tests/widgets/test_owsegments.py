"""The Segments widget, and its example."""

from operator import attrgetter

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtTest import QTest
from made_cards import KINDS, made_card
from Orange.classification import TreeLearner
from Orange.data import DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.widgets.owsegments import OWSegments
from orangecontrib.c45.widgets.segments.plot import MOST_DRAWN

HEART = Table("heart_disease")
TRAINING, LATER = HEART[::2], HEART[1::2]


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner(5)(TRAINING)


def texts(widget, title):
    cells = widget.table.cells
    column = [each.title for each in cells.columns].index(title)
    return [cells.index(row, column).data() for row in range(cells.rowCount())]


def report(widget):
    widget.report_html = ""
    widget.send_report()
    return widget.report_html


def test_the_table_is_what_a_script_gets_for_the_chosen_class(opened, output, model):
    widget = opened(OWSegments, model=model, data=LATER)
    assert widget.targets.currentText() == "1"
    widget.targets.activated.emit(0)
    wait_until(lambda: widget.task is None)
    expected = model.segments(LATER, "0")
    assert texts(widget, "Rate") == [f"{rate:.1%}" for rate in expected.rate]
    assert np.array_equal(output(widget, "segments").X, expected.drop(columns="condition").to_numpy(float))


def test_the_selection_outlasts_sorting_and_saving_but_not_the_model(ui, opened, output, model):
    widget = opened(OWSegments, model=model, data=LATER)
    assert output(widget, "selected_data") is None
    widget.table.select([2, 4])
    widget.show()
    QTest.qWait(30)
    header = widget.table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), Qt.LeftButton, pos=QPoint(header.sectionViewportPosition(3) + 15, 8))
    assert list(map(int, texts(widget, "Cases"))) == sorted(model.segments(LATER).cases, reverse=True)
    assert widget.table.selected() == [2, 4]
    widget = opened(OWSegments, widget.settingsHandler.pack_data(widget), model=model, data=LATER)
    numbers = model.to_frame().segment[model.apply(LATER)].to_numpy(int)
    assert output(widget, "selected_data").ids.tolist() == LATER.ids[np.isin(numbers, [2, 4])].tolist()
    annotated = output(widget, "annotated_data")
    assert (annotated.get_column("Segment") == numbers).all()
    assert (annotated.get_column("Selected") == np.isin(numbers, [2, 4])).all()
    ui.send_signal(widget.Inputs.model, CompactTreeLearner(2)(TRAINING), widget=widget)
    assert output(widget, "selected_data") is None


def test_a_click_on_a_dot_selects_its_segment(opened, model):
    widget = opened(OWSegments, model=model, data=LATER)
    widget.show()
    QTest.qWait(30)
    mark = widget.plot.marks[-1]
    QTest.mouseClick(widget.plot.viewport(), Qt.LeftButton, pos=widget.plot.mapFromScene(mark.in_scene()))
    assert widget.table.selected() == [5]


def test_the_plot_is_saved_in_every_format(opened, model, tmp_path):
    widget = opened(OWSegments, model=model, data=LATER)
    for writer in widget.graph_writers:
        writer.write(str(tmp_path / f"plot{writer.EXTENSIONS[0]}"), attrgetter(widget.graph_name)(widget))
    assert "Gains now" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_the_gains_follow_the_training_rates(opened, model):
    table, (_, (across, up)) = model.segments(LATER), opened(OWSegments, model=model, data=LATER).checked.check.gains()
    top = table.loc[table.train_rate.idxmax()]
    assert (across[1], up[1], up[-1]) == pytest.approx(
        (top.cases / len(LATER), top.cases * top.rate / LATER.Y.sum(), 1)
    )


def test_no_target_training_rows_and_empty_segments(opened, model):
    widget = opened(OWSegments, model=model, data=LATER.transform(Domain(HEART.domain.attributes)))
    assert "only shifts" in widget.summary.text() and "interval" not in report(widget) and widget.plot.marks
    assert "optimistic" in report(opened(OWSegments, model=model, data=TRAINING))
    assert texts(opened(OWSegments, model=model, data=LATER[:1]), "Rate").count("") == 4


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_card(opened, output, kind):
    card, data = made_card(kind)
    widget = opened(OWSegments, model=card, data=data[:200])
    assert output(widget, "segments").get_column("cases").sum() == 200 and "<img" in report(widget)


def test_names_stay_text_and_a_large_tree_is_cut(opened, output):
    codes = np.arange(600) % 150
    domain = Domain([DiscreteVariable("=<b>", [f"v{at}" for at in range(150)])], DiscreteVariable("y", ["a", "<i>"]))
    data = Table.from_numpy(domain, codes[:, None], codes % 2)
    widget = opened(OWSegments, model=C45Learner()(data), data=data)
    assert len({mark.key for mark in widget.plot.marks}) == MOST_DRAWN
    assert output(widget, "segments").metas[0, 0].startswith("'=<b>")
    html = report(widget)
    assert "=&lt;b&gt;" in html and "<i>" not in html and "first 100 of 150" in html


def test_errors_come_and_go(ui, opened, output, model):
    widget = opened(OWSegments, model=model, data=LATER)
    for signal, bad, good, cause in (
        (widget.Inputs.data, Table("iris"), LATER, "lacks"),
        (widget.Inputs.data, LATER[:0], LATER, "no rows"),
        (widget.Inputs.model, TreeLearner()(HEART), model, "has no segments"),
    ):
        ui.send_signal(signal, bad, widget=widget)
        assert output(widget, "segments") is None and cause in str(widget.Error.active[0]) and not report(widget)
        ui.send_signal(signal, good, widget=widget)
        assert len(output(widget, "segments")) == 5 and not widget.Error.active


def test_the_example_marks_the_leaf_that_went_bad_in_march():
    with Workflow(EXAMPLES / "12-a-month-later.ows") as flow:
        table, loans = flow["Segments"].checked.frame, flow["Loans to look into"].input.table
        assert (table.train_cases.sum(), table.cases.sum()) == (2400, 1200)
        (marked,) = table[table.differs].itertuples()
        assert marked.rate > 2 * marked.train_rate and len(loans) == marked.cases
        assert {str(row["month"]) for row in loans} == {"March"}
