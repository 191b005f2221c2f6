"""What the Pruning Inspector explains beside its trees."""

import pytest
from inspector_driver import Bench
from Orange.data import Table
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.widgets.inspector.trees import GROWN, SIMPLIFIED

HEART = Table("heart_disease")


@pytest.fixture
def widget(ui):
    return Bench(ui).send(model=C45Learner()(HEART))


def test_the_errors_are_worked_into_the_estimate_on_screen_and_in_the_report(widget):
    widget.select((GROWN, widget.inspection.replay.steps[10].node))
    widget.create_report_html()
    for text in (widget.details.formula.text(), widget.report_html):
        assert all(part in text for part in ("e = 9.55 errors", "(N + z²)", "111.51 × (10.05 + 0.6925²/2", "12.35"))
    assert widget.details.formula.isVisibleTo(widget)
    widget.select(None)
    assert not widget.details.formula.isVisibleTo(widget)


def test_the_leaves_that_tree_viewer_does_not_count_are_accounted_for(widget, opened):
    assert "30 leaves" in opened(OWTreeGraph, tree=widget.model).infolabel.text()
    assert "No case reaches 2 of the 32 leaves" in widget.comparison.text()
    drawing = widget.trees.views[SIMPLIFIED].drawing
    assert [drawing.cards.of(leaf).note for leaf in drawing.tree.leaves].count("no cases") == 2


def test_the_reports_picture_keeps_to_the_page(widget):
    widget.create_report_html()
    assert widget.report_html.count("<img") == widget.report_html.count('<img style="max-width: 100%;') == 1
