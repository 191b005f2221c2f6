"""Class weights, against the same weights given to the rows."""

import pickle

import numpy as np
import pytest
from Orange.data import Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Classifier, C45Learner, C45Model, DataWarning, compare
from orangecontrib.c45.explain.replay import Replay

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")

HEART = Table("heart_disease")
COSTS = {"1": {"0": 5}}


def with_row_weights(table, by_class):
    rows = table.W if table.has_weights() else np.ones(len(table))
    weights = rows * np.array(by_class)[table.Y.astype(int)]
    return Table.from_numpy(table.domain, table.X, table.Y, W=weights * rows.sum() / weights.sum())


def outline(model):
    return model.to_frame()[["depth", "condition", "label"]].to_numpy().tolist()


@pytest.mark.parametrize("options", [{}, {"pruning": "none"}, {"pruning": "pep"}, {"pruning": "mep", "m": 4}])
@pytest.mark.parametrize(
    ("class_weight", "by_class"),
    [
        ({"class_weight": "balanced"}, [139, 164]),
        ({"class_weight": {1: 3}}, [1, 3]),
        ({"class_weight": "costs", "costs": COSTS}, [1, 5]),
    ],
)
def test_the_tree_is_that_of_row_weights_with_the_same_total(options, class_weight, by_class):
    model, twin = C45Learner(**options, **class_weight)(HEART), C45Learner(**options)(with_row_weights(HEART, by_class))
    assert outline(model) == outline(twin)


def test_counts_and_probabilities_are_those_of_the_real_cases():
    complete = HEART[~np.isnan(HEART.X).any(axis=1)]
    model = C45Learner(class_weight={"1": 5})(complete)
    probabilities = model(complete, model.Probs)[:, 1]
    for value in np.unique(probabilities):
        assert complete.Y[probabilities == value].mean() == pytest.approx(value)
    assert model.to_frame()["class_weights"][0] == pytest.approx(np.bincount(complete.Y.astype(int)))


def test_a_divided_row_gets_the_class_that_weighs_most():
    model = C45Learner(class_weight={"c1": 9})(table_of([0] * 16 + [1] * 4, [0] * 16 + [1] * 4, [2]))
    label, probabilities = model(np.array([np.nan]), model.ValueProbs)
    assert (label, *probabilities) == pytest.approx((1, 0.8, 0.2))


def test_the_text_says_why_a_label_is_not_the_most_probable_class():
    model = C45Learner(class_weight={"1": 5}, max_depth=2)(HEART)
    leaves = [node for node in model.named_tree.nodes if not node.children]
    others = sum(node.counts.argmax() != node.label for node in leaves if node.weight)
    assert others and f"In {others} lea" in model.to_text() and "because of the class weights" in model._repr_html_()
    assert model.to_rules().count("because of the class weights") == model.to_dot().count("because of") == others
    assert "because" not in C45Learner()(HEART).to_text()


def test_costs_that_make_the_weights_are_not_counted_twice_by_cost_pruning():
    model = C45Learner("cost", class_weight="costs", costs=COSTS)(HEART)
    for node in model.named_tree.nodes:
        if node.weight and not np.isclose(chance := model.named_tree.probabilities(node)[1], 1 / 6):
            assert node.label == (chance > 1 / 6)


@pytest.mark.parametrize("seed", range(4))
def test_pruning_by_cost_leaves_no_test_whose_leaves_have_one_label(seed):
    table = random_table(seed, rows=400)
    n_classes = len(table.domain.class_var.values)
    model = C45Learner("cost", costs=1 - np.eye(n_classes) + 4 * np.eye(n_classes, k=-1))(table)
    labels = {}
    for node in reversed(model.named_tree.nodes):
        labels[node] = set().union(*(labels[child] for child in node.children)) or {node.label}
        assert len(labels[node]) > 1 or not node.children


@pytest.mark.parametrize("options", [{"grafting": "any"}, {"pruning": "rep"}, {"pruning": "cost"}])
def test_a_weighted_model_is_stored_simplified_again_and_replayed(options):
    model = C45Learner(class_weight="balanced", record=True, **options)(HEART)
    for each in (pickle.loads(pickle.dumps(model)), C45Model.from_json(model.to_json())):
        assert each.to_text() == model.to_text() == each.simplify(HEART.copy()).to_text()
        np.testing.assert_array_equal(each(HEART), model(HEART))
    replay = Replay(model)
    assert replay.after(0).model.to_frame()["cases"].tolist() == pytest.approx(model.grown.to_frame()["cases"].tolist())


def test_learners_with_other_weights_do_not_share_a_tree_in_a_study():
    learners = {str(cost): C45Learner(class_weight="costs", costs={"1": {"0": cost}}) for cost in (1.5, 9)}
    together = compare(HEART, learners, folds=2, repeats=1, costs=COSTS).runs.query("method == '9'")
    alone = compare(HEART, {"9": learners["9"]}, folds=2, repeats=1, costs=COSTS).runs
    assert together["nodes"].tolist() == alone["nodes"].tolist()


@pytest.mark.parametrize(
    ("class_weight", "cause"),
    [
        ("equal", "must be one of 'balanced', 'costs'"),
        ({"1": 0}, "weight must be"),
        ({"ill": 2}, "names the class 'ill'"),
    ],
)
def test_bad_weights_are_refused(class_weight, cause):
    with pytest.raises(ValueError, match=cause):
        C45Learner(class_weight=class_weight)(HEART)


@pytest.mark.parametrize("options", [{"class_weight": "costs"}, {"scoring": "auc"}])
def test_an_option_without_effect_is_told(options):
    with pytest.warns(DataWarning, match="has no effect"):
        assert (
            C45Classifier(**options).fit(HEART.X, HEART.Y).to_text() == C45Classifier().fit(HEART.X, HEART.Y).to_text()
        )
