"""The compact tree's learner, model and estimator, as a script uses them."""

import inspect
import itertools
import pickle

import numpy as np
import pytest
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from Orange.evaluation import AUC, CA, CrossValidation
from random_tables import assert_same_models, random_table, shape_of, table_of
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from orangecontrib.c45 import C45Learner, CompactTreeClassifier, CompactTreeLearner, DataWarning, compare, size_curve
from orangecontrib.c45.learners.compact import starting
from orangecontrib.c45.learners.compact.options import CompactOptions
from orangecontrib.c45.synthetic import quest

HEART = Table("heart_disease")


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner()(HEART)


@pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
@parametrize_with_checks([CompactTreeClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_scikit_learns_check_of_column_names():
    check_dataframe_column_names_consistency("CompactTreeClassifier", CompactTreeClassifier(3))


@pytest.mark.parametrize("face", [CompactTreeLearner, CompactTreeClassifier])
def test_a_constructor_takes_each_option_with_its_default(face):
    keywords = {name: each.default for name, each in inspect.signature(face).parameters.items()}
    keywords |= {"groups": None} if hasattr(face, "LEARNER") else {}  # An estimator gets them in `fit`.
    assert CompactOptions.defaults().items() <= keywords.items()
    assert all(f":param {name}:" in CompactTreeLearner.__doc__ for name in keywords)


@pytest.mark.parametrize("leaves", [0, 2.5, "many", None, True])
def test_a_bad_number_of_leaves_is_refused_with_what_is_allowed(leaves, model):
    with pytest.raises(ValueError, match="max_leaves must be a whole number from 1 to 1,000,000, or 'auto'"):
        CompactTreeLearner(leaves)
    with pytest.raises(ValueError, match="leaves must be a whole number of 1 or more"):
        model.with_leaves(leaves)


def test_auto_marks_its_size_in_a_validated_frontier(model):
    frontier = model.frontier
    assert frontier["leaves"][frontier["chosen"]].tolist() == [model.leaf_count()]
    assert 2 <= model.leaf_count() <= 0.58 * C45Learner()(HEART).leaf_count()
    assert frontier.iloc[0][["error", "balanced_error", "auc"]].tolist() == pytest.approx([139 / 303, 0.5, 0.5])
    largest = frontier.iloc[-1]
    assert largest["training_error"] + 0.03 < largest["error"] < 0.3 and largest["auc"] > 0.8
    assert list(CompactTreeLearner(3)(HEART).frontier) == ["leaves", "depth", "training_error", "loss"]


def test_another_size_needs_no_search_and_leaves_the_model_as_it_is(model, monkeypatch):
    monkeypatch.setattr(starting, "search", None)
    sizes, before = model.frontier["leaves"], shape_of(model)
    for leaves in (1, 3, 9, 10**9):
        other = model.with_leaves(leaves)
        assert other.leaf_count() == sizes[sizes <= leaves].max()
        assert other.frontier.equals(model.frontier) and other.instances is model.instances
    assert shape_of(model.with_leaves(1).with_leaves(model.leaf_count())) == shape_of(model) == before


def test_the_estimator_gives_the_learners_trees(model):
    frame = table_to_frame(HEART)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    estimator = CompactTreeClassifier(ordered=[]).fit(X, y)  # Orange's frame calls every category ordered.
    assert estimator.to_text() == model.to_text() and estimator.frontier_.equals(model.frontier)
    np.testing.assert_array_equal(estimator.with_leaves(3).predict_proba(X), model.with_leaves(3)(HEART, model.Probs))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(estimator)).predict_proba(X), model(HEART, model.Probs))


@pytest.mark.parametrize("seed", range(3))
def test_threads_the_order_of_rows_and_copies_change_nothing(seed):
    table = random_table(seed, weighted=False)
    counts = np.random.RandomState(seed).randint(1, 3, len(table))
    copies = table[np.random.RandomState(seed).permutation(np.repeat(np.arange(len(table)), counts))]
    weighted = Table.from_numpy(table.domain, table.X, table.Y, W=counts.astype(float))
    one, other = CompactTreeLearner(n_jobs=1)(weighted), CompactTreeLearner(n_jobs=3)(copies)
    assert_same_models(one, other)
    assert one.frontier.equals(other.frontier) and one.smoothing == other.smoothing


def test_smoothing_changes_the_probabilities_and_never_the_tree(model):
    raw = CompactTreeLearner(smoothing=None)(HEART)
    assert raw.to_frame()[["condition", "cases"]].equals(model.to_frame()[["condition", "cases"]])
    leaf = raw.named_tree.nodes[-1]
    assert raw.named_tree.probabilities(leaf) == pytest.approx(leaf.counts / leaf.weight)
    assert model.smoothing > 0 and np.ptp(model(HEART, model.Probs)) < np.ptp(raw(HEART, raw.Probs))


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_rises_to_one_and_an_exception_cancels(threads):
    shares, table = [], quest(4_000)
    CompactTreeLearner(n_jobs=threads)(table, shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 10
    calls = itertools.count()

    def cancel(_):
        if next(calls) >= 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        CompactTreeLearner(n_jobs=threads)(table, cancel)
    assert next(calls) == 21


def rare_class(rows, seed):
    random = np.random.RandomState(seed)
    x = random.uniform(size=(rows, 4))
    return table_of(x, random.uniform(size=rows) < np.where(x[:, 0] > 0.7, 0.3, 0.02))


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced"},
        {"class_weight": {"c1": 8}},
        {"costs": {"c1": {"c0": 8}}},
        {"costs": [[0, 1], [8, 0]], "class_weight": "costs", "scoring": "cost"},
        {"class_weight": "balanced", "scoring": "balanced_error"},
    ],
    ids=str,
)
def test_weights_and_costs_find_a_rare_class_and_keep_the_real_shares(options):
    model, test = CompactTreeLearner(**options)(rare_class(800, 0)), rare_class(2_000, 1)
    labels, probabilities = model(test, model.ValueProbs)
    assert labels[test.Y == 1].mean() > 0.7 and model.leaf_count() <= 4
    assert probabilities[:, 1].mean() == pytest.approx(test.Y.mean(), abs=0.03)
    assert f"because of the {'costs' if 'costs' in options else 'class weights'}" in model.to_text()
    assert ("cost" in model.frontier) == ("costs" in options)


@pytest.mark.parametrize("scoring", ["error", "auc", "log_loss"])
def test_a_tree_that_only_ranks_is_not_given_up(scoring):
    model = CompactTreeLearner(scoring=scoring)(rare_class(800, 0))
    assert model.named_tree.nodes[0].attribute.name == "a0" and model.leaf_count() <= 4


def test_a_leaf_takes_the_cheapest_of_several_classes():
    costs = np.array([[0, 1, 9], [1, 0, 1], [9, 1, 0]])
    tree = CompactTreeLearner(6, costs=costs)(random_table(1)).named_tree
    for node in tree.nodes:
        assert node.label == np.argmin((tree.probabilities(node) @ costs).round(9))


@pytest.mark.parametrize(("rows", "cut"), [(1000, 0.99), (6000, 0.994)])
@pytest.mark.parametrize("seed", range(4))
def test_a_rare_class_with_a_clear_rule_is_kept(rows, cut, seed):
    x = np.random.RandomState(seed).uniform(size=(rows, 3))
    table = table_of(x, x[:, 1] > cut)
    model = CompactTreeLearner()(table)
    assert model(table).tolist() == table.Y.tolist() and model.leaf_count() == 2


@pytest.mark.parametrize(("cut", "min_cases"), [(0.9995, 2), (0.5, 6_000)])
def test_a_test_that_only_the_whole_of_a_long_table_allows_is_found(cut, min_cases):
    x = np.random.RandomState(0).uniform(size=(30_000, 3))
    table = table_of(x, x[:, 1] > cut)
    model = CompactTreeLearner(min_cases=min_cases)(table)
    assert model(table).tolist() == table.Y.tolist() and model.leaf_count() == 2


def test_a_single_leaf_and_an_option_without_effect_are_told():
    x = np.random.RandomState(0).randint(2, size=(200, 12))
    with pytest.warns(DataWarning, match="(?s)single leaf.*did not do clearly better.*max_leaves") as told:
        model = CompactTreeLearner()(table_of(x, np.arange(200) % 4 == 0, [2] * 12))
    assert str(told[0].message) in model.to_text() and "single leaf" not in model.with_leaves(5).to_text()
    assert "Try a smaller min_cases" in CompactTreeLearner(min_cases=200)(HEART).to_text()
    for options, cause in ({"class_weight": "costs"}, "no costs"), ({"scoring": "log_loss"}, "scoring has no effect"):
        with pytest.warns(DataWarning, match=cause):
            CompactTreeLearner(2, **options)(HEART)


def test_oranges_evaluation_and_our_studies_take_the_learner():
    learner = CompactTreeLearner(4, costs={"1": {"0": 3}}, smoothing=5, random_state=None)
    results = CrossValidation(k=3)(HEART, [learner])
    assert CA(results)[0] > 0.65 and AUC(results)[0] > 0.7
    one, other = (compare(HEART, [learner], folds=3, repeats=1, n_jobs=n).runs for n in (1, 2))
    assert one["error"].equals(other["error"]) and (one["leaves"] <= 4).all() and (one["cost"] > one["error"]).all()
    assert len(size_curve(HEART, [learner], folds=2, repeats=1).failures) == 0
    scores, columns = learner.score(HEART)
    assert scores.sum() == pytest.approx(1) and len(columns) == 13
