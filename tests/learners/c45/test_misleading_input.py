"""Options and rows that would give a plausible but wrong tree."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from random_tables import random_table, table_of
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, VotingClassifier

from orangecontrib.c45 import C45Classifier, C45Learner, C45Model, DataWarning, compare, size_curve
from orangecontrib.c45.data.groups import copied_groups
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.learners.c45.holdout import HoldOut, _checksum
from orangecontrib.c45.synthetic import quest, structureless
from orangecontrib.c45.tuning.folds import fold_weights, held_out

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")

HEART = Table("heart_disease")


@pytest.mark.parametrize(
    "ensemble", [lambda tree: BaggingClassifier(tree, 2), lambda tree: VotingClassifier([("tree", tree)])]
)
def test_costs_that_an_ensemble_may_have_renumbered_are_told(ensemble):
    X, y = load_iris(return_X_y=True)
    with pytest.warns(DataWarning, match="may mean another class.*as a matrix"):
        ensemble(C45Classifier("cost", costs={1: {2: 9}})).fit(X, y + 1)
    with pytest.raises(ValueError, match="names the class 'b'.*as a matrix"):
        ensemble(C45Classifier("cost", costs={"b": {"c": 9}})).fit(X, np.array(list("abc"))[y])
    ensemble(C45Classifier("cost", costs=[[0, 1, 1], [1, 0, 9], [1, 1, 0]])).fit(X, y + 1)


def test_class_weights_are_told_too_and_nothing_is_outside_an_ensemble():
    X, y = load_iris(return_X_y=True)
    with pytest.warns(DataWarning, match="A key of class_weight may mean another class"):
        BaggingClassifier(C45Classifier(class_weight={1: 3}), 2).fit(X, y + 1)
    C45Classifier("cost", costs={1: {2: 9}}).fit(X, y)
    C45Classifier(class_weight={1: 3}).fit(X, y)


def test_1_names_the_class_1_point_0():
    named, matrix = (C45Classifier("cost", costs=costs) for costs in ({1: {0: 5}}, [[0, 1], [5, 0]]))
    assert named.fit(HEART.X, HEART.Y).to_text() == matrix.fit(HEART.X, HEART.Y).to_text()


def test_costs_that_the_method_does_not_use_are_told():
    plain, costs = C45Learner()(HEART), {"1": {"0": 5}}
    for way in (lambda: C45Learner(costs=costs)(HEART), lambda: plain.simplify(HEART, costs=costs)):
        with pytest.warns(DataWarning, match="costs are not used"):
            assert way().to_text() == plain.to_text()


@pytest.mark.parametrize("options", [{}, {"splits": "subsets"}, {"pruning": "rep"}])
def test_simplify_knows_its_own_rows_from_others_even_when_stored(options):
    model = C45Learner(**options)(HEART)
    swapped = Table.from_numpy(HEART.domain, HEART.X[::-1], HEART.Y)
    for each in (model, C45Model.from_json(model.to_json())):
        each.simplify(HEART.copy(), pruning="ebp")
        for other in (HEART[:100], swapped):
            with pytest.warns(DataWarning, match="not the rows that the tree was grown on.*pruning_data"):
                each.simplify(other, pruning="ebp")


def counted(table):
    """The table as its distinct rows with their counts, and as copies of those."""
    rows, counts = np.unique(np.column_stack([table.X, table.Y]), axis=0, return_counts=True)
    weighted = Table.from_numpy(table.domain, rows[:, :-1], rows[:, -1], W=counts.astype(float))
    copies = np.repeat(rows, counts, axis=0)
    return weighted, Table.from_numpy(table.domain, copies[:, :-1], copies[:, -1])


@pytest.mark.parametrize("options", [{"pruning": "rep"}, {"pruning": "mep"}, {"confidence": "auto"}])
def test_whole_weights_are_held_out_as_that_many_cases(options):
    weighted, copies = counted(Table("titanic"))
    model = C45Learner(**options)(weighted)
    assert len(weighted) == 24 and model.to_text() == C45Learner(**options)(copies).to_text()
    assert pickle.loads(pickle.dumps(model)).simplify(weighted).to_text() == model.to_text()


@pytest.mark.parametrize("study", [compare, size_curve])
def test_whole_weights_are_dealt_to_a_studys_folds_as_that_many_cases(study):
    runs = [study(each, [C45Learner()], repeats=1).runs for each in counted(Table("titanic"))]
    pd.testing.assert_frame_equal(*(each[["error", "nodes"]] for each in runs))
    assert runs[0]["error"][-10:].mean() == pytest.approx(0.212, abs=0.01)


def test_huge_counts_are_shared_out_without_being_listed():
    sample = admit(table_of([0, 1, 2], [0, 1, 1], weights=[3e13, 7, 1e12 + 1])).sample
    parts = np.array([fold_weights(sample, 5, fold, 0) for fold in range(5)])
    assert parts.sum(axis=0).tolist() == sample.weights.tolist()
    assert np.ptp(parts, axis=0).max() <= 1


def test_a_hold_out_stored_before_counts_were_dealt_still_holds_whole_rows():
    sample = admit(counted(Table("titanic"))[0]).sample
    stored = HoldOut(0.3, 0, _checksum(sample, None, False))
    assert stored.belongs_to(sample)
    assert stored.divide(sample)[1].rows.tolist() == sample.rows[held_out(sample, 0.3, 0)].tolist()


@pytest.mark.parametrize("table", [structureless(300), quest(300), HEART], ids=["noise", "quest", "heart"])
def test_copies_stay_in_one_fold(table):
    twice = table[np.tile(np.arange(len(table)), 2)]
    oversampled = table[np.append(np.arange(len(table)), np.flatnonzero(table.Y))]
    for data in (twice, oversampled, Table.from_numpy(table.domain, table.X, table.Y, W=np.full(len(table), 2.0))):
        sample = admit(data).grouped(None, 5)
        for fold in range(5):
            held = fold_weights(sample, 5, fold, 0)
            assert held.any() and not set(data.ids[held > 0]) & set(data.ids[held < sample.weights])
    with pytest.warns(DataWarning, match="copies are kept in one fold"):
        errors = compare(twice, [C45Learner("none", min_cases=1)], folds=5, repeats=1).runs["error"]
    assert errors.mean() > 0.1


def test_rows_that_repeat_by_their_nature_do_not():
    for table in (Table("titanic"), Table("zoo"), Table("iris"), structureless(3000, 8), random_table(0)):
        assert copied_groups(admit(table).sample) is None
