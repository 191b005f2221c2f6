"""Tables 1 to 4 and Fig. 6 of Ruggieri (2012). papers_ruggieri.csv holds the means and marks that he printed."""

import timeit
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import gmean
from workbench import compare_by_rows

from orangecontrib.c45 import C45Learner

PAPER = pd.read_csv(Path(__file__).with_suffix(".csv"), index_col=["data", "method"])
GRAFTINGS = {"p": "none", "g": "largest", "a": "any"}
FAMILIES = ("EBP", "REP", "MEP", "PEP")
MEASURES = {"error": "Error %", "nodes": "Nodes", "weighted_depth": "Weighted depth"}
#: These are not the very sets that he used.
STAND_INS = ["quest5", "quest7", "kdd99-tenth"]
#: Past so many rows, one repeat of the folds is run instead of five.
LARGE = 200_000


def twelve_methods():
    return {f"{name}-{letter}": C45Learner(name, kind) for name in FAMILIES for letter, kind in GRAFTINGS.items()}


def ruggieri(data):
    result = compare_by_rows(
        data, {"Unpruned": C45Learner("none")} | twelve_methods(), repeats=1 if len(data) > LARGE else 5
    )
    tests = result.tests().set_index(["measure", "first", "second"]).drop(index="Unpruned", level="first")
    return result.summary().set_index("method"), tests.droplevel("first")


def tables(bench):
    results = bench.each(PAPER.index.unique("data"), ruggieri)
    if not results:
        return
    summaries, tests = ({name: result[part] for name, result in results.items()} for part in range(2))
    ours = pd.concat(summaries)
    same_sets = ours.drop(index=STAND_INS, level=0, errors="ignore")
    if len(same_sets):
        rows = [_agreement(same_sets, method) for method in ("Unpruned", "EBP-p", "EBP-g", "EBP-a")]
        bench.write_table("ruggieri-trees", rows, page="papers.md")
    bench.write_table("ruggieri-times", [_times(ours, family) for family in FAMILIES], page="papers.md")
    bench.write_table("ruggieri-marks", [_tally(tests, measure) for measure in MEASURES], page="papers.md")


def _both(ours, method):
    """One method's rows, by set: ours and the paper's."""
    ours = ours.xs(method, level=1)
    return ours, PAPER.xs(method, level="method").loc[ours.index]


def _agreement(ours, method):
    ours, paper = _both(ours, method)
    row = {
        "Tree": method,
        "Error, %": f"{100 * ours['error'].mean():.2f} *({paper['error_percent'].mean():.2f})*",
        "Widest gap in error": f"{(100 * ours['error'] - paper['error_percent']).abs().max():.2f}",
    }
    for measure in ("nodes", "weighted_depth"):
        ratios = ours[measure] / paper[measure]
        row[f"{MEASURES[measure]}, ours over his"] = f"{gmean(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f})"
    return row


def _times(ours, family):
    row = {"Method": family}
    for letter, title in (("g", "Largest child over none"), ("a", "Any child over largest")):
        row[title] = "{:.1f} *({:.1f})*".format(
            *(gmean(each["time_ratio"]) for each in _both(ours, f"{family}-{letter}"))
        )
    return row


def _tally(tests, measure):
    cells = pd.concat({name: each.loc[measure] for name, each in tests.items()})
    ours = cells["mark"][cells.index.get_level_values(1).str.startswith("EBP")]
    theirs = PAPER[f"{measure}_mark"].fillna("")[ours.index]
    row = {"Measure": MEASURES[measure].removesuffix(" %"), "Tests": len(cells)}
    for title, column in (("Plain", "mark"), ("Corrected", "corrected_mark")):
        row[f"{title}: better, worse"] = f"{(cells[column] == '+').sum()}, {(cells[column] == '-').sum()}"
    opposite = (ours + theirs.to_numpy()).isin(["+-", "-+"]).sum()
    return row | {
        "EBP marks as in the paper": f"{(ours == theirs.to_numpy()).sum()} of {len(ours)}",
        "Opposite": opposite,
    }


def simplifying_times(data):
    def seconds(model, cases):
        calls = {letter: partial(model.simplify, cases, grafting=kind, n_jobs=1) for letter, kind in GRAFTINGS.items()}
        return {f"EBP-{letter}": min(timeit.repeat(call, number=1, repeat=2)) for letter, call in calls.items()}

    full, order = C45Learner("none")(data), np.random.RandomState(0).permutation(len(data))
    by_cases = {share: seconds(full, data[np.sort(order[: len(data) * share // 100])]) for share in range(10, 101, 10)}
    models = [full, *(C45Learner("none", min_cases=least)(data) for least in (4, 8, 16, 64, 256, 1024))]
    by_nodes = {model.node_count(): seconds(model, data) for model in models}
    return pd.DataFrame(by_cases).T, pd.DataFrame(by_nodes).T.sort_index()


def scalability(bench):
    results = bench.each(("connect4", "quest7", "kdd99-tenth"), simplifying_times)
    if not results:
        return
    figure, panels = plt.subplots(2, len(results), figsize=(9.6, 5.4), squeeze=False, layout="constrained")
    for column, (name, curves) in zip(panels.T, results.items(), strict=True):
        for panel, curve, label in zip(column, curves, ("Share of the rows, %", "Nodes grown"), strict=True):
            for method, marker in zip(curve, "os^", strict=True):
                panel.plot(curve[method], marker=marker, ms=4, label=method)
            panel.set(xlabel=label, xlim=(0, None), ylim=(0, None))
        column[0].set_title(name)
    for panel in panels[:, 0]:
        panel.set_ylabel("Seconds to simplify")
    panels[0, 0].legend(frameon=False)
    bench.write_figure("ruggieri-fig6", figure)
