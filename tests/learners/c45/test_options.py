"""The table of options, and the faces that must name each of its rows."""

import inspect
import json
import pickle

import pytest
from Orange.data import Table

from orangecontrib.c45 import C45Classifier, C45Learner, C45Model
from orangecontrib.c45.learners.c45.options import PRUNING, C45Options
from orangecontrib.c45.widgets.owc45 import OWC45


@pytest.mark.parametrize("face", [C45Learner, C45Classifier])
def test_a_constructor_takes_each_option_with_its_default(face):
    keywords = {name: each.default for name, each in inspect.signature(face).parameters.items()}
    keywords |= {"groups": None} if hasattr(face, "LEARNER") else {}  # An estimator gets them in `fit`.
    assert C45Options.defaults().items() <= keywords.items()


def test_the_released_options_keep_their_positions_and_later_ones_have_none():
    parameters = inspect.signature(C45Learner).parameters.values()
    assert " ".join(each.name for each in parameters if each.kind != each.KEYWORD_ONLY) == (
        "pruning grafting confidence min_cases max_depth criterion splits holdout m alpha k costs laplace "
        "random_state n_jobs preprocessors"
    )


@pytest.mark.parametrize("name", C45Options.declared())
def test_each_option_is_described_and_the_widget_can_store_it(name):
    assert f":param {name}:" in C45Learner.__doc__
    assert name in C45Options.declared(PRUNING) or name in OWC45.settingsHandler.provider.settings


@pytest.mark.parametrize("name", C45Options.declared())
def test_what_was_stored_without_an_option_takes_its_default(name):
    iris = Table("iris")
    document = json.loads(C45Learner()(iris).to_json())
    document["options"].pop(name, None)
    del document["checksum"]
    assert C45Model.from_json(json.dumps(document)).options == C45Options()
    for face in (C45Learner(), *[C45Classifier()] * (name != "groups")):
        delattr(face, name)
        assert getattr(pickle.loads(pickle.dumps(face)), name) == C45Options.defaults()[name]
