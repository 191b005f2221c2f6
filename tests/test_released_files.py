"""What a release wrote opens in every later one, and answers as it did. Never make these fixtures anew."""

import json
import pickle
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from sklearn.base import clone

from orangecontrib.c45 import C45Learner, C45Model

FOLDER = Path(__file__).parent / "fixtures" / "0c1efe5"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
MODELS = sorted(path.name for path in FOLDER.iterdir() if path.suffix in (".pkcls", ".json") and path.stem in EXPECTED)
TRAINING = Table("heart_disease")[::2]
ASKED = Table(str(FOLDER / "asked.tab"))


def load(name):
    stored = (FOLDER / name).read_bytes()
    return C45Model.from_json(stored) if name.endswith(".json") else pickle.loads(stored)


def assert_as_released(name, text, labels, probabilities):
    expected = EXPECTED[name.partition(".")[0]]
    quoted = re.sub(r"= ([<≥] [\d.]+)", r'= "\1"', expected["text"])  # Such a category now stands in quotes.
    assert text.partition("\nIn ")[0] == quoted  # A note below the tree now says where costs decide.
    assert labels.astype(int).tolist() == expected["labels"]
    np.testing.assert_allclose(probabilities[:, 1], expected["probabilities"], atol=1e-11)


@pytest.mark.filterwarnings("ignore:.*computed before training")
@pytest.mark.parametrize("name", MODELS)
def test_a_model_answers_as_it_did(name):
    model = load(name)
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert_as_released(name, each.to_text(), *each(ASKED, each.ValueProbs))


@pytest.mark.parametrize("name", ["rep.pkcls", "rep.json"])
def test_a_model_finds_its_held_out_cases_again(name):
    assert load(name).simplify(TRAINING).to_text() == EXPECTED["rep"]["text"]


def test_an_estimator_answers_as_it_did_and_can_be_cloned():
    estimator, frame = load("estimator.pickle"), table_to_frame(ASKED).iloc[:, :-1]
    assert_as_released("estimator", estimator.to_text(), estimator.predict(frame), estimator.predict_proba(frame))
    assert clone(estimator).confidence == 0.1


def test_a_learner_fits_as_it_did():
    learner = load("learner.pickle")
    assert learner.params == C45Learner("pep", "any", min_cases=5).params
    model = learner(TRAINING)
    assert_as_released("learner", model.to_text(), *model(ASKED, model.ValueProbs))


@pytest.mark.parametrize(
    "path",
    """
    learner.C45Learner model.C45Model estimator.C45Classifier exports.inputs.ColumnByName
    compact.learner.CompactTreeLearner compact.model.CompactTreeModel compact.estimator.CompactTreeClassifier
    rules.learner.C45RulesLearner rules.model.C45RulesModel rules.estimator.C45RulesClassifier
    nodes.NamedTree nodes.Node nodes.Condition nodes.format_threshold tuning.Tuning
    study.Comparison study.ConfidenceSweep study.SizeCurve formats.ArffReader formats.C45Reader
    synthetic.quest synthetic.structureless widgets.pruning.Pruning demo.main
    """.split(),  # noqa: SIM905
)
def test_a_path_that_a_pickle_or_the_manual_names_can_be_imported(path):
    module, name = path.rsplit(".", 1)
    assert getattr(import_module(f"orangecontrib.c45.{module}"), name).__name__ == name
