"""Measures the compact tree beside its peers, and refreshes its tables in doc/results.md.

    python benchmarks/compact.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/results.md. C5.0 and rpart need Rscript with the packages
C50 and rpart, and STreeD needs pystreed. A peer that is absent is left out.
"""

import warnings
from functools import partial, update_wrapper

import compact_contestants as contestants
import joblib
import pandas as pd
from contestants import has_r
from rare_classes import LARGE
from scipy.stats import gmean
from sklearn.model_selection import StratifiedKFold
from workbench import count, run_command

OURS, BASELINE = "Compact tree", "C4.5"
#: Only the choice of a size and the scaling of charges were tuned with these in view.
SET_ASIDE = ("breast", "chess", "glass", "hungarian", "iris", "mushroom", "musk2", "segment", "shuttle", "tictactoe")
LARGE_TREES = ("adult", "chess", "connect4", "letter", "pendigits")


def folds_of(data):
    return StratifiedKFold(5, shuffle=True, random_state=7).split(data.X, data.Y)


def _fold_results(contestant, training, test):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(contestant(training, test))


def _cross_validated(contestant, data):
    jobs = (joblib.delayed(_fold_results)(contestant, data[train], data[test]) for train, test in folds_of(data))
    return pd.DataFrame([row for rows in joblib.Parallel(-1)(jobs) for row in rows]).groupby("budget").mean()


def means_of(bench, contestant, names):
    """A row for each set and budget."""
    return pd.concat(
        bench.each(names, update_wrapper(partial(_cross_validated, contestant), contestant)), names=["set"]
    )


def _groups(bench):
    names = bench.present([name for name in bench.usual() if name != "kdd99-tenth"])
    return names, [name for name in names if name not in LARGE]


def budgets(bench):
    names, small = _groups(bench)
    learners = {
        OURS: (contestants.compact_budgets, names),
        "scikit-learn": (contestants.sklearn_budgets, names),
        "Orange's Tree": (contestants.orange_budgets, small),
    } | ({"STreeD": (contestants.streed, small)} if contestants.has_streed() else {})
    results = {title: means_of(bench, *how) for title, how in learners.items()}
    groups, rows = {"All": names, "Set aside": [name for name in names if name in SET_ASIDE], "Small": small}, []
    for group, chosen in groups.items():
        for title, means in results.items():
            if chosen and set(chosen) <= set(learners[title][1]) and (group == "Small" or learners[title][1] is names):
                errors = means.loc[chosen, "error"].groupby("budget").mean()
                cells = {f"{budget} leaves": f"{error:.2f}" for budget, error in errors.items()}
                rows.append(
                    {"Sets": f"{group} ({len(chosen)})", "Learner": title} | cells | {"Mean": f"{errors.mean():.2f}"}
                )
    bench.write_table("compact-budgets", rows, text_columns=2)
    if "STreeD" in results:
        print(
            "The share of STreeD's trees that it proved optimal:", results["STreeD"]["proved"].groupby("budget").mean()
        )


def auto(bench):
    _, small = _groups(bench)
    learners = {
        OURS: contestants.compact_auto,
        BASELINE: contestants.c45,
        "scikit-learn, tuned": contestants.sklearn_tuned,
        "Orange's Tree": contestants.orange,
    } | ({"C5.0": contestants.c50, "rpart, tuned": contestants.rpart} if has_r() else {})
    results = {title: means_of(bench, contestant, small).droplevel("budget") for title, contestant in learners.items()}
    rows = []
    for group, chosen in {"Small": small, "Set aside": [name for name in small if name in SET_ASIDE]}.items():
        for title, means in results.items() if chosen else ():
            means, baseline = means.loc[chosen], results[BASELINE].loc[chosen]
            rows.append(
                {
                    "Sets": f"{group} ({len(chosen)})",
                    "Learner": title,
                    "Error, %": f"{means['error'].mean():.2f}",
                    "Leaves": count(gmean(means["leaves"])),
                    "Leaves over C4.5's": f"{gmean(means['leaves'] / baseline['leaves']):.2f}",
                    "AUC": f"{means['auc'].mean():.3f}".replace("nan", "–"),
                }
            )
    bench.write_table("compact-auto", rows, text_columns=2)


def large(bench):
    ours, c45 = (
        means_of(bench, each, LARGE_TREES).droplevel("budget") for each in (contestants.compact_auto, contestants.c45)
    )
    rows = [
        {
            "Set": name + " (set aside)" * (name in SET_ASIDE),
            "Leaves": count(ours["leaves"][name]),
            "C4.5's leaves": count(c45["leaves"][name]),
            "Error, %": f"{ours['error'][name]:.2f}",
            "C4.5's error, %": f"{c45['error'][name]:.2f}",
        }
        for name in ours.index
    ]
    bench.write_table("compact-large", rows)


PARTS = {"budgets": budgets, "auto": auto, "large": large}

if __name__ == "__main__":
    run_command(__doc__, PARTS)
