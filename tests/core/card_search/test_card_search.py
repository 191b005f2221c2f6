"""The best test beside brute force, the moves on tables that need them, and the way from a solution to a card."""

import math

import numpy as np
import pytest
import scipy.sparse
from naive_card import KINDS, SEEDS, carry_on, divisions, gain_of, prepared, small_table
from Orange.data import Table
from random_tables import table_of, with_number

from orangecontrib.c45.core.card_search.decoding import Decoder
from orangecontrib.c45.core.card_search.finding import Finder, Signs
from orangecontrib.c45.core.card_search.search import CardSearch
from orangecontrib.c45.core.sparse import Sparse
from orangecontrib.c45.data import encoding


def assert_finds_the_best(table, x, n_columns, min_cases, seed):
    """At the root, and then on each side of the root's test."""
    problem, sample, _ = prepared(table, min_cases)
    random, gradients = np.random.RandomState(seed), np.tile(sample.weights[:, None], 1 + 2 * n_columns)
    gradients[:, 1::2] *= random.normal(size=(len(x), n_columns))
    gradients[:, 2::2] *= 0.25
    signs = Signs(problem, sample.rows)
    finder = Finder(problem, sample, signs, gradients)

    def charge(column, side, inside):
        values, weight = x[:, column], sample.weights[inside].sum()
        size = len(np.unique(values[~np.isnan(values)]))
        if table.domain[column].is_continuous:
            return 0.5 * math.log(max(min(size, weight) - 1, 1))
        listed = min(np.isin(range(size), values[inside][each]).sum() for each in (side, ~side))
        return 0.8 * problem.luck[column] * math.log(math.comb(size, listed)) * (size > 2)

    root = finder.best_test(None)[1]
    for node in (None, (root, -1), (root, 1)):
        inside = signs[root] == node[1] if node else np.ones(len(x), bool)
        own, (gain, test) = gradients[inside], finder.best_test(node)
        gains = [
            gain_of(side, own) - charge(column, side, inside)
            for column, values in enumerate(x[inside].T)
            for side in divisions(values, table.domain[column].is_discrete)
            if min(own[side, 0].sum(), own[~side, 0].sum()) >= min_cases
        ]
        assert gain == pytest.approx(max(gains, default=-np.inf))
        if gains:
            assert np.array_equal(signs[test] != 0, inside)
            assert gain_of(signs[test][inside] > 0, own) - test.charge == pytest.approx(gain)
    return sample


@pytest.mark.parametrize("min_cases", [1, 40])
@pytest.mark.parametrize("n_columns", [1, 3])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_threshold_is_that_of_brute_force(seed, n_columns, min_cases):
    table = small_table(seed, 2)
    assert_finds_the_best(table_of(table.X, table.Y, weights=table.W), table.X, n_columns, min_cases, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_subset_is_that_of_brute_force(seed):
    """With one column of points, the best subset is a run of the categories in the order of their slopes."""
    table = small_table(seed, 2)
    x = np.column_stack([table.X[:, 0] % 3, table.X[:, 3]])
    assert_finds_the_best(table_of(x, table.Y, [3, 2], table.W), x, 1, 1, seed)


@pytest.mark.parametrize("n_columns", [1, 3])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_test_of_a_sparse_table_is_that_of_brute_force(seed, n_columns, monkeypatch):
    monkeypatch.setattr(encoding, "_FEW_CELLS", 0)
    random = np.random.RandomState(seed)
    x = random.choice([0, -1, 1, 2, np.nan], size=(100, 30), p=[0.92, 0.02, 0.03, 0.02, 0.01])
    dense = table_of(x, np.arange(100) % 2)
    table = Table.from_numpy(dense.domain, scipy.sparse.csr_matrix(x), dense.Y)
    assert isinstance(assert_finds_the_best(table, x, n_columns, 2, seed).values, Sparse)


def shape_of(card):
    """Each test as the columns on its path, from the top."""
    return sorted([each.column for each in test.path()][::-1] for test in card.tests)


def search_of(x, y):
    problem, sample, _ = prepared(with_number(table_of(x, np.zeros(len(y))), (y - y.mean()) / y.std()))
    return CardSearch(problem, sample, carry_on)


@pytest.mark.quick
def test_pruning_drops_a_first_test_that_later_ones_make_needless(monkeypatch):
    random = np.random.RandomState(0)
    causes = random.randint(2, size=(300, 3))
    x, y = np.column_stack([causes, causes.sum(axis=1) > 1]), causes.sum(axis=1) + random.normal(size=300) / 10
    cards = list(search_of(x, y).cards(3, is_thorough=False))
    assert (shape_of(cards[1]), shape_of(cards[3])) == ([[3]], [[0], [1], [2]])
    monkeypatch.setattr(CardSearch, "_pruned", lambda *_: None)
    assert [3] in shape_of(list(search_of(x, y).cards(3, is_thorough=False))[3])


@pytest.mark.quick
def test_grafting_raises_a_test_that_a_hidden_cause_had_kept_below():
    """Where the first column is 0, the third all but cancels the second."""
    random = np.random.RandomState(0)
    x = random.randint(2, size=(400, 3))
    x[:, 2] = np.where(x[:, 0], 0, x[:, 1] ^ (random.rand(400) < 0.85))
    y = x @ [8, 2, 2] + random.normal(size=400) / 10
    plain, thorough = (list(search_of(x, y).cards(3, is_thorough)) for is_thorough in (False, True))
    assert shape_of(plain[2]) == [[0], [0, 1]]
    assert shape_of(thorough[3]) == [[0], [1], [2]]
    search = search_of(x, y)
    tests = (*plain[2].tests, next(test for test in thorough[3].tests if test.column == 2))
    search._turns[tests[-1]] = 1
    low = search._solver.solved(tests, np.full((1, 4), 0.1))
    assert shape_of(raised := search._refitted(low)) == [[0], [1], [2]] and raised.cost < low.cost - 100


def assert_counts_are_real(question, x, weights):
    given = question.answered(x[:, question.column])
    assert [each.weight for each in question.answers] == pytest.approx(
        np.bincount(given, weights, len(question.answers))
    )
    assert (np.diff(question.cuts) > 0).all()
    for at, answer in enumerate(question.answers):
        if answer.question:
            assert answer.question.column != question.column
            assert_counts_are_real(answer.question, x[given == at], weights[given == at])


@pytest.mark.parametrize("n_classes", KINDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_card_gives_its_solutions_scores_in_merged_and_ordered_blocks(seed, n_classes):
    problem, sample, coding = prepared(table := small_table(seed, n_classes))
    signs, x, shares = Signs(problem, sample.rows), table.X, table.W / table.W.sum()
    decoder, merges = Decoder(coding, problem.sizes, signs, sample.weights), 0
    for solution in list(CardSearch(problem, sample, carry_on).cards(10))[1:]:
        scores = (30 * solution.values @ signs.table(solution.tests)).T
        for rounded, slack in ((np.positive, 0), (np.rint, 1)):
            base, blocks = decoder.blocks(solution.tests, 30 * solution.values, rounded)
            points = np.array([np.array([end.points for end in block.ends()])[block.ends_of(x)] for block in blocks])
            gaps = base + points.sum(axis=0) - scores
            assert np.abs(gaps).max() <= slack * len(blocks) + 1e-9
            np.testing.assert_allclose(shares @ gaps, 0, atol=1e-9)
        assert (points == points.round()).all()
        spreads = [shares @ np.abs(each - shares @ each).sum(axis=1) for each in points]
        assert (np.diff(spreads) < 1e-6).all() and spreads[-1] > 0
        flat = [block.column for block in blocks if len(list(block.questions())) == 1]
        assert len(flat) == len(set(flat))
        for block in blocks:
            assert_counts_are_real(block, x, table.W)
            assert not np.min([end.points for end in block.ends()], axis=0).any()
            merges += len(block.answers) > 2
    assert merges
