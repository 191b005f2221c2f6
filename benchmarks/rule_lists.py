"""Measures the rule list beside its peers, and refreshes its tables in doc/results.md.

    python benchmarks/rule_lists.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/results.md. The figures of c4.5rules and C5.0 are read from
reference/peers.tsv beside that folder, and PART and JRip need Weka. A peer that is absent is left out.
"""

import numpy as np
import pandas as pd
import rules_contestants as contestants
from compact import SET_ASIDE, folds_of, means_of
from rare_classes import LARGE
from scipy.stats import gmean
from workbench import count, run_command

from orangecontrib.c45 import C45Learner, C45RulesLearner

OURS, CN2 = "Rule list", "Orange's CN2"
RECORDED = {"c4.5rules": "c45rules", "C5.0's rules": "c50rules"}
#: CN2 takes minutes on a longer table.
MOST_ROWS_FOR_CN2 = 1_000


def _recorded(bench, names):
    path = bench.folder.parent / "reference" / "peers.tsv"
    if not path.exists():
        return {}
    table = pd.read_csv(path, sep="\t", index_col=0).reindex(names)
    return {
        title: table.filter(like=f"{prefix}_").rename(columns=lambda name: name.split("_")[1])
        for title, prefix in RECORDED.items()
    }


def _size(means, column):
    """A geometric mean, in which a list without rules counts as 1."""
    return count(gmean(means[column].clip(lower=1))) if column in means else "–"


def small(bench):
    names = bench.present([name for name in bench.usual() if name not in LARGE])
    learners = {OURS: contestants.rule_list, "Rule list, `max_rules=5`": contestants.five_rules}
    learners |= {"PART": contestants.part, "JRip": contestants.jrip} if contestants.has_weka() else {}
    results = {title: means_of(bench, each, names).droplevel("budget") for title, each in learners.items()}
    results |= _recorded(bench, names)
    short = [name for name in names if len(bench.load(name)) <= MOST_ROWS_FOR_CN2]
    results[CN2] = means_of(bench, contestants.cn2, short).droplevel("budget")
    groups = {"All": names, "Set aside": [name for name in names if name in SET_ASIDE], "Short": short}
    rows = [
        {
            "Sets": f"{group} ({len(chosen)})",
            "Learner": title,
            "Error, %": f"{means.loc[chosen, 'error'].mean():.2f}",
            "Rules": _size(means.loc[chosen], "rules"),
            "Conditions": _size(means.loc[chosen], "conditions"),
        }
        for group, chosen in groups.items()
        for title, means in results.items()
        if chosen and set(chosen) <= set(means.index) and (group != "Short" or title in (OURS, CN2))
    ]
    bench.write_table("rules-small", rows, text_columns=2)
    print(pd.concat(results, axis=1).drop(columns="conditions", level=1).round(1).to_string())


def _beside_the_tree(data):
    """Each fold's errors and sizes."""
    rows = []
    for training, test in ((data[train], data[test]) for train, test in folds_of(data)):
        models = {"list": C45RulesLearner()(training), "tree": C45Learner()(training)}
        errors = {f"{name} error": 100 * np.mean(model(test) != test.Y) for name, model in models.items()}
        sizes = {"rules": models["list"].rule_count(), "conditions": models["list"].condition_count()}
        rows.append(errors | sizes | {"leaves": models["tree"].leaf_count()})
    return pd.DataFrame(rows).mean()


def large(bench):
    rows = [
        {
            "Set": name,
            "Error, %": f"{means['list error']:.2f}",
            "Rules": count(means["rules"]),
            "Conditions": count(means["conditions"]),
            "C4.5's error, %": f"{means['tree error']:.2f}",
            "C4.5's leaves": count(means["leaves"]),
        }
        for name, means in bench.each(["adult", "letter"], _beside_the_tree).items()
    ]
    bench.write_table("rules-large", rows)


PARTS = {"small": small, "large": large}

if __name__ == "__main__":
    run_command(__doc__, PARTS)
