"""JSON models and pickles: the round trip, the files of each version, and damage."""

import json
import pickle
from datetime import timedelta, timezone
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from export_runners import answers_of, damaged, deep_table, in_python, knocked_out, odd_table, one_column, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import Table, TimeVariable

from orangecontrib.c45 import C45Learner, C45Model, from_json
from orangecontrib.c45.stored import json_format

FIXTURES = Path(__file__).parents[1] / "fixtures" / "models"
STORED, LATEST = ((FIXTURES / f"heart_disease-v{version}.json").read_text() for version in (1, 3))


@pytest.fixture(scope="module")
def heart():
    return Table("heart_disease")


@pytest.mark.parametrize(("suffix", "load"), [("json", C45Model.from_json), ("pkcls", pickle.loads)])
def test_files_of_version_1_still_give_their_answers(heart, suffix, load):
    model = load((FIXTURES / f"heart_disease-v1.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / "heart_disease-v1.expected.json").read_text())
    assert model.to_text() == expected["text"]
    np.testing.assert_allclose(model(heart, model.Probs)[:, 1], expected["probabilities"], atol=1e-6)
    assert (model.grown.node_count(), model.tuning.chosen, len(model.decisions)) == tuple(expected["grown_m_decisions"])
    assert model.simplify(heart, pruning="rep").node_count() < model.grown.node_count()


@pytest.mark.parametrize(("suffix", "load"), [("json", C45Model.from_json), ("pkcls", pickle.loads)])
def test_files_of_version_2_still_give_their_answers(heart, suffix, load):
    model = load((FIXTURES / f"heart_disease-v2.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / "heart_disease-v2.expected.json").read_text())
    assert (model.to_rules(), model.smoothing) == (expected["rules"], expected["smoothing"])
    assert (model.options.class_weight, model.options.scoring) == ({"1": 3}, "balanced_error")
    assert model(heart).tolist() == expected["labels"]
    np.testing.assert_allclose(model(heart, model.Probs)[:, 1], expected["probabilities"], atol=1e-6)


@pytest.mark.parametrize(("suffix", "load"), [("json", from_json), ("pkcls", pickle.loads)])
@pytest.mark.parametrize("kind", ["heart_disease", "compact", "rules"])
def test_files_of_version_3_still_give_their_answers(heart, kind, suffix, load):
    model = load((FIXTURES / f"{kind}-v3.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / f"{kind}-v3.expected.json").read_text())
    assert (model.to_rules(), model(heart).tolist()) == (expected["rules"], expected["labels"])
    np.testing.assert_allclose(model(heart, model.Probs)[:, 1], expected["probabilities"], atol=1e-6)
    with pytest.warns(UserWarning, match="has no values of"):
        model(heart.X * np.nan)
    assert kind != "heart_disease" or model.simplify(heart).to_rules() == expected["rules"]


@pytest.mark.parametrize(
    "options",
    [
        {"confidence": "auto", "record": True},
        {"pruning": "rep", "grafting": "none", "record": True},
        {"pruning": "cost", "costs": {"1": {"0": 5}}, "splits": "subsets"},
        {"pruning": "none", "splits": "binary", "laplace": True},
    ],
)
def test_a_model_comes_back_whole_from_strict_json(heart, options):
    model = C45Learner(**options)(heart)
    json.loads(text := model.to_json(), parse_constant=pytest.fail)
    loaded = C45Model.from_json(text)
    assert (loaded.options, loaded.to_json()) == (model.options, text)
    assert loaded(heart).tolist() == model(heart).tolist()
    assert loaded.simplify(heart, pruning="pep").to_text() == model.simplify(heart, pruning="pep").to_text()
    if model.options.record:
        pd.testing.assert_frame_equal(loaded.decisions, model.decisions)


def test_odd_names_deep_trees_and_time_zones_come_back():
    column = TimeVariable("x", have_date=1, have_time=1)
    column.timezone = timezone(timedelta(hours=2))
    for data in (odd_table(), deep_table(36_000), one_column([0, 0, 9, 9], [0, 0, 1, 1], column)):
        model = C45Learner()(data)
        loaded = C45Model.from_json(model.to_json())
        assert loaded.to_text() == model.to_text()
        assert loaded(data).tolist() == model(data).tolist()
    assert "1970-01-01 02:00:00+0200" in loaded.to_text()


def test_json_holds_no_training_rows():
    zoo = Table("zoo")
    text = C45Learner()(zoo).to_json()
    assert "aardvark" in zoo.metas and "aardvark" not in text
    iris = Table("iris")
    assert "5.1" in str(iris[0]) and "5.1" not in C45Learner()(iris).to_json()


def test_computed_columns_of_version_2_are_found_by_name_and_stay_marked():
    released = FIXTURES.parent / "c7da874"
    raw, loaded = Table(str(released / "asked.tab")), {}
    for name in ("c45-normalized", "compact-discretized"):
        with pytest.warns(UserWarning, match="computed before training"):
            loaded[name] = from_json(from_json((released / f"{name}.json").read_text()).to_json())
    with pytest.warns(UserWarning, match="taken as already prepared"):
        loaded["c45-normalized"](raw)
    with pytest.raises(ValueError, match="Prepare the data in the same way"):
        loaded["compact-discretized"](raw)
    with pytest.raises(ValueError, match="lacks 'age'"):
        loaded["c45-normalized"](raw[:, "income"])


def test_a_file_that_another_program_has_rewritten_loads():
    whole_numbers = json.loads(STORED, parse_float=lambda text: int(float(text)) if text[-2:] == ".0" else float(text))
    rewritten = json.dumps(whole_numbers, indent=2, sort_keys=True).replace("\n", "\r\n")
    for text in (rewritten, "\ufeff" + rewritten, rewritten.encode("utf-8-sig"), rewritten.encode("utf-16")):
        assert json.loads(C45Model.from_json(text).to_json()) == json.loads(C45Model.from_json(STORED).to_json())


def edited(**changes):
    return json.dumps(json.loads(STORED) | changes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("model.json", "not valid JSON.*line 1"),
        (b"\x80\x04\x95", "not UTF-8"),
        ("[1]", "not a C4.5 model"),
        ("[" * 100_000, "nested too deeply"),
        (edited(version=4, grown=None), "version 4, from a later"),
        (edited(version=True), "format version is True"),
        (edited(grown=None), "damaged"),
        (edited(options={"pruning": "cost", "costs": [[1]]}), "damaged: costs has 1 rows"),
        (edited(attributes=[]), "an attribute is absent"),
        (edited(**{"class": {"name": "y", "type": "continuous"}}), "class is not discrete"),
        (edited(name="edited"), "does not match its checksum"),
        (edited(name=float("nan")), "NaN, which is not JSON"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_by_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        C45Model.from_json(text)


def test_a_file_cut_anywhere_is_called_truncated():
    for length in range(1, len(STORED.rstrip()), 7):
        with pytest.raises(ValueError, match="truncated"):
            C45Model.from_json(STORED[:length])


def test_a_path_is_not_taken_for_the_text():
    with pytest.raises(TypeError, match="Read the file first"):
        C45Model.from_json(FIXTURES)


def test_a_model_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(json_format, "MAX_CLASS_WEIGHTS", 10)
    with pytest.raises(ValueError, match="too large for JSON"):
        C45Model.from_json(STORED).to_json()


@pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
@settings(max_examples=300)
@given(st.data())
def test_any_damage_is_refused_or_leaves_a_working_model(heart, data):
    document = damaged(data, [STORED, LATEST], ["tree", "tree", "grown"])
    try:
        model = C45Model.from_json(json.dumps(document))
    except ValueError as error:
        assert any(word in str(error) for word in ("damaged", "not a C4.5 model", "later"))
        return
    values = knocked_out(heart[:20], 0.3).X[:, : len(model.domain.attributes)].copy()
    values[:, [each.is_discrete and not each.values for each in model.domain.attributes]] = np.nan
    cases = Table.from_numpy(model.domain, values, np.zeros(20))
    for each in (model, model.grown):
        np.testing.assert_allclose(each(values, each.Probs).sum(axis=1), 1)
        assert in_python(each.to_python(), rows_of(cases)) == answers_of(each, cases)
    assert model.decisions is None or len(model.decisions) == len(document["record"]["counts"])
