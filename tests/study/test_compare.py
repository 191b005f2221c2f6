import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from Orange import modelling
from Orange.classification import MajorityLearner, SklTreeLearner, TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize
from study_helpers import Spy, rest, untimed

from orangecontrib.c45 import C45Learner, compare
from orangecontrib.c45.study.folds import Design

TWELVE = [f"{method}-{letter}" for method in ("EBP", "REP", "MEP", "PEP") for letter in "pga"]


@pytest.fixture(scope="module")
def heart():
    return Table("heart_disease")


@pytest.fixture(scope="module")
def twelve(heart):
    return compare(heart, folds=4, repeats=2)


def table(x, y, weights=None):
    domain = Domain([ContinuousVariable("x")], DiscreteVariable("y", tuple("abcd")))
    return Table.from_numpy(domain, np.array(x, float)[:, None], np.array(y, float), W=weights)


def test_the_default_is_the_twelve_methods_on_every_fold(twelve):
    assert list(twelve.learners) == list(twelve.summary()["method"]) == TWELVE
    assert len(twelve.runs.drop_duplicates(["method", "repeat", "fold"])) == len(twelve.runs) == 96
    assert set(twelve.runs["data"]) == {"heart_disease"}
    assert (twelve.runs[["grow_seconds", "simplify_seconds"]] > 0).all(axis=None)
    assert twelve.failures.empty and not twelve.warnings


def test_each_run_is_what_the_learner_gives_alone(heart):
    heart, spy = heart.copy(), Spy()
    with heart.unlocked():
        heart.set_weights(np.random.RandomState(0).randint(1, 5, len(heart)) + 0.5)  # Fractions keep a row in one fold.
    heart, held = heart[:240], heart[240:]
    learners = {name: C45Learner(name, "any") for name in ("none", "ebp", "rep", "mep", "pep", "ccp", "mdl", "cost")}
    learners |= {
        "auto": C45Learner(confidence="auto"),
        "given m": C45Learner("mep", m=4),
        "other hold-out": C45Learner("rep", random_state=1),
        "pruning data": C45Learner("rep", pruning_data=held),
        "other pruning data": C45Learner("rep", pruning_data=held[:20]),
        "larger leaves": C45Learner(min_cases=9),
        "discretized": C45Learner(preprocessors=Discretize()),
    }
    runs = compare(heart, learners | {"spy": spy}, folds=3, repeats=1, n_jobs=1).runs.set_index(["method", "fold"])
    assert len(spy.tables) == 3
    for fold, train in enumerate(spy.tables):
        test = rest(heart, train)
        for name, learner in learners.items():
            model, run = learner(train), runs.loc[(name, fold)]
            assert (run.nodes, run.leaves) == (model.node_count(), model.leaf_count())
            assert run.error == pytest.approx(test.W[model(test) != test.Y].sum() / test.W.sum())
            assert run.weighted_depth == pytest.approx(model.weighted_depth(test))


def test_a_fold_grows_each_distinct_tree_once_on_one_thread(heart, twelve, monkeypatch):
    threads, grow = [], C45Learner._grow
    monkeypatch.setattr(C45Learner, "_grow", lambda self, *rest: threads.append(self.n_jobs) or grow(self, *rest))
    result = compare(heart, folds=4, repeats=2)
    assert threads == [1] * 2 * 8  # one on all the rows, and one on 70% of them
    assert result.learners["EBP-g"].n_jobs is None


def test_a_subclass_fits_in_its_own_way(heart):
    class Stump(C45Learner):
        def __call__(self, data, progress_callback=None):
            return C45Learner(max_depth=0)(data)

    assert set(compare(heart, [Stump()], folds=2, repeats=1).runs["nodes"]) == {1}


@given(st.lists(st.integers(0, 3), min_size=5, max_size=60), st.integers(2, 5), st.integers(0, 99))
def test_folds_are_a_stratified_partition(labels, folds, seed):
    data = table(range(len(labels)), labels)
    design = Design(data, folds, 1, seed)
    parts = [fold.tables(design.datasets[0]) for fold in design.all_folds()]
    assert sorted(np.concatenate([test.ids for _, test in parts])) == list(data.ids)
    assert all(sorted([*train.ids, *test.ids]) == list(data.ids) for train, test in parts)
    assert np.ptp([np.bincount(test.Y.astype(int), minlength=4) for _, test in parts], axis=0).max() <= 1
    assert min(len(train) for train, _ in parts) == design.datasets[0].training_rows


def test_the_seed_and_the_repeat_decide_the_folds(heart):
    def folds(**keywords):
        compare(heart, [spy := Spy()], folds=2, n_jobs=1, **keywords)
        return [tuple(train.ids) for train in spy.tables]

    assert folds(repeats=1) == folds(repeats=2)[:2]
    assert len({*folds(repeats=2), *folds(repeats=2, random_state=1), *folds(repeats=1, random_state=None)}) == 10


def test_the_summary_has_means_deviations_and_time_ratios(twelve):
    summary, runs = twelve.summary().set_index("method"), twelve.runs.set_index("method")
    for measure in ("error", "nodes", "leaves", "weighted_depth"):
        values = runs.loc["REP-g", measure].to_numpy()
        assert [*summary.loc["REP-g", [measure, f"{measure}_std"]]] == pytest.approx(
            [values.mean(), values.std(ddof=1)]
        )
    seconds = runs["simplify_seconds"]
    assert summary.time_ratio["PEP-a"] == pytest.approx(seconds["PEP-a"].sum() / seconds["PEP-g"].sum())
    assert summary.time_ratio_to["MEP-g"] == "MEP-p" and np.isnan(summary.time_ratio["MEP-p"])
    assert summary.pareto[summary.nodes.idxmin()] or (summary.nodes == summary.nodes.min()).sum() > 1
    assert summary.error[summary.pareto].min() == summary.error.min() and not summary.pareto.all()


def test_the_tests_are_scipys_on_the_pairs_of_table_4(twelve):
    tests, runs = twelve.tests(), twelve.runs.set_index("method")
    steps = [(TWELVE[at], TWELVE[at + 1]) for at in range(11) if at % 3 != 2]
    assert list(zip(tests["first"], tests["second"], strict=True)) == steps * 3
    varying = tests[tests["t"] != 0]
    assert len(varying) > 10
    for test in varying.itertuples():
        expected = scipy.stats.ttest_rel(runs.loc[test.first, test.measure], runs.loc[test.second, test.measure])
        assert (test.t, test.p) == pytest.approx((expected.statistic, expected.pvalue), abs=1e-9)
        assert test.corrected_t == pytest.approx(test.t * np.sqrt((1 / 8) / (1 / 8 + 1 / 3)))


def test_marks_against_a_baseline(twelve):
    tests = twelve.tests("EBP-g").set_index(["measure", "second"])
    assert set(tests["first"]) == {"EBP-g"} and len(tests) == 33
    assert tests.loc[("nodes", "REP-a"), "mark"] == "+"
    assert twelve.tests("REP-a").set_index(["measure", "second"]).loc[("nodes", "EBP-g"), "mark"] == "-"
    with pytest.raises(ValueError, match="baseline must be one of 'EBP-p'"):
        twelve.tests("ebp")
    with pytest.raises(ValueError, match="For 5%, write 0.05"):
        twelve.tests(alpha=5)


def test_other_learners_take_part_and_trees_have_sizes():
    steps = table([0] * 30 + [1] * 10 + [2] * 10, [0] * 30 + [1] * 10 + [2] * 10)
    learners = [TreeLearner(), modelling.TreeLearner(), SklTreeLearner(), modelling.SklTreeLearner(), C45Learner()]
    result = compare(steps, [*learners, MajorityLearner()], folds=5, repeats=1)
    summary = result.summary()
    assert list(summary["method"]) == ["tree", "tree (2)", "tree (3)", "tree (4)", "EBP-g", "majority"]
    measures = summary[["error", "nodes", "leaves", "weighted_depth"]].to_numpy()
    np.testing.assert_allclose(measures, [[0, 5, 3, 0.6 * 2 + 0.4 * 3]] * 5 + [[0.4, np.nan, np.nan, np.nan]])
    assert len(result.tests()) == 3 * 15


def test_several_tables_give_what_each_gives_alone(heart, twelve):
    result = compare({"flowers": Table("iris"), "heart_disease": heart}, folds=4, repeats=2)
    assert list(result.summary()["data"]) == ["flowers"] * 12 + ["heart_disease"] * 12
    second = untimed(result)[96:].reset_index(drop=True)
    others_recalls = [f"recall_{name}" for name in Table("iris").domain.class_var.values]
    assert second[others_recalls].isna().all(axis=None)
    pd.testing.assert_frame_equal(second.drop(columns=others_recalls), untimed(twelve))
    pd.testing.assert_frame_equal(result.tests()[24:].reset_index(drop=True), twelve.tests())


def test_sparse_data_gives_the_same():
    iris, learners = Table("iris"), [C45Learner(), TreeLearner(), SklTreeLearner()]
    sparse, dense = (untimed(compare(data, learners, 3, 1)) for data in (iris.to_sparse(), iris))
    pd.testing.assert_frame_equal(sparse.query("method != 'tree (2)'"), dense.query("method != 'tree (2)'"))
    assert len(sparse) == 9


def test_rows_without_a_class_or_weight_are_dropped():
    x, y = list(range(20)), [0, 0, 1, 0, 0] * 2 + [1] * 10
    with pytest.warns(UserWarning, match=r"skipped \(2 of 22\)"):
        untidy = compare(table([5, 7, *x], [np.nan, 1, *y], np.array([1, 0] + [1.0] * 20)), folds=2, repeats=1)
    pd.testing.assert_frame_equal(untimed(untidy), untimed(compare(table(x, y), folds=2, repeats=1)))


def test_a_small_class_is_a_warning():
    with pytest.warns(UserWarning, match="fewer cases than the 3 folds .*'b' has 1") as caught:
        result = compare(table(range(7), [0] * 6 + [1]), folds=3, repeats=1)
    assert len(result.runs) == 36 and result.warnings == [str(caught[0].message)]
    assert caught[0].filename == __file__


class Fussy(MajorityLearner):
    def fit_storage(self, data):
        if 0 not in data.X:
            raise ZeroDivisionError("needs <a> zero")
        return super().fit_storage(data)


def test_a_failure_is_reported_and_the_rest_is_kept():
    learners = {"fussy": Fussy(), "bad costs": C45Learner("cost", costs={"z": {"a": 1}}), "good": C45Learner()}
    with pytest.warns(UserWarning, match="failed in"):
        result = compare(table(range(20), [0] * 10 + [1] * 10), learners, folds=5, repeats=1)
    assert list(result.summary()["runs"]) == [4, 0, 5]
    assert list(result.failures.query("method == 'fussy'")["cause"]) == ["ZeroDivisionError: needs <a> zero"]
    assert "fussy failed in 1 of 5 runs on data. ZeroDivisionError: needs <a> zero" in repr(result)
    assert "bad costs failed in 5 of 5 runs on data. ValueError: costs names the class 'z'" in repr(result)
    assert list(result.tests("good").query("measure == 'error'")["runs"]) == [4, 0]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"folds": 1}, ValueError, "folds must be a whole number of 2 or more"),
        ({"folds": 304}, ValueError, "304 folds need at least 304 labelled rows"),
        ({"repeats": 0}, ValueError, "repeats must be"),
        ({"n_jobs": 0}, ValueError, "n_jobs must be"),
        ({"random_state": -1}, ValueError, "random_state must be"),
        ({"learners": {}}, ValueError, "learners is empty"),
        ({"learners": {"a": C45Learner}}, TypeError, "must hold Orange learners"),
        ({"learners": "ebp"}, TypeError, "must hold Orange learners"),
        ({"learners": {1: C45Learner(), "1": C45Learner()}}, ValueError, "read the same"),
        ({"data": {}}, ValueError, "data is empty"),
        ({"data": "iris"}, TypeError, "must be an Orange.data.Table"),
        ({"data": {"a": None}}, TypeError, "'a' must be an Orange.data.Table"),
        ({"data": {"a": Table("housing"), "b": Table("iris")}}, ValueError, "'a' has a numeric .* 'b' a categorical"),
        ({"data": table([1, 2], [np.nan] * 2)}, ValueError, "no labelled rows"),
        ({"data": table([1, 2], [0, 1], np.array([1.0, -1]))}, ValueError, "Row 2 .* weight -1"),
    ],
)
def test_bad_arguments_are_refused_by_cause(heart, keywords, error, message):
    with pytest.raises(error, match=message):
        compare(**{"data": heart} | keywords)


def test_a_result_can_be_pickled(twelve):
    assert repr(pickle.loads(pickle.dumps(twelve))) == repr(twelve)
