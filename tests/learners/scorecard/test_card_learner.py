"""What the scorecard promises on any table, and what it finds on tables with a known rule."""

import numpy as np
import pytest
import scipy.sparse
from Orange.data import Table
from random_tables import numeric_table, random_table, table_of, with_number

from orangecontrib.c45 import DataWarning, ScorecardLearner
from orangecontrib.c45.data.encoding import encode
from orangecontrib.c45.learners.scorecard import training
from orangecontrib.c45.synthetic import structureless
from orangecontrib.c45.tuning.folds import thinned

pytestmark = pytest.mark.filterwarnings("ignore:The card is empty")
on_random_tables = pytest.mark.parametrize(
    ("made", "seed"), [(made, seed) for made in (random_table, numeric_table) for seed in range(3)]
)


def lines_of(model):
    return model._term.lines


def columns_of(model):
    return sorted(sorted({line.attribute.name for line in block.lines}) for block in model._term.blocks)


def by_odds(x, log_odds, n_values=None):
    return table_of(x, np.random.RandomState(1).logistic(size=len(x)) < log_odds, n_values)


@on_random_tables
def test_a_number_of_tests_gives_autos_card_of_that_size(made, seed):
    auto = ScorecardLearner()(table := made(seed))
    for size in (0, 1, 3, 8):
        own, taken = ScorecardLearner(size, n_jobs=1 + size % 3)(table), auto.with_tests(size)
        assert own.test_count() == min(size, auto.frontier["tests"].max()) and own.to_frame().equals(taken.to_frame())


@on_random_tables
def test_printed_points_are_round_and_add_up_to_the_prediction(made, seed):
    model = ScorecardLearner(8)(table := made(seed))
    steps = [line.points / 10.0**model._fit.card.exponent for line in lines_of(model) if line.points is not None]
    np.testing.assert_allclose(steps, np.rint(steps), atol=1e-9)
    totals = model.base_points + model.points(table).sum(axis=1)
    if made is numeric_table:
        np.testing.assert_allclose(model(table), totals)
    else:
        odds = 2 ** (np.column_stack([0 * totals, totals] if totals.ndim == 1 else [totals]) / 20)
        np.testing.assert_allclose(model(table, model.Probs), odds / odds.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_blocks_are_as_deep_as_the_rule_needs_and_the_limit_allows(depth):
    x = np.random.RandomState(0).randint(2, size=(400, 4))
    model = ScorecardLearner(8, max_depth=depth)(table_of(x, x.all(axis=1)))
    assert 1 + max(line.depth for line in lines_of(model)) == depth


@pytest.mark.parametrize("min_cases", [5, 20])
@on_random_tables
def test_each_side_of_a_test_has_min_cases_real_cases(made, seed, min_cases):
    """A question of two answers is one test. Bands may be narrower, since they lie between two."""
    model = ScorecardLearner(20, min_cases=min_cases)(made(seed))
    lines = [line for size in model.frontier["tests"] for line in lines_of(model.with_tests(size))]
    assert min(line.weight for line in lines if len(line.question.answers) == 2) >= min_cases


def test_invented_cases_do_not_count_towards_min_cases():
    model = ScorecardLearner(12, min_cases=20)(Table("zoo"))
    assert min(line.weight for line in lines_of(model) if len(line.question.answers) == 2) >= 20


def test_min_cases_counts_the_whole_table_where_tests_are_sought_on_a_sample():
    x = np.arange(30_000)
    assert ScorecardLearner(1, min_cases=6_000)(table_of(x, x >= 15_000)).test_count() == 1


def test_causes_that_add_up_get_a_block_each_with_their_points():
    x = np.random.RandomState(0).randint(2, size=(6_000, 6))
    model = ScorecardLearner()(by_odds(x, (x[:, :3] @ [60, 40, 20] - 60) * np.log(2) / 20))
    assert model.test_count() == 3 and columns_of(model) == [["a0"], ["a1"], ["a2"]]
    np.testing.assert_allclose([model.base_points, *model.points(np.ones((1, 6)))[0]], [-60, 60, 40, 20], atol=5)


def test_causes_that_act_together_share_a_block():
    x = np.random.RandomState(0).randint(2, size=(4_000, 6))
    model = ScorecardLearner()(by_odds(x, 4 * x[:, 0] * x[:, 1] + 1.5 * x[:, 2] - 2))
    assert model.test_count() == 3 and columns_of(model) == [["a0", "a1"], ["a2"]]


def test_an_exact_rule_for_a_number_is_found_with_its_bands():
    x = np.random.RandomState(0).randint(10, size=(500, 4))
    y = 100 + 30 * (x[:, 0] > 2) + 20 * (x[:, 0] > 6) - 10 * (x[:, 1] > 4)
    model = ScorecardLearner()(table := with_number(table_of(x, 0 * y), y))
    assert model.test_count() == 3 and [len(block.lines) for block in model._term.blocks] == [3, 2]
    np.testing.assert_allclose(model(table), y, atol=0.1)


@pytest.mark.parametrize("weight", [1, 1e12])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_separable_classes_get_finite_points(n_classes, weight):
    y = np.arange(90) * n_classes // 90
    model = ScorecardLearner(10)(table := table_of(np.arange(90), y, weights=[weight] * 90))
    assert model(table).tolist() == y.tolist() and 0 < model(table, model.Probs).min() < 0.05
    assert np.abs(model.points(table)).max() < 5_000


@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_noise_gets_an_empty_card_that_says_why(seed, is_number):
    table = structureless(300, 10, random_state=seed)
    with pytest.warns(DataWarning, match="(?s)The card is empty.*no tests did clearly better"):
        model = ScorecardLearner()(with_number(table, table.Y) if is_number else table)
    assert model.test_count() == 0 and "The card is empty" in model.to_text()


@pytest.mark.parametrize("stakes", [{"costs": [[0, 1], [4, 0]]}, {"class_weight": {"c1": 4}}])
def test_costs_and_class_weights_move_only_the_cut_off(stakes):
    table = random_table(0)
    plain, costly = ScorecardLearner(6)(table), ScorecardLearner(6, **stakes)(table)
    assert plain.to_frame().equals(costly.to_frame())
    totals = plain.base_points + plain.points(table).sum(axis=1)
    assert np.array_equal(plain(table), totals > 0) and np.array_equal(costly(table), totals > -40)
    assert (plain(table) != costly(table)).any()


@pytest.mark.parametrize(
    ("options", "n_classes", "cause"),
    [
        ({"max_tests": 101}, 2, "max_tests.*100"),
        ({"max_depth": 6}, 2, "max_depth.*5"),
        ({}, 31, "Too many classes for a scorecard: 31. The limit is 30"),
    ],
)
def test_a_limit_is_refused_by_name_before_any_search(options, n_classes, cause, monkeypatch):
    monkeypatch.delattr(training, "CardSearch")
    with pytest.raises(ValueError, match=cause):
        ScorecardLearner(**options)(table_of(np.arange(62), np.arange(62) % n_classes))


def test_thirty_classes_are_told_apart():
    y = np.arange(600) % 30
    model = ScorecardLearner(40)(table := table_of(y, y))
    assert model(table).tolist() == y.tolist()


def test_a_class_of_one_case_does_no_harm():
    y = np.append(np.arange(100) // 50, 2)
    model = ScorecardLearner()(table := table_of(np.append(y[:-1], 0), y))
    assert model.test_count() == 1 and model(table)[:-1].tolist() == y[:-1].tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("made", [random_table, numeric_table])
def test_huge_and_tiny_weights_side_by_side_are_fitted(made, seed):
    table = made(seed)
    weights = 10 ** np.random.RandomState(seed).uniform(-12, 13, len(table))
    model = ScorecardLearner(12)(Table.from_numpy(table.domain, table.X, table.Y, W=weights))
    losses = model.frontier.filter(like="training").to_numpy()
    assert np.isfinite(losses).all() and losses[-1] < losses[0] / 10


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_few_very_heavy_rows_overflow_nothing():
    table = random_table(5, rows=25)
    model = ScorecardLearner(min_cases=1)(Table.from_numpy(table.domain, table.X, table.Y, W=np.full(25, 1e12)))
    assert np.array_equal(model(table), table.Y)


def test_a_thousand_categories_that_fix_the_class_take_one_test():
    codes, classes = np.arange(5_000) % 1_000, np.random.RandomState(0).randint(2, size=1_000)
    model = ScorecardLearner()(table := table_of(codes, classes[codes], [1_000]))
    assert model.test_count() == 1 and np.array_equal(model(table), table.Y)


def test_the_telling_words_are_found_among_thousands():
    random = np.random.RandomState(0)
    telling = random.rand(1_000, 3) < 0.2
    others = scipy.sparse.csr_matrix(
        (np.ones(20_000), (np.arange(20_000) // 20, random.randint(3_000, size=20_000))), (1_000, 3_000)
    )
    x = scipy.sparse.hstack([scipy.sparse.csr_matrix(telling * 1.0), others], "csr")
    table = Table.from_numpy(table_of(np.zeros((2, 3_003)), [0, 1]).domain, x, 1.0 * telling.any(axis=1))
    model = ScorecardLearner()(table)
    assert model.test_count() == 3 and np.array_equal(model(table), table.Y)


@pytest.mark.parametrize(
    ("sizes", "kept"), [([4_000, 4_000], [500, 500]), ([9_000, 100], [900, 100]), ([50, 700, 5_000], [50, 475, 475])]
)
@pytest.mark.parametrize("weight", [1, 3])
def test_thinning_takes_from_the_large_classes_first(sizes, kept, weight):
    y = np.repeat(np.arange(len(sizes)), sizes)
    sample = encode(table_of(np.arange(len(y)), y, weights=np.where(y == np.argmax(sizes), weight, 1)))
    thin = thinned(sample, 1_000, seed=0)
    np.testing.assert_allclose(thin.class_weights(), kept, rtol=0.12)
    assert thin.has_whole_weights and np.array_equal(thin.labels, y[thin.rows])
    assert np.array_equal(thin.rows, thinned(sample, 1_000, seed=0).rows) and thinned(sample, len(y), 0) is sample
