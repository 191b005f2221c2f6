"""What `explain` says, for each kind of model."""

import numpy as np
import pandas as pd
import pytest
from exports.export_runners import answers_of, knocked_out, odd_table
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from random_tables import random_table, table_of

from orangecontrib.c45 import (
    C45Classifier,
    C45Learner,
    C45RulesClassifier,
    C45RulesLearner,
    CompactTreeClassifier,
    CompactTreeLearner,
)
from orangecontrib.c45.common import limits

DOMAIN = Domain(
    [DiscreteVariable("balance", ["<0", "some", "much"]), ContinuousVariable("months")],
    DiscreteVariable("loan", ["good", "bad"]),
)
ROWS = [["<0", months, "good" if months in (6, 48) else "bad"] for months in (6, 12, 24, 48)] * 4
LOANS = Table.from_list(DOMAIN, [*ROWS, *[["some", 12, "good"], ["some", 24, "good"]] * 6])


def reason(model, balance, months):
    return model.explain(Table.from_list(DOMAIN, [[balance, months, "?"]]))["reason"][0]


def test_a_reason_merges_the_conditions_and_counts_the_cases():
    assert reason(C45Learner()(LOANS), "<0", 18) == (
        'Predicted loan = bad because balance = "<0" and 6 < months <= 24. '
        "Of the 8 training cases at leaf 2, 8 had the predicted class."
    )


def test_a_divided_row_says_so():
    assert reason(C45Learner()(LOANS), "<0", "?") == (
        'Predicted loan = good by 3 leaves together, because balance = "<0". The value of months is unknown, so the '
        "row was divided between the branches as the training cases were. The largest part, 50%, went the way of "
        "6 < months <= 24. Of the 8 training cases at leaf 2, 0 had the predicted class."
    )


def test_an_empty_leaf_gives_the_cases_of_its_test():
    assert reason(C45Learner()(LOANS), "much", 12).endswith(
        "No training case came this way, to leaf 5. "
        "Of the 28 training cases at the last test, 20 had the predicted class."
    )


def test_a_compact_tree_does_not_claim_a_condition_on_an_unknown_value():
    assert reason(CompactTreeLearner(4)(LOANS), "?", 18).startswith(
        "Predicted loan = bad because 9 < months <= 40. "
        'The value of balance is unknown, so the row went the way of balance = "<0".'
    )


def test_a_rule_list_names_the_rule_that_an_unknown_value_kept_out():
    model = C45RulesLearner()(LOANS)
    assert reason(model, "<0", 18).startswith("Predicted loan = bad by rule 1 because ")
    assert reason(model, "<0", "?") == (
        "Predicted loan = good by default, because no rule matches. Of the 20 training cases decided in this way, "
        "20 had the predicted class. The value of months is unknown, so rule 1 could not apply."
    )
    assert "unknown" not in reason(model, "some", "?")


def test_a_single_leaf_and_a_class_that_costs_chose():
    table = table_of([1] * 10, [0] * 7 + [1] * 3)
    assert C45Learner(pruning="cost", costs=[[0, 1], [9, 0]])(table).explain(table[0])["reason"][0] == (
        "Predicted class = c1, as for every row. Of the 10 training cases at leaf 1, 3 had the predicted class. "
        "It is not the most probable class, and was chosen because of the costs."
    )


@pytest.mark.parametrize("learner", [C45Learner(), CompactTreeLearner(8), C45RulesLearner()], ids=repr)
def test_explanations_agree_with_the_model_and_come_through_the_same_door(learner):
    table = random_table(1, rows=200)
    model, asked = learner(table), knocked_out(table, 0.2)
    found = model.explain(asked)
    assert found["prediction"].tolist() == answers_of(model, asked)
    np.testing.assert_array_equal(found["probability"], model(asked, model.Probs)[range(200), model(asked).astype(int)])
    says_unknown, has_unknown = found["reason"].str.contains("unknown"), np.isnan(asked.X).any(axis=1)
    assert says_unknown.any() and not (says_unknown & ~has_unknown).any()
    backwards = Domain(table.domain.attributes[::-1], table.domain.class_var)
    assert model.explain(asked.transform(backwards)).equals(found)
    assert model.explain(asked[:0]).empty and not len(model.apply(asked[:0]))
    with pytest.raises(ValueError, match="lacks 'a0'"):
        model.apply(asked.transform(Domain(table.domain.attributes[1:], table.domain.class_var)))


def test_odd_names_keep_a_reason_on_one_line():
    table = odd_table()
    reasons = C45Learner()(table).explain(knocked_out(table, 0.2))["reason"]
    assert all(len(each.splitlines()) == 1 and each.startswith("Predicted") for each in reasons)


@pytest.mark.parametrize("estimator", [C45Classifier(), CompactTreeClassifier(4), C45RulesClassifier()], ids=repr)
def test_an_estimator_explains_a_frame_in_its_own_terms(estimator):
    frame = pd.DataFrame({"town": ["a", "b"] * 12, "age": np.arange(24) % 3}, index=range(100, 124))
    estimator.fit(frame, np.where(frame["town"] == "a", 7, -1))
    found = estimator.explain(frame)
    assert found.index.equals(frame.index) and found["prediction"].tolist() == estimator.predict(frame).tolist()
    assert estimator.to_frame()["label"].iloc[estimator.apply(frame)].tolist() == ["7", "-1"] * 12
    if not isinstance(estimator, C45RulesClassifier):
        base, values = estimator.contributions(frame)
        np.testing.assert_allclose(base + values.sum(axis=1), estimator.predict_proba(frame), atol=1e-12)
        assert estimator.decision_path(frame).sum(axis=1).tolist() == [[2]] * 24


def test_too_many_contributions_are_refused(monkeypatch):
    model = C45Learner()(LOANS)
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="Too many rows × columns × classes"):
        model.contributions(LOANS)


def test_rules_that_no_case_reaches_are_left_out_on_request():
    model = C45Learner()(LOANS)
    assert 'balance = "<0"' in model.to_text() and "balance = much" in model.to_rules()
    assert "much" not in model.to_rules(keep_empty=False)
    assert len(model.to_rule_table(keep_empty=False)) == len(model.to_rule_table()) - 1
