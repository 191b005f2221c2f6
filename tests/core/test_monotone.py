"""Pooling the leaves that break a direction, against scikit-learn's isotonic regression."""

import numpy as np
import pytest
from random_tables import table_of
from sklearn.isotonic import IsotonicRegression

from orangecontrib.c45 import CompactTreeLearner
from orangecontrib.c45.core.trees.monotone import Direction, pooled

pytestmark = pytest.mark.quick
X = np.arange(28.0)
#: The second class's share goes up and down along the one column.
DATA = table_of(X, np.repeat([0, 1, 0, 1, 0, 1], [6, 3, 5, 4, 3, 7]))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_leaves_of_one_column_are_pooled_as_by_isotonic_regression(sign):
    model = CompactTreeLearner(6, smoothing=None)(DATA)
    tree, leaves = model._fit.tree, model._term.predictor.leaves(X[:, None])
    shares = tree.counts[:, 1] / tree.nodes["weight"]
    expected = IsotonicRegression(increasing=sign > 0).fit_transform(X, shares[leaves])
    assert model.leaf_count() == 6
    np.testing.assert_allclose(pooled(tree, shares, {0: Direction(sign, None)})[leaves], expected, atol=1e-6)


def test_a_search_with_a_direction_gives_a_rising_risk():
    name = DATA.domain.attributes[0].name
    model = CompactTreeLearner(6, smoothing=None, monotonic={name: 1}, target_class=DATA.domain.class_var.values[1])(
        DATA
    )
    risks = model(DATA, model.Probs)[:, 1]
    assert (np.diff(risks) >= 0).all() and risks[0] < risks[-1]
