"""Small seeded tables with structure, noise, ties, unknown values and weights, and ways to compare trees."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess.transformation import Identity


def table_of(x, y, n_values=None, weights=None, n_classes=None):
    """`n_values` gives each column's number of categories, or 0 for a continuous one."""
    x = np.array(x, float).reshape(len(y), -1)
    columns = [
        DiscreteVariable(f"a{i}", [f"v{v}" for v in range(n)]) if n else ContinuousVariable(f"a{i}")
        for i, n in enumerate(n_values or [0] * x.shape[1])
    ]
    target = DiscreteVariable("class", [f"c{c}" for c in range(n_classes or int(max(2, np.nanmax(y) + 1)))])
    weights = None if weights is None else np.array(weights, float)
    return Table.from_numpy(Domain(columns, target), x, np.array(y, float), W=weights)


def random_table(seed, rows=120, unknown=None, weighted=None):
    random = np.random.RandomState(seed)
    n_values, n_classes = [0, 2, 3, 0, 5, 0, 2], 2 + seed % 3
    x = np.column_stack([random.randint(n or 6, size=rows) for n in n_values]).astype(float)
    x[:, 0], x[:, 3] = random.normal(size=rows).round(1), random.uniform(size=rows)
    signal = x[:, 0] + x[:, 1] * (x[:, 2] - 1) + 2 * x[:, 3] * (x[:, 4] % 2) + random.normal(size=rows) * 0.7
    y = np.digitize(signal, np.quantile(signal, np.arange(1, n_classes) / n_classes))
    unknown = [0, 0.02, 0.15, 0][seed % 4] if unknown is None else unknown
    x[random.uniform(size=x.shape) < unknown] = np.nan
    weighted = seed % 5 < 2 if weighted is None else weighted
    weights = random.choice([0, 0.5, 1, 1, 2, 3.25], size=rows) if weighted else None
    return table_of(x, y, n_values, weights, n_classes)


def with_number(table, y, target=None):
    domain = Domain(table.domain.attributes, target or ContinuousVariable("y"), table.domain.metas)
    return Table.from_numpy(domain, table.X, np.array(y, float), table.metas, table.W if table.has_weights() else None)


def numeric_table(seed, **options):
    table = random_table(seed, **options)
    return with_number(table, 10 * table.Y + np.random.RandomState(seed).normal(size=len(table)))


def shape_of(model):
    """All that makes a tree, but for its weights."""
    return [(node.depth, str(node.condition), node.label) for node in model.named_tree.nodes]


def assert_same_models(one, other):
    assert shape_of(one) == shape_of(other)
    counts = [[node.counts for node in model.named_tree.nodes] for model in (one, other)]
    np.testing.assert_allclose(*counts, atol=1e-9)


def assert_matches_twin(model, root):
    attributes = model.domain.attributes
    ours = [
        (attributes.index(node.attribute) if node.children else None, node.threshold, len(node.children), node.label)
        for node in model.named_tree.nodes
    ]
    assert ours == [(node.attribute, node.threshold, len(node.children), node.label) for node in root.walk()]
    for node, twin in zip(model.named_tree.nodes, root.walk(), strict=True):
        assert node.counts.tolist() == pytest.approx(twin.counts, abs=1e-9)


def renamed(data):
    """As Edit Domain gives the features new names."""
    columns = [each.copy(Identity(each), name=f"new {each.name}") for each in data.domain.attributes]
    return data.transform(Domain(columns, data.domain.class_var))
