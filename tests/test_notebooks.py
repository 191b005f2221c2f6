"""What a notebook shows: learners as a terminal does, and users' names as text."""

import re
from html.parser import HTMLParser

import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize

from orangecontrib.c45 import (
    C45Learner,
    C45RulesLearner,
    CompactTreeLearner,
    ScorecardLearner,
    compare,
    size_curve,
    sweep_confidence,
)

NAME = r"<i>from $5 to $9 & \(x\)"


@pytest.mark.parametrize(
    "learner",
    [
        C45Learner(confidence=0.1),
        C45Learner("rep", min_cases=5, preprocessors=[Discretize()]),
        CompactTreeLearner(4),
        ScorecardLearner(4),
        C45RulesLearner(random_state=3),
    ],
    ids=repr,
)
def test_a_learner_reads_as_in_a_terminal(learner):
    pretty = pytest.importorskip("IPython.lib.pretty").pretty
    assert pretty(learner) == repr(learner) and pretty([learner], max_width=999) == repr([learner])


def assert_stays_text(shown, times):
    """MathJax looks for a formula within one run of text."""
    runs, parser = [], HTMLParser()
    parser.handle_data = runs.append
    parser.feed(shown._repr_html_())
    assert "".join(runs).count(NAME) >= times
    assert not [run for run in runs if re.search(r"\$.|.\$|\\.", run)]


def named_iris():
    iris = Table("iris")
    features = [each.copy(name=f"{NAME} {each.name}") for each in iris.domain.attributes]
    return Table.from_numpy(Domain(features, DiscreteVariable(NAME, [f"{NAME} {at}" for at in "abc"])), iris.X, iris.Y)


@pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
def test_names_in_studies_are_no_formulas():
    data, learners = {NAME: named_iris()[:102], "other": named_iris()}, {NAME: C45Learner(), "b": C45Learner("none")}
    assert_stays_text(compare(data, learners, 3, 1), 6)  # A heading, two tables, the ranks, and twice in a warning
    assert_stays_text(size_curve(data, learners, 2, 3), 7)
    assert_stays_text(sweep_confidence(data, [0.1], 3), 3)


@pytest.mark.parametrize("learner", [C45Learner(), CompactTreeLearner(3), C45RulesLearner()], ids=repr)
def test_names_in_models_are_no_formulas(learner):
    assert_stays_text(learner(named_iris()), 4)
