"""What constraints cost, and how quick the editor is.

    python benchmarks/steering.py FOLDER [constraints] [editor]

FOLDER has adult, and a subfolder `field`. Times are those of the processor, on one thread.
"""

import time
import warnings

import numpy as np
import pandas as pd
from measuring import figures
from scipy.stats import chi2, spearmanr
from sklearn.isotonic import isotonic_regression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from workbench import FIELD, run_command

from orangecontrib.c45 import CompactTreeLearner, ScorecardLearner, TreeEditor

#: A column has a direction if its rank correlation with the class is this unlikely by luck.
CHANCE = 0.001


def _timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def _direction(column, y):
    """A hump, such as that of contraception by age, is correlated with the class too, but has no direction."""
    column, y = column[~np.isnan(column)], y[~np.isnan(column)]
    correlation = spearmanr(column, y)
    if not correlation.pvalue < CHANCE:
        return 0
    tenths = pd.Series(y).groupby(pd.Series(column).rank(pct=True).mul(10).round()).agg(["mean", "size"])
    nearest = isotonic_regression(tenths["mean"], sample_weight=tenths["size"], increasing=correlation.statistic > 0)
    departure = tenths["size"] @ (tenths["mean"] - nearest) ** 2 / y.var()
    return int(np.sign(correlation.statistic)) * bool(chi2.sf(departure, len(tenths) - 1) > 0.05)


def _directions(data):
    columns = zip(data.domain.attributes, data.X.T, strict=True)
    return {each.name: _direction(column, data.Y) for each, column in columns if each.is_continuous}


def steered_folds(data):
    found, steering = [], {"monotonic": _directions(data), "digits": 2}
    for train, test in StratifiedKFold(5, shuffle=True, random_state=7).split(data.X, data.Y):
        for learner in (CompactTreeLearner, ScorecardLearner):
            for options in ({}, steering):
                model, seconds = _timed(learner(n_jobs=1, **options), data[train])
                area = roc_auc_score(data.Y[test], model(data[test], model.Probs)[:, 1])
                found.append((learner.name, bool(options), area, seconds))
    return pd.DataFrame(found, columns=["learner", "steered", "auc", "seconds"]).groupby(["learner", "steered"]).mean()


def constraints(bench):
    warnings.simplefilter("ignore")
    for learner in (CompactTreeLearner, ScorecardLearner):  # This loads the kernels.
        learner()(bench.load(next(iter(bench.present(bench.files(FIELD)))))[:200])
    results, rows = pd.concat(bench.each(bench.files(FIELD), steered_folds)).unstack("steered"), []
    for name, own in results.groupby("learner"):
        areas, ratios = own["auc"].mean(), own["seconds", True] / own["seconds", False]
        rows.append(
            {"Learner": name, "AUC, free": f"{areas[False]:.3f}", "AUC, constrained": f"{areas[True]:.3f}"}
            | {"Time over the free fit's": f"{ratios.mean():.2f}", "At most": f"{ratios.max():.2f}"}
        )
    print(results.round(4))
    bench.write_table("steering-constraints", rows)


def editor(bench):
    data = bench.load("adult")
    TreeEditor(data[:500], CompactTreeLearner()(data[:500])).candidates(0)
    model, search = _timed(CompactTreeLearner(n_jobs=1), data)
    edited = TreeEditor(data, model.with_leaves(16), n_jobs=1)
    seconds = {
        "Full search": search,
        "The root's candidates": _timed(edited.candidates, 0)[1],
        "Graft": _timed(edited.graft, 0, 1)[1],
        "Prune": _timed(edited.prune, 0)[1],
        "Split": _timed(edited.split, 0, "age")[1],
        "Undo": _timed(edited.undo)[1],
    }
    bench.write_table("steering-editor", [{name: figures(each) for name, each in seconds.items()}], text_columns=0)


if __name__ == "__main__":
    run_command(__doc__, {"constraints": constraints, "editor": editor})
