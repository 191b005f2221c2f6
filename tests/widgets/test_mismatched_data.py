"""What a user of the canvas sees when data does not match the model."""

import numpy as np
import pytest
from Orange.data import Domain, Table
from workflow_harness import Workflow

HEART = Table("heart_disease")
NARROW = HEART[200:].transform(Domain(HEART.domain.attributes[:-1], HEART.domain.class_var))


@pytest.fixture
def flow():
    with Workflow() as flow:
        flow.add("C4.5").set_data(HEART[:200])
        flow["C4.5"].handleNewSignals()
        yield flow.run()


def give(flow, title, **inputs):
    for handler, data in inputs.items():
        getattr(flow[title], handler)(data)
    flow[title].handleNewSignals()
    flow.run()


def test_the_c45_widget_says_what_predictions_does_not(flow):
    flow.add("Predictions")
    flow.link("C4.5", "Model", "Predictions", "Predictors")
    give(flow.run(), "Predictions", set_data=NARROW)
    assert "heart_disease: The data lacks 'thal'" in flow.messages()["C4.5"][0]
    assert "'thal'" in flow["C4.5"].outcome.text()
    give(flow, "Predictions", set_data=HEART[200:])
    assert "'thal'" not in flow["C4.5"].outcome.text()
    assert flow.messages() == {}


def test_and_what_test_and_score_does_not(flow):
    scorer = flow.add("Test and Score")
    scorer.resampling = scorer.TestOnTest
    flow.link("C4.5", "Learner", "Test and Score", "Learner")
    give(flow.run(), "Test and Score", set_train_data=HEART[:200], set_test_data=NARROW)
    assert "lacks 'thal'" in flow.messages()["C4.5"][0]


def test_copied_rows_are_told_in_the_widget(flow):
    flow["C4.5"].pruning_controls.fields["confidence"].auto.setChecked(True)
    give(flow, "C4.5", set_data=HEART[np.tile(np.arange(100), 2)])
    assert "Rows repeat" in flow.messages()["C4.5"][0]


@pytest.mark.filterwarnings("ignore:.*SAMME")
def test_adaboost_boosts_c45(flow):
    flow.add("AdaBoost", n_estimators=10)
    flow.link("C4.5", "Learner", "AdaBoost", "Learner")
    give(flow.run(), "AdaBoost", set_data=HEART)
    boosted = flow["AdaBoost"].model
    assert flow.messages() == {} and len(boosted.skl_model.estimators_) > 1
    assert (boosted(HEART) == HEART.Y).mean() > (flow["C4.5"].learner(HEART)(HEART) == HEART.Y).mean()


def test_parameter_fitter_can_start_at_the_depth(flow):
    fitter = flow.add("Parameter Fitter", auto_commit=False)
    flow.link("C4.5", "Learner", "Parameter Fitter", "Learner")
    give(flow.run(), "Parameter Fitter", set_data=HEART)
    fitter.controls.parameter_index.setCurrentIndex(1)
    fitter.controls.parameter_index.activated.emit(1)
    fitter.commit.now()
    flow.run()
    assert fitter.parameter_index == 1 and len(fitter.steps) > 1 and flow.messages() == {}
