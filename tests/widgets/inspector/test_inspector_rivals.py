"""The Pruning Inspector's box of tests tried, and its Learner output."""

import threading

from AnyQt.QtGui import QTextDocumentFragment
from inspector_driver import Bench, table_of
from Orange.data import DiscreteVariable, Table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.explain.rivals import Contests
from orangecontrib.c45.widgets.inspector.trees import GROWN, SIMPLIFIED

HEART = Table("heart_disease")


def plain(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText()


def test_the_box_follows_the_selected_node(ui):
    bench = Bench(ui)
    widget = bench.send(model=C45Learner()(HEART))
    assert "Click a node" in widget.rivals.text()
    widget.select((SIMPLIFIED, 0))
    winner, second = bench.settle().rivals.contest.rivals[:2]
    shown = plain(widget.rivals.text())
    assert f"✓ thal\n{winner.gain:.3f}\n{winner.gain_ratio:.3f}" in shown and f"{second.gain:.3f}" in shown
    assert "8 more columns" in shown
    widget.create_report_html()
    for text in (widget.report_html, widget.rivals.toolTip()):
        assert all(each.name in plain(text) for each in HEART.domain.attributes) and "below the average" in text
    assert bench.choose("confidence", 0.01).rivals.contest.rivals[0] is winner
    assert bench.send(model=None).rivals.contest is None and "Click a node" in widget.rivals.text()


def test_names_stay_text(ui):
    bench, column = Bench(ui), DiscreteVariable("<b>R&D", ("<i>", "q", "r"))
    model = C45Learner(splits="binary")(table_of(column, [0, 1, 2] * 4, [0, 1, 1] * 4))
    bench.send(model=model).select((GROWN, 0))
    box = bench.settle().rivals
    assert "<b>R&D = <i>" in plain(box.text()) and "<b>R&D\n= <i>" in plain(box.toolTip())


def test_a_click_does_not_wait_for_the_scores_and_the_last_click_wins(ui, monkeypatch):
    gate, score = threading.Event(), Contests.at
    monkeypatch.setattr(Contests, "at", lambda *arguments: gate.wait(20) and score(*arguments))
    bench = Bench(ui)
    widget = bench.send(model=C45Learner()(HEART))
    for number in (0, 1):
        widget.select((GROWN, number))
        assert "Scoring" in widget.rivals.text()
    gate.set()
    assert bench.settle().rivals.contest.rivals[0].name == widget.stage.grown[1].attribute.name != "thal"


def test_the_learner_gives_the_model_that_is_sent(ui):
    bench = Bench(ui)
    bench.send(model=C45Learner(min_cases=3)(HEART))
    bench.choose("confidence", 0.02)
    learner = bench.output("learner")
    assert (learner.min_cases, learner.confidence) == (3, 0.02)
    assert learner(HEART).to_text() == bench.output("model").to_text()
    widget = bench.send(model=C45Learner("rep")(HEART))
    assert not widget.Information.about_learner.is_shown()
    assert "held out" in str(bench.choose("pruning", "pep").Information.about_learner)
    bench.send(model=None)
    assert bench.output("learner") is None
