"""A compact tree in each export, and as a stored model."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from exports.export_runners import assert_exports_agree, knocked_out, module_of, odd_table, rows_of
from Orange.data import Table
from random_tables import assert_same_models, random_table

from orangecontrib.c45 import C45Learner, C45Model, CompactTreeLearner, CompactTreeModel
from orangecontrib.c45.exports.sql import of_tree

FIXTURES = Path(__file__).parents[2] / "fixtures" / "models"
HEART = Table("heart_disease")


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner()(HEART)


@pytest.mark.parametrize("seed", range(8))
def test_sql_and_python_give_the_models_answers(seed):
    model = CompactTreeLearner(12, smoothing=seed, class_weight=[None, "balanced"][seed % 2])(random_table(seed))
    asked = random_table(seed + 12, unknown=0.3)
    assert_exports_agree(model, asked, duck=seed < 2)
    predict_proba = module_of(model.to_python())["predict_proba"]
    np.testing.assert_allclose([[*predict_proba(row).values()] for row in rows_of(asked)], model(asked.X, model.Probs))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["german", "hypothyroid", "labor", "mushroom", "soybean"])
def test_shared_sets_with_values_knocked_out(shared, name):
    data = Table(str(shared / "data" / f"{name}.tab.gz"))
    assert_exports_agree(CompactTreeLearner(20, smoothing=None)(data), knocked_out(data, 0.1))


def test_odd_names_stay_text():
    table = odd_table()
    model = CompactTreeLearner(30, smoothing=None)(table)
    assert model(table).tolist() == table.Y.tolist()
    assert_exports_agree(model, knocked_out(table, 0.1))
    assert CompactTreeModel.from_json(model.to_json()).to_text() == model.to_text()


def holds(clause, row):
    """Reads a clause of `to_rules` as a person would."""
    text = clause.removeprefix("(").removesuffix(" or unknown)")
    name = next(word for word in text.split() if word in row)
    if row[name] is None or text.endswith("is unknown"):
        return row[name] is None and "unknown" in clause
    return eval(text.replace(" = ", " == "), {f"v{value}": f"v{value}" for value in range(5)} | row)


@pytest.mark.parametrize("seed", range(6))
def test_exactly_one_rule_holds_for_each_row_and_gives_its_class(seed):
    table = random_table(seed, rows=300, unknown=0.2, weighted=False)
    model = CompactTreeLearner(20, smoothing=None)(table)
    rules = [line.removeprefix("IF ").split(" THEN class = ") for line in model.to_rules().splitlines()]
    for row, label in zip(rows_of(table), model(table), strict=True):
        answers = [answer[:2] for clauses, answer in rules if all(holds(each, row) for each in clauses.split(" AND "))]
        assert answers == [f"c{label:.0f}"]


def test_the_exports_for_reading_say_where_unknown_values_go(model):
    model = model.with_leaves(8)
    for text in (model.to_text(), model.to_dot(), model._repr_html_(), str(model.to_frame()["condition"].tolist())):
        assert "or unknown" in text
    assert len(model.to_rule_table()) == model.leaf_count()
    assert sum(len(model.get_indices([child])) for child in model.root.children) == len(HEART)


@pytest.mark.parametrize(
    "round_trip",
    [lambda model: pickle.loads(pickle.dumps(model)), lambda model: type(model).from_json(model.to_json())],
)
def test_a_model_comes_back_with_its_whole_frontier(model, round_trip):
    for each in (model, model.with_leaves(2)):
        back = round_trip(each)
        assert_same_models(back, each)
        assert back.frontier.equals(each.frontier) and (back.options, back.smoothing) == (each.options, each.smoothing)
        np.testing.assert_allclose(*(one.with_leaves(20)(HEART, one.Probs) for one in (back, each)), rtol=1e-12)


@pytest.mark.parametrize(("suffix", "load"), [("json", CompactTreeModel.from_json), ("pkcls", pickle.loads)])
def test_files_of_version_2_still_give_their_answers(suffix, load):
    model = load((FIXTURES / f"compact-v2.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / "compact-v2.expected.json").read_text())
    assert (model.to_rules(), model.frontier["leaves"].tolist()) == (expected["rules"], expected["leaves"])
    np.testing.assert_allclose(model(HEART, model.Probs)[:, 1], expected["probabilities"], atol=1e-6)
    assert model.with_leaves(12)(HEART).tolist() == expected["labels_at_12"]


def test_the_other_kind_of_model_is_refused_with_the_class_that_opens_it(model):
    with pytest.raises(ValueError, match="Open it with CompactTreeModel.from_json"):
        C45Model.from_json(model.to_json())
    with pytest.raises(ValueError, match="Open it with C45Model.from_json"):
        CompactTreeModel.from_json(C45Learner()(HEART).to_json())


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored["trees"]["2"].update(unknown_way=[3, 0, 0]),
        lambda stored: stored["trees"]["2"].update(unknown_way=[257, 0, 0]),
        lambda stored: stored["trees"]["2"].update(unknown_way=[1, 1, 0]),
        lambda stored: stored["trees"]["2"].pop("unknown_way"),
        lambda stored: stored["trees"].pop("1"),
        lambda stored: stored["trees"].clear(),
        lambda stored: stored["measures"]["loss"].pop(),
        lambda stored: stored.update(leaves=999),
        lambda stored: stored.update(smoothing=-1),
    ],
)
def test_a_damaged_model_is_refused(model, damage):
    stored = json.loads(model.to_json())
    del stored["checksum"]
    damage(stored)
    with pytest.raises(ValueError, match="damaged"):
        CompactTreeModel.from_json(json.dumps(stored))


def test_the_default_query_is_one_short_case():
    query = CompactTreeLearner(8)(HEART).to_sql()
    assert "RECURSIVE" not in query and query.count("\n") < 60 and query.count("percent right") == 8
    assert "RECURSIVE" in C45Learner()(HEART).to_sql()  # It divides rows.


def test_a_tree_too_large_for_a_case_is_walked(model, monkeypatch):
    monkeypatch.setattr(of_tree, "MAX_ENTRIES", 4)
    assert "RECURSIVE" in model.to_sql()
    assert_exports_agree(model, knocked_out(HEART, 0.2))
