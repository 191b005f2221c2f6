"""Figs. 1 to 4 of Hall, Collins, Bowyer and Banfield (2002)."""

import matplotlib.pyplot as plt
import pandas as pd

from orangecontrib.c45 import C45Learner, size_curve, sweep_confidence
from orangecontrib.c45.study import plots
from orangecontrib.c45.study.learners import percent
from orangecontrib.c45.synthetic import structureless

SETS = (
    "adult australian blocks breast cleveland german glass heart hepatitis hungarian hypothyroid ionosphere iris "
    "krvskp labor letter mushroom pendigits phoneme pima segment shuttle sick tictactoe vote"
)
#: Each is halved, which gives two trees that share no row.
RANDOM_TABLES = 50


def structureless_growth(bench):
    tables = {seed: structureless(10_000, random_state=seed) for seed in range(RANDOM_TABLES)}
    factors, sizes = (0.25, 0.1, 0.01, 0.001, 0.0001, 0.00001), range(250, 5001, 250)
    result = size_curve(tables, {"Unpruned": C45Learner("none")}, sizes, folds=2, factors=factors)
    nodes = result.runs.pivot_table("nodes", "size", "method", sort=False)
    figure, panels = plt.subplots(1, 2, figsize=(9.6, 3.4), layout="constrained")
    for panel, methods in zip(panels, (nodes.columns[:3], nodes.columns[3:]), strict=True):
        for method, marker in zip(methods, "os^D", strict=False):
            panel.plot(nodes[method], marker=marker, ms=4, label=method)
        panel.set(xlabel="Training rows", ylabel="Mean nodes", ylim=(0, None))
        panel.legend(frameon=False)
    bench.write_figure("hall-fig1", figure)


def hall(data):
    return sweep_confidence(data).summary()


def best_factors(bench):
    summaries = bench.each(SETS.split(), hall)
    if not summaries:
        return
    summary = pd.concat(summaries.values())
    factors = sorted(summary["confidence"].unique())
    safe, best = (summary[summary[name]]["confidence"] for name in ("smallest_safe", "least_error"))
    figure, panels = plt.subplots(1, 2, figsize=(9.6, 3.2), width_ratios=(1, 2), layout="constrained")
    charts = ((safe, 0.25, "Fig. 2: smallest safe factor"), (best, 1, "Fig. 3: factor of least error"))
    for panel, (chosen, highest, title) in zip(panels, charts, strict=True):
        sets = {percent(factor)[:-1]: (chosen == factor).sum() for factor in factors if factor <= highest}
        panel.bar_label(panel.bar(list(sets), list(sets.values())))
        panel.set(title=title, xlabel="Confidence factor, %", ylabel="Data sets", yticks=[])
        panel.margins(y=0.12)
    bench.write_figure("hall-fig2-3", figure)

    default, lowest = (summary[summary["confidence"] == factor].set_index("data") for factor in (0.25, 0.0001))
    shrinking, rise = 100 * (1 - lowest["nodes"] / default["nodes"]), 100 * (lowest["error"] - default["error"])
    total = len(summaries)
    findings = [
        ("Sets where a factor below 25% is safe", f"{(safe < 0.25).sum()} of {total}", "32 of 32"),
        ("Sets where 0.01% is safe", f"{(safe == 0.0001).sum()} of {total}", "23 of 32"),
        ("Sets with the least error at 0.01%", f"{(best == 0.0001).sum()} of {total}", "8 of 32"),
        ("Sets with the least error above 25%", f"{(best > 0.25).sum()} of {total}", "7 of 32"),
        ("From 25% to 0.01%: mean fall in size", f"{shrinking.mean():.1f}%", "56.7%"),
        ("Greatest fall in size", f"{shrinking.max():.1f}% ({shrinking.idxmax()})", "99.1% (german)"),
        ("Least fall in size", f"{shrinking.min():.1f}% ({shrinking.idxmin()})", "0% (glass, mushroom)"),
        ("Mean rise in error, points", f"{rise.mean():.1f}", "0.7"),
        ("Greatest rise in error, points", f"{rise.max():.2f} ({rise.idxmax()})", "10.35 (tictactoe)"),
    ]
    rows = [dict(zip(("Finding", "Here", "Paper"), row, strict=True)) for row in findings]
    bench.write_table("hall-factors", rows, page="papers.md")


def growth(data):
    return size_curve(data, sizes=12, factors=(0.25, 0.01, 0.0001)).summary()


def real_growth(bench):
    if summaries := bench.each(("adult", "blocks"), growth):
        bench.write_figure("hall-fig4", plots.plot_size_curve(pd.concat(summaries.values())))
