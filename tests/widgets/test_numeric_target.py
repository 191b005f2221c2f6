"""A numeric target in the canvas. No test pins a size or an error, which are the search's business."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, Table, TimeVariable
from Orange.evaluation import R2
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from Orange.widgets.visualize.owpythagorastree import OWPythagorasTree
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from viewer_driver import drawn
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import CompactTreeLearner, from_json
from orangecontrib.c45.widgets.owc45 import OWC45
from orangecontrib.c45.widgets.owc45rules import OWC45Rules
from orangecontrib.c45.widgets.owcompacttree import OWCompactTree
from orangecontrib.c45.widgets.owexplainrows import OWExplainRows
from orangecontrib.c45.widgets.owloadjsonmodel import OWLoadJSONModel
from orangecontrib.c45.widgets.owtreeexport import OWTreeExport

IRIS, HOUSING = Table("iris"), Table("housing")[::4]


def with_target(variable, values):
    return Table.from_numpy(Domain(HOUSING.domain.attributes, variable), HOUSING.X, values)


TABLES = {
    "prices": HOUSING,
    "dates": with_target(TimeVariable("sold", have_date=1), 1.6e9 + 864_000 * HOUSING.Y),
    "tiny": with_target(ContinuousVariable("y"), -1e-12 * HOUSING.Y),
    "constant": with_target(ContinuousVariable("y"), np.full(len(HOUSING), 7.0)),
}


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner(5)(HOUSING)


def report_of(widget):
    widget.create_report_html()
    return widget.report_html.split("<img")[0]


@pytest.mark.parametrize("name", TABLES)
def test_the_curve_the_tree_and_the_reasons(opened, output, name):
    data = TABLES[name]
    widget = opened(OWCompactTree, {"max_leaves": 5}, data=data)
    model, measures, target = output(widget, "model"), widget.panes.measures, widget.frontier.target
    assert [measures.itemText(at) for at in range(measures.count())] in (["RMSE", "R²"], ["RMSE"])
    for at in range(measures.count()):
        measures.setCurrentIndex(at)
        widget.grab()
        assert f"Validated {measures.currentText()}" in widget.outcome.text()
    drawing = widget.panes.pane.view.drawing
    said = [report_of(widget), widget.outcome.toolTip(), *(drawing.tooltip(each, False) for each in drawing.places)]
    assert not any(word in text.lower() for text in said for word in ("probab", "class weight", "c4.5", "aims at"))
    assert all(drawing.cards.of(leaf).title == target.answer(leaf.label) for leaf in drawing.tree.leaves)

    explainer = opened(OWExplainRows, model=model, data=data)
    table = output(explainer, "data")
    assert [each.name for each in table.domain.metas] == ["Prediction", "Leaf", "Reason"]
    assert table.domain["Prediction"].is_time == (name == "dates")
    np.testing.assert_array_equal(table.get_column("Prediction"), model(data))
    wait_until(lambda: explainer.shown)
    explainer.grab()
    chart = explainer.chart
    assert (chart.bars[-1].end if chart.bars else chart.base) == pytest.approx(model(data)[0], rel=1e-9, abs=0)
    assert explainer.targets.isHidden() and "probab" not in (report_of(explainer) + chart.title).lower()


@pytest.mark.parametrize("costs", [None, {"Iris-setosa": {"Iris-virginica": 5.0}}])
def test_options_for_classes_are_set_aside_and_come_back(ui, opened, output, costs):
    widget = opened(OWCompactTree, {"class_weight": "balanced", "costs": costs, "scoring": "auc"}, data=IRIS)
    for_classes, fields = output(widget, "learner").options, [widget.fields[name] for name in ("costs", "scoring")]
    ui.send_signal(widget.Inputs.data, HOUSING, widget=widget)
    assert output(widget, "model").options == output(widget, "learner").options == CompactTreeLearner().options
    assert not widget.Warning.active and not any(each.isVisibleTo(widget) for each in fields)
    ui.send_signal(widget.Inputs.data, IRIS, widget=widget)
    assert output(widget, "model").options == for_classes and all(each.isVisibleTo(widget) for each in fields)
    assert "Shrink probabilities" in report_of(widget)


def test_the_learner_needs_no_data_on_its_widget(opened, output):
    learner = output(opened(OWCompactTree, {"max_leaves": 4}), "learner")
    scorer = opened(OWTestAndScore, train_data=HOUSING, learner=learner)
    assert R2(output(scorer, "evaluations_results"))[0] > 0


@pytest.mark.parametrize("widget_class", [OWC45, OWC45Rules])
def test_the_classifiers_point_to_compact_tree(ui, widget_class):
    widget = ui.create_widget(widget_class)
    ui.send_signal(widget.Inputs.data, HOUSING, widget=widget)
    assert "Use Compact Tree" in str(widget.Error.data_error)


def test_predictions_and_rank(opened, output, model):
    results = output(opened(OWPredictions, data=HOUSING, predictors=model), "evaluation_results")
    np.testing.assert_allclose(results.predicted[0], model(HOUSING))
    scores = output(opened(OWRank, data=HOUSING, scorer=CompactTreeLearner(5)), "scores")
    assert set(scores.metas[scores.X[:, -1] > 0, 0]) == set(model.to_frame()["attribute"].dropna())


def colour_by(viewer, ways):
    combo = viewer.color_combo if isinstance(viewer, OWTreeGraph) else viewer.target_class_combo
    for way in ways:
        combo.setCurrentIndex(way)
        combo.activated.emit(way)
        viewer.grab()


@pytest.mark.parametrize("viewer_class", [OWTreeGraph, OWPythagorasTree])
def test_a_viewer_colours_and_selects(opened, output, model, viewer_class):
    viewer = opened(viewer_class, tree=model)
    colour_by(viewer, range(4 if viewer_class is OWTreeGraph else 3))
    for node, item in drawn(viewer).items():
        viewer.scene.clearSelection()
        item.setSelected(True)
        assert output(viewer, "selected_data").Y.mean() == pytest.approx(node.node.mean)


@pytest.mark.parametrize("viewer_class", [OWTreeGraph, OWPythagorasTree])
def test_a_viewer_colours_a_tree_without_its_rows(opened, model, viewer_class):
    # Tree Viewer's colours by the number of instances divide by the number of rows.
    colour_by(opened(viewer_class, tree=from_json(model.to_json())), [2, 3] if viewer_class is OWTreeGraph else [1, 2])


def test_saving_and_loading(opened, output, model, tmp_path):
    saver, loader, reader = opened(OWSaveModel, model=model), opened(OWLoadModel), opened(OWLoadJSONModel)
    saver.filename = str(tmp_path / "tree.pkcls")
    saver.do_save()
    loader.add_path(saver.filename)
    loader.open_file()
    (tmp_path / "tree.json").write_text(model.to_json(), encoding="utf-8")
    reader.add_path(str(tmp_path / "tree.json"))
    reader.reload()
    for widget in (loader, reader):
        np.testing.assert_array_equal(output(widget, "model")(HOUSING), model(HOUSING))
    assert "MEDV, which is a number" in reader.about.text()


def test_tree_export(opened, output, model):
    widget = opened(OWTreeExport, model=model)
    assert len(output(widget, "rules")) == model.leaf_count()
    for button in widget.controls.format_index.buttons:
        button.click()
        wait_until(lambda: widget.task is None)
        assert (widget.text or widget.picture) and not widget.Error.active


def test_the_example_shows_what_its_notes_say():
    with Workflow(EXAMPLES / "09-numeric-target.ows") as flow:
        assert len(flow["File"].data) == 506 and flow["Compact Tree"].max_leaves == 12
        assert flow["Tree"].model.leaf_count() > 100
        results = [slot.results.value for slot in flow["Test and Score"].learners.values()]
        assert [len(each.folds) for each in results] == [10, 10]
