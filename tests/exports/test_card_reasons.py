"""A scorecard's reasons, steps and contributions."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from made_cards import DAY, made_card, question, with_card

from orangecontrib.c45 import ScorecardLearner
from orangecontrib.c45.common import limits
from orangecontrib.c45.exports import card_reasons
from orangecontrib.c45.nodes import card_shapley


def expected_points(asked, row, given):
    def of(answer):
        return expected_points(answer.question, row, given) if answer.question else answer.points

    if asked.column in given:
        return of(asked.answers[asked.answered(row[[asked.column]])[0]])
    return sum(each.weight * of(each) for each in asked.answers) / sum(each.weight for each in asked.answers)


@pytest.mark.parametrize("kind", ["two", "three of four", "number"])
def test_contributions_are_the_shapley_values_by_their_definition(kind, monkeypatch):
    monkeypatch.setattr(card_shapley, "_ROWS_AT_ONCE", 5)
    model, data = made_card(kind, seed=3, n_blocks=6)
    card, seen = model._fit.card, []
    base, values = model.contributions(data[:12], progress_callback=seen.append)
    assert seen == [0, 5 / 12, 10 / 12, 1] and model.to_frame().depth.max() >= 2
    for row, found in zip(data.X, values, strict=False):
        sets = [frozenset(each) for size in range(5) for each in itertools.combinations(range(4), size)]
        worth = {given: card.base + sum(expected_points(each, row, given) for each in card.blocks) for given in sets}
        np.testing.assert_allclose(base, worth[frozenset()])
        for column in range(4):
            gains = [(worth[s | {column}] - worth[s]) / (4 * math.comb(3, len(s))) for s in sets if column not in s]
            np.testing.assert_allclose(found[column], sum(gains), atol=1e-9)
    totals = model.base_points + model.points(data[:12]).sum(axis=1)
    np.testing.assert_allclose((base + values.sum(axis=1)).ravel(), totals.ravel(), atol=1e-9)


def test_too_many_contributions_are_refused(monkeypatch):
    model, data = made_card("nineteen")
    monkeypatch.setattr(limits, "MAX_CELLS", data.X.size * 19 - 1)
    with pytest.raises(ValueError, match="Too many rows × columns × classes"):
        model.contributions(data)


def small_card(kind, unit=(1,)):
    unit = np.array(unit)
    colour = question(2, [], 1, (1.0, 40 * unit), (3.0, 0 * unit), categories=[0, 1, 1, 1, -1])
    blocks = [
        question(0, [5], 0, (4.0, 0 * unit), (4.0, colour)),
        question(1, [2], 2, (2.0, 0 * unit), (1.0, 8 * unit), (1.0, 24 * unit)),
        question(1, [7], 0, (3.0, 0 * unit), (1.0, 4 * unit)),
    ]
    return with_card(made_card(kind)[0], -60 * unit, blocks)


def reason(model, age, debt, colour):
    return model.explain(pd.DataFrame({"age": [age], "debt <b>$": [debt], "colour": [colour]})).reason[0]


def test_a_reason_has_the_total_and_the_largest_points_against_the_average_case():
    assert reason(small_card("costs"), 6.5, 1, "red") == (
        "Predicted y = class 1 with a total of -20 for 'class 1', where the average case has -46 and the cut-off is "
        "-46. It is not the most probable class, and was chosen because of the costs. Against the average, the row "
        "gets +35 because age = 6.5 and colour = red; -9 because debt <b>$ = 1."
    )
    assert reason(small_card("three of four", (0, -1, 1)), 1, 9, "red") == (
        "Predicted y = class 2 with a total of 48, against 0 for 'class 0'. "
        "Against the average, its lead gets +5 because age = 1; -3 because debt <b>$ = 9."
    )
    assert reason(small_card("date", (DAY,)), 1, 9, "red") == (
        "Predicted due = 1969-11-14, where the average case has 1969-11-16. "
        "Against the average, the row gets -5 days because age = 1; +3 days because debt <b>$ = 9."
    )


@pytest.mark.filterwarnings("ignore:.*(categor|colour)")
@pytest.mark.parametrize(
    ("colour", "words"), [(None, "is unknown"), ("pink", "was not seen in training"), ("=1+1", "was too rare")]
)
def test_a_value_that_counts_as_unknown_is_named_only_if_it_is_asked_for(colour, words):
    model = small_card("two")
    assert f"The value of colour {words}" in reason(model, 9, 1, colour)
    assert "colour" not in reason(model, 1, 1, colour)


def test_the_steps_are_the_lines_that_the_row_takes():
    steps = small_card("two")._steps(np.array([6.5, np.nan, 0, 0]))
    assert [(step.text, step.level, step.value, *step.points) for step in steps] == [
        ("Base", 0, "", "-60"),
        ("age: over 5", 0, "6.5"),
        ("colour: red", 1, "red", "+40"),
        ("debt <b>$: unknown", 0, "unknown", "+24"),
        ("debt <b>$: up to 7 or unknown", 0, "unknown", "0"),
        ("Total, which predicts class 1", 0, "", "4"),
    ]


@pytest.mark.parametrize("kind", ["two", "nineteen"])
def test_a_sparse_table_in_parts_is_explained_as_a_dense_one(kind, monkeypatch):
    model, data = made_card(kind)
    whole, sparse = model.explain(data), data.to_sparse()
    monkeypatch.setattr(card_reasons, "_ROWS_AT_ONCE", 70)
    assert model.explain(sparse).equals(whole) and np.array_equal(model.apply(sparse), model.apply(data))
    assert np.array_equal(model.contributions(sparse)[1], model.contributions(data)[1])
    assert model.explain(data[:0]).empty and len(model.contributions(data[:0])[1]) == 0


def test_a_category_of_one_training_row_is_called_rare():
    data = made_card("two")[1].copy()
    with data.unlocked():
        data.X[:, 2] = data.Y
        data.X[0, 2] = 2
    reasons = ScorecardLearner(max_tests=1)(data).explain(data).reason
    assert ["rare" in each for each in reasons] == [True] + [False] * 299
