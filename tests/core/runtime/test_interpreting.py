"""Until it is compiled, C4.5's own code runs as Python. It must give the very same model."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from Orange.data import Table
from random_tables import random_table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.runtime import jit
from orangecontrib.c45.data import encoding
from orangecontrib.c45.learners.c45.methods import METHODS

pytestmark = pytest.mark.skipif(not jit.is_enabled(), reason="needs the compiler")


def said(learner, table):
    model = learner(table)
    return model.to_text(), model.explain(table)["reason"].tolist(), model(table, model.Probs)


def assert_same_as_python(learner, table, monkeypatch):
    *expected, probabilities = said(learner, table)
    monkeypatch.setattr(jit._Kernel, "__call__", jit._Kernel._run_as_python)
    with ThreadPoolExecutor(1) as pool:  # As in a widget, where NumPy 2.1.0 has other rules for its types.
        *found, own = pool.submit(said, learner, table).result()
    assert found == expected
    np.testing.assert_allclose(own, probabilities, atol=1e-12)


@pytest.mark.parametrize("seed", range(3 * len(METHODS)))
def test_on_random_tables(seed, monkeypatch):
    table, method = random_table(seed), list(METHODS)[seed // 3]
    options = {"splits": ["multiway", "binary", "subsets"][seed % 3], "grafting": ["largest", "any"][seed % 2]}
    costs = 1 + np.tri(len(table.domain.class_var.values)) if method == "cost" else None
    if seed % 4 == 3:
        monkeypatch.setattr(encoding, "stays_sparse", lambda matrix: hasattr(matrix, "nnz"))
        table = table.to_sparse()
    assert_same_as_python(C45Learner(method, costs=costs, **options), table, monkeypatch)


@pytest.mark.parametrize("name", ["heart_disease", "titanic", "zoo"])
def test_on_oranges_tables(name, monkeypatch):
    assert_same_as_python(C45Learner(), Table(name), monkeypatch)
