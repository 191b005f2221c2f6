"""Simulates how far `segments` can be trusted, and times it.

A table stands for a population, from which training rows and later rows are drawn with replacement. So the true rate
of every segment is known, and nothing has changed unless the simulation changes it.
"""

import time

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from workbench import run_command

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner, ScorecardLearner
from orangecontrib.c45.common.data_warnings import collected
from orangecontrib.c45.synthetic import quest

#: The sizes are fixed, and larger than weak signals can fill, so that the models keep lucky tests.
LEARNERS = {
    "C4.5": C45Learner(n_jobs=1),
    "Compact tree": CompactTreeLearner(8, n_jobs=1),
    "Rule list": C45RulesLearner(smoothing=None, n_jobs=1),
    "Scorecard": ScorecardLearner(8, n_jobs=1),
}
#: For each population, as many fits as are quick, and so many later tables among them.
MODELS, RUNS = {"C4.5": 60, "Compact tree": 12, "Rule list": 6, "Scorecard": 12}, 180
#: The luck of a segment's training rate decides most of whether a change is marked, so that takes many fits.
CHANGED_MODELS = 60


def population(kind, n_rows=40_000):
    """Of ten columns three matter, in "steps" or "weakly", or for a "number". In "noise" none does."""
    random = np.random.default_rng(0)
    x = np.hstack([random.random((n_rows, 7)), random.integers(4, size=(n_rows, 3))])
    columns = [ContinuousVariable(f"x{at}") for at in range(7)]
    columns += [DiscreteVariable(f"grade{at}", list("ABCD")) for at in range(3)]
    score = 1.5 * x[:, 0] + x[:, 1] + 0.3 * x[:, 7]
    if kind == "number":
        return Table.from_numpy(Domain(columns, ContinuousVariable("y")), x, random.gamma(2, 1 + score))
    steps = np.where(
        x[:, 0] > 0.4, np.where(x[:, 1] > 0.5, 0.8, 0.6), np.take([0.05, 0.2, 0.6, 0.7], x[:, 7].astype(int))
    )
    risks = {"steps": steps, "weakly": 1 / (1 + np.exp(3 - score)), "noise": 0.4}[kind]
    x[random.random(n_rows) < 0.1 * (kind == "weakly"), 0] = np.nan
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", ["good", "bad"])), x, random.random(n_rows) < risks)


def drawn(data, n_rows, random):
    return data[random.integers(len(data), size=n_rows)]


def unchanged(learner, data, n_models, n_draws, seed=0):
    """The shares of intervals that cover, and of runs with a mark: with the target, and without it."""
    random, covered, marked = np.random.default_rng(seed + 1), [], []
    for _ in range(n_models):
        model = learner(drawn(data, 1000, random))
        truth = model.segments(data).rate
        for _ in range(n_draws):
            table = model.segments(later := drawn(data, 2000, random))
            covered.extend(((table.low <= truth) & (truth <= table.high))[table.low.notna()])
            marked.append((table.differs.any(), model.segments(later.X).differs.any()))
    return np.mean(covered), *np.mean(marked, axis=0)


def changed(learner, n_trained, n_models, n_draws):
    """How often the safest large segment, whose true rate is 5%, is marked when 300 of its cases have 15%.

    There follow the means of that segment's true rate and of its training cases.
    """
    if isinstance(learner, CompactTreeLearner | C45RulesLearner):  # Else they would not part 5% from 20%.
        size = {"max_leaves": 5} if isinstance(learner, CompactTreeLearner) else {}
        learner = type(learner)(**learner.params | size | {"class_weight": {"bad": 8}})
    data, random, marked, truths = population("steps"), np.random.default_rng(2), [], []
    for _ in range(n_models):
        model = learner(drawn(data, n_trained, random))
        truth = model.segments(data, "bad")
        place = truth.rate.where(truth.cases > len(data) / 25).idxmin()
        if not 0.04 < truth.rate[place] < 0.06:  # This model has no such segment.
            continue
        truths.append((truth.rate[place], truth.train_cases[place]))
        is_inside = model._segments.numbers_of(model._explained_values(data)) == place + 1
        for _ in range(n_draws):
            rows = [random.choice(np.flatnonzero(is_inside == side), size) for side, size in ((1, 300), (0, 2700))]
            x, y = data.X[np.concatenate(rows)], np.append(random.random(300) < 0.15, data.Y[rows[1]])
            marked.append(model.segments(Table.from_numpy(data.domain, x, y), "bad").differs[place])
    return np.mean(marked), *np.mean(truths, axis=0)


def plainly_changed(learner, n_models, n_draws):
    """The same with the learner's defaults, where 300 of 3,000 cases lie far below the rest, in training and later."""
    domain, random, is_safe = population("steps", 1).domain, np.random.default_rng(3), np.arange(3000) < 300

    def table(risk):
        x = np.hstack([random.random((3000, 7)), random.integers(4, size=(3000, 3))])
        x[:, 0] = np.where(is_safe, 0.1 * x[:, 0], 0.1 + 0.9 * x[:, 0])
        risks = np.where(is_safe, risk, np.where(x[:, 1] > 0.5, 0.8, 0.55))
        return Table.from_numpy(domain, x, random.random(3000) < risks)

    models = (type(learner)(n_jobs=1)(table(0.05)) for _ in range(n_models))
    checks = (model.segments(table(0.15), "bad") for model in models for _ in range(n_draws))
    return np.mean([each.differs[each.train_rate < 0.1].any() for each in checks])


def honesty(bench):
    """A training set is lucky or not for all its draws, so only the mean over all of a kind's models is steady."""
    tables = [population(kind) for kind in ("steps", "weakly", "noise", "number")]
    tables += map(bench.load, bench.present(["adult"]))
    titles, rows = ("Intervals that cover", "Runs with a mark", "Without the target"), []
    for title, learner in LEARNERS.items():
        fitting, n_models = [data for data in tables if not learner.incompatibility_reason(data.domain)], MODELS[title]
        results = [unchanged(learner, data, n_models, RUNS // n_models, seed) for seed, data in enumerate(fitting)]
        shares = dict(zip(titles, map("{:.1%}".format, np.mean(results, axis=0)), strict=True))
        rows.append({"Model": title, "Fits": n_models * len(fitting)} | shares)
    bench.write_table("segments-unchanged", rows)


def power(bench):
    rows = [{"Model": title} for title in LEARNERS]
    for row, learner in zip(rows, LEARNERS.values(), strict=True):
        row["Plain, trained on 3,000"] = f"{plainly_changed(learner, CHANGED_MODELS, 10):.0%}"
        for n_trained in (3000, 6000):
            marked, truth, cases = changed(learner, n_trained, CHANGED_MODELS, 10)
            row[f"Hard, on {n_trained:,}"] = f"{marked:.0%}, from {truth:.1%} of {cases:.0f}"
    bench.write_table("segments-changed", rows)


def processor_seconds(work, data, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(data)
        times.append(time.process_time() - start)
    return min(times)


def speed(bench):
    """The later rows are in the model's own domain, where predicting is quickest."""
    training, later = quest(5000, 7), quest(1_000_000, 7, random_state=1)
    later = Table.from_numpy(training.domain, later.X, later.Y)
    blanks = np.random.default_rng(0).random(later.X.shape) < 0.1
    cases = [(title, learner(training), later) for title, learner in LEARNERS.items()]
    cases += [
        (
            "C4.5, a tenth unknown",
            cases[0][1],
            Table.from_numpy(later.domain, np.where(blanks, np.nan, later.X), later.Y),
        )
    ]
    rows = []
    for title, model, data in cases:
        predicting, checking = processor_seconds(model, data), processor_seconds(model.segments, data)
        rows.append(
            {"Model": title, "Predicting, ms": f"{1000 * predicting:.0f}", "Ratio": f"{checking / predicting:.1f}"}
        )
    bench.write_table("segments-speed", rows)


if __name__ == "__main__":
    with collected():  # Draws share some rows, of which `segments` warns.
        run_command(__doc__, {"unchanged": honesty, "changed": power, "speed": speed})
