"""Trees for a number, beside scikit-learn's.

    python benchmarks/numeric.py FOLDER [sets] [noise] [scale]

FOLDER has a subfolder `numeric`, whose tables have a numeric target.
"""

import numpy as np
import pandas as pd
from measuring import figures, seconds_and_megabytes
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from scipy.stats import gmean
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeRegressor
from workbench import run_command

from orangecontrib.c45 import CompactTreeLearner

BUDGETS = (4, 8, 16)
GRID = {"max_leaf_nodes": [2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256], "min_samples_leaf": [2]}


def _one_hot(data):
    columns = [pd.DataFrame(data.X[:, at]) for at, each in enumerate(data.domain.attributes) if each.is_continuous]
    columns += [pd.get_dummies(data.X[:, at]) for at, each in enumerate(data.domain.attributes) if each.is_discrete]
    return pd.concat(columns, axis=1).to_numpy(float)


def numeric_folds(data):
    """By learner and size, the mean R² and leaves."""
    X, found = _one_hot(data), []
    for train, test in KFold(5, shuffle=True, random_state=7).split(X):
        ours = CompactTreeLearner()(data[train])
        for size, model in {"own": ours, **{size: ours.with_leaves(size) for size in BUDGETS}}.items():
            found.append(("Compact tree", size, r2_score(data.Y[test], model(data[test])), model.leaf_count()))
        peers = {size: DecisionTreeRegressor(max_leaf_nodes=size, random_state=0) for size in BUDGETS}
        peers["own"] = GridSearchCV(DecisionTreeRegressor(random_state=0), GRID, n_jobs=-1)
        for size, peer in peers.items():
            tree = getattr(peer.fit(X[train], data.Y[train]), "best_estimator_", peer)
            found.append(("scikit-learn", size, tree.score(X[test], data.Y[test]), tree.get_n_leaves()))
    return (
        pd.DataFrame(found, columns=["learner", "size", "r2", "leaves"]).groupby(["learner", "size"], sort=False).mean()
    )


def sets(bench):
    results = pd.concat(bench.each(bench.files("numeric"), numeric_folds)).groupby(["learner", "size"], sort=False)
    r2, leaves = results["r2"].mean(), results["leaves"].apply(gmean)
    rows = [
        {"Learner": name}
        | {f"{size} leaves": f"{r2[name, size]:.3f}" for size in BUDGETS}
        | {"Its own choice": f"{r2[name, 'own']:.3f}", "Leaves chosen": f"{leaves[name, 'own']:.1f}"}
        for name in r2.index.unique("learner")
    ]
    bench.write_table("numeric-sets", rows)


def _table(X, y):
    target = DiscreteVariable("y", ["low", "high"]) if y.dtype == bool else ContinuousVariable("y")
    return Table.from_numpy(Domain([ContinuousVariable(f"x{at}") for at in range(X.shape[1])], target), X, 1.0 * y)


def noise(bench):
    def count(n_rows):
        randoms = map(np.random.RandomState, range(20))
        tables = (_table(each.rand(n_rows, 10), each.normal(size=n_rows)) for each in randoms)
        return sum(CompactTreeLearner()(table).leaf_count() == 1 for table in tables)

    bench.write_table(
        "numeric-noise", [{"Rows": f"{rows:,}", "Single leaves": count(rows)} for rows in (100, 500, 2500)]
    )


def scale(bench):
    """Friedman's first function, and the same cut at its median into two classes."""
    rows = []
    for n_rows in (1_000, 30_000, 1_000_000):
        random = np.random.RandomState(0)
        X = random.rand(n_rows, 10)
        y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
        y += random.normal(size=n_rows)
        step = max(n_rows // 500, 1)
        number, classes = (
            seconds_and_megabytes(CompactTreeLearner(), _table(X, each), step) for each in (y, y > np.median(y))
        )
        names = "Seconds", "MB", "Seconds for two classes", "MB for two classes"
        rows.append({"Rows": f"{n_rows:,}"} | dict(zip(names, map(figures, (*number, *classes)), strict=True)))
    bench.write_table("numeric-scale", rows)


if __name__ == "__main__":
    run_command(__doc__, {"sets": sets, "noise": noise, "scale": scale})
