"""Round thresholds and ordered categories, in the three models that are searched for."""

import json
import pickle
from decimal import ROUND_CEILING, Context, Decimal
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from exports.export_runners import answers_of, assert_exports_agree, in_duckdb, in_python, rows_of
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from Orange.preprocess import Normalize
from random_tables import numeric_table, random_table, table_of

import orangecontrib.c45 as c45
from orangecontrib.c45.data import encoding
from orangecontrib.c45.data.orders import ranks_of
from orangecontrib.c45.learners.searches import cuts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TREE, CARD, RULES = partial(c45.CompactTreeLearner, 12), partial(c45.ScorecardLearner, 8), c45.C45RulesLearner
EACH = pytest.mark.parametrize("learner", [TREE, CARD, RULES], ids=["tree", "card", "rules"])
ORDERS = {"a4": ["v3", "v0", "new", "v4", "v1", "v2"], "a2": None}
GRADES = list("ABCDEFG")


def table_for(learner, seed):
    return (numeric_table if seed % 2 and learner is not RULES else random_table)(seed, rows=250)


def sizes_of(model):
    if isinstance(model, c45.C45RulesModel):
        return [model]
    if isinstance(model, c45.CompactTreeModel):
        return [model.with_leaves(size) for size in model.frontier["leaves"]]
    return [model.with_tests(size) for size in model.frontier["tests"]]


def passes(x, test):
    cells = x[:, test.column]
    if test.members is not None:
        return np.isin(cells, np.flatnonzero(test.members))
    return ~(np.isnan(cells) | (cells <= test.above) | (cells > test.at_most))


def asked(model, x):
    """Each test's column, its thresholds, its sets of categories, and the values of the rows that it is asked of."""
    if isinstance(model, c45.C45RulesModel):
        listed = model._fit.rules
        for tests in map(listed.tests_of, range(listed.n_rules)):
            met = np.array([passes(x, test) for test in tests])
            for at, (column, *bounds, members) in enumerate(tests):
                sets = [] if members is None else [np.flatnonzero(members)]
                yield column, [t for t in bounds if t == t], sets, x[np.delete(met, at, 0).all(axis=0), column]
            x = x[~met.all(axis=0)]
    elif isinstance(model, c45.CompactTreeModel):
        waiting = [(0, x)]
        for index, rows in waiting:
            if (node := model._fit.tree.nodes[index])["n_children"]:
                cells, own = rows[:, node["attribute"]], model._fit.tree.branch_maps[node["map_start"] :]
                sets = [np.flatnonzero(own[: node["n_values"]] == side) for side in (0, 1) if node["n_values"]]
                yield node["attribute"], [float(node["threshold"])] * (not sets), sets, cells
                sides = [np.isin(cells, each) for each in sets] or [
                    cells <= node["threshold"],
                    cells > node["threshold"],
                ]
                sides[node["unknown_way"] - 1] |= ~(sides[0] | sides[1])
                waiting += [(node["first_child"] + side, rows[sides[side]]) for side in (0, 1)]
    else:
        waiting = [(block, x) for block in model._fit.card.blocks]
        for question, rows in waiting:
            cells, answers = rows[:, question.column], list(enumerate(question.answers))
            sets = [np.flatnonzero(question.of_category == at) for at, _ in answers]
            yield question.column, question.cuts.tolist(), sets, cells
            waiting += [(each.question, rows[question.answered(cells) == at]) for at, each in answers if each.question]


def digits_of(number):
    return len(Decimal(repr(number)).normalize().as_tuple().digits) * (number != 0)


@EACH
@pytest.mark.parametrize("seed", range(6))
def test_every_test_of_every_size_keeps_to_the_options(learner, seed):
    data, digits = table_for(learner, seed), [None, 1, 2][seed % 3]
    model = learner(digits=digits, ordered=ORDERS)(data)
    x, n_gaps = data.X[data.W > 0] if data.has_weights() else data.X, 0
    for column, thresholds, sets, cells in (test for each in sizes_of(model) for test in asked(each, x)):
        assert thresholds == sorted(set(thresholds))
        for threshold in thresholds:
            assert digits_of(threshold) <= (digits or 17)
            low, high = cells[cells <= threshold], cells[cells > threshold]
            if len(low) and len(high) and threshold:
                n_gaps += 1
                assert not low.max() <= 0 < high.min()
                if fewer := digits_of(threshold) - 1:
                    assert float(Context(fewer, ROUND_CEILING).create_decimal(str(low.max()))) >= high.min()
        if (ranks := ranks_of(model.domain[column])) is not None:
            assert not thresholds and all((np.diff(np.sort(ranks[each])) == 1).all() for each in sets)
    assert n_gaps
    assert "order" not in data.domain["a4"].attributes and len(data.domain["a4"].values) == 5
    assert_exports_agree(model, table_for(learner, seed + 6), duck=False)
    for again in (pickle.loads(pickle.dumps(model)), type(model).from_json(model.to_json())):
        assert again.to_text() == model.to_text() and ranks_of(again.domain["a2"]) is not None
        np.testing.assert_array_equal(again(data), model(data))


@EACH
@pytest.mark.parametrize("seed", range(4))
def test_no_training_row_changes_sides(learner, seed, monkeypatch):
    data = table_for(learner, seed)[:]
    data = data[data.W > 0] if data.has_weights() else data.copy()
    with data.unlocked():
        data.X[:] = data.X.astype(np.float32) if seed > 1 else data.X
    rounded = learner(ordered=ORDERS)(data)
    monkeypatch.setattr(cuts.Cuts, "_in_gap", lambda self, column, cut, *_: cut)
    for one, other in zip(sizes_of(rounded), sizes_of(learner(ordered=ORDERS)(data)), strict=True):
        np.testing.assert_array_equal(one._term.deciders(data.X), other._term.deciders(data.X))
        np.testing.assert_array_equal(one(data), other(data))


@EACH
def test_a_sparse_table_gives_the_same_model(learner, monkeypatch):
    data, learner = random_table(2, rows=600), learner(digits=1, ordered=ORDERS)
    text = learner(data).to_text()
    monkeypatch.setattr(encoding, "_FEW_CELLS", 0)
    monkeypatch.setattr(encoding, "_SPARSE", 0)
    sparse = Table.from_numpy(data.domain, scipy.sparse.csr_matrix(data.X), data.Y)
    assert learner(sparse).to_text() == text and "a4" in text


@EACH
@pytest.mark.parametrize("kind", [np.float32, float])
def test_digits_part_values_that_have_so_many(learner, kind):
    x = np.tile([5.2, 5.3, 5.4, 5.5], 30).astype(kind)
    data = table_of(x, np.tile([0, 0, 1, 1], 30))
    model = learner(digits=2)(data)
    assert "5.3" in model.to_text() and model(data).tolist() == data.Y.tolist()
    # SQLite has no column of 32 bits, in which an export would know 5.3000002 for 5.3.
    rows, expected = [{"a0": each} for each in x], answers_of(model, data)
    assert in_python(model.to_python(), rows_of(data)) == in_duckdb(model.to_sql(), rows) == expected


@EACH
def test_a_date_is_not_rounded_to_digits(learner):
    hours = np.r_[0:60, 80:140]
    domain = Domain([TimeVariable("when", have_date=1, have_time=1)], DiscreteVariable("late", ["no", "yes"]))
    model = learner(digits=1)(Table.from_numpy(domain, 19_000 * 86_400 + 7.0 + 3_600 * hours[:, None], hours > 70))
    assert "2022-01-11 00:00:00" in model.to_text()


def loans(bad):
    """The grades are declared out of order, and no loan has an F."""
    grade = DiscreteVariable("grade", list("GCAEBD"))
    x = np.column_stack([np.arange(300) % 6, np.zeros(300)])
    domain = Domain([grade, ContinuousVariable("rate")], DiscreteVariable("loan", ["good", "bad"]))
    return Table.from_numpy(domain, x, [grade.values[int(at)] in bad for at in x[:, 0]])


@EACH
@pytest.mark.parametrize("preprocessors", [None, [Normalize()]])
def test_an_unseen_grade_goes_with_its_neighbours(learner, preprocessors):
    model = learner(ordered={"grade": GRADES}, preprocessors=preprocessors)(loans("EG"))
    later = Table.from_numpy(Domain([DiscreteVariable("grade", GRADES)]), np.arange(7.0)[:, None])
    for each in (model, pickle.loads(pickle.dumps(model)), type(model).from_json(model.to_json())):
        assert each(later).tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_runs_are_worded_as_ranges():
    tree, card, rules = (each(ordered={"grade": GRADES})(loans("CD")) for each in (TREE, CARD, RULES))
    assert {clauses[0].worded(True) for _, clauses in tree._term.as_rules()} == {
        "grade ≤ B",
        "C ≤ grade ≤ D",
        "grade ≥ E",
    }
    assert {node.condition.caption for node in tree.named_tree.nodes[1:]} == {"≤ B", "≥ C", "≤ D", "≥ E"}
    assert "grade >= E" in tree.to_text() and "{" not in tree.to_text() + rules.to_text()
    assert [line.text.removesuffix(" or unknown") for line in card._term.lines] == ["A to B", "C to D", "E to G"]
    assert "order" not in tree.instances.domain["grade"].attributes


@EACH
@pytest.mark.parametrize(
    "ordered, cause",
    [({"grade": list("ABCDE")}, "'grade' leaves out 'G'"), (["rate"], "numeric 'rate'"), (["age"], "names 'age'")],
)
def test_a_wrong_order_is_refused_by_name(learner, ordered, cause):
    with pytest.raises(ValueError, match=cause):
        learner(ordered=ordered)(loans("EG"))


def test_a_damaged_order_is_refused():
    document = json.loads(TREE(ordered=["grade"])(loans("EG")).to_json())
    document["attributes"][0]["order"] = "ABC"
    with pytest.raises(ValueError, match="order of 'grade'"):
        c45.CompactTreeModel.from_json(json.dumps(document))


def test_pandas_orders_count_for_the_searches_alone():
    frame = pd.DataFrame({"grade": pd.Categorical(list("ABCDEG") * 50, GRADES, ordered=True)})
    y, unseen = frame["grade"] > "D", pd.DataFrame({"grade": ["F"]})
    for kind in (c45.CompactTreeClassifier, c45.ScorecardClassifier, c45.C45RulesClassifier):
        assert kind().fit(frame, y).predict(unseen).tolist() == [True]
    assert "grade <= D" in c45.CompactTreeRegressor().fit(frame, y * 1.0).model_.to_text()
    for plain in (c45.CompactTreeClassifier(ordered=[]), c45.C45Classifier(splits="subsets")):
        assert "{" in plain.fit(frame, y).model_.to_text()


def test_the_table_is_copied_only_if_it_must_be():
    data = random_table(0)
    learner = TREE(ordered=["a4"])
    rows = learner._prepare(data, lambda _: None)
    assert np.shares_memory(cuts.Cuts(cuts.NamedSample.of(rows.sample, rows.table.domain), None).seen.values, data.X)
