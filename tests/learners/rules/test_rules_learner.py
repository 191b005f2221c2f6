"""The rule list as its users call it."""

import inspect
import itertools

import naive_rules as naive
import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from random_tables import random_table, table_of
from sklearn.utils.estimator_checks import parametrize_with_checks

from orangecontrib.c45 import C45Learner, C45RulesClassifier, C45RulesLearner, DataWarning, compare
from orangecontrib.c45.common import limits
from orangecontrib.c45.core.rule_search import search
from orangecontrib.c45.learners.rules import training
from orangecontrib.c45.learners.rules.options import RulesOptions
from orangecontrib.c45.synthetic import quest

pytestmark = pytest.mark.filterwarnings("ignore:The list has only")
IRIS = Table("iris")


@pytest.fixture(scope="module")
def model():
    return C45RulesLearner()(IRIS)


@pytest.fixture
def one_fold(monkeypatch):
    """For tests of what does not depend on how well the length is chosen."""
    monkeypatch.setattr(training, "_CASES_TESTED", 1)


@parametrize_with_checks([C45RulesClassifier()])
def test_scikit_learns_checks(estimator, check, one_fold):
    check(estimator)


@pytest.mark.parametrize("face", [C45RulesLearner, C45RulesClassifier])
def test_a_constructor_takes_each_option_with_its_default(face):
    keywords = {name: each.default for name, each in inspect.signature(face).parameters.items()}
    keywords |= {"groups": None} if hasattr(face, "LEARNER") else {}  # An estimator gets them in `fit`.
    assert RulesOptions.defaults().items() <= keywords.items()
    assert all(f":param {name}:" in C45RulesLearner.__doc__ for name in keywords)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_rules": 0}, "max_rules must be a whole number of 1 or more, or None"),
        ({"max_rules": 2.5}, "max_rules must be"),
        ({"confidence": 25}, "0.25"),
        ({"confidence": "auto"}, "confidence must be"),
        ({"max_depth": 0}, "max_depth must be"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_allowed(options, words):
    with pytest.raises(ValueError, match=words):
        C45RulesLearner(**options)


def three_rules(rows, noise, seed):
    random = np.random.RandomState(seed)
    x = np.column_stack([random.uniform(size=(rows, 10)), random.randint(4, size=(rows, 4))])
    y = (x[:, 0] > 0.7) & (x[:, 1] < 0.5) | (x[:, 2] > 0.5) & (x[:, 10] == 2) | (x[:, 3] < 0.3) & (x[:, 11] >= 2)
    return table_of(x, y ^ (random.uniform(size=rows) < noise), [0] * 10 + [4] * 4)


@pytest.mark.parametrize(("rows", "noise"), [(600, 0), (1_500, 0.05), (4_000, 0.1), (20_000, 0)])
def test_three_rules_among_noise_columns_come_back(rows, noise):
    *rules, default = naive.rules_of_model(C45RulesLearner()(three_rules(rows, noise, rows)))
    first, second, third = sorted((tests for tests, _ in rules), key=min)
    assert [label for _, label in (*rules, default)] == [1, 1, 1, 0]
    near = [pytest.approx(cut, abs=0.03) for cut in (0.7, 0.5, 0.3)]
    assert first == {0: (near[0], None), 1: (None, near[1])}
    assert (second, third) == ({2: (near[1], None), 10: {2}}, {3: (None, near[2]), 11: {2, 3}})


@pytest.mark.parametrize(("rows", "columns", "share"), [(60, 5, 0.5), (300, 30, 0.5), (800, 8, 0.2), (6_000, 10, 0.5)])
def test_pure_noise_gives_no_rule_and_says_so(rows, columns, share):
    random = np.random.RandomState(rows)
    with pytest.warns(DataWarning, match="only its default rule"):
        model = C45RulesLearner()(table_of(random.normal(size=(rows, columns)), random.uniform(size=rows) < share))
    assert model.rule_count() == model.condition_count() == 0 and "no rules did clearly better" in model.to_text()


def test_rules_may_be_for_the_commoner_class():
    x = np.random.RandomState(0).randint(3, size=(600, 8))
    y = np.any([(x[:, at] > 0) & (x[:, at + 1] == 1) for at in (0, 2, 4, 6)], axis=0)
    model = C45RulesLearner()(table_of(x, y, [3] * 8))
    assert y.mean() > 0.55 and (model.rule_count(), model.condition_count()) == (4, 8)


def test_a_clear_rule_for_a_rare_class_survives():
    x = np.random.RandomState(0).uniform(size=(1_000, 5))
    ((tests, label), _) = naive.rules_of_model(C45RulesLearner()(table_of(x, x[:, 0] > 0.99)))
    assert (tests, label) == ({0: (pytest.approx(0.99, abs=0.004), None)}, 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_match_decides_and_each_rule_counts_its_own_cases(seed, one_fold):
    table = random_table(seed, rows=300)
    model = C45RulesLearner(max_rules=3 + seed, max_depth=2 + seed // 2, min_cases=6, smoothing=seed or None)(table)
    rules, frame = naive.rules_of_model(model), model.to_frame()
    weights = table.W if table.has_weights() else np.ones(len(table))
    counts = np.zeros((len(rules), len(table.domain.class_var.values)))
    np.add.at(counts, ([naive.decider(rules, row) for row in table.X], table.Y.astype(int)), weights)
    np.testing.assert_allclose(frame["class_weights"].tolist(), counts)
    assert 0 < model.rule_count() <= 3 + seed and frame["conditions"].max() <= 2 + seed // 2
    assert frame["cases"][:-1].min() >= 6 and model.condition_count() == frame["conditions"].sum()
    asked = random_table(seed + 12, unknown=0.2)
    deciders = [naive.decider(rules, row) for row in asked.X]
    assert model.apply(asked.X).tolist() == deciders
    assert model(asked.X).tolist() == counts.argmax(axis=1)[deciders].tolist()
    lent = counts + seed * counts.sum(axis=0) / counts.sum()
    np.testing.assert_allclose(model(asked.X, model.Probs), (lent / lent.sum(axis=1, keepdims=True))[deciders])


@pytest.mark.parametrize("table", [random_table(2, rows=150), quest(16_000)], ids=["five folds", "one fold"])
def test_neither_threads_nor_the_order_of_rows_change_the_list(table):
    shuffled = table[np.random.RandomState(0).permutation(len(table))]
    assert C45RulesLearner(n_jobs=1)(table).to_text() == C45RulesLearner(n_jobs=2)(shuffled).to_text()


def test_a_whole_weight_is_that_many_copies(one_fold):
    table, copies = random_table(3, weighted=False), np.arange(120) % 3
    weighted = Table.from_numpy(table.domain, table.X, table.Y, W=copies.astype(float))
    assert C45RulesLearner()(weighted).to_text() == C45RulesLearner()(table[np.repeat(range(120), copies)]).to_text()


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_rises_to_one_and_an_exception_cancels(threads):
    shares, table, calls = [], quest(4_000), itertools.count()
    C45RulesLearner(n_jobs=threads)(table, shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 10

    def cancel(_):
        if next(calls) >= 200:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        C45RulesLearner(n_jobs=threads)(table, cancel)
    assert next(calls) == 201


@pytest.mark.parametrize(
    "options",
    [{"class_weight": "balanced", "scoring": "auc"}, {"costs": {"c1": {"c0": 8}}, "scoring": "cost"}],
    ids=str,
)
def test_weights_and_costs_find_a_rare_class_and_keep_the_real_shares(options):
    random = np.random.RandomState(0)
    x = random.uniform(size=(4_000, 4))
    table = table_of(x, random.uniform(size=len(x)) < np.where(x[:, 0] > 0.7, 0.3, 0.02))
    model = C45RulesLearner(**options)(table)
    assert np.mean(model(table) == (x[:, 0] > 0.7)) > 0.95 and "chosen because of the c" in model.to_text()
    assert model(table, model.Probs)[:, 1].mean() == pytest.approx(table.Y.mean(), abs=0.005)


def test_no_condition_holds_for_an_unknown_value_or_a_new_category():
    domain = Domain([DiscreteVariable("colour", ["red", "blue", "grey"])], DiscreteVariable("mood", ["warm", "cold"]))
    rows = [["red", "warm"]] * 9 + [["?", "warm"]] * 9 + [["blue", "cold"], ["grey", "cold"]] * 5
    model = C45RulesLearner()(Table.from_list(domain, rows))
    assert model.to_rules().startswith("IF colour != red THEN mood = cold")
    later = Domain([DiscreteVariable("colour", ["green", "grey"])], domain.class_var)
    assert model(Table.from_list(later, [["green", "?"], ["grey", "?"], ["?", "?"]])).tolist() == [0, 1, 0]


@pytest.mark.parametrize("n_values", [0, 2])
def test_being_known_can_be_the_condition(n_values):
    table = table_of([0, 1] * 8 + [np.nan] * 8, [0] * 16 + [1] * 8, [n_values])
    model = C45RulesLearner()(table)
    assert model.to_rules().startswith("IF a0 is known THEN") and model(table).tolist() == table.Y.tolist()


@pytest.mark.parametrize("pair", [(1e-9, 3e-9), (5e-324, 1e-323), (1, np.nextafter(1, 2)), (-1.7e308, 1.7e308)])
def test_any_two_values_can_be_parted(pair):
    table = table_of(np.repeat(pair, 4), np.repeat([0, 1], 4))
    model = C45RulesLearner()(table)
    assert model(table).tolist() == table.Y.tolist() and model(np.array([[-np.inf], [np.inf]])).tolist() == [0, 1]


@pytest.mark.parametrize("size", [40, 3_200])
def test_unknown_constant_and_id_columns_do_no_harm(size):
    rows = np.arange(size)
    x = np.column_stack([np.full((size, 2), np.nan), np.ones(size), rows % 2, rows])
    model = C45RulesLearner()(table_of(x, rows % 2 ^ (rows % 11 == 0), [0, 3, 0, 2, size]))
    assert [list(tests) for tests, _ in naive.rules_of_model(model)] == [[3], []]


@pytest.mark.parametrize("weight", [50, 1e14])
def test_heavy_rows_and_relative_weights_give_rules(weight):
    assert C45RulesLearner()(table_of([0, 1], [0, 1], weights=[weight] * 2)).rule_count() == 1
    assert (
        C45RulesLearner()(table_of(np.repeat([0, 1], 4), np.repeat([0, 1], 4), weights=[1 / 8] * 8)).rule_count() == 1
    )


@pytest.mark.parametrize(
    "table",
    [
        table_of(np.arange(40), np.ones(40)),
        table_of([3], [1]),
        table_of([3] * 5, [1, 0, 1, 1, 1]),
        Table.from_numpy(Domain([], DiscreteVariable("y", ["a", "b"])), np.empty((9, 0)), (np.arange(9) > 2) * 1.0),
    ],
    ids=["one class", "one row", "a class of one", "no features"],
)
def test_the_default_alone(table):
    model = C45RulesLearner()(table)
    assert (model.rule_count(), set(model(table)), len(model.to_frame())) == (0, {1}, 1)


def test_a_date_is_printed_as_one():
    day = TimeVariable("day")
    days = np.repeat([day.parse("2024-02-29"), day.parse("2024-03-05")], 4)[:, None]
    domain = Domain([day, ContinuousVariable("x")], DiscreteVariable("y", ["a", "b"]))
    table = Table.from_numpy(domain, np.hstack([days, 0 * days]), np.repeat([0.0, 1], 4))
    assert "day > 2024-03-02" in C45RulesLearner()(table).to_text()


def test_a_sparse_table_gives_the_same_list(model):
    assert C45RulesLearner()(IRIS.to_sparse()).to_text() == model.to_text()


def test_later_data_is_matched_or_refused(model):
    frame = pd.DataFrame(IRIS.X, columns=[column.name for column in IRIS.domain.attributes])
    assert model.predict(frame.iloc[:, ::-1].astype(np.float32))[0].tolist() == model(IRIS).tolist()
    with pytest.raises(ValueError, match="lacks .petal"):
        model(IRIS.transform(Domain(IRIS.domain.attributes[:2], IRIS.domain.class_var)))


def test_importances_go_to_the_tested_columns(model):
    importances, tested = (
        model._formula.importances(len(model.domain.attributes)),
        {c for tests, _ in naive.rules_of_model(model) for c in tests},
    )
    assert importances.sum() == pytest.approx(1) and set(np.flatnonzero(importances)) == tested


def test_a_study_counts_answers_as_leaves_and_conditions_as_further_nodes():
    x = np.arange(27) % 3
    runs = compare(table_of(x, x, [3]), {"list": C45RulesLearner(), "tree": C45Learner()}, folds=3, repeats=1).runs
    sizes = runs[runs["method"] == "list"][["error", "leaves", "nodes", "weighted_depth"]]
    assert sizes.drop_duplicates().to_numpy().tolist() == [[0, 3, 5, 2]]


def test_the_candidates_do_not_outgrow_a_columns_categories(monkeypatch):
    """The time goes with the rows that the candidates match, which once grew with the square of the categories."""
    matched, fill_pool = [], search.fill_pool

    def counting(*arguments):
        pool = fill_pool(*arguments)
        matched.append(int((pool.candidates["stop"] - pool.candidates["start"]).sum()))
        return pool

    monkeypatch.setattr(search, "fill_pool", counting)
    most = {}
    for n_values in (300, 1_200):
        x = np.arange(4_800) % n_values
        table = table_of(x[:, None], np.random.RandomState(0).randint(2, size=n_values)[x], [n_values])
        assert C45RulesLearner()(table)(table).tolist() == table.Y.tolist()
        most[n_values], matched[:] = max(matched), []
    assert most[1_200] < 5 * most[300]


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LIST_SEARCH_CELLS", 4_000)
    with pytest.raises(ValueError, match="Too many rows × columns for a rule list"):
        C45RulesLearner()(IRIS)
