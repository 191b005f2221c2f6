"""What format version 3 stored of scorecards and of steered trees still opens. Never make these fixtures anew."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.c45 import from_json

FIXTURES = Path(__file__).parents[2] / "fixtures" / "models"


@pytest.mark.filterwarnings("ignore:These are the training rows")
@pytest.mark.parametrize(("suffix", "load"), [("json", from_json), ("pkcls", pickle.loads)])
@pytest.mark.parametrize(
    ("kind", "table"), [("card", "heart_disease"), ("number-card", "housing"), ("steered", "heart_disease")]
)
def test_files_of_version_3_still_give_their_answers(kind, table, suffix, load):
    model, data = load((FIXTURES / f"{kind}-v3.{suffix}").read_bytes()), Table(table)
    expected = json.loads((FIXTURES / f"{kind}-v3.expected.json").read_text())
    answers = model(data[:50]) if data.domain.has_continuous_class else model(data[:50], model.Probs)[:, 1]
    np.testing.assert_allclose(answers, expected["answers"], rtol=1e-9)
    assert model.segments(data)["train_cases"].tolist() == expected["cases"]
    assert (len(model.frontier), model.options.as_dict()) == (
        expected["sizes"],
        model.options.as_dict() | expected["options"],
    )
