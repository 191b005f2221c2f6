import io
import itertools
import sys
import threading

import joblib
import numba
import pandas as pd
import pytest
from Orange.classification import MajorityLearner, RandomForestLearner, TreeLearner
from Orange.data import Table
from Orange.modelling import SklTreeLearner
from study_helpers import untimed

from orangecontrib.c45 import C45Learner, ScorecardLearner, compare, size_curve, sweep_confidence
from orangecontrib.c45.study import parallel
from orangecontrib.c45.study.measures import timed


def mixed_study(**keywords):
    # The last four have no seed of their own.
    learners = [C45Learner(), C45Learner("mep"), TreeLearner(max_depth=2), C45Learner("rep", random_state=None)]
    learners += [SklTreeLearner(), RandomForestLearner(n_estimators=2), ScorecardLearner(3, random_state=None)]
    result = compare(Table("heart_disease"), learners, folds=3, repeats=2, **keywords)
    assert len(result.runs) == 42
    return untimed(result)


def join_cancelled_studies():
    for thread in threading.enumerate():
        if thread.name == "c45-study":
            thread.join()


@pytest.fixture(scope="module")
def in_turn():
    return mixed_study(n_jobs=1)


@pytest.mark.parametrize("n_jobs", [None, 3, -2])
def test_any_number_of_jobs_gives_the_same(in_turn, n_jobs):
    pd.testing.assert_frame_equal(mixed_study(n_jobs=n_jobs), in_turn, check_exact=True)


def test_the_multiprocessing_backend_gives_the_same_even_after_a_cancelled_study(in_turn):
    def cancel(share):
        if share > 0:
            raise InterruptedError

    with joblib.parallel_config(backend="multiprocessing"):
        with pytest.raises(InterruptedError):
            mixed_study(n_jobs=2, progress_callback=cancel)
        pd.testing.assert_frame_equal(mixed_study(n_jobs=2), in_turn, check_exact=True)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_even_after_a_cancelled_study(in_turn):
    polls = itertools.count()

    def cancel(_):
        if next(polls):
            raise InterruptedError

    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, distributed.Client(cluster) as client, joblib.parallel_config(backend="dask"):
        with pytest.raises(InterruptedError):
            mixed_study(progress_callback=cancel)
        with distributed.get_task_stream(client) as stream:
            pd.testing.assert_frame_equal(mixed_study(), in_turn, check_exact=True)
    assert any("_run_one" in str(task["key"]) for task in stream.data)


def test_folds_run_side_by_side():
    both = threading.Barrier(2, timeout=20)

    class Waiting(MajorityLearner):
        def fit_storage(self, data):
            both.wait()
            return super().fit_storage(data)

    assert len(compare(Table("iris"), [Waiting()], folds=2, repeats=1, n_jobs=2).runs) == 2


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("study", [compare, sweep_confidence, size_curve])
def test_progress_rises_to_one_in_the_callers_thread(study, n_jobs):
    calls = []

    def record(share):
        calls.append((share, threading.get_ident()))

    study(Table("iris"), folds=3, repeats=1, n_jobs=n_jobs, progress_callback=record)
    shares, threads = zip(*calls, strict=True)
    assert list(shares) == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 2
    assert set(threads) == {threading.get_ident()}


def test_progress_is_short_of_one_while_a_result_is_outstanding():
    reported, released, shares = [], threading.Event(), []

    def work(progress):
        progress(1)
        reported.append(True)
        return released.wait(20)

    def record(share):
        # The first share after both reports may have been summed before them, so the second is the one to judge.
        if len(reported) == 2:
            shares.append(share)
        if len(shares) == 2:
            released.set()

    assert parallel.run_jobs(work, [(), ()], 2, record) == [True, True]
    assert 0.9 < shares[1] < shares[-1] == 1


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("exception", [RuntimeError, KeyboardInterrupt])
def test_a_callback_cancels_by_raising(n_jobs, exception):
    fits = []

    class Counted(MajorityLearner):
        def fit_storage(self, data):
            fits.append(1)
            return super().fit_storage(data)

    def cancel(share):
        if share > 0:
            raise exception("enough")

    with pytest.raises(exception, match="enough"):
        compare(Table("iris"), [C45Learner(), Counted()], repeats=100, n_jobs=n_jobs, progress_callback=cancel)
    join_cancelled_studies()
    assert len(fits) < 500


def test_cancelling_does_not_wait_for_another_learners_fit(monkeypatch):
    monkeypatch.setattr(parallel, "_PATIENCE_SECONDS", 0)
    started, released, finished = threading.Event(), threading.Event(), []

    class Stuck(MajorityLearner):
        def fit_storage(self, data):
            started.set()
            finished.append(released.wait(20))

    def cancel(_):
        if started.is_set():
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(Table("iris"), [Stuck()], n_jobs=2, progress_callback=cancel)
    assert not finished
    released.set()
    join_cancelled_studies()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_progress_only_in_a_terminal(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(parallel, "_QUIET_SECONDS", -1)
    compare(Table("iris"), [C45Learner()], folds=2, repeats=1)
    assert ("Cross-validating: 100%" in stream.getvalue()) == is_terminal


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="needs the compiler")
def test_compiling_is_left_out_of_the_seconds(monkeypatch):
    kernel, was_compiled = numba.njit(lambda: 7), []

    def work():
        was_compiled.append(bool(kernel.signatures))
        return kernel()

    monkeypatch.setattr("orangecontrib.c45.study.measures._clock", lambda: 100 * len(kernel.signatures))
    assert timed(work) == timed(work) == (7, 0)
    assert was_compiled == [False, True, True]
