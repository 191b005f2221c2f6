"""The paths that only large tables take: ranking by sorting, skipping cuts, and cutting the work up for threads."""

import naive_twin as twin
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_tables import assert_matches_twin, assert_same_models, random_table, table_of
from scipy.special import entr

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core import binning
from orangecontrib.c45.core.c45_growing import cut_bounds, grow, node_plans
from orangecontrib.c45.core.c45_growing.information import all_n_log_n
from orangecontrib.c45.core.c45_growing.problem import growing_problem
from orangecontrib.c45.core.c45_growing.splits import Criteria
from orangecontrib.c45.core.runtime import jit
from orangecontrib.c45.core.runtime.progress import ignore
from orangecontrib.c45.core.runtime.threads import Team
from orangecontrib.c45.core.trees.tree import LEAF, MULTIWAY, THRESHOLD
from orangecontrib.c45.data.encoding import encode


def assert_ranked(columns, threads=1):
    table = table_of(columns, np.zeros(len(columns)))
    with Team(threads, ignore) as team:
        ranked = binning.rank_code(encode(table), team)
    for index, column in enumerate(table.X.T):
        distinct, ranks = np.unique(column, return_inverse=True)
        known = distinct[~np.isnan(distinct)]
        assert ranked.matrix.dense[:, index].tolist() == ranks.tolist()
        assert column[ranked.examples[ranked.example_starts[index] :][: ranked.sizes[index]]].tolist() == known.tolist()


def awkward_columns(rows):
    random = np.random.RandomState(0)
    near_ties = np.append(1 + random.randint(rows, size=rows - 2) * 2.0**-52, [-1e300, 1e300])
    gaps = np.where(random.rand(rows) < 0.3, np.nan, random.normal(size=rows))
    few = random.choice([-0.0, 0.0, np.nan, 5e-324, -3, 1.7e308], size=rows)
    return np.column_stack([near_ties, gaps, few, random.lognormal(0, 30, rows), random.randint(20, size=rows)])


@pytest.mark.parametrize("rows", [pytest.param(200, marks=pytest.mark.quick), 70_000])
@pytest.mark.parametrize("threads", [1, 3])
def test_ranks_agree_with_numpy(rows, threads):
    assert_ranked(awkward_columns(rows), threads)


@given(st.lists(st.floats(allow_infinity=False), min_size=1, max_size=80))
def test_any_floats_are_ranked(values):
    assert_ranked(np.array(values))


def assert_best_cut(score, x, y, weights, n_classes):
    """Tries every cut."""
    order = np.argsort(x)[: np.isfinite(x).sum()]
    left = np.cumsum(np.eye(n_classes)[y[order]] * weights[order, None], axis=0)
    sides = np.stack([left[:-1], (left[-1] - left[:-1]).clip(0)])
    least = min(25, 0.1 * left[-1].sum() / n_classes)
    allowed = (np.diff(x[order]) > 0) & (sides.sum(axis=2).min(axis=0) >= least)
    nats = entr(left[-1]).sum() - entr(left[-1].sum()) - (entr(sides).sum(axis=2) - entr(sides.sum(axis=2))).sum(axis=0)
    best = np.where(allowed, nats, -np.inf).argmax()
    bits = (nats[best] - np.log(allowed.sum())) / np.log(2)
    assert score.kind == (THRESHOLD if bits > 0 else LEAF)
    if bits > 0:
        assert score.gain * weights.sum() == pytest.approx(bits, abs=1e-6)
        assert np.unique(x)[[score.low, score.high]].tolist() == x[order][best : best + 2].tolist()


@pytest.mark.parametrize("rows", [pytest.param(900, marks=pytest.mark.quick), 5_000, 70_000])
@pytest.mark.parametrize("seed", range(6))
def test_the_best_cut_agrees_with_trying_all(rows, seed):
    random, n_classes = np.random.RandomState(seed), 2 + seed % 4
    x = random.normal(size=rows).round(4) ** 3
    y = np.where(random.rand(rows) < (x > 0.2) * 12 / rows**0.5, 0, random.randint(n_classes, size=rows))
    weights = random.uniform(0.7, 1.5, rows) if seed % 2 else np.ones(rows)
    assert_best_cut(root_score(table_of(x, y, weights=weights)), x, y, weights, n_classes)


def root_score(table):
    """Gain, split information and cut of the first column at the root, whether or not the test is then kept."""
    sample = encode(table)
    criteria = Criteria.of(2, 1, True, MULTIWAY, sample.n_classes)
    scores, _ = grow.scores_at_root(growing_problem(sample, criteria, Team(1, ignore)), sample, ignore)
    return scores[0]


@pytest.mark.parametrize("seed", range(24))
def test_screening_finds_the_cut_and_counts_the_cuts_that_it_hides(seed):
    random, rows, n_classes = np.random.RandomState(seed), 140_000, 2 + seed % 3
    x = random.permutation(2 * rows)[:rows] / 2
    if seed % 6:  # Otherwise no value repeats.
        x = x.round()
    y = np.where(
        random.rand(rows) < (x > random.rand() ** 4 * rows) * random.rand() ** 3,
        0,
        random.randint(n_classes, size=rows),
    )
    x[random.rand(rows) < [0, 0.1][seed % 2]] = random.choice([0, np.nan, 5000])
    weights = random.uniform(0.1, 3, rows) if seed % 4 < 2 else np.ones(rows)
    table = table_of(x, y, weights=weights, n_classes=n_classes)
    assert_best_cut(root_score(table), x, y, weights, n_classes)


@pytest.mark.quick
@pytest.mark.skipif(jit.is_enabled(), reason="compiled kernels keep their own constants")
@pytest.mark.parametrize("seed", range(3))
def test_screening_a_small_table(seed, monkeypatch):
    monkeypatch.setattr(cut_bounds, "FEWEST_CASES", 1)
    monkeypatch.setattr(node_plans, "compiled_most_cells", lambda *sizes: 0)
    random = np.random.RandomState(seed)
    x, weights = np.where(random.rand(1500) < 0.1, np.nan, random.normal(size=1500).round(3)), np.ones(1500)
    y = (random.rand(1500) < 0.4 + 0.15 * seed * (x > 0.5)) * 1
    assert_best_cut(root_score(table_of(x, y)), x, y, weights, 2)


@pytest.mark.quick
@pytest.mark.parametrize("seed", [1, 2])
def test_work_cut_up_for_threads_gives_the_twins_tree(seed, monkeypatch):
    monkeypatch.setattr(grow, "_SMALLEST_HANDOVER", 40)
    monkeypatch.setattr(grow, "_SMALLEST_SHARED_NODE", 280)
    monkeypatch.setattr(grow, "_SMALLEST_SHARED_TREE", 70)
    table = random_table(seed, rows=160)
    assert_matches_twin(C45Learner(pruning="none", n_jobs=2)(table), twin.Grower(table).grow())


@pytest.mark.quick
def test_a_tree_with_more_nodes_than_cases():
    random = np.random.RandomState(0)
    table = table_of(random.randint(4, size=(40, 4)), random.randint(3, size=40), [11] * 4)
    model = C45Learner(pruning="none", min_cases=1)(table)
    assert model.node_count() > 2 * len(table)
    assert_matches_twin(model, twin.Grower(table, min_cases=1).grow())


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.quick), *range(1, 16)])
def test_the_short_cuts_of_a_first_simplification_change_nothing(seed):
    """It starts from the order that growing has left in several threads. With a record it takes no short cut."""
    table = random_table(seed, rows=200 + 100 * seed)
    options = {"pruning": ["ebp", "mep", "mdl"][seed % 3], "grafting": ["largest", "any"][seed // 4 % 2]}
    learner = C45Learner(splits=["multiway", "binary", "subsets"][seed // 2 % 3], n_jobs=3, **options)
    model = learner(table)
    assert_same_models(model, model.simplify(table, record=True, **options))


@pytest.mark.quick
def test_the_logarithm_by_arithmetic_agrees_with_numpy():
    weights = np.append(np.random.RandomState(0).lognormal(0, 8, 500), [0, 1, 2, 0.5**0.5, 1e15])
    found = weights.copy()
    jit.kernel(lambda terms: all_n_log_n(terms))(found)
    np.testing.assert_allclose(found, -entr(weights) / np.log(2), rtol=1e-13, atol=1e-15)


def test_a_chain_of_tests_on_one_column_is_pruned_as_it_is_with_a_record():
    random = np.random.RandomState(0)
    x = np.column_stack([random.randint(60, size=1500), random.normal(size=1500)])
    table = table_of(
        x, 1 * (random.normal(size=60)[x[:, 0].astype(int)] + x[:, 1] + random.normal(size=1500) > 0), [60, 0]
    )
    model = C45Learner(splits="binary")(table)
    assert_same_models(model, model.simplify(table, record=True))
    assert model.depth() > 10
