"""The compact tree's learner and model in Orange's widgets, and in the add-on's other widgets."""

import numpy as np
import pytest
from Orange.data import Table
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from Orange.widgets.visualize.owpythagorastree import OWPythagorasTree
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from study_driver import column, finish, run
from viewer_driver import drawn, training_scores
from workflow_harness import wait_until

from orangecontrib.c45 import C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owpruninginspector import OWPruningInspector
from orangecontrib.c45.widgets.owtreeexport import OWTreeExport

IRIS, HEART, TITANIC = Table("iris"), Table("heart_disease"), Table("titanic")


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner()(HEART).with_leaves(8)


def test_test_and_score(opened, output):
    learner = CompactTreeLearner(4, smoothing=2)
    results = output(opened(OWTestAndScore, train_data=TITANIC, learner=learner), "evaluations_results")
    for fold in results.folds:
        tested = results.row_indices[fold]
        model = learner(TITANIC[np.setdiff1d(np.arange(len(TITANIC)), tested)])
        np.testing.assert_allclose(results.probabilities[0, fold], model(TITANIC[tested], model.Probs))


def test_predictions(opened, output, model):
    results = output(opened(OWPredictions, data=HEART, predictors=model), "evaluation_results")
    frontier = model.frontier.set_index("leaves")
    assert np.mean(results.predicted[0] != results.actual) == pytest.approx(frontier.training_error[model.leaf_count()])


@pytest.mark.parametrize("viewer_class", [OWTreeGraph, OWPythagorasTree])
def test_a_viewers_leaves_divide_the_rows(opened, output, model, viewer_class):
    viewer, rows = opened(viewer_class, tree=model), []
    items = drawn(viewer)
    assert len(items) == model.node_count()
    for node, item in items.items():
        if not node.children:
            viewer.scene.clearSelection()
            item.setSelected(True)
            selected = output(viewer, "selected_data")
            assert len(selected) == node.node.weight and model.rule(node)
            rows += selected.ids.tolist()
    assert sorted(rows) == sorted(HEART.ids)


def test_rank(opened, output):
    scores = output(opened(OWRank, data=IRIS, scorer=CompactTreeLearner(3)), "scores")
    scored = {name for name, importance in zip(scores.metas[:, 0], scores.X[:, -1], strict=True) if importance > 0}
    assert scored == set(CompactTreeLearner(3)(IRIS).to_frame()["attribute"].dropna())


@pytest.mark.parametrize(
    ("parameter", "steps"), [*enumerate(["1, 6", "1, 6", "60, 1"])], ids=["max_leaves", "max_depth", "min_cases"]
)
def test_parameter_fitter(opened, parameter, steps):
    fitter = opened(OWParameterFitter, {"auto_commit": False}, data=IRIS, learner=CompactTreeLearner(smoothing=None))
    on_training = training_scores(fitter, parameter, steps)
    assert (on_training[0] < on_training[1]) == (parameter < 2)


def test_save_model_and_load_model_keep_the_pick_and_the_frontier(opened, output, model, tmp_path):
    saver = opened(OWSaveModel, model=model)
    saver.filename = str(tmp_path / "tree.pkcls")
    saver.do_save()
    loader = opened(OWLoadModel)
    loader.add_path(saver.filename)
    loader.open_file()
    loaded = output(loader, "model")
    assert loaded.to_text() == model.to_text() and loaded.frontier.equals(model.frontier)
    np.testing.assert_allclose(loaded(HEART, loaded.Probs), model(HEART, model.Probs), rtol=1e-14)


def test_tree_export(opened, output, model):
    widget = opened(OWTreeExport, model=model)
    assert len(output(widget, "rules")) == model.leaf_count()
    *buttons, picture = widget.controls.format_index.buttons
    for button, name in zip(buttons, ["text", "rules", "dot", "sql", "pmml", "python", "json"], strict=True):
        button.click()
        wait_until(lambda: widget.task is None)
        assert widget.text == getattr(model, f"to_{name}")() and not widget.Error.active
    picture.click()
    wait_until(lambda: widget.picture)
    widget.create_report_html()
    assert "Compact tree" in widget.report_html


def test_pruning_inspector_refuses_it(ui, output, model):
    widget = ui.create_widget(OWPruningInspector)
    ui.send_signal(widget.Inputs.model, model, widget=widget)
    assert [str(message)[:33] for message in widget.Error.active] == ["A compact tree is found by search"]
    assert output(widget, "model") is None


def test_pruning_inspector_says_where_to_see_a_rule_list(ui):
    widget = ui.create_widget(OWPruningInspector)
    ui.send_signal(widget.Inputs.model, C45RulesLearner(max_rules=2)(IRIS), widget=widget)
    (message,) = map(str, widget.Error.active)
    assert message.startswith("A rule list is found by search") and "See it in C4.5 Rules" in message


def test_compare_pruning_takes_it_as_one_more_learner(ui, output):
    widget = run(ui, OWComparePruning, IRIS, ticked=[("ebp", "largest")])
    ui.send_signal(widget.Inputs.learners, CompactTreeLearner(3), 1, widget=widget)
    finish(widget)
    summary = output(widget, "summary")
    assert column(summary, "method") == ["EBP-g", "Compact Tree"] and column(summary, "leaves")[1] == 3
    assert [point.nodes for point in widget.plot.points if point.name == "Compact Tree"] == [5]
    assert not widget.Warning.active
