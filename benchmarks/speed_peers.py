"""Fitting and predicting beside the peers, and simplifying beside growing. Parts of speed.py."""

import math
from functools import partial

import contestants
import matplotlib.pyplot as plt
import pandas as pd
from measuring import figures, peak_megabytes, table_megabytes, take_turns, timed
from scipy.stats import gmean

from orangecontrib.c45 import C45Learner

PAGE = "performance.md"
SETS = ("letter", "musk2", "chess", "adult", "shuttle", "connect4", "kdd99-tenth", "quest5", "quest7")
ONE, TWO, SKLEARN, ORANGE, J48 = "C4.5, 1 thread", "C4.5, 2 threads", "scikit-learn", "Orange", "J48"
YDF, C50 = "YDF", "C5.0"
FITS = {
    ONE: contestants.c45_one_thread,
    TWO: contestants.c45_two_threads,
    SKLEARN: contestants.scikit_learn,
    ORANGE: contestants.orange_tree,
}
MEAN = "**Geometric mean**"


def race(data):
    models = {}

    def fit(name):
        models[name] = FITS[name](data)

    contestants.c45_two_threads(data)  # Loads the kernels.
    ydf = contestants.ydf_cart(data)
    with contestants.j48(data) as j48, contestants.c50(data) as c50:
        others = {name: partial(ask, "fit") for name, ask in {J48: j48, C50: c50}.items() if ask}
        fits = take_turns({name: timed(fit, name) for name in FITS} | ({YDF: timed(ydf)} if ydf else {}) | others)
        predictors = {name: timed(models[name], data, models[name].Probs) for name in (ONE, ORANGE)}
        predictors[SKLEARN] = timed(models[SKLEARN].predict_proba, data.X)
        predictions = take_turns(predictors | ({J48: partial(j48, "predict")} if j48 else {}))
        nodes = {name: models[name].node_count() for name in (ONE, ORANGE)}
        nodes |= {SKLEARN: models[SKLEARN].tree_.node_count, J48: j48("nodes") if j48 else math.nan}
    memory = {name: peak_megabytes(FITS[name], data) for name in FITS} | {"Table": table_megabytes(data)}
    return {"fit": fits, "predict": predictions, "nodes": nodes, "memory": memory}


def fitting_and_predicting(bench):
    results = bench.each(SETS, race)
    if not results:
        return
    fit, predict, nodes, memory = (
        pd.DataFrame({name: result[part] for name, result in results.items()}).T.reindex(
            columns=[*FITS, YDF, C50, J48, "Table"]
        )
        for part in ("fit", "predict", "nodes", "memory")
    )
    fitted, peers = [SKLEARN, YDF, C50, ORANGE, J48], [SKLEARN, ORANGE, J48]
    _write(bench, "fit", fit[[ONE, TWO, *fitted]].map(figures))
    ratios = {peer: fit[peer] / fit[ONE] for peer in fitted} | {f"{SKLEARN}, to 2 threads": fit[SKLEARN] / fit[TWO]}
    _write(bench, "ratios", _with_mean(pd.DataFrame(ratios)))
    milliseconds = (1000 * predict[[ONE]]).map(figures).set_axis(["C4.5, ms"], axis=1)
    _write(bench, "predict", milliseconds.join(_with_mean(predict[peers].div(predict[ONE], axis=0)), how="right"))
    sizes = nodes[[ONE, *peers]].rename(columns={ONE: "C4.5"})
    _write(bench, "nodes", sizes.map(lambda size: "–" if math.isnan(size) else f"{size:,.0f}"))
    _write(bench, "memory", memory[["Table", *FITS]].map(figures))
    bench.write_figure("speed", _chart(fit[[TWO, ONE, *fitted]].dropna(axis=1)))


def _with_mean(ratios):
    return pd.concat([ratios, ratios.apply(gmean).to_frame(MEAN).T]).map(lambda x: "–" if x != x else f"{x:.1f}×")


def _write(bench, name, cells):
    bench.write_table(PAGE, name, cells.fillna("").rename_axis("Set").reset_index().to_dict("records"))


def _chart(seconds):
    figure, panel = plt.subplots(figsize=(9.6, 4), layout="constrained")
    looks = ("#c2410c", "#fdae6b", "#2b6cb0", "#805ad5", "#0e9aa7", "#2f855a", "#555555")
    for name, marker, colour in zip(seconds, "oosPvD^", looks, strict=False):
        panel.plot(seconds[name], seconds.index, marker, color=colour, ms=7, label=name)
    panel.set(xscale="log", xlabel="Seconds to fit (further left is faster)")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.invert_yaxis()
    panel.grid(color="#e5e5e5")
    figure.legend(loc="outside upper center", ncols=len(looks), frameon=False)
    return figure


def stages(data):
    grow = C45Learner("none", n_jobs=1)
    grown = grow(data)
    graftings = {"EBP-p": "none", "EBP-g": "largest", "EBP-a": "any"}
    ways = {name: timed(partial(grown.simplify, grafting=kind, n_jobs=1), data) for name, kind in graftings.items()}
    return take_turns({"Growing": timed(grow, data)} | ways)


def simplifying(bench):
    if results := bench.each(SETS, stages):
        seconds = pd.DataFrame(results).T
        ratios = {
            "EBP-g / growing": seconds["EBP-g"] / seconds["Growing"],
            "EBP-a / EBP-g": seconds["EBP-a"] / seconds["EBP-g"],
        }
        ratios = pd.DataFrame(ratios)
        ratios.loc[MEAN] = ratios.apply(gmean)
        _write(bench, "stages", (1000 * seconds).map(figures).join(ratios.map("{:.2f}".format), how="right"))
