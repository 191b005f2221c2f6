"""What the whole search finds, on tables whose best tree is known."""

from functools import partial

import numpy as np
import pytest
from random_tables import assert_same_models, numeric_table, random_table, table_of

from orangecontrib.c45 import CompactTreeLearner, CompactTreeModel
from orangecontrib.c45.core import teacher
from orangecontrib.c45.core.tree_search import search
from orangecontrib.c45.synthetic import quest, structureless

pytestmark = pytest.mark.filterwarnings("ignore:The tree is a single leaf")


def columns_of(model):
    return {node.attribute.name for node in model.named_tree.nodes if node.children}


@pytest.mark.parametrize("budget", [4, "auto"])
@pytest.mark.parametrize(("categories", "noise"), [(0, 0), (2, 0), (0, 0.1), (2, 0.1)])
def test_xor_among_noise_columns_gives_four_leaves(budget, categories, noise):
    random = np.random.RandomState(categories)
    x = random.randint(2, size=(600, 30)) if categories else random.uniform(size=(600, 30))
    clean = (x[:, 11] > 0.5) ^ (x[:, 23] > 0.5)
    model = CompactTreeLearner(budget)(table_of(x, clean ^ (random.uniform(size=600) < noise), [categories] * 30))
    assert (model.leaf_count(), columns_of(model)) == (4, {"a11", "a23"})
    assert (model(x.astype(float)) != clean).mean() <= noise / 3


@pytest.mark.slow
def test_noise_gives_one_leaf():
    """Among 30 columns, one now and then fits a small table's classes by chance."""
    tables = [structureless(rows, random_state=seed) for rows in (100, 500) for seed in range(5)]
    sizes = [CompactTreeLearner()(table).leaf_count() for table in [*tables, structureless(4_000)]]
    assert sizes.count(1) >= len(sizes) - 1 and sizes[-1] == 1


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[pytest.mark.quick] * (seed == 2)) for seed in range(8)])
def test_the_frontier_only_gains_and_keeps_the_limits(seed, monkeypatch):
    monkeypatch.setattr(search, "taught", partial(teacher.taught, n_invented=100))  # Small enough to run uncompiled.
    table, limits = random_table(seed), {"max_depth": 3 + seed % 3, "min_cases": 1 + seed}
    model = CompactTreeLearner(7, smoothing=None, **limits)(table)
    frontier, weights = model.frontier, table.W if table.has_weights() else None
    assert frontier["leaves"].iloc[0] == 1 and 3 <= frontier["leaves"].iloc[-1] == model.leaf_count() <= 7
    assert (np.diff(frontier["leaves"]) > 0).all() and (np.diff(frontier["loss"]) < 0).all()
    assert (np.diff(frontier["training_error"]) < 1e-9).all()
    for row in frontier.itertuples():
        each = model.with_leaves(row.leaves)
        assert each.leaf_count() == row.leaves and each.depth() == row.depth <= limits["max_depth"]
        assert min(node.weight for node in each.named_tree.nodes) >= limits["min_cases"] - 1e-9
        assert np.average(each(table) != table.Y, weights=weights) == pytest.approx(row.training_error)
    assert_same_models(CompactTreeModel.from_json(model.to_json()), model)


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[pytest.mark.quick] * (seed == 2)) for seed in range(4)])
def test_a_numbers_nodes_hold_the_moments_of_their_real_cases(seed, monkeypatch):
    monkeypatch.setattr(search, "taught", partial(teacher.taught, n_invented=100))  # Small enough to run uncompiled.
    table = numeric_table(seed)
    model, weights = CompactTreeLearner(5, smoothing=None)(table), table.W if table.has_weights() else np.ones(120)
    predicted = model(table)
    assert model.leaf_count() >= 4 and (np.diff(model.frontier["training_rmse"]) < 0).all()
    for leaf in model.named_tree.leaves:
        own = predicted == leaf.label
        assert leaf.weight == pytest.approx(weights[own].sum()) == leaf.counts.sum()
        assert leaf.label == pytest.approx(np.average(table.Y[own], weights=weights[own]))
        assert leaf.deviation**2 == pytest.approx(np.cov(table.Y[own], aweights=weights[own], bias=True))
    rmse = np.average((predicted - table.Y) ** 2, weights=weights) ** 0.5
    assert model.frontier["training_rmse"].iloc[-1] == pytest.approx(rmse)


@pytest.mark.quick
def test_a_rule_is_found_on_some_rows_and_made_exact_on_all(monkeypatch):
    monkeypatch.setattr(search, "_EXPLORED_ROWS", 60)
    x = np.random.RandomState(0).uniform(size=(300, 3))
    table = table_of(x, (x[:, 0] > 0.3) & (x[:, 2] < 0.6))
    model = CompactTreeLearner(3, smoothing=None)(table)
    assert model(table).tolist() == table.Y.tolist()


@pytest.mark.quick
def test_a_tree_of_many_leaves_is_reached(monkeypatch):
    monkeypatch.setattr(search, "_CELLS_OF_QUICK_FOLD", 0)
    x = np.arange(150)
    table = table_of(
        np.column_stack([x // 15, x % 15 // 3]), (x // 15 * 3 + x % 15 // 3) % 7, [10, 0], np.full(150, 30)
    )
    model = CompactTreeLearner(60)(table)
    assert model(table).tolist() == table.Y.tolist() and 33 <= model.leaf_count() <= 50


@pytest.mark.parametrize("budget", [50, 300])
def test_a_large_budget_is_used_and_kept(budget):
    assert (
        0.9 * budget
        <= CompactTreeLearner(budget, smoothing=None)(quest(12_000, 7, perturbation=0.3)).leaf_count()
        <= budget
    )


@pytest.mark.slow
def test_the_forest_makes_a_small_table_s_trees_more_accurate(monkeypatch):
    def mean_error():
        random, errors = np.random.RandomState(0), []
        for _ in range(8):
            x = random.randint(2, size=(2_100, 12))
            table = table_of(x, x[:, :4].sum(axis=1) + random.normal(size=2_100) > 2)
            errors.append((CompactTreeLearner(16, smoothing=None)(table[:100])(table[100:]) != table.Y[100:]).mean())
        return np.mean(errors)

    taught = mean_error()
    monkeypatch.setattr(search, "is_worth_teaching", lambda *_: False)
    assert taught < mean_error() - 0.01


def test_a_column_of_many_categories_is_used_only_if_it_tells_something():
    random = np.random.RandomState(0)
    x = np.column_stack([random.randint(400, size=(5_000, 2)), random.uniform(size=5_000)])
    flips = random.uniform(size=5_000) < 0.3
    for y, column in ((x[:, 2] > 0.5) ^ flips, "a2"), ((x[:, 1] % 2 == 0) ^ flips, "a1"):
        assert columns_of(CompactTreeLearner(2, smoothing=None)(table_of(x, y, [400, 400, 0]))) == {column}
