"""The scorecard's learner and model in Orange's widgets, and in the add-on's other widgets."""

import numpy as np
import pytest
from Orange.data import Table
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owadaboost import OWAdaBoost
from Orange.widgets.model.owcalibratedlearner import OWCalibratedLearner
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from study_driver import column, finish, messages, report, run
from viewer_driver import training_scores

from orangecontrib.c45 import C45Learner, CompactTreeLearner, ScorecardLearner, compare, size_curve
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owloadjsonmodel import OWLoadJSONModel
from orangecontrib.c45.widgets.owpruningcurves import TRAINING_SIZE, OWPruningCurves
from orangecontrib.c45.widgets.owtreeexport import OWTreeExport

HEART, HOUSING = Table("heart_disease"), Table("housing")


@pytest.fixture(scope="module", params=[HEART, HOUSING], ids=["classes", "number"])
def data(request):
    return request.param


@pytest.fixture(scope="module")
def model(data):
    return ScorecardLearner(5)(data)


def test_test_and_score(opened, output, data):
    learner = ScorecardLearner(4)
    widget = opened(OWTestAndScore, {"resampling": 0, "n_folds": 0}, train_data=data, learner=learner)
    results = output(widget, "evaluations_results")
    tested = results.row_indices[results.folds[0]]
    model = learner(data[np.setdiff1d(np.arange(len(data)), tested)])
    np.testing.assert_allclose(results.predicted[0, results.folds[0]], model(data[tested]))


def test_predictions_and_rank(opened, output, data, model):
    results = output(opened(OWPredictions, data=data, predictors=model), "evaluation_results")
    np.testing.assert_allclose(results.predicted[0], model(data))
    scores = output(opened(OWRank, data=data, scorer=ScorecardLearner(5)), "scores")
    scored = {name for name, importance in zip(scores.metas[:, 0], scores.X[:, -1], strict=True) if importance > 0}
    assert scored == {each.name for each in model._schema.tested}


def test_parameter_fitter(opened, data):
    data = data[::4]
    fitter = opened(OWParameterFitter, {"auto_commit": False}, data=data, learner=ScorecardLearner(1))
    with_one_test, with_five = training_scores(fitter, 0, "1, 5")
    assert with_one_test < with_five


@pytest.mark.parametrize("learner", [ScorecardLearner(2), CompactTreeLearner(3, smoothing=None)], ids=type)
def test_adaboost(ui, output, data, learner):
    widget = ui.create_widget(OWAdaBoost, stored_settings={"n_estimators": 4})
    ui.send_signals([(widget.Inputs.learner, learner), (widget.Inputs.data, data)], widget=widget)
    boosted = output(widget, "model")
    assert not widget.Error.active and np.corrcoef(boosted(data), data.Y)[0, 1] > 0.5
    assert len({each.to_text() for each in boosted.skl_model.estimators_}) > 1


def test_calibrated_learner(opened, output):
    model = output(opened(OWCalibratedLearner, base_learner=ScorecardLearner(5), data=HEART), "model")
    assert np.mean(model(HEART) == HEART.Y) > 0.75


def test_saving_and_loading_keep_the_card_and_the_frontier(opened, output, data, model, tmp_path):
    saver, loader, json_loader = opened(OWSaveModel, model=model), opened(OWLoadModel), opened(OWLoadJSONModel)
    saver.filename = str(tmp_path / "card.pkcls")
    saver.do_save()
    loader.add_path(saver.filename)
    loader.open_file()
    (tmp_path / "card.json").write_text(model.to_json())
    json_loader.add_path(str(tmp_path / "card.json"))
    json_loader.reload()
    for loaded in (output(loader, "model"), output(finish(json_loader), "model")):
        assert loaded.frontier.equals(model.frontier) and loaded(data).tolist() == model(data).tolist()
    assert f"{model.test_count()} tests" in json_loader.about.text()


def test_tree_export(ui, opened, output, model):
    widget = opened(OWTreeExport, {"export_format": "text"}, model=model)
    assert len(output(widget, "rules")) == len(model.to_frame())
    text, rules, dot, sql, pmml, python, json, picture = widget.controls.format_index.buttons
    assert not rules.isEnabled() and not dot.isEnabled() and not widget.controls.omit_empty.isEnabled()
    for button, name in ((sql, "sql"), (pmml, "pmml"), (python, "python"), (json, "json"), (text, "text")):
        button.click()
        assert finish(widget).text == getattr(model, f"to_{name}")() and not widget.Error.active
    picture.click()
    height = finish(widget).picture_view.image.height()
    widget.controls.max_lines.setValue(3)
    assert 0 < finish(widget).picture_view.image.height() < height and "Scorecard" in report(widget)
    ui.send_signal(widget.Inputs.model, C45Learner()(HEART), widget=widget)
    rules.click()
    ui.send_signal(widget.Inputs.model, model, widget=widget)
    assert "has no rules" in messages(finish(widget).Error) and not widget.text


@pytest.mark.filterwarnings("ignore:The card is empty")
def test_a_studys_nodes_less_its_leaves_are_the_tests(data):
    learners = {str(tests): ScorecardLearner(tests) for tests in (0, 1, 3)}
    runs = compare(data, learners, folds=2, repeats=1).runs
    assert (runs["nodes"] - runs["leaves"]).tolist() == runs["method"].astype(int).tolist() != []
    curve = size_curve(data, [ScorecardLearner()], [12, 150], folds=2)
    assert curve.failures.empty and curve.summary()["nodes"].diff()[1] > 0 and curve.plot().axes


def test_compare_pruning_takes_it_and_for_a_number_leaves_out_the_methods(ui, output, data):
    widget = run(ui, OWComparePruning, data, ticked=[("ebp", "largest")])
    assert bool(widget.Error.active) == (is_number := data is HOUSING)
    for key, learner in enumerate([ScorecardLearner(5), CompactTreeLearner(2)]):
        ui.send_signal(widget.Inputs.learners, learner, key, widget=widget)
    summary = output(finish(widget), "summary")
    assert column(summary, "method") == ["EBP-g", "Scorecard", "Compact Tree"][is_number:]
    assert not widget.Error.active and not widget.Warning.active and widget.costs_button.isEnabled() != is_number
    for position, name in enumerate(["rmse", "mae", "r2"] if is_number else ["error"]):
        widget.measure_combo.activated.emit(position)
        assert [point.score for point in widget.plot.points] == column(summary, name)
        assert all(point.on_front for point in widget.plot.points[-2:])
    widget.table.selectRow(1 - is_number)
    assert output(widget, "learner").max_tests == 5 and "Scorecard" in report(widget)


def test_pruning_curves_gives_it_a_line_against_training_size(ui, output):
    widget = run(ui, OWPruningCurves, HEART, against=TRAINING_SIZE, lines=["CF 25%"], steps=2, selection="Scorecard")
    ui.send_signal(widget.Inputs.learner, ScorecardLearner(3), widget=widget)
    assert [curve.name for curve in finish(widget).plot.curves] == ["CF 25%", "Scorecard"]
    assert output(widget, "pruning") is None and widget.confusion.texts()
    widget.boxes["CF 25%"].click()
    assert "Scorecard" in report(finish(widget)) and not widget.Error.active
