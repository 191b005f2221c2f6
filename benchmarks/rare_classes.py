"""Smoothing, costs, class weights and the ranking that "auto" keeps, by cross-validation. Parts of papers.py."""

import warnings

import numpy as np
import pandas as pd
from scipy.stats import gmean

from orangecontrib.c45 import C45Learner, DataWarning, compare

LARGE = ("adult", "chess", "connect4", "kdd99-tenth", "letter", "musk2", "pendigits", "shuttle")
REPEATS = 3
LOAN_COSTS = {"bad": {"good": 5}}
THINNED, RARE_SHARE = ("phoneme", "pima", "german", "adult"), 0.04


def _means(data, learners, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        result = compare(data, learners, repeats=REPEATS, **keywords)
    if len(result.failures):
        raise RuntimeError("\n".join(result.warnings))
    return result.summary().set_index("method")


def probabilities(data):
    learners = {
        "Default": C45Learner(),
        "`laplace=True`": C45Learner(laplace=True),
        '`smoothing="auto"`': C45Learner(smoothing="auto"),
    }
    return _means(data, learners)[["error", "auc", "log_loss", "nodes"]]


def on_small_sets(bench):
    results = pd.concat(bench.each([name for name in bench.usual() if name not in LARGE], probabilities))
    default, rows = results.xs("Default", level=1), []
    for method, means in results.groupby(level=1, sort=False):
        means = means.droplevel(1)
        lead = means["auc"] - default["auc"]
        rows.append(
            {
                "Options": method,
                "Error, %": f"{100 * means['error'].mean():.2f}",
                "Log loss": f"{means['log_loss'].mean():.3f}",
                "AUC": f"{means['auc'].mean():.4f}",
                "Worst AUC against the default": f"{lead.min():+.3f} ({lead.idxmin()})" if lead.any() else "",
                "Size": f"{gmean(means['nodes'] / default['nodes']):.2f}",
            }
        )
    bench.write_table("smoothing", rows)


def loans(data):
    weighted = {"class_weight": "costs", "costs": LOAN_COSTS}
    learners = {
        "Default": C45Learner(),
        '`pruning="cost"`': C45Learner("cost", costs=LOAN_COSTS),
        '`class_weight="costs"`': C45Learner(**weighted),
        '`class_weight="costs", min_cases=25`': C45Learner(**weighted, min_cases=25),
        '`class_weight="costs", confidence="auto"`': C45Learner(**weighted, confidence="auto"),
        'The same with `splits="binary"`': C45Learner(**weighted, confidence="auto", splits="binary"),
    }
    return _means(data, learners, costs=LOAN_COSTS)


def on_german_credit(bench):
    for means in bench.each(["german"], loans).values():
        rows = [
            {
                "Options": method,
                "Mean cost": f"{row['cost']:.3f}",
                "Leaves": f"{row['leaves']:.1f}",
                "Bad loans refused, %": f"{100 * row['recall_bad']:.0f}",
            }
            for method, row in means.iterrows()
        ]
        bench.write_table("loans", rows)


def thinned(data):
    """The rarer class's recall, once it is cut down to 4% of the rows."""
    rare = np.bincount(data.Y.astype(int)).argmin()
    others, own = np.flatnonzero(rare != data.Y), np.flatnonzero(rare == data.Y)
    kept = np.random.RandomState(0).choice(own, round(len(others) * RARE_SHARE / (1 - RARE_SHARE)), replace=False)
    learners = {
        "Default": C45Learner(),
        "Balanced": C45Learner(class_weight="balanced"),
        "Balanced, auto": C45Learner(class_weight="balanced", confidence="auto"),
    }
    means = _means(data[np.sort(np.append(others, kept))], learners)
    cells = zip(means[f"recall_{data.domain.class_var.values[rare]}"], means["balanced_error"], strict=True)
    texts = [f"{100 * recall:.0f} / {100 * error:.0f}" for recall, error in cells]
    return {"Rare cases": len(kept)} | dict(zip(learners, texts, strict=True))


def on_thinned_sets(bench):
    if results := bench.each(THINNED, thinned):
        bench.write_table("thinned", [{"Set": name} | row for name, row in results.items()])
