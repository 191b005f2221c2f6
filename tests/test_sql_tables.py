"""In a script, Orange's SQL table gives what the same rows give in memory."""

import pickle

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.preprocess import Discretize
from sql_tables import HEART, repeated, sql_tables

from orangecontrib.c45 import (
    C45Learner,
    C45RulesLearner,
    CompactTreeLearner,
    ScorecardLearner,
    compare,
    size_curve,
    sweep_confidence,
)
from orangecontrib.c45.data import downloading

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")
FIRST, LAST = (f'SELECT * FROM cases WHERE "row number" {side} 200' for side in ("<", ">="))


@pytest.fixture(scope="module")
def sql():
    with sql_tables() as table_of:
        yield table_of


@pytest.mark.parametrize(
    "learner",
    [
        C45Learner(),
        C45Learner(preprocessors=Discretize()),
        CompactTreeLearner(4),
        C45RulesLearner(),
        ScorecardLearner(4),
    ],
    ids=repr,
)
def test_fitting_predicting_and_explaining(sql, learner):
    model, expected = learner(sql()), learner(HEART)
    assert model.to_text() == expected.to_text() == pickle.loads(pickle.dumps(model)).to_text()
    for each in (model, expected):
        # Orange divides the probabilities by their sum for any table with a domain of its own.
        np.testing.assert_allclose(each(sql(), each.Probs), expected(HEART, each.Probs), rtol=1e-15)
        assert each.explain(sql()).equals(expected.explain(HEART))
    assert len(model(sql("SELECT * FROM cases WHERE false"))) == 0


def test_pruning_data_and_simplifying(sql):
    expected = C45Learner("rep", pruning_data=HEART[200:])(HEART[:200]).to_text()
    assert C45Learner("rep", pruning_data=sql(LAST))(sql(FIRST)).to_text() == expected
    grown = C45Learner("none")(sql(FIRST))
    assert grown.simplify(sql(FIRST), pruning="rep", pruning_data=sql(LAST)).to_text() == expected
    assert grown.weighted_depth(sql()) == grown.weighted_depth(HEART)


@pytest.mark.parametrize(
    "study",
    [
        lambda data, _: compare(data, [C45Learner(), NaiveBayesLearner()], 3, 1),
        lambda data, other: compare({"a": data, "b": other}, C45Learner(), 3, 1),
        lambda data, other: compare(
            data, [C45Learner("rep", how, pruning_data=other) for how in ("none", "any")], 3, 1
        ),
        lambda data, _: sweep_confidence(data, [0.1], 3),
        lambda data, _: size_curve(data, sizes=2, folds=3, factors=[0.1]),
    ],
)
def test_studies(sql, study):
    result, expected = study(sql(FIRST), sql(LAST)), study(HEART[:200], HEART[200:])
    assert result.failures.empty and result.runs[["error", "nodes"]].equals(expected.runs[["error", "nodes"]])


def test_no_row_is_dropped_where_the_database_underestimates(sql):
    table = sql(repeated(40))
    assert table.approx_len() < 10_000 < len(C45Learner()(HEART)(table)) == 40 * len(HEART)


@pytest.mark.parametrize(("limit", "cause"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "rows × columns")])
def test_too_large_a_table_is_refused(sql, monkeypatch, limit, cause):
    monkeypatch.setattr(downloading, limit, 100)
    for use in (C45Learner(), C45Learner()(HEART), compare):
        with pytest.raises(ValueError, match=f"The data is an SQL table with too many {cause} to download.*is 100"):
            use(sql())
    with pytest.raises(ValueError, match="The pruning data is an SQL table"):
        C45Learner("rep", pruning_data=sql())(HEART)
