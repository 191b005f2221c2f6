"""The scorecard beside logistic regression, boosting and the compact tree.

    python benchmarks/scorecards.py FOLDER [classes] [numbers] [noise] [scale]

FOLDER holds data sets in Orange's formats, named as in doc/results.md, with subfolders `field` and `numeric`.
"""

import warnings

import joblib
import numpy as np
import pandas as pd
from compact_contestants import one_hot
from measuring import figures, seconds_and_megabytes
from rare_classes import LARGE
from scipy.stats import gmean
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from workbench import FIELD, run_command

from orangecontrib.c45 import CompactTreeLearner, ScorecardLearner
from orangecontrib.c45.common import measures
from orangecontrib.c45.synthetic import structureless

BOOSTING = {"max_leaf_nodes": 8, "learning_rate": 0.07, "early_stopping": False}


def _cards(training):
    card = ScorecardLearner(n_jobs=1)(training)
    return {f"Scorecard, {size} tests": card.with_tests(size) for size in (7, 15)} | {'Scorecard, `"auto"`': card}


def _class_fold(training, test):
    def measured(labels, probabilities):
        trial = measures.Trial(test.Y.astype(int), labels.astype(int), probabilities, np.ones(len(test)))
        return {
            "AUC": measures.auc(trial),
            "Error, %": 100 * measures.error(trial),
            "Log loss": measures.log_loss(trial),
        }

    found = {
        name: measured(*card(test, card.ValueProbs)) | {"Tests": card.test_count()}
        for name, card in _cards(training).items()
    }
    n_classes = len(test.domain.class_var.values)
    logistic = LogisticRegressionCV(Cs=np.logspace(-3, 3, 7), scoring="neg_log_loss", max_iter=500)
    peers = {
        "Logistic regression": make_pipeline(SimpleImputer(), StandardScaler(), logistic),
        "Gradient boosting": HistGradientBoostingClassifier(**BOOSTING, max_iter=100 if n_classes <= 5 else 40),
    }
    for name, peer in peers.items():
        probabilities = np.zeros((len(test), n_classes))
        peer.fit(_known_columns(training, training), training.Y.astype(int))
        probabilities[:, peer.classes_] = peer.predict_proba(_known_columns(test, training))
        found[name] = measured(probabilities.argmax(axis=1), probabilities)
    return found


def _number_fold(training, test):
    found = {
        name: {"R²": r2_score(test.Y, card(test)), "Tests": card.test_count()}
        for name, card in _cards(training).items()
    }
    peers = {
        "Ridge regression": make_pipeline(SimpleImputer(), StandardScaler(), RidgeCV(np.logspace(-3, 3, 7))),
        "Gradient boosting": HistGradientBoostingRegressor(**BOOSTING, max_iter=150),
    }
    for name, peer in peers.items():
        peer.fit(_known_columns(training, training), training.Y)
        found[name] = {"R²": peer.score(_known_columns(test, training), test.Y)}
    return found


def _known_columns(table, training):
    """scikit-learn's boosting refuses a column without any value."""
    return one_hot(table)[:, ~np.isnan(one_hot(training)).all(axis=0)]


def _quietly(function, *arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return function(*arguments)


def card_folds(data):
    splitter, fold = (KFold, _number_fold) if data.domain.has_continuous_class else (StratifiedKFold, _class_fold)
    splits = splitter(5, shuffle=True, random_state=7).split(data.X, data.Y)
    found = joblib.Parallel(-1)(joblib.delayed(_quietly)(fold, data[train], data[test]) for train, test in splits)
    return pd.concat(pd.DataFrame(each).T for each in found).groupby(level=0, sort=False).mean()


def _write_means(bench, name, sets):
    results = pd.concat(bench.each(sets, card_folds))
    rows = []
    for learner, own in results.groupby(level=1, sort=False):
        means = {title: f"{mean:.{2 if '%' in title else 3}f}" for title, mean in own.mean().items()}
        tests = "–" if own["Tests"].isna().all() else f"{gmean(own['Tests'].clip(lower=1)):.1f}"
        rows.append({"Learner": learner} | means | {"Tests": tests})
    print(results.round(4).to_string(), results.groupby(level=1).mean().round(4), sep="\n")
    bench.write_table(name, rows)


def classes(bench):
    _write_means(bench, "card-classes", [name for name in bench.usual() if name not in LARGE] + [*bench.files(FIELD)])


def numbers(bench):
    _write_means(bench, "card-numbers", bench.files("numeric"))


def noise(bench):
    def is_empty(rows, seed):
        return not _quietly(ScorecardLearner(n_jobs=1), structureless(rows, random_state=seed)).test_count()

    def count(rows):
        return sum(joblib.Parallel(-1)(joblib.delayed(is_empty)(rows, seed) for seed in range(20)))

    bench.write_table("card-noise", [{"Rows": f"{rows:,}", "Empty cards": count(rows)} for rows in (100, 500, 2500)])


def scale(bench):
    rows = []
    for name in bench.present(["adult", "letter", "quest5", "quest7"]):
        data = bench.load(name)
        card, tree = (
            seconds_and_megabytes(learner(), data, len(data) // 500)
            for learner in (ScorecardLearner, CompactTreeLearner)
        )
        titles = "Seconds", "MB", "Compact tree, seconds", "Compact tree, MB"
        rows.append(
            {"Set": name, "Rows": f"{len(data):,}"} | dict(zip(titles, map(figures, (*card, *tree)), strict=True))
        )
    bench.write_table("card-scale", rows)


if __name__ == "__main__":
    run_command(__doc__, {"classes": classes, "numbers": numbers, "noise": noise, "scale": scale})
