"""PMML in two engines, and SQL with all its outputs in five databases, answer as the model does."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from exports.databases import DIALECTS
from exports.export_runners import answers_of, deep_table, knocked_out, module_of, odd_table, one_column, rows_of
from exports.tied_cards import ASKED, KINDS, made_up
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from random_tables import random_table

from orangecontrib.c45 import (
    C45Classifier,
    C45Learner,
    C45RulesLearner,
    CompactTreeLearner,
    CompactTreeRegressor,
    ScorecardLearner,
    ScorecardModel,
)

ENGINES = ["jpmml", "pypmml"]
ALL = ("prediction", "probability", "segment")
_COSTS = {("0", "1"): 1, ("1", "0"): 4}
_TELLING_GAPS = one_column([*range(30), *[np.nan] * 20], [0] * 30 + [1] * 20)
_CASES = {
    "C4.5": lambda: (C45Learner(), Table("heart_disease")),
    "C4.5, costs": lambda: (C45Learner(costs=_COSTS, laplace=True, max_depth=4), Table("heart_disease")),
    "C4.5, weights": lambda: (C45Learner(class_weight="balanced", smoothing=5, min_cases=1), Table("zoo")),
    "C4.5, binary": lambda: (C45Learner(splits="binary", min_cases=5), random_table(2)),
    "C4.5, subsets": lambda: (C45Learner(splits="subsets", pruning="none", min_cases=4), random_table(1)),
    "C4.5, a tie": lambda: (C45Learner(), one_column(range(8), [1] * 4 + [0] * 4)),
    "C4.5, one leaf": lambda: (C45Learner(), one_column([1] * 5, [0, 1, 1, 1, 0])),
    "compact": lambda: (CompactTreeLearner(max_leaves=9, costs=_COSTS), knocked_out(Table("heart_disease"), 0.2)),
    "compact, unknown": lambda: (CompactTreeLearner(max_leaves=2), _TELLING_GAPS),
    "rules, unknown": lambda: (C45RulesLearner(max_rules=2), _TELLING_GAPS),
    "card, unknown": lambda: (ScorecardLearner(max_tests=1), _TELLING_GAPS),
    "compact, ordered": lambda: (CompactTreeLearner(max_leaves=5, ordered=["status"]), Table("titanic")[::5]),
    "compact, number": lambda: (CompactTreeLearner(max_leaves=8), Table("housing")[::2]),
    "rules": lambda: (C45RulesLearner(max_rules=6, class_weight="balanced"), Table("heart_disease")),
    "card": lambda: (ScorecardLearner(max_tests=8), Table("heart_disease")),
    "card, number": lambda: (ScorecardLearner(max_tests=6), Table("housing")[::2]),
    "card, empty": lambda: (ScorecardLearner(max_tests=0), Table("iris")),
}
CASES = [*_CASES, *(f"made-up card, {kind}" for kind in KINDS)]


@cache
def fitted(case):
    """A model, and rows to ask it about."""
    if case not in _CASES:
        return made_up(case.partition(", ")[2]), knocked_out(ASKED, 0.1)
    learner, data = _CASES[case]()
    return learner(data), knocked_out(data, 0.2, seed=1)


def with_unseen(data):
    """In every other row, an unknown category is one that no model has seen."""
    rows, discrete = rows_of(data), [each.name for each in data.domain.attributes if each.is_discrete]
    for row in rows[::2]:
        row.update({name: "never seen" for name in discrete if row[name] is None})
    return rows


def assert_answers(model, data, predictions, probabilities):
    if model.domain.has_continuous_class:
        np.testing.assert_allclose(np.array(predictions, float), answers_of(model, data), rtol=1e-12, atol=1e-12)
    else:
        assert list(predictions) == answers_of(model, data)
        np.testing.assert_allclose(np.array(probabilities, float).T, model(data.X, model.Probs), atol=1e-12, rtol=0)


def assert_pmml_agrees(scored, engine, model, data):
    given = scored(engine, model.to_pmml(), with_unseen(data))
    classes = getattr(model.domain.class_var, "values", ())
    prediction = given["_prediction" if "_prediction" in given else "prediction"]
    assert_answers(model, data, prediction, [given[f"probability({name})"] for name in classes])


def assert_sql_agrees(database, model, data, **how):
    types = {each.name: "TEXT" if each.is_discrete else "DOUBLE PRECISION" for each in data.domain.attributes}
    database.load(types, [row.values() for row in with_unseen(data)])
    n_classes = len(getattr(model.domain.class_var, "values", ()))
    outputs = ["prediction", *["probability"] * bool(n_classes), "segment"]
    query = model.to_sql(keep="row number", dialect=database.dialect, outputs=outputs, **how)
    predictions, *probabilities, segments = list(zip(*database.rows(query), strict=True))[-n_classes - 2 :]
    assert_answers(model, data, predictions, probabilities)
    numbers_of = model._term.bands.numbers_of if isinstance(model, ScorecardModel) else model._term.segments_of
    assert list(segments) == numbers_of(data.X).tolist()


@pytest.mark.parametrize("case", CASES)
def test_pmml_answers_as_the_model_does(scored, case):
    for engine in ENGINES:
        assert_pmml_agrees(scored, engine, *fitted(case))


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
@pytest.mark.parametrize("is_number", [False, True])
def test_every_size_keeps_its_directions_in_every_export(scored, opened, learner, is_number):
    """The target goes both ways in both columns, so the model's answers are not its cases' own."""
    random, grades = np.random.RandomState(0), DiscreteVariable("grade", ["C", "A", "D", "B"])
    X = np.column_stack([random.rand(800) * 12, random.randint(4, size=800)])
    y = X[:, 0] / 2 + 0.8 * np.sin(X[:, 0]) + np.take([0.5, 2, -2, 0], X[:, 1].astype(int))
    target = ContinuousVariable("y") if is_number else DiscreteVariable("y", ["good", "bad"])
    domain = Domain([ContinuousVariable("x"), grades], target)
    data = Table.from_numpy(domain, X, y if is_number else 1.0 * (y + 2 * random.normal(size=800) > 3))
    whole = learner(7, monotonic={"x": 1, "grade": -1}, ordered={"grade": list("ABCD")}, digits=2)(data)
    grid = Table.from_numpy(domain, [(x, grade) for x in np.arange(25) / 2 for grade in (2, 0, 3, 1)], np.zeros(100))
    sizes = whole.frontier.iloc[:, 0]
    assert len(sizes) > 3
    for model in map(whole.with_tests if learner is ScorecardLearner else whole.with_leaves, sizes):
        assert_pmml_agrees(scored, "jpmml", model, grid)
        assert_sql_agrees(opened("sqlite"), model, grid)
        module, rows = module_of(model.to_python()), rows_of(grid)
        shares = [] if is_number else np.transpose([list(module["predict_proba"](row).values()) for row in rows])
        assert_answers(model, grid, list(map(module["predict"], rows)), shares)
        levels = np.reshape(model(grid) if is_number else shares[1], (25, 4))
        assert min(np.diff(levels, axis=axis).min() for axis in (0, 1)) >= -1e-12
    assert np.ptp(levels, axis=0).any() and np.ptp(levels, axis=1).any()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_sql_gives_probabilities_and_segments(opened, dialect):
    for case in CASES:
        assert_sql_agrees(opened(dialect), *fitted(case))
    for case in ("compact", "rules", "card"):
        assert_sql_agrees(opened(dialect), *fitted(case), plain=True)
    assert_sql_agrees(opened(dialect), fitted("C4.5, weights")[0], Table("zoo"), plain=True)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_inner_columns_of_a_query_hide_no_attribute(opened, dialect):
    names = ["most", "segment", "probability_1", "odds_1"]
    iris = Table("iris")[::3]
    data = Table.from_numpy(
        Domain(list(map(ContinuousVariable, names)), iris.domain.class_var), iris.X, iris.X[:, 0] * 10 % 3 // 1
    )
    for learner in (C45Learner(), CompactTreeLearner(max_leaves=8), ScorecardLearner(max_tests=6)):
        assert_sql_agrees(opened(dialect), learner(data), knocked_out(data, 0.2))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_sql_divides_rows_as_deep_as_its_limit(opened, dialect):
    data = deep_table(30 * 61)
    assert_sql_agrees(opened(dialect), C45Learner(pruning="none")(data), knocked_out(data[::100], 0.3))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["autos", "soybean", "german", "field/indo", "numeric/autompg"])
def test_every_row_of_a_shared_set(shared, scored, opened, name):
    data = Table(str(shared / "data" / f"{name}.tab.gz"))
    learners = [CompactTreeLearner(max_leaves=12), ScorecardLearner(max_tests=8)]
    learners += [C45Learner(), C45RulesLearner(max_rules=8)] * data.domain.has_discrete_class
    asked = knocked_out(data, 0.1)
    for model in (learner(data[::2]) for learner in learners):
        for engine in ENGINES:
            assert_pmml_agrees(scored, engine, model, asked)
        for dialect in ("sqlite", "postgres"):
            assert_sql_agrees(opened(dialect), model, asked)


@pytest.mark.parametrize("engine", ENGINES)
def test_names_stay_text_in_pmml(scored, engine):
    spaced = DiscreteVariable("score", [" a", "a ", "a", "a  b", "a\tb", "a\rb", "1", "1.0", "]]>", "<!--", "x\\", '"'])
    for data in (odd_table(), one_column(list(range(12)) * 6, [0, 1, 1] * 24, spaced)):
        learners = C45Learner(), CompactTreeLearner(max_leaves=8), ScorecardLearner(max_tests=3)
        for learner in (*learners, C45RulesLearner(max_rules=4)):
            assert_pmml_agrees(scored, engine, learner(data), knocked_out(data, 0.05))


@pytest.mark.parametrize("engine", ENGINES)
def test_pmml_takes_dates_as_seconds_and_says_so(scored, engine):
    data = one_column(1.7e9 + np.arange(20) / 4, np.arange(20) > 9, TimeVariable("when", have_date=1, have_time=1))
    model = C45Learner()(data)
    assert_pmml_agrees(scored, engine, model, data)
    assert "'when' is in seconds since 1970 began in UTC." in model.to_pmml()


@pytest.mark.parametrize("engine", ENGINES)
def test_an_estimator_answers_with_its_own_labels(scored, engine):
    frame, high = pd.DataFrame({"x": np.arange(20.0)}), np.arange(20) > 9
    fits = [C45Classifier().fit(frame, y) for y in (high, 7 * high - 2, 3.0 * high)]
    for estimator in (*fits, CompactTreeRegressor(max_leaves=2).fit(frame, 0.5 * high)):
        given = scored(engine, estimator.to_pmml(), frame.to_dict("records"))
        assert given["prediction"] == estimator.predict(frame).tolist()


def test_a_compact_tree_is_a_plain_tree_model():
    tree = ElementTree.fromstring(fitted("compact")[0].to_pmml().encode()).find("{*}TreeModel")
    assert tree.get("missingValueStrategy") == "defaultChild"
    assert tree.find("{*}LocalTransformations") is None


@pytest.mark.parametrize("text", ["a\x00", "a\x1b", "a\ud800", "a\uffff"], ids=ascii)
def test_pmml_refuses_a_character_that_xml_lacks(text):
    values, labels = [0] * 4 + [1] * 4, [0] * 4 + [1] * 4
    tables = [
        one_column(values, labels, each) for each in (ContinuousVariable(text), DiscreteVariable("x", [text, "b"]))
    ]
    domain = Domain([ContinuousVariable("x")], DiscreteVariable("y", [text, "b"]))
    for data in (*tables, Table.from_numpy(domain, tables[0].X, tables[0].Y)):
        with pytest.raises(ValueError, match=f"XML has no character U.{ord(text[1]):04X}"):
            C45Learner()(data).to_pmml()


def test_pmml_goes_as_deep_as_its_limit(scored):
    data = deep_table(30 * 202)
    with pytest.raises(ValueError, match="too deep for PMML"):
        C45Learner(pruning="none")(data).to_pmml()
    for engine in ENGINES:
        assert_pmml_agrees(
            scored, engine, C45Learner(pruning="none", max_depth=200)(data), knocked_out(data[::600], 0.3)
        )


@pytest.mark.parametrize("case", ["C4.5", "compact", "rules", "card"])
@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_sql_gives_the_outputs_that_are_named_in_their_order(opened, dialect, case):
    (model, data), database = fitted(case), opened(dialect)
    assert_sql_agrees(database, model, data)
    for outputs, names in (("segment", ["segment"]), (ALL[1::-1], ["probability_1", "probability_2", "prediction"])):
        query = model.to_sql(keep=["age", "thal"], dialect=dialect, outputs=outputs)
        found = [each[0] for each in database.connection.execute(query).description]
        assert found == ["age", "thal", *["score"] * (case == "card"), *names]


@pytest.mark.parametrize(
    ("case", "arguments", "cause"),
    [
        ("rules", {"outputs": ()}, "outputs must be one or more of"),
        ("rules", {"outputs": ["probabilities"]}, "outputs must be one or more of"),
        ("rules", {"outputs": None}, "outputs must be a name"),
        ("compact, number", {"outputs": ALL}, "predicts a number"),
        ("C4.5", {"outputs": ALL, "keep": "Segment"}, "'segment' cannot be kept"),
        ("card", {"outputs": ALL, "keep": "probability_2"}, "'probability_2' cannot be kept"),
    ],
)
def test_sql_refuses_outputs_that_it_cannot_give(case, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        fitted(case)[0].to_sql(**arguments)
