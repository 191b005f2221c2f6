"""The learner and the model in Orange's own widgets."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from AnyQt.QtGui import QTextDocumentFragment
from awkward_tables import ODD_NAMES, alternating, odd_names, table, with_empty_branch, with_id, with_labels
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from Orange.widgets.visualize.owpythagorastree import OWPythagorasTree
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from sklearn.metrics import confusion_matrix, roc_auc_score
from viewer_driver import drawn, training_scores

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.exports import viewers as viewer_nodes

IRIS, HEART, TITANIC = Table("iris"), Table("heart_disease"), Table("titanic")


def with_reversed_categories(data):
    def reverse(column):
        return DiscreteVariable(column.name, column.values[::-1]) if column.is_discrete else column

    return data.transform(Domain([*map(reverse, data.domain.attributes)], reverse(data.domain.class_var)))


def test_test_and_score_confusion_matrix_and_roc_analysis(opened, output):
    results = output(opened(OWTestAndScore, train_data=HEART, learner=C45Learner()), "evaluations_results")
    for fold in results.folds:
        tested = results.row_indices[fold]
        model = C45Learner()(HEART[np.setdiff1d(np.arange(len(HEART)), tested)])
        np.testing.assert_array_equal(results.predicted[0, fold], model(HEART[tested]))
        np.testing.assert_allclose(results.probabilities[0, fold], model(HEART[tested], model.Probs))

    matrix = opened(OWConfusionMatrix, evaluation_results=results)
    shown = [[int(matrix.tablemodel.item(row, column).text()) for column in (2, 3)] for row in (2, 3)]
    assert shown == confusion_matrix(results.actual, results.predicted[0]).tolist()
    matrix.select_wrong()
    assert len(output(matrix, "selected_data")) == shown[0][1] + shown[1][0]

    curve = opened(OWROCAnalysis, evaluation_results=results).curve_data(1, 0).merged.points
    area = roc_auc_score(results.actual, results.probabilities[0, :, 1])
    assert np.trapezoid(curve.tpr, curve.fpr) == pytest.approx(area)


def test_test_data_that_lists_its_categories_differently(opened, output):
    model, other = C45Learner()(TITANIC), with_reversed_categories(TITANIC)
    accuracy = np.mean(model(TITANIC) == TITANIC.Y)

    predictions = opened(OWPredictions, data=other, predictors=model)
    predicted = output(predictions, "annotated")
    assert [str(row["C4.5"]) for row in predicted[::50]] == [("no", "yes")[int(y)] for y in model(TITANIC[::50])]
    results = output(predictions, "evaluation_results")
    assert np.mean(results.predicted[0] == results.actual) == accuracy

    features = other.transform(Domain(other.domain.attributes, TITANIC.domain.class_var))
    settings = {"resampling": OWTestAndScore.TestOnTest, "__version__": OWTestAndScore.settings_version}
    scorer = opened(OWTestAndScore, settings, train_data=TITANIC, test_data=features, learner=C45Learner())
    results = output(scorer, "evaluations_results")
    assert np.mean(results.predicted[0] == results.actual) == accuracy


@pytest.mark.parametrize("preprocessors", [None, Discretize()], ids=["plain", "discretized"])
def test_rank(opened, output, preprocessors):
    scores = output(opened(OWRank, data=IRIS, scorer=C45Learner(preprocessors=preprocessors)), "scores")
    importances = dict(zip(scores.metas[:, 0], scores.X[:, -1], strict=True))
    frame = C45Learner(preprocessors=preprocessors)(IRIS).to_frame()
    assert {name for name, importance in importances.items() if importance > 0} == set(frame["attribute"].dropna())
    assert max(importances, key=importances.get) == frame["attribute"][0]
    assert sum(importances.values()) == pytest.approx(1)


@pytest.mark.parametrize("parameter", [0, 1], ids=["min_cases", "max_depth"])
def test_parameter_fitter(opened, parameter):
    fitter = opened(OWParameterFitter, {"auto_commit": False}, data=HEART, learner=C45Learner("none"))
    on_training = training_scores(fitter, parameter, "1, 20")
    assert (on_training[0] > on_training[1]) == (parameter == 0)


def test_save_model_and_load_model(opened, output, tmp_path):
    model = C45Learner(confidence="auto")(HEART)
    opened(OWTreeGraph, tree=model)
    assert b"c45.view" not in pickle.dumps(model)
    saver = opened(OWSaveModel, model=model)
    saver.filename = str(tmp_path / "tree.pkcls")
    saver.do_save()
    loader = opened(OWLoadModel)
    loader.add_path(saver.filename)
    loader.open_file()
    loaded = output(loader, "model")
    np.testing.assert_array_equal(loaded(HEART), model(HEART))
    np.testing.assert_allclose(loaded(HEART, loaded.Probs), model(HEART, model.Probs), rtol=1e-14)
    assert len(drawn(opened(OWTreeGraph, tree=loaded))) == np.count_nonzero(model.to_frame()["cases"])


def text_of(html):
    return QTextDocumentFragment.fromHtml(html).toPlainText()


viewers = pytest.mark.parametrize("viewer_class", [OWTreeGraph, OWPythagorasTree])


@viewers
def test_selection_gives_the_rows_that_reach_a_node(opened, output, viewer_class):
    model = C45Learner()(HEART)
    viewer = opened(viewer_class, tree=model)
    normal = model.root.children[0]
    assert model.rule(normal) == ["thal = normal"]
    drawn(viewer)[normal].setSelected(True)
    thal = HEART.get_column("thal")
    expected = (thal == 0) | np.isnan(thal)
    np.testing.assert_array_equal(output(viewer, "selected_data").ids, HEART.ids[expected])
    np.testing.assert_array_equal(output(viewer, "annotated_data").get_column("Selected"), expected)
    viewer.scene.clearSelection()
    assert output(viewer, "selected_data") is None


@viewers
def test_selection_after_orange_replaces_the_instances(opened, output, viewer_class):
    model = C45Learner(preprocessors=Discretize())(with_labels(IRIS, [np.nan] * 9))
    model.instances = IRIS[::-1]
    viewer = opened(viewer_class, tree=model)
    first = model.root.children[0]
    drawn(viewer)[first].setSelected(True)
    expected = model.instances.transform(model.domain).get_column(model.root.attr) == 0
    np.testing.assert_array_equal(output(viewer, "selected_data").X, model.instances.X[expected])


@viewers
@pytest.mark.parametrize(
    ("data", "options"),
    [
        (with_empty_branch(), {}),
        (IRIS[:1], {}),
        (Table("zoo"), {"splits": "binary"}),
        (HEART, {"splits": "subsets", "pruning": "none"}),
        (IRIS.to_sparse(), {}),
        (table([ContinuousVariable("x")], range(8), [0] * 4 + [1] * 4, weights=np.full(8, 1e12)), {}),
        (odd_names(), {}),
    ],
    ids=["empty leaf", "one leaf", "labelled rows", "fractions", "sparse", "heavy", "odd names"],
)
def test_every_node_with_cases_is_drawn(opened, viewer_class, data, options):
    model = C45Learner(**options)(data)
    viewer = opened(viewer_class, tree=model)
    assert len(drawn(viewer)) == np.count_nonzero(model.to_frame()["cases"])
    viewer.grab()
    if viewer_class is OWTreeGraph:
        viewer.color_changed(1)
        assert all(viewer.node_tooltip(item) for item in drawn(viewer).values())
    else:
        viewer.redraw()
        assert len(drawn(viewer)) == np.count_nonzero(model.to_frame()["cases"])


@viewers
def test_a_model_without_rows(opened, output, viewer_class):
    model = pickle.loads(pickle.dumps(C45Model.from_json(C45Learner()(IRIS).to_json())))
    assert b"c45.view" not in pickle.dumps(model)
    viewer = opened(viewer_class, tree=model)
    assert len(drawn(viewer)) == model.node_count()
    drawn(viewer)[model.root].setSelected(True)
    for name in ("selected_data", "annotated_data"):
        assert type(output(viewer, name)) is Table
        assert len(output(viewer, name)) == 0


def count_with_hidden(nodes):
    return len(nodes) + sum(node.hidden for node in nodes)


@viewers
def test_a_very_deep_tree_is_cut_and_says_so(opened, output, viewer_class):
    model = C45Learner("none")(alternating(1500))
    assert model.depth() > 1000
    viewer = opened(viewer_class, tree=model)
    items = drawn(viewer)
    assert count_with_hidden(items) == model.node_count()
    (cut,) = (node for node in items if node.hidden)
    shown = items[cut].toPlainText() if viewer_class is OWTreeGraph else items[cut].toolTip()
    assert f"{cut.hidden:,} nodes hidden" in shown
    assert f"{cut.hidden:,} nodes hidden" in model.root.attr.name
    assert len(model.rule(cut)) <= 3
    items[cut].setSelected(True)
    assert len(output(viewer, "selected_data")) == cut.node.weight / 1000


@pytest.mark.parametrize("make", ["wide", "bushy"])
def test_a_very_large_tree_is_cut_to_its_heaviest_nodes(make):
    if make == "wide":
        model = C45Learner("none", min_cases=1)(with_id(3000))
    else:
        random = np.random.default_rng(0)
        columns = [DiscreteVariable(f"x{at}", ("0", "1", "2")) for at in range(12)]
        model = C45Learner("none")(table(columns, random.integers(0, 3, (12000, 12)), random.integers(0, 2, 12000)))
    nodes = [model.root]
    for node in nodes:
        nodes.extend(node.children)
    assert len(nodes) == viewer_nodes.MAX_NODES < model.node_count()
    assert np.count_nonzero(model.to_frame()["cases"]) <= count_with_hidden(nodes) <= model.node_count()
    opened_weights = [node.node.weight for node in nodes if node.children]
    assert all(node.node.weight <= min(opened_weights) for node in nodes if node.hidden and not node.children)


def test_names_stay_text_in_tree_viewer(opened):
    model = C45Learner()(odd_names())
    viewer = opened(OWTreeGraph, tree=model)
    items = drawn(viewer)
    assert items[model.root].toPlainText() == "<i>R&D</i> <5"
    assert [child.description for child in model.root.children] == ODD_NAMES
    assert '<i>R&D</i> <5 = "<b>x</b>"' in text_of(viewer.node_tooltip(items[model.root.children[10]]))


def test_tree_viewer_names_what_a_leaf_predicts(opened):
    def leaf_texts(model):
        items = drawn(opened(OWTreeGraph, tree=model))
        return [items[leaf].toPlainText().split() for leaf in model.root.children or [model.root]]

    costly = C45Learner("cost", costs={"yes": {"no": 10}}, max_depth=0)(TITANIC)
    assert costly(TITANIC[:1]) == 1
    assert " ".join(leaf_texts(costly)[0]).endswith("predicts yes because of the costs")

    tied = SimpleNamespace(counts=np.array([2.0, 2.0]), outputs=np.array([0.5, 0.5]), weight=4, label=1)
    weights = viewer_nodes._value(costly._term, tied)
    assert weights.argmax() == 1
    np.testing.assert_allclose(weights, 2)
