"""The papers' published results, and the script that puts ours beside them."""

import importlib
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from sklearn.tree import DecisionTreeClassifier

from orangecontrib.c45 import C45Learner, compare, size_curve
from orangecontrib.c45.synthetic import quest, structureless

ROOT = Path(__file__).parents[2]
NINE_SETS = ["hypothyroid", "blocks", "musk2", "mushroom", "letter", "chess", "adult", "shuttle", "connect4"]


@pytest.fixture
def benchmarks(monkeypatch):
    if not (ROOT / "benchmarks").is_dir():
        pytest.skip("needs the benchmarks of a checkout")
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return ROOT / "benchmarks"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fewer cases than")
@pytest.mark.parametrize("name", NINE_SETS)
def test_ruggieris_tables_1_and_3(shared, benchmarks, name):
    learners = [C45Learner("none"), *(C45Learner(grafting=kind) for kind in ("none", "largest", "any"))]
    ours = compare(Table(str(shared / "data" / f"{name}.tab.gz")), learners).summary()
    paper = pd.read_csv(benchmarks / "papers_ruggieri.csv", index_col=["data", "method"]).loc[name].loc[ours["method"]]
    assert list(ours["runs"]) == [50] * 4
    np.testing.assert_allclose(ours["nodes"], paper["nodes"], rtol=0.15 if name in ("adult", "hypothyroid") else 0.1)
    np.testing.assert_allclose(100 * ours["error"], paper["error_percent"], rtol=0, atol=0.5)
    np.testing.assert_allclose(ours["weighted_depth"], paper["weighted_depth"], rtol=0.05)


@pytest.mark.slow
def test_halls_lowest_factor_keeps_trees_on_noise_to_four_nodes():
    tables = {seed: structureless(10_000, random_state=seed) for seed in range(50)}
    runs = size_curve(tables, sizes=range(250, 5001, 250), folds=2, factors=[0.0001]).runs
    nodes = runs.groupby("size")["nodes"].mean()
    assert len(nodes) == 20 and nodes.max() <= 4


def test_the_tuned_peer_prunes_as_scikit_learn_does(benchmarks):
    peers, data = importlib.import_module("peers"), quest(600)
    X, Y, alphas = data.X[:400], data.Y[:400], peers.ALPHAS
    expected = [DecisionTreeClassifier(random_state=0, ccp_alpha=a).fit(X, Y).predict(data.X[400:]) for a in alphas]
    predicted = peers.pruned_predictions(DecisionTreeClassifier(random_state=0).fit(X, Y), data.X[400:], alphas)
    np.testing.assert_array_equal(predicted.T, expected)
    assert len(np.unique(expected, axis=0)) > 4


def test_the_script_refreshes_only_the_manuals_tables(benchmarks, tmp_path):
    shutil.copy(ROOT / "doc" / "papers.md", tmp_path)
    Table("iris").save(str(tmp_path / "blocks.tab"))
    before = (tmp_path / "papers.md").read_text(encoding="utf-8")
    arguments = [str(tmp_path), "ruggieri-tables", "hall-fig2-3", "--sets", "blocks", "--doc", str(tmp_path)]
    importlib.import_module("papers").main(arguments)
    after = (tmp_path / "papers.md").read_text(encoding="utf-8")
    assert "| Error | 8 |" in after and "of 1 | 32 of 32 |" in after and "| Error | 96 |" not in after
    prose = [[line for line in text.splitlines() if line and line[0] != "|"] for text in (before, after)]
    assert prose[0] == prose[1]
    assert (tmp_path / "images" / "hall-fig2-3.png").stat().st_size < 50_000
