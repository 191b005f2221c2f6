"""What each method, and a lower confidence factor, gives over many data sets. Parts of papers.py."""

import pandas as pd
from scipy.stats import gmean

from orangecontrib.c45 import C45Learner, compare
from orangecontrib.c45.learners.c45.methods import GRAFTING, METHODS

DEFAULT = "EBP-g"
SEEDS = 5


def _against_default(bench, experiment):
    """Each learner's size over the default's and its error above it, in points, with a row for each set and seed."""
    names = [name for name in bench.usual() if name != "kdd99-tenth"]  # It would take longer than all the others.
    means = pd.concat(bench.each(names, experiment), names=["data"]).unstack("method", sort=False)
    nodes, errors = means["nodes"], means["error"]
    return nodes.div(nodes[DEFAULT], axis=0), 100 * errors.sub(errors[DEFAULT], axis=0)


def _means(data, learners, repeats):
    runs = compare(data, learners, repeats=repeats).runs
    return runs.groupby(["repeat", "method"], sort=False)[["nodes", "error"]].mean()


def factors(data):
    settings = {"1%": 0.01, "0.01%": 0.0001}
    learners = {f"EBP-a, {name}": C45Learner(grafting="any", confidence=factor) for name, factor in settings.items()}
    return _means(data, {DEFAULT: C45Learner()} | learners, SEEDS)


def on_real_data(bench):
    sizes, excess = _against_default(bench, factors)
    rows = []
    for method in sizes.columns.drop(DEFAULT):
        size, error = sizes[method].groupby("repeat").agg(gmean), excess[method].groupby("repeat").mean()
        by_set = excess[method].groupby("data").mean()
        rows.append(
            {
                "Learner": method,
                "Size against the default": f"{gmean(size):.2f} ({size.min():.2f} to {size.max():.2f})",
                "Error above it, points": f"{error.mean():+.2f} ({error.min():+.2f} to {error.max():+.2f})",
                "Worst set": f"{by_set.max():+.1f} ({by_set.idxmax()})",
            }
        )
    bench.write_table("low-factors", rows)


def methods(data):
    names = [name for name in METHODS if name not in ("none", "cost")]
    learners = [C45Learner("none"), *(C45Learner(name, kind) for name in names for kind in GRAFTING)]
    return _means(data, {learner.options.method_name: learner for learner in learners}, 1)


def all_methods(bench):
    sizes, excess = _against_default(bench, methods)
    cells = {name: f"{gmean(sizes[name]):.2f} / {excess[name].mean():+.2f}" for name in sizes}
    titles = {"p": "No grafting", "g": "Largest child", "a": "Any child"}
    rows = [{"Method": "Unpruned", titles["p"]: cells.pop("Unpruned"), titles["g"]: "", titles["a"]: ""}]
    for family in dict.fromkeys(name[:-2] for name in cells):
        rows.append({"Method": family} | {title: cells[f"{family}-{letter}"] for letter, title in titles.items()})
    bench.write_table("methods", rows)
