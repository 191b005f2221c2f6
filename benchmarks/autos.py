"""Measures every "auto" beside C4.5's default, and refreshes its tables in doc/results.md.

    python benchmarks/autos.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/results.md, with more in its subfolder `field`.
"""

import warnings
from functools import partial
from unittest.mock import patch

import joblib
import numpy as np
import pandas as pd
from compact import means_of
from compact_contestants import c45, c45_auto, compact_auto, rule_list
from rare_classes import LARGE
from scipy.stats import gmean
from workbench import FIELD, count, run_command

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.synthetic import structureless
from orangecontrib.c45.tuning import rule

DEFAULT, TUNED = "C4.5", 'C4.5, `confidence="auto"`'
NOISE_TABLES = 20
PRICES = 0.2, 0.4, 0.8


def _small_and_field(bench):
    return bench.present([name for name in bench.files() if name not in LARGE]), bench.present(bench.files(FIELD))


def sets(bench):
    small, field = _small_and_field(bench)
    learners = {DEFAULT: c45, TUNED: c45_auto, "Compact tree": compact_auto, "Rule list": rule_list}
    results = {title: means_of(bench, each, small + field).droplevel("budget") for title, each in learners.items()}
    groups = {"Small": small, "Field": field}
    rows = []
    for group, chosen in groups.items():
        for title, means in results.items() if chosen else ():
            means = means.loc[chosen]
            lead = means - results[DEFAULT].loc[chosen]
            rows.append(
                {
                    "Sets": f"{group} ({len(chosen)})",
                    "Learner": title,
                    "Error, %": f"{means['error'].mean():.2f}",
                    "AUC": f"{means['auc'].mean():.3f}",
                    "Size": count(gmean(means["leaves"].clip(lower=1))),
                    "Most error added": "" if title == DEFAULT else _worst(lead["error"], "+.1f"),
                    "Most AUC lost": "" if title == DEFAULT else _worst(-lead["auc"], ".3f"),
                }
            )
    bench.write_table("auto-sets", rows, text_columns=2)
    print(pd.concat(results, axis=1).drop(columns="budget", level=1, errors="ignore").round(3).to_string())


def _worst(losses, form):
    return f"{losses.max():{form}} ({losses.idxmax()})" if losses.max() > 0 else "none"


def _at_price(contestant, price, training, test):
    with patch.object(rule, "PRICE_OF_SIZE", price):
        yield from contestant(training, test)


def prices(bench):
    names, rows = [name for group in _small_and_field(bench) for name in group], []
    for price in PRICES:
        results, row = [], {"Price": str(price)}
        for contestant in (c45_auto, compact_auto, rule_list):
            priced = partial(_at_price, contestant, price)
            priced.__name__ = f"{contestant.__name__}-{price}"
            results.append(means_of(bench, priced, names))
        for half, chosen in {"odd": names[::2], "even": names[1::2]}.items():
            if chosen:
                means = pd.concat(each.loc[chosen] for each in results)
                row[f"Error, % ({half})"] = f"{means['error'].mean():.2f}"
                row[f"Size ({half})"] = count(gmean(means["leaves"].clip(lower=1)))
        rows.append(row)
    bench.write_table("auto-prices", rows)


def _gives_one_answer(learner, rows, seed):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return len(learner(n_jobs=1)(structureless(rows, random_state=seed)).to_frame()) == 1


def noise(bench):
    learners = {TUNED: partial(C45Learner, confidence="auto"), "Compact tree": CompactTreeLearner}
    rows = []
    for size in (100, 250, 1_000, 2_500):
        row = {"Rows": f"{size:,}"}
        for title, learner in (learners | {"Rule list": C45RulesLearner}).items():
            jobs = (joblib.delayed(_gives_one_answer)(learner, size, seed) for seed in range(NOISE_TABLES))
            row[title] = np.sum(joblib.Parallel(-1)(jobs))
        rows.append(row)
    bench.write_table("auto-noise", rows)


PARTS = {"sets": sets, "prices": prices, "noise": noise}

if __name__ == "__main__":
    run_command(__doc__, PARTS)
