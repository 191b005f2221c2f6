"""A scorecard as SQL, as Python and as a stored model."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from exports.databases import DIALECTS, EMBEDDED
from exports.export_runners import answers_of, damaged, in_sqlite, knocked_out, module_of, odd_table, rows_of
from exports.tied_cards import ASKED, KINDS, made_up, totals_of
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, Domain, Table, TimeVariable
from random_tables import with_number

from orangecontrib.c45 import ScorecardClassifier, ScorecardLearner, ScorecardModel, ScorecardRegressor, from_json
from orangecontrib.c45.exports import python_card
from orangecontrib.c45.exports.sql import of_card

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
HEART = Table("heart_disease")


def assert_queries_agree(database, models, data):
    types = {each.name: "TEXT" if each.is_discrete else "DOUBLE PRECISION" for each in data.domain.attributes}
    unseen = [
        ["new" if value is None and types[name] == "TEXT" and at % 2 else value for name, value in row.items()]
        for at, row in enumerate(rows_of(data))
    ]
    database.load(types, unseen)
    for model in models:
        for plain in (False, True):
            rows = database.rows(model.to_sql(keep="row number", dialect=database.dialect, plain=plain))
            assert [row[-1] for row in rows] == answers_of(model, data)
            np.testing.assert_allclose([row[1:-1] for row in rows], totals_of(model, data), rtol=1e-13, atol=1e-12)


def assert_module_agrees(model, data):
    module, rows = module_of(model.to_python()), rows_of(data)
    assert list(map(module["predict"], rows)) == answers_of(model, data)
    totals = pd.DataFrame(list(map(module["score"], rows))).to_numpy()
    np.testing.assert_allclose(totals, totals_of(model, data), rtol=1e-13, atol=1e-12)
    assert ("predict_proba" in module) == model.domain.has_discrete_class
    if model.domain.has_discrete_class:
        chances = pd.DataFrame(list(map(module["predict_proba"], rows)))
        np.testing.assert_allclose(chances, model(data.X, model.Probs)[:, : chances.shape[1]], atol=1e-12)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_queries_give_the_totals_and_the_answers_of_any_card(opened, dialect):
    models = [made_up(kind, seed) for seed, kind in enumerate([*KINDS] * (4 if dialect == "sqlite" else 1))]
    empty = [made_up(kind).with_tests(0) for kind in ("number", "two", "four, costs")]
    assert_queries_agree(opened(dialect), models + empty, ASKED)


@pytest.mark.parametrize("kind", KINDS)
def test_a_module_gives_the_totals_and_the_answers_of_any_card(kind):
    for model in (*(made_up(kind, seed) for seed in range(4)), made_up(kind).with_tests(0)):
        assert_module_agrees(model, ASKED)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("number", "one class")])
def test_rows_on_a_tie_get_the_first_class(kind):
    n_ties = 0
    for seed in range(4):
        model, (_, factors, costs) = made_up(kind, seed), KINDS[kind]
        present = np.flatnonzero(KINDS[kind][0])
        merits = model(ASKED.X, model.Probs)[:, present] * (factors or 1)
        merits = merits if costs is None else -merits @ costs
        is_best = np.isclose(merits, merits.max(axis=1, keepdims=True), rtol=1e-12, atol=0)
        n_ties += (is_best.sum(axis=1) > 1).sum()
        assert in_sqlite(model.to_sql(), rows_of(ASKED)) == [f"c{at}" for at in present[is_best.argmax(axis=1)]]
    assert n_ties


@pytest.mark.parametrize("dialect", DIALECTS)
def test_odd_names_and_the_most_blocks(opened, dialect):
    data = odd_table()
    models = [made_up("two", n_blocks=100, data=data), made_up("number", n_blocks=30, data=data)]
    models.append(ScorecardLearner(8, min_cases=1, costs={"<5": {"R&D": 3}})(data))
    assert_queries_agree(opened(dialect), models, asked := knocked_out(data, 0.1))
    for model in models if dialect == "sqlite" else ():
        assert_module_agrees(model, asked)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_querys_own_names_may_be_a_tables(opened, dialect):
    names = ["score", "score_1", "odds_1", "cost_2", "scores"]
    data = Table.from_numpy(Domain(list(map(ContinuousVariable, names))), ASKED.X[:, :5])
    assert_queries_agree(
        database := opened(dialect), [made_up("two", 1, 9, data), model := made_up("four, costs", 1, 9, data)], data
    )
    rows = database.rows(model.to_sql(keep=["row number", "odds_1", "cost_2", "score"], dialect=dialect))
    np.testing.assert_array_equal(np.array([row[1:4] for row in rows], float), data.X[:, [2, 3, 0]])
    assert [row[-1] for row in rows] == answers_of(model, data)


def test_a_column_named_as_a_score_cannot_be_kept():
    for kind, name in (("two", "Score"), ("three of four", "score_4")):
        with pytest.raises(ValueError, match=f"'{name.lower()}' cannot be kept"):
            made_up(kind).to_sql(keep=name)


def test_scores_are_numbered_by_the_declared_classes_and_columns_can_be_renamed(opened):
    model, names = made_up("three of four"), {f"a{at}": f"b{at}" for at in range(7)}
    database = opened("sqlite")
    database.load(dict.fromkeys(names.values(), ""), [row.values() for row in rows_of(ASKED)])
    found = pd.read_sql(model.to_sql(("main", "cases"), columns=names), database.connection)
    assert list(found) == ["score_1", "score_3", "score_4", "prediction"]
    assert found["prediction"].tolist() == answers_of(model, ASKED)


@pytest.mark.parametrize("dialect", EMBEDDED)
@pytest.mark.parametrize("options", [{"costs": {"1": {"0": 5}}}, {"class_weight": {"0": 3}}, None], ids=str)
def test_cards_that_were_learned_also_for_dates(opened, dialect, options):
    days = with_number(HEART, 1.7e9 + 86_400 * HEART.X[:, 0], TimeVariable("day", have_date=1))
    model = ScorecardLearner(9, **options or {})(HEART if options else days)
    assert model.test_count() and ("in seconds" in model.to_sql()) == (not options)
    assert_queries_agree(opened(dialect), [model], asked := knocked_out(HEART, 0.2))
    assert_module_agrees(model, asked)


@pytest.mark.parametrize(
    ("estimator", "labels"),
    [(ScorecardClassifier, [False, True, True]), (ScorecardClassifier, [7, 3, 5]), (ScorecardRegressor, [7.5, 3, 5])],
)
def test_an_estimators_exports_answer_as_it_does(estimator, labels):
    iris = Table("iris")
    X = pd.DataFrame(iris.X, columns=list("abcd"))
    fitted, rows = estimator(4).fit(X, np.array(labels)[iris.Y.astype(int)]), X.to_dict("records")
    expected = fitted.predict(X).tolist()
    assert len(set(expected)) > 1 and in_sqlite(fitted.to_sql(), rows) == pytest.approx(list(map(float, expected)))
    assert list(map(module_of(fitted.to_python())["predict"], rows)) == expected
    assert from_json(fitted.to_json()).to_text() == fitted.to_text()


def test_a_card_past_a_limit_is_refused(monkeypatch):
    model = made_up("four, costs")
    for module, limit, export in (
        (of_card, "_MOST_POINTS", model.to_sql),
        (of_card, "MAX_ENTRIES", model.to_sql),
        (python_card, "MAX_NUMBERS", model.to_python),
    ):
        monkeypatch.setattr(module, limit, 9)
        with pytest.raises(ValueError, match="too large.*The limit is 9"):
            export()


ROUND_TRIPS = pytest.mark.parametrize(
    "round_trip", [lambda model: pickle.loads(pickle.dumps(model)), lambda model: from_json(model.to_json())]
)


@ROUND_TRIPS
@pytest.mark.parametrize("kind", KINDS)
def test_any_card_comes_back(round_trip, kind):
    model = made_up(kind, n_blocks=2)
    back = round_trip(model.with_tests(0)).with_tests(9)
    assert (back.to_sql(), back.to_python(), back.to_json()) == (model.to_sql(), model.to_python(), model.to_json())
    assert back(ASKED.X).tolist() == model(ASKED.X).tolist()


@ROUND_TRIPS
@pytest.mark.parametrize("name", ["heart_disease", "zoo", "housing"])
def test_a_model_comes_back_with_its_whole_frontier(round_trip, name):
    model = ScorecardLearner()(data := Table(name)).with_tests(2)
    back = round_trip(model)
    assert back.frontier.equals(model.frontier) and (back.options, back.to_text()) == (model.options, model.to_text())
    for tests in model.frontier["tests"]:
        assert back.with_tests(tests)(data).tolist() == model.with_tests(tests)(data).tolist()


def first_answer(stored):
    answer = stored["cards"][1]["blocks"][0]["answers"][0]
    while "question" in answer:
        answer = answer["question"]["answers"][0]
    return answer


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: first_answer(stored).update(points=[0.5]), "not whole"),
        (lambda stored: first_answer(stored).update(points=[1e300]), "too many"),
        (lambda stored: first_answer(stored).update(points=[1, 2]), "wrong length"),
        (lambda stored: stored["stakes"].update(factors=[0, 1]), "weight or a cost"),
        (lambda stored: stored["stakes"].update(costs=[[0, -1], [1, 0]]), "weight or a cost"),
        (lambda stored: stored["cards"].reverse(), "do not rise"),
        (lambda stored: stored["cards"][1].update(blocks=stored["cards"][1]["blocks"] * 26), "too many blocks"),
        (lambda stored: stored.update(tests=5), "none of its cards"),
    ],
)
def test_a_damaged_card_is_refused_by_cause(damage, cause):
    stored = json.loads(made_up("two, costs").to_json())
    damage(stored)
    with pytest.raises(ValueError, match=f"damaged.*{cause}"):
        ScorecardModel.from_json(json.dumps(stored))


STORED = [made_up(kind, 1).to_json() for kind in ("number", "two, costs", "three of four, costs", "four, weights")]


@settings(max_examples=300)
@given(st.data())
def test_any_damage_is_refused_or_leaves_a_working_model(data):
    try:
        model = from_json(json.dumps(damaged(data, STORED, ["cards"] * 12)))
    except ValueError as error:
        assert any(word in str(error) for word in ("damaged", "not a C4.5 model", "later", "not a C45Model"))
        return
    values = ASKED.X[:20, : len(model.domain.attributes)].copy()
    values[:, [each.is_discrete and not each.values for each in model.domain.attributes]] = np.nan
    cases = Table.from_numpy(Domain(model.domain.attributes), values)
    assert_module_agrees(model, cases)
    assert in_sqlite(model.to_sql(), rows_of(cases)) == pytest.approx(answers_of(model, cases))
    assert model.to_text() and len(model.frontier)
