"""JSON is written in pieces, which must add up to the text and the checksum of the whole."""

import json
import tracemalloc
import zlib

import numpy as np
import pytest
from Orange.data import Table
from random_tables import table_of

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.stored import json_format


@pytest.mark.parametrize("size", [1, 7, 20_000])
@pytest.mark.parametrize("options", [{"record": True, "splits": "subsets"}, {"pruning": "mep", "m": "auto"}])
def test_the_pieces_add_up(monkeypatch, size, options):
    monkeypatch.setattr(json_format, "_NUMBERS_PER_PIECE", size)
    model = C45Learner(**options)(Table("heart_disease"))
    text = model.to_json()
    lines = (f'"{key}": {json.dumps(value)}' for key, value in json.loads(text).items())
    assert text == "{\n" + ",\n".join(lines) + "\n}\n"
    content = json.loads(text, parse_int=float, parse_float=lambda number: float(number) + 0.0)
    assert content.pop("checksum") == zlib.crc32(json.dumps(content, sort_keys=True).encode())
    assert C45Model.from_json(text).to_text() == model.to_text()


def test_memory_stays_near_the_models_size():
    model = C45Learner("none")(table_of(np.arange(1200) // 2, np.arange(1200) // 2, [600]))
    model.to_text()
    tracemalloc.start()
    try:
        model.to_json()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * 8 * model.node_count() * 600
