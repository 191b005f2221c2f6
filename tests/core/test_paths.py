"""Which rows reach a node, and which nodes a row reaches."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain
from random_tables import random_table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.cases import as_values

pytestmark = pytest.mark.quick


def test_the_fractions_of_all_rows_make_up_each_nodes_weight():
    table = random_table(2, rows=80)
    model = C45Learner(pruning="none")(table)
    nodes = model.named_tree.nodes
    paths = [model._path_of(table, row) for row in range(len(table))]
    assert any(fraction < 1 for path in paths for fraction in path.values())
    assert [sum(path.get(node, 0) for path in paths) for node in nodes] == pytest.approx([n.weight for n in nodes])
    for node in nodes[::3]:
        assert model._rows_at(table, [node]).tolist() == np.flatnonzero([node in path for path in paths]).tolist()


@pytest.mark.parametrize("n_idle_columns", [0, 40])
@pytest.mark.parametrize("splits", ["multiway", "binary", "subsets"])
def test_rows_in_blocks_end_where_each_does_alone(splits, n_idle_columns):
    table = random_table(2, rows=130)
    idle = [ContinuousVariable(f"idle {number}") for number in range(n_idle_columns)]
    table = table.transform(Domain([*table.domain.attributes, *idle], table.domain.class_var))
    model, random = C45Learner("none", splits=splits)(table), np.random.RandomState(0)
    X = table.X[random.randint(len(table), size=259)]
    X = np.where(random.rand(*X.shape) < 0.1, random.choice([np.inf, -np.inf, -0.5, 0.5, 1e300], X.shape), X)
    predictor, is_leaf = model.named_tree.predictor, model._fit.tree.nodes["n_children"] == 0
    alone = [np.flatnonzero(is_leaf & (predictor.fractions(row) > 0)) for row in X]
    assert predictor.leaves(as_values(X)).tolist() == [each[0] if len(each) == 1 else -1 for each in alone]
    assert len({each[0] for each in alone if len(each) == 1}) > 3
