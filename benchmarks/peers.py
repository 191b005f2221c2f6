"""Error and size beside Orange's Tree and scikit-learn's, on the same folds. A part of papers.py."""

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from Orange.classification import SklTreeLearner, TreeLearner
from scipy.stats import gmean
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier
from workbench import compare_by_rows

from orangecontrib.c45 import C45Learner

BASELINE = "C4.5"
ALPHAS = np.append(0, np.logspace(-6, -0.5, 34))


class TunedSklTreeLearner(SklTreeLearner):
    """scikit-learn's tree with the `ccp_alpha` of least error in 5-fold cross-validation, the largest on a tie."""

    def fit(self, X, Y, W=None):
        errors = np.zeros(len(ALPHAS))
        for train, test in KFold(5, shuffle=True, random_state=0).split(X):
            tree = DecisionTreeClassifier(random_state=0).fit(X[train], Y[train])
            errors += (pruned_predictions(tree, X[test], ALPHAS) != Y[test, None]).sum(axis=0)
        alpha = ALPHAS[errors == errors.min()][-1]
        return self.__returns__(DecisionTreeClassifier(random_state=0, ccp_alpha=alpha).fit(X, Y))


def pruned_predictions(classifier, X, alphas):
    """What the tree would predict at each `ccp_alpha`. GridSearchCV would grow it again for each."""
    tree = classifier.tree_
    as_leaf = (tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0])[:, None] + alphas
    cost, tests = as_leaf.copy(), np.flatnonzero(tree.children_left >= 0)
    children = np.column_stack([tree.children_left, tree.children_right])
    for node in tests[::-1]:
        cost[node] = np.minimum(as_leaf[node], cost[children[node]].sum(axis=0))
    labels = np.tile(classifier.classes_[tree.value[:, 0].argmax(axis=1)][:, None], len(alphas))
    is_cut = (cost == as_leaf) & (alphas > 0)
    for node in tests:
        is_cut[children[node]] |= is_cut[node]
        labels[children[node]] = np.where(is_cut[node], labels[node], labels[children[node]])
    return labels[classifier.apply(X)]


def peers(data):
    learners = {
        BASELINE: C45Learner(),
        "Orange": TreeLearner(min_samples_leaf=2, max_depth=100),
        "sklearn": SklTreeLearner(random_state=0),
        "sklearn tuned": TunedSklTreeLearner(),
    }
    with joblib.parallel_config(backend="loky"):  # Orange's Tree holds the GIL.
        result = compare_by_rows(data, learners, repeats=1)
    if len(result.failures):
        raise RuntimeError("\n".join(result.warnings))
    marks = result.tests(BASELINE).query("measure == 'error'").set_index("second")["corrected_mark"]
    return result.summary().set_index("method").assign(mark=marks).fillna({"mark": ""}).drop(columns="data")


def beside_peers(bench):
    summaries = bench.each(bench.usual(), peers)
    if not summaries:
        return
    errors, nodes, marked = (
        pd.DataFrame({name: summary[column] for name, summary in summaries.items()}).T
        for column in ("error", "nodes", "mark")
    )
    excess, relative = 100 * errors.sub(errors[BASELINE], axis=0), nodes.div(nodes[BASELINE], axis=0)
    overall = [
        {
            "Learner": method,
            "Mean error %": f"{100 * errors[method].mean():.2f}",
            "Mean rank in error": f"{errors.round(4).rank(axis=1)[method].mean():.2f}",
            "Size against C4.5": f"{gmean(relative[method]):.2f}",
            "Sets with less, more error": f"{(excess[method] < -1e-9).sum()}, {(excess[method] > 1e-9).sum()}",
            "Significantly so": f"{(marked[method] == '+').sum()}, {(marked[method] == '-').sum()}",
        }
        for method in errors
    ]
    bench.write_table("peers", overall)

    others = errors.columns.drop(BASELINE)
    figure, panels = plt.subplots(1, len(others), figsize=(9.6, 3), sharex=True, sharey=True, layout="constrained")
    for panel, method in zip(panels, others, strict=True):
        panel.axhline(0, color="grey", lw=0.8)
        panel.axvline(1, color="grey", lw=0.8)
        panel.plot(relative[method], excess[method], "o", ms=4, alpha=0.75)
        panel.set(title=method, xscale="log", xlabel="Size against C4.5")
        panel.set_yscale("symlog", linthresh=2)
        panel.xaxis.set_major_formatter("{x:g}×")
        panel.xaxis.set_minor_formatter("")
        panel.set_yticks([-10, -5, -2, -1, 0, 1, 2, 5, 10, 20])
        panel.yaxis.set_major_formatter("{x:g}")
    panels[0].set_ylabel("Error above C4.5's, points")
    bench.write_figure("peers", figure)
