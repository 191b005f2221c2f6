"""A rule list in each export, and as a stored model."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from exports.export_runners import (
    answers_of,
    assert_exports_agree,
    in_duckdb,
    in_sqlite,
    knocked_out,
    module_of,
    odd_table,
    rows_of,
)
from Orange.data import Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Model, C45RulesClassifier, C45RulesLearner, C45RulesModel, from_json

FIXTURES = Path(__file__).parents[2] / "fixtures" / "models"
HEART = Table("heart_disease")


@pytest.fixture(scope="module")
def heart():
    return from_json((FIXTURES / "rules-v2.json").read_text())


@pytest.fixture(scope="module", params=range(3))
def fitted(request):
    seed = request.param
    model = C45RulesLearner(class_weight=[None, "balanced"][seed % 2])(random_table(seed, rows=3_500))
    return model, random_table(seed + 12, rows=400, unknown=0.15)


def test_sql_and_python_give_the_models_answers(fitted):
    model, asked = fitted
    assert model.rule_count() > 4
    assert_exports_agree(model, asked)
    predict_proba = module_of(model.to_python())["predict_proba"]
    np.testing.assert_allclose([[*predict_proba(row).values()] for row in rows_of(asked)], model(asked.X, model.Probs))


def holds(condition, row):
    """Reads a condition as a person would."""
    name = next(word for word in condition.split() if word in row)
    if row[name] is None or condition.endswith("is known"):
        return row[name] is not None
    return eval(condition.replace(" = ", " == "), {f"v{value}": f"v{value}" for value in range(5)} | row)


def test_the_text_and_the_table_read_as_the_model_predicts(fitted):
    model, asked = fitted
    in_text = re.findall(r"^  (?:IF .*?THEN|ELSE) class = c\d", model.to_text(), re.MULTILINE | re.DOTALL)
    table = model.to_rule_table()
    for lines in (in_text, model.to_rules().splitlines(), table.get_column("Rule")):
        rules = [re.match(r"(?:IF (.*) THEN|ELSE) class = (c\d)", " ".join(line.split())).groups() for line in lines]
        found = [
            next(
                answer for tests, answer in rules if not tests or all(holds(each, row) for each in tests.split(" AND "))
            )
            for row in rows_of(asked)
        ]
        assert found == answers_of(model, asked)
    deciders = model.apply(asked.X)
    np.testing.assert_allclose(table.X[deciders, 7:], model(asked.X, model.Probs))
    assert model.to_frame()["label"][deciders].tolist() == answers_of(model, asked)


def test_odd_names_stay_text():
    table = odd_table()[np.repeat(np.arange(84), 40)]
    model = C45RulesLearner()(table)
    assert model(table).tolist() == table.Y.tolist()
    assert_exports_agree(model, knocked_out(odd_table(), 0.1))
    assert from_json(model.to_json()).to_text() == model.to_text() and "<b>$" not in model._repr_html_()
    assert len(model.to_rules().splitlines()) == model.rule_count() + 1
    assert "'=1+1" in model.to_rule_table().domain["Prediction"].values


@pytest.mark.parametrize("run", [in_sqlite, in_duckdb])
def test_a_tested_column_can_be_kept_and_is_read_whatever_its_type(run):
    frame = pd.DataFrame({"doors": pd.Categorical(["2", "4.50"] * 6), "paid": ["yes"] * 8 + ["no"] * 4})
    labels = (frame["doors"] == "2") & (frame["paid"] == "yes")
    estimator = C45RulesClassifier().fit(pd.concat([frame] * 2), [*labels * 7] * 2)
    rows = [{"doors": float(doors), "paid": paid == "yes"} for doors, paid in frame.to_numpy()]
    assert run(estimator.to_sql(keep="doors"), rows) == (labels * 7).tolist()


def test_a_list_without_rules_exports():
    table = table_of(np.arange(9), np.ones(9))
    assert_exports_agree(model := C45RulesLearner()(table), table)
    assert from_json(model.to_json()).to_rules() == "ELSE class = c1  (9 cases, 100.0% right, probability 100.0%)\n"


@pytest.mark.parametrize(
    "round_trip", [lambda one: pickle.loads(pickle.dumps(one)), lambda one: from_json(one.to_json())]
)
def test_a_stored_model_comes_back(fitted, round_trip):
    model, asked = fitted
    back = round_trip(model)
    assert (back.to_text(), back.options, back.smoothing) == (model.to_text(), model.options, model.smoothing)
    np.testing.assert_array_equal(back(asked.X, back.Probs), model(asked.X, model.Probs))


@pytest.mark.parametrize(("suffix", "load"), [("json", C45RulesModel.from_json), ("pkcls", pickle.loads)])
def test_files_of_version_2_still_give_their_answers(suffix, load):
    model = load((FIXTURES / f"rules-v2.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / "rules-v2.expected.json").read_text())
    assert (model.to_rules(), model.apply(HEART).tolist()) == (expected["rules"], expected["deciders"])
    np.testing.assert_allclose(model(HEART, model.Probs)[:, 1], expected["probabilities"], atol=1e-6)


def test_another_kind_of_model_names_the_class_that_opens_it(heart):
    with pytest.raises(ValueError, match="Open it with C45RulesModel.from_json"):
        C45Model.from_json(heart.to_json())


@pytest.mark.parametrize(
    "damage",
    [
        {"rules": [[{"column": 13}]]},
        {"rules": [[{"column": -1}]]},
        {"rules": [[{"column": 0, "in": [0], "of": 1}]]},
        {"rules": [[{"column": 0, "above": "nan"}]]},
        {"rules": [[{"column": 0, "below": 3}]]},
        {"rules": [[{"column": 1, "in": [2], "of": 2}]]},
        {"rules": [[{"column": 1, "in": [0], "of": 3}]]},
        {"rules": [[{"column": 0}, {"column": 0}]]},
        {"rules": [[]]},
        {"rules": []},
        {"labels": [0, 2]},
        {"labels": [0]},
        {"counts": [[1, 2], [0, 0]]},
        {"counts": [[1, 2, 3], [1, 2, 3]]},
        {"smoothing": -1},
    ],
    ids=str,
)
def test_a_damaged_model_is_refused(heart, damage):
    stored = json.loads(heart.to_json()) | {"rules": [[{"column": 0}]], "labels": [0, 1], "counts": [[2, 1], [1, 2]]}
    del stored["checksum"]
    assert from_json(json.dumps(stored)).rule_count() == 1
    with pytest.raises(ValueError, match="damaged"):
        from_json(json.dumps(stored | damage))
