"""The compact tree and its peers. Each is a function of a training and a test table that yields its trees' results."""

import importlib.util
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from Orange.classification import TreeLearner
from peers import TunedSklTreeLearner
from sklearn.impute import SimpleImputer
from sklearn.tree import DecisionTreeClassifier

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.common import measures

BUDGETS = (4, 8, 16)
#: What STreeD is given: the depth for each budget, the thresholds of a column, and seconds.
STREED_DEPTHS, STREED_THRESHOLDS, STREED_SECONDS = {4: 3, 8: 4, 16: 4}, 5, 2


def _result(budget, leaves, test, labels, probabilities=None):
    result = {"budget": budget, "leaves": leaves, "error": 100 * np.mean(labels != test.Y), "auc": np.nan}
    if probabilities is not None:
        result["auc"] = measures.auc(measures.Trial(test.Y.astype(int), labels, probabilities, np.ones(len(test))))
    return result


def _of_model(budget, model, test, leaves=None):
    return _result(budget, leaves or model.leaf_count(), test, *model(test, model.ValueProbs))


def compact_budgets(training, test):
    for budget in BUDGETS:
        yield _of_model(budget, CompactTreeLearner(budget, n_jobs=1)(training), test)


def compact_auto(training, test):
    yield _of_model("auto", CompactTreeLearner(n_jobs=1)(training), test)


def c45(training, test):
    yield _of_model("auto", C45Learner(n_jobs=1)(training), test)


def c45_auto(training, test):
    yield _of_model("auto", C45Learner(confidence="auto", n_jobs=1)(training), test)


def rule_list(training, test):
    model = C45RulesLearner(n_jobs=1)(training)
    yield _of_model("auto", model, test, max(model.rule_count(), 1))


def one_hot(table):
    """For scikit-learn's tree, which would take categories for numbers."""
    columns = zip(table.domain.attributes, table.X.T[:, :, None], strict=True)
    return np.hstack(
        [column == np.arange(len(each.values)) if each.is_discrete else column for each, column in columns]
    )


def sklearn_budgets(training, test):
    for budget in BUDGETS:
        tree = DecisionTreeClassifier(max_leaf_nodes=budget, random_state=0).fit(one_hot(training), training.Y)
        yield _result(budget, tree.get_n_leaves(), test, tree.predict(one_hot(test)))


def sklearn_tuned(training, test):
    model = TunedSklTreeLearner()(training)
    yield _of_model("auto", model, test, model.skl_model.get_n_leaves())


def orange_budgets(training, test):
    """Orange's Tree has no limit on leaves, so it gets the depth that allows as many."""
    for budget in BUDGETS:
        yield _of_model(budget, TreeLearner(binarize=True, max_depth=budget.bit_length() - 1)(training), test)


def orange(training, test):
    yield _of_model("auto", TreeLearner(min_samples_leaf=2, max_depth=100)(training), test)


def _in_r(learner, training, test):
    variables = training.domain.variables
    frame = pd.DataFrame(np.vstack([np.column_stack([table.X, table.Y]) for table in (training, test)]))
    for column, variable in enumerate(variables):
        if variable.is_discrete:
            frame[column] = frame[column].map("c{:.0f}".format, na_action="ignore")
    frame.columns = [*(f"x{column}" for column in range(len(variables) - 1)), "label"]
    frame = frame.loc[:, frame.nunique() > 1]  # C5.0 fails on a column of one category.
    frame = frame.assign(fold=["train"] * len(training) + ["test"] * len(test))
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "rows.csv"), index=False)
        command = ["Rscript", Path(__file__).with_name("compact_peers.R"), learner, path]
        leaves, *labels = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return _result("auto", int(leaves), test, np.array([float(label[1:]) for label in labels]))


def c50(training, test):
    yield _in_r("C5.0", training, test)


def rpart(training, test):
    yield _in_r("rpart", training, test)


def has_streed():
    return importlib.util.find_spec("pystreed") is not None


def streed(training, test):
    """It needs features of 0 and 1, and no unknown values."""
    from pystreed import STreeDClassifier

    imputer = SimpleImputer(strategy="most_frequent", keep_empty_features=True).fit(training.X)
    known, features = [imputer.transform(table.X) for table in (training, test)], [[], []]
    for column, variable in enumerate(training.domain.attributes):
        values = known[0][:, column]
        if variable.is_discrete:
            compare, points = np.equal, np.unique(values)
            points = points[: 1 if len(points) == 2 else None]
        else:
            shares = np.linspace(0, 1, STREED_THRESHOLDS + 2)[1:-1]
            compare, points = np.less_equal, np.unique(np.quantile(values, shares))
        for found, rows in zip(features, known, strict=True):
            found.append(compare(rows[:, [column]], points))
    learning, testing = (np.hstack(found).astype(np.intc) for found in features)
    for budget, depth in STREED_DEPTHS.items():
        tree = STreeDClassifier(max_depth=depth, max_num_nodes=budget - 1, time_limit=STREED_SECONDS, cost_complexity=0)
        tree.fit(learning, training.Y.astype(np.intc))
        yield _result(budget, tree.get_n_leaves(), test, tree.predict(testing)) | {
            "proved": tree.fit_result.is_optimal()
        }
