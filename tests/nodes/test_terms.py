import numpy as np
from Orange.data import Table
from scipy.special import softmax

from orangecontrib.c45 import ScorecardLearner
from orangecontrib.c45.core.cases import as_values
from orangecontrib.c45.nodes.terms import Formula

IRIS = Table("iris")


def test_a_formula_adds_its_terms_to_the_base_and_links_the_sum():
    model = ScorecardLearner(4)(IRIS)
    base, terms = np.array([0.0, 30, -30]), model._term.blocks
    formula = Formula(terms, base, lambda sums: (sums.argmax(axis=1), softmax(sums / 50, axis=1)))
    expected = softmax((base + model.points(IRIS).sum(axis=1)) / 50, axis=1)
    labels, probabilities = formula.predict(as_values(IRIS.X))
    np.testing.assert_allclose(probabilities, expected)
    assert labels.tolist() == expected.argmax(axis=1).tolist()
    assert set(formula.tests().columns) == set(np.flatnonzero(formula.importances(4))) == set(model._tested_inputs())
