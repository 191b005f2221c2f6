"""A sparse matrix answers as NumPy's dense one does, and its tables give the dense ones' models."""

import numpy as np
import pytest
import scipy.sparse
from Orange.data import Table
from random_tables import assert_same_models, table_of

from orangecontrib.c45 import C45Classifier, C45Learner, C45RulesLearner, CompactTreeLearner, ScorecardLearner
from orangecontrib.c45.core.sparse import Sparse, dense, stacked
from orangecontrib.c45.data import encoding, groups


@pytest.fixture(autouse=True)
def small_tables_stay_sparse(monkeypatch):
    monkeypatch.setattr(encoding, "_FEW_CELLS", 0)
    monkeypatch.setattr(encoding, "_SPARSE", 0)


def both_forms(seed, rows=150, width=12):
    """With negative numbers, unknown values, categories, an empty row, and columns with only zeros and with none."""
    random = np.random.RandomState(seed)
    n_values = [[-1, -1, -1, 2, 5][column % 5] for column in range(width)]
    x = random.normal(size=(rows, width)).round(seed % 3)
    for column in np.flatnonzero(np.array(n_values) > 0):
        x[:, column] = random.randint(n_values[column], size=rows)
    x[:, 2:] *= random.rand(rows, width - 2) < random.rand(width - 2) ** (1 + width // 100)
    x[:, 5] *= seed % 2
    y = ((x[:, 1] > 0.5) + (x[:, 2] < 0) + (x[:, 4] > 1) + (x[:, -1] != 0) + (random.rand(rows) < 0.1)) % (2 + seed % 2)
    x[random.rand(rows, width) < [0, 0.05][seed // 2 % 2]] = np.nan
    x[0], x[:, 0] = 0, 1 + random.rand(rows) * (seed % 5 > 0)
    x += 0.0  # A sparse table has no -0.
    weights = [None, None, random.uniform(0.5, 3, rows)][seed % 3]
    table = table_of(x, np.where(np.arange(rows) == 7, np.nan, y), [max(each, 0) for each in n_values], weights, 3)
    sparse = Table.from_numpy(table.domain, scipy.sparse.csr_matrix(x), table.Y, W=weights)
    assert isinstance(encoding.encode(sparse).values, Sparse)
    return table, sparse


def assert_same_fit(learner, table, sparse):
    expected, model = learner(table), learner(sparse)
    assert model.to_text() == expected.to_text()
    np.testing.assert_allclose(model(sparse, model.Probs), expected(table, model.Probs), atol=1e-9)
    assert model.explain(sparse)["reason"].tolist() == model.explain(table)["reason"].tolist()
    return expected, model


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(5))
def test_indexing_agrees_with_numpy(seed):
    random = np.random.RandomState(seed)
    x = random.normal(size=(9, 7)) * (random.rand(9, 7) < seed / 4)
    matrix, rows, columns = encoding.checked_values(scipy.sparse.coo_matrix(x)), *random.randint(7, size=(2, 20))
    for key in (3, rows, slice(2, 8, 2), (rows, 4), (slice(None), 0), (slice(0, 9, 2), columns), (rows, columns)):
        assert dense(matrix[key]).tolist() == x[key].tolist()
    assert dense(matrix.narrowed(np.array([1, 5]))).tolist() == x[:, [1, 5]].tolist()
    assert dense(stacked(x[:2], matrix)).tolist() == np.vstack([x[:2], x]).tolist()
    changed = matrix.copy()
    changed[np.arange(9), 2] = 2 * x[:, 2]
    assert changed[:, 2].tolist() == (2 * matrix[:, 2]).tolist()


@pytest.mark.parametrize("seed", [pytest.param(2, marks=pytest.mark.quick), *range(3, 30)])
@pytest.mark.parametrize("splits", ["multiway", "binary", "subsets"])
def test_c45_grows_and_prunes_the_same_tree(seed, splits):
    pruning = ["ebp", "rep", "none", "mdl", "mep"][seed % 5]
    learner = C45Learner(pruning, splits=splits, grafting=["largest", "any"][seed % 2], min_cases=1 + seed % 4)
    assert_same_models(*assert_same_fit(learner, *both_forms(seed)))


@pytest.mark.parametrize(
    "learner", [CompactTreeLearner(), C45RulesLearner(), ScorecardLearner()], ids=["compact", "rules", "card"]
)
@pytest.mark.parametrize(
    ("seed", "rows", "width"), [(1, 150, 12), (2, 150, 12), (3, 3200, 9), (4, 300, 290), (6, 90, 400)]
)
def test_the_searches_find_the_same_model(learner, seed, rows, width):
    expected, _ = assert_same_fit(learner, *both_forms(seed, rows, width))
    assert expected.to_text().count("\n") > 1


@pytest.mark.quick
@pytest.mark.parametrize(
    "learner", [CompactTreeLearner(3, smoothing=None), C45RulesLearner(max_rules=2), ScorecardLearner(2)]
)
def test_the_searches_agree_on_a_tiny_wide_table(learner):
    assert_same_fit(learner, *both_forms(3, 24, 260))


def test_the_two_forms_mix_in_pruning_and_know_each_others_hold_out():
    (table, sparse), (other, other_sparse) = both_forms(3), both_forms(9)
    expected = C45Learner("rep", pruning_data=other)(table)
    for training, pruning in ((sparse, other), (table, other_sparse), (sparse, other_sparse)):
        assert_same_models(C45Learner("rep", pruning_data=pruning)(training), expected)
    model = C45Learner("rep")(table)
    assert_same_models(model.simplify(sparse, pruning="rep"), model)


def test_explanations_and_the_estimator_take_either_form():
    table, sparse = both_forms(7)
    model = C45Learner()(sparse)
    np.testing.assert_allclose(model.contributions(sparse)[1], model.contributions(table)[1])
    assert (model.decision_path(sparse) != model.decision_path(table)).nnz == 0
    fitted, expected = (C45Classifier().fit(X, table.Y) for X in (sparse.X.tocoo(), table.X))
    assert fitted.to_text() == expected.to_text()
    np.testing.assert_allclose(fitted.predict_proba(sparse.X), expected.predict_proba(table.X))


def test_single_precision_is_undone_and_infinity_is_named():
    x = np.array([[0, 5.3]] * 5 + [[0, 5.4]] * 5 + [[0, 0]])
    table = table_of(x, 1 * (x[:, 1] > 5.3))
    assert C45Learner()(table)(scipy.sparse.csr_matrix(x.astype(np.float32))).tolist() == table.Y.tolist()
    x[3, 1] = np.inf
    with pytest.raises(ValueError, match="infinity in column 'x1'"):
        C45Classifier().fit(scipy.sparse.csr_matrix(x), table.Y)


def test_copied_rows_are_noticed():
    _, sparse = both_forms(1)
    assert groups.copied_groups(encoding.encode(sparse)) is None
    copies = groups.copied_groups(encoding.encode(sparse[np.arange(300) // 2]))
    assert (copies[::2] == copies[1::2]).all() and len(set(copies)) > 100
