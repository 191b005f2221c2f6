"""What is said of models with extreme numbers or with branches that no case reaches."""

import re

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.c45 import CompactTreeLearner, ScorecardLearner, TreeEditor, compare, from_json
from orangecontrib.c45.study import stability

FEATURES = [ContinuousVariable("x"), DiscreteVariable("kind", ["a", "b", "c"])]
X = np.column_stack([np.arange(60.0), np.arange(60) % 3])
STEPS = X[:, 0] // 20 * 1.1 + 0.7 * X[:, 1] + np.sin(X[:, 0]) / 9
HIGH = Table.from_numpy(Domain(FEATURES, DiscreteVariable("y", ["no", "yes"])), X, 1.0 * (STEPS > 2))


def numbers(y):
    return Table.from_numpy(Domain(FEATURES, ContinuousVariable("y")), X, y)


def told(model, data):
    return [re.match(r"Predicted y = ([^ ,]+)", reason)[1] for reason in model.explain(data)["reason"]]


@pytest.mark.parametrize(("shift", "scale"), [(45, 1e-6), (1.7e18, 1e12), (0, 1e-30)])
def test_close_predictions_are_printed_apart(shift, scale):
    model = CompactTreeLearner(6)(data := numbers(shift + scale * STEPS))
    np.testing.assert_allclose(np.array(told(model, data), float), model(data), rtol=0, atol=scale / 100)
    assert max(map(len, re.findall(r"deviation (\S+)\)", model.to_text()))) <= len("1.234e-07")


@pytest.mark.parametrize("scale", [1e-90, 1e-12, 1e90])
def test_a_cards_total_has_only_the_digits_of_its_points(scale):
    card = ScorecardLearner(6)(data := numbers(scale * STEPS))
    np.testing.assert_allclose(np.array(told(card, data), float), card(data), rtol=1e-9, atol=1e-9 * scale)
    assert max(map(len, told(card, data))) <= len("-1.234e-90")


@pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
@pytest.mark.parametrize(("data", "options"), [(HIGH, {}), (HIGH, {"target_class": "yes"}), (numbers(STEPS), {})])
def test_a_kept_branch_without_cases_claims_none(data, options):
    editor = TreeEditor(data)
    editor.split(0, "x", threshold=10)
    editor.split(1, "kind", categories=["a"])
    model = from_json(CompactTreeLearner(3, start=editor, **options)(data[20:]).to_json())
    (reason,) = model.explain(data[:1])["reason"]
    assert "No training case came this way, to leaf 1." in reason and "the 40 training cases" in reason
    assert len(model.to_rule_table(keep_empty=False)) == 1
    assert model.to_frame()["cases"].tolist() == [40, 0, 0, 0, 40]
    assert not re.search("[ (]0 cases,", model.to_text() + model.to_sql())
    texts = [each.get_text() for each in model.plot().axes[0].texts]
    assert texts.count("0") == 2 and not re.search(r"\de-\d|is cut|Left out", " ".join(texts))


def test_a_code_of_no_category_is_explained_as_unseen():
    card = ScorecardLearner(2)(numbers(np.take([0.0, 1, 5], np.arange(60) % 3)))
    reasons = card.explain(np.array([[0, 9], [0, -3]]))["reason"]
    assert all("because kind is not seen in training" in reason for reason in reasons)


@pytest.mark.parametrize("threshold", [np.inf, -np.inf, np.nan])
def test_a_threshold_that_no_export_could_hold_is_refused(threshold):
    editor = TreeEditor(Table.from_numpy(HIGH.domain, np.where(X == 5, np.nan, X), HIGH.Y))
    with pytest.raises(ValueError, match="threshold of 'x' in the split must be a finite number"):
        editor.split(0, "x", threshold=threshold, unknown=int(threshold > 0))


@pytest.mark.parametrize("columns", [["x"], "x", pd.Series({"x": "z"})], ids=type)
def test_sql_refuses_columns_that_are_no_mapping(columns):
    with pytest.raises(ValueError, match="columns must map"):
        CompactTreeLearner(2)(HIGH).to_sql(columns=columns)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_a_study_finds_the_same_at_any_scale(scale):
    def found(scale):
        data, learners = numbers(scale * STEPS), [CompactTreeLearner(2), CompactTreeLearner(3)]
        compared, steady = compare(data, learners, 3, 1, n_jobs=1), stability(learners[1], data, 4, n_jobs=1)
        return [compared.tests()["p"][0], compared.summary()["rmse_std"][0] / scale, steady.tolerance / scale]

    assert found(scale) == pytest.approx(found(1))
