"""The time and memory of the compact tree and the rule list. Parts of speed.py."""

from functools import partial

import numpy as np
from compact import LARGE_TREES, folds_of
from measuring import figures, seconds_and_megabytes, take_turns, timed
from rare_classes import LARGE
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from speed_kinds import word_counts

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.synthetic import quest

ALPHAS = [0, *np.logspace(-5, -2, 11)]


def _grid_search(data):
    return GridSearchCV(DecisionTreeClassifier(random_state=0), {"ccp_alpha": ALPHAS}, cv=5).fit(data.X, data.Y)


def beside_a_grid(bench):
    rows = []
    CompactTreeLearner()(quest(1000))  # Loads the kernels.
    for name in bench.present(["german", *LARGE_TREES]):
        data = bench.load(name)
        data = data[next(folds_of(data))[0]] if name in LARGE else data
        fits = {"Two threads": CompactTreeLearner(n_jobs=2), "One thread": CompactTreeLearner(n_jobs=1)}
        fits["scikit-learn's grid"] = _grid_search
        seconds = take_turns({title: timed(fit, data) for title, fit in fits.items()}, 1 if name in LARGE else 3)
        rows.append({"Set": name, "Rows": f"{len(data):,}"} | {title: figures(each) for title, each in seconds.items()})
    bench.write_table("search-times", rows)


def _fit_and_predict(learner, data):
    return learner(data)(data)


def _runs():
    """The learner's title, the table's title, what is timed, and the table."""
    for title, learner, sizes in (
        ("Compact Tree, 16 leaves", CompactTreeLearner(16), (100_000, 1_000_000)),
        ("C4.5 Rules", C45RulesLearner(), (10_000, 100_000)),
    ):
        for size in sizes:
            yield title, f"QUEST 5, {size:,} rows", learner, quest(size, 5, class_share=0.2)
    words = word_counts(8_000, 20_000)
    for learner in (C45Learner(), CompactTreeLearner(), C45RulesLearner()):
        yield learner.name, "Word counts", partial(_fit_and_predict, learner), words


def large_tables(bench):
    rows = []
    for learner, table, call, data in _runs():
        seconds, megabytes = seconds_and_megabytes(call, data, max(len(data) // 1000, 40))
        rows.append({"Learner": learner, "Table": table, "Seconds": figures(seconds), "MB": figures(megabytes)})
        print(f"  {rows[-1]}", flush=True)
    bench.write_table("search-scale", rows, text_columns=2)
