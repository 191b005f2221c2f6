"""Fitting and predicting beside the peers. A part of speed.py."""

from functools import partial

import contestants
import matplotlib.pyplot as plt
import pandas as pd
from measuring import figures, peak_megabytes, take_turns, timed
from scipy.stats import gmean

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
    memory = {name: peak_megabytes(FITS[name], data) for name in (ONE, SKLEARN)}
    return {"fit": fits, "predict": predictions, "memory": memory}


def fitting_and_predicting(bench):
    results = bench.each(SETS, race)
    if not results:
        return
    fit, predict, memory = (
        pd.DataFrame({name: result[part] for name, result in results.items()}).T.reindex(columns=[*FITS, YDF, C50, J48])
        for part in ("fit", "predict", "memory")
    )
    fitted = [SKLEARN, YDF, C50, ORANGE, J48]
    ratios = fit[fitted].div(fit[ONE], axis=0).assign(Memory=memory[ONE] / memory[SKLEARN])
    _write(bench, "fit", fit[[ONE, TWO]].map(figures).join(_with_mean(ratios), how="right"))
    milliseconds = (1000 * predict[[ONE]]).map(figures).set_axis(["C4.5, ms"], axis=1)
    ratios = predict[[SKLEARN, ORANGE, J48]].div(predict[ONE], axis=0)
    _write(bench, "predict", milliseconds.join(_with_mean(ratios), how="right"))
    bench.write_figure("speed", _chart(fit[[TWO, ONE, *fitted]].dropna(axis=1)))


def _with_mean(ratios):
    return pd.concat([ratios, ratios.apply(gmean).to_frame(MEAN).T]).map(lambda x: "–" if x != x else f"{x:.1f}×")


def _write(bench, name, cells):
    bench.write_table(name, cells.fillna("").rename_axis("Set").reset_index().to_dict("records"))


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
