"""The bands that a fit stores, against the finished card's own totals on the training rows."""

import json

import numpy as np
import pandas as pd
import pytest
from made_cards import KINDS, made_card
from Orange.data import Table

from orangecontrib.c45 import ScorecardLearner, ScorecardModel
from orangecontrib.c45.learners.scorecard import banding


def check_figures(model, data):
    bands = model._term.bands
    numbers = bands.numbers_of(model._explained_values(data))
    weights = data.W if data.has_weights() else np.ones(len(data))
    assert len(bands.conditions()) == len(bands.figures) >= numbers.max()
    for number, figures in enumerate(bands.figures, 1):
        y, own = data.Y[numbers == number], weights[numbers == number]
        if data.domain.has_discrete_class:
            assert figures == pytest.approx(np.bincount(y.astype(int), own, len(figures)))
        else:
            mean = np.average(y, weights=own)
            deviation = np.average((y - mean) ** 2, weights=own) ** 0.5
            assert figures == pytest.approx([own.sum(), mean, deviation], abs=1e-6 * np.ptp(data.Y))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("heart_disease", {"digits": 1}),
        ("heart_disease", {"target_class": "0"}),
        ("housing", {}),
        ("iris", {"class_weight": {"Iris-virginica": 30}}),
    ],
)
def test_each_card_of_a_stored_frontier_has_its_training_figures(name, options, monkeypatch):
    monkeypatch.setattr(banding, "_ROWS_AT_ONCE", 100)
    data = Table(name).copy()
    with data.unlocked():
        data.W = np.random.default_rng(0).uniform(0.5, 3, len(data))
    model = ScorecardModel.from_json(ScorecardLearner(6, **options)(data).to_json())
    for tests in range(7):
        check_figures(model.with_tests(tests), data)


@pytest.mark.parametrize("most_totals", [4096, 7])
@pytest.mark.parametrize("kind", KINDS)
def test_cards_of_every_shape(kind, most_totals, monkeypatch):
    monkeypatch.setattr(banding, "_MOST_TOTALS", most_totals)
    check_figures(*made_card(kind))


def test_bands_are_about_tenths_and_end_on_whole_points():
    data = Table("heart_disease")
    model = ScorecardLearner(10)(data)
    bands, totals = model._term.bands, model.base_points + model.points(data).sum(axis=1)
    assert bands.figures.sum(axis=1) / len(data) == pytest.approx([0.1] * 10, abs=0.04)
    assert np.isin(bands.edges, totals).all()
    assert (bands.numbers_of(data.X) == pd.cut(totals, [-np.inf, *bands.edges, np.inf]).codes + 1).all()


def test_damaged_bands_are_refused():
    text = ScorecardLearner(4)(Table("heart_disease")).to_json()
    with pytest.raises(ValueError, match="'figures' has the wrong length"):
        ScorecardModel.from_json(json.dumps(json.loads(text)).replace('"edges": []', '"edges": [1]'))
