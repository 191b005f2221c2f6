import numpy as np
import pytest
from Orange.data import Table
from scipy.special import softmax

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.core.cases import as_values
from orangecontrib.c45.nodes.terms import Formula

IRIS = Table("iris")


def test_a_formula_adds_its_terms_to_the_base_and_links_the_sum():
    models = [C45Learner(max_depth=1)(IRIS), C45RulesLearner()(IRIS)]
    base = np.array([0.0, 0.3, -0.3])
    formula = Formula([each._term for each in models], base, lambda sums: (sums.argmax(axis=1), softmax(sums, axis=1)))
    expected = softmax(base + sum(each(IRIS, each.Probs) for each in models), axis=1)
    labels, probabilities = formula.predict(as_values(IRIS.X))
    np.testing.assert_allclose(probabilities, expected)
    assert labels.tolist() == expected.argmax(axis=1).tolist()
    tested = {column for each in models for column in each._tested_inputs()}
    assert set(formula.tests().columns) == set(np.flatnonzero(formula.importances())) == tested


@pytest.mark.parametrize("learner", [C45Learner(), CompactTreeLearner(), C45RulesLearner()], ids=repr)
def test_a_row_gets_the_outputs_of_the_leaf_or_rule_that_decides_it(learner):
    model = learner(IRIS)
    leaves = {leaf.number - model._term.FIRST_NUMBER: leaf for leaf, _ in model._term.as_rules()}
    np.testing.assert_allclose([leaves[each].outputs for each in model.apply(IRIS)], model(IRIS, model.Probs))
