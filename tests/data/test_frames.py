"""A frame of pandas, polars or pyarrow gives one and the same model and answers."""

import datetime as dt
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from exports.export_runners import in_python

from orangecontrib.c45 import C45Classifier, C45RulesClassifier, CompactTreeClassifier, ScorecardClassifier

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")

ESTIMATORS = pytest.mark.parametrize(
    "kind", [C45Classifier, CompactTreeClassifier, C45RulesClassifier, ScorecardClassifier]
)
STEPS = np.arange(120) % 40
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(STEPS, "D")
#: In each, the first half of the steps is told from the second.
COLUMNS = {
    "number": pd.Series(STEPS / 10),
    "whole": pd.Series(STEPS, dtype="Int64"),
    "category": pd.Series(pd.Categorical(np.where(STEPS < 20, "early", "late"))),
    "ordered": pd.Series(pd.Categorical(np.where(STEPS < 20, "early", "late"), ordered=True)),
    "text": pd.Series(np.where(STEPS < 20, "early", "late")),
    "truth": pd.Series(STEPS < 20, dtype="boolean"),
    "timestamp": pd.Series(DAYS + pd.Timedelta(hours=3)),
    "zoned": pd.Series(DAYS.tz_localize("Asia/Tokyo")),
    "date": pd.Series(DAYS.date),
    "time": pd.Series([dt.time(8, int(step)) for step in STEPS]),
    "duration": pd.Series(pd.to_timedelta(STEPS, "min")),
}


def through_parquet(frame):
    stored = io.BytesIO()
    frame.to_parquet(stored)
    return pd.read_parquet(stored, dtype_backend="pyarrow")


LIBRARIES = pytest.mark.parametrize("carried", [pl.from_pandas, pa.Table.from_pandas, through_parquet])


def frame_with(name):
    column = COLUMNS[name].copy()
    column[[5, 77]] = None
    return pd.DataFrame({"noise": np.arange(120) % 7, name: column})


@ESTIMATORS
@LIBRARIES
@pytest.mark.parametrize("name", COLUMNS)
def test_every_kind_of_column_is_read_as_from_pandas(kind, carried, name):
    X, y = frame_with(name), STEPS < 20
    loses_order = name == "ordered" and carried is pl.from_pandas
    expected = kind().fit(X.assign(ordered=X[name].cat.as_unordered()) if loses_order else X, y)
    assert (expected.predict(X) != y).sum() <= 2
    assert kind().fit(carried(X), y).to_text() == expected.to_text()
    assert expected.predict_proba(carried(X)).tolist() == expected.predict_proba(X).tolist()
    assert expected.explain(carried(X)).equals(expected.explain(X))


@ESTIMATORS
@LIBRARIES
def test_swapped_columns_are_refused_by_an_estimator_and_matched_by_a_model(kind, carried):
    X = frame_with("number")
    estimator, swapped = kind().fit(X, STEPS < 20), carried(X.iloc[:, ::-1])
    with pytest.raises(ValueError, match="same order"):
        estimator.predict(swapped)
    assert estimator.model_.predict(swapped)[1].tolist() == estimator.predict_proba(X).tolist()


@pytest.mark.parametrize("column", [pl.Series, lambda labels: pa.chunked_array([labels]).dictionary_encode()])
def test_the_classes_may_be_a_column_of_any_library(column):
    X, labels = frame_with("number"), [None, *np.where(STEPS < 20, "a", "b")[1:].tolist()]
    assert C45Classifier().fit(X, column(labels)).to_text() == C45Classifier().fit(X, labels).to_text()


def test_long_codes_beside_an_unknown_one_stay_apart():
    codes = [2**60 + 1, 2**60 + 2]
    estimator = C45Classifier().fit(pd.DataFrame({"code": pd.Categorical(codes * 3)}), [0, 1] * 3)
    assert estimator.predict(pl.DataFrame({"code": [*codes, None]})).tolist() == [0, 1, 0]


def test_a_query_that_has_not_run_is_refused():
    with pytest.raises(TypeError, match="Collect its rows"):
        C45Classifier().fit(pl.LazyFrame({"x": [1, 2]}), [0, 1])


@ESTIMATORS
@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ([dt.time(8, minute) for minute in range(60)], "08:[23]"),
        (list(pd.period_range("2020-01", periods=60, freq="M")), "2022-0[78]-01"),
    ],
)
def test_times_of_day_and_periods_have_their_order(kind, cells, shown):
    # Training sees steps 30 and 32. C4.5 cuts at the first, and the others in the middle.
    X, y = pd.DataFrame({"when": cells}), np.arange(60) > (30 if kind is C45Classifier else 31)
    estimator = kind().fit(X[::2], y[::2])
    assert estimator.predict(X).tolist() == y.tolist()
    assert pd.Series([estimator.to_text()]).str.contains(f"(?:when [<>]=?|up to) {shown}").all()
    assert in_python(estimator.to_python(), X.to_dict("records")) == y.tolist()
