"""Unknown values, many categories and sparse word counts, beside scikit-learn on one thread. Parts of speed.py."""

from functools import partial

import numpy as np
import scipy.sparse
from contestants import scikit_learn
from measuring import figures, seconds_and_megabytes, take_turns, timed
from Orange.data import DiscreteVariable, Domain, Table
from speed_peers import ONE, PAGE, SKLEARN
from speed_scale import table_of

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.synthetic import quest

WORDS_A_ROW = 40


def with_unknown(data):
    X = np.where(np.random.RandomState(0).rand(*data.X.shape) < 0.3, np.nan, data.X)
    return Table.from_numpy(data.domain, X, data.Y)


def many_categories(n_rows):
    """Each of 1,000 categories has its own effect, beside five numeric columns. The second table is one-hot."""
    random = np.random.RandomState(0)
    codes, numbers = random.randint(1000, size=n_rows), random.normal(size=(n_rows, 5))
    y = 1.0 * (random.normal(size=1000)[codes] + (numbers[:, :2].sum(axis=1) + random.normal(size=n_rows)) / 2 > 0)
    plain, column = table_of(numbers, y, 2).domain, DiscreteVariable("kind", [f"k{code}" for code in range(1000)])
    table = Table.from_numpy(Domain([column, *plain.attributes], plain.class_var), np.column_stack([codes, numbers]), y)
    one_hot = scipy.sparse.csr_matrix((np.ones(n_rows), (np.arange(n_rows), codes)))
    return table, table_of(scipy.sparse.hstack([one_hot, numbers], "csc"), y, 2)


def word_counts(n_rows, n_words):
    """Words are as frequent as Zipf's law has them, and a tenth of them bear on the class."""
    random, chances = np.random.RandomState(0), 1 / (np.arange(n_words) + 10)
    words = random.choice(n_words, n_rows * WORDS_A_ROW, p=chances / chances.sum())
    X = scipy.sparse.csr_matrix(
        (np.ones(len(words)), (np.arange(n_rows).repeat(WORDS_A_ROW), words)), (n_rows, n_words)
    )
    score = X @ (random.normal(size=n_words) * (random.rand(n_words) < 0.1))
    return table_of(X, 1.0 * (score + random.normal(scale=score.std() / 2, size=n_rows) > np.median(score)), 2)


def _kinds(bench):
    """A title, C4.5's options and table, and scikit-learn's table."""
    for name in ("quest5", *bench.present(("adult", "letter"))):
        data = with_unknown(quest(100_000, 5, class_share=0.2) if name == "quest5" else bench.load(name))
        yield f"{name} with 30% unknown", {}, data, data
    yield "1,000 categories and binary tests, 50,000 rows", {"splits": "binary"}, *many_categories(50_000)
    data = word_counts(8_000, 20_000)
    yield "Word counts, 8,000 rows × 20,000 words", {}, data, data


def three_kinds(bench):
    rows = []
    for title, options, ours, theirs in _kinds(bench):
        learner = C45Learner(n_jobs=1, **options)
        model, peer = learner(ours), scikit_learn(theirs)
        model(ours)  # Compiling must be over before the clock runs.
        seconds = take_turns({ONE: timed(learner, ours), SKLEARN: timed(scikit_learn, theirs)})
        by_rows = theirs.X.tocsr() if theirs.is_sparse() else theirs.X
        predicting = take_turns({ONE: timed(model, ours, model.Probs), SKLEARN: timed(peer.predict_proba, by_rows)})
        ratios = {"Speed of fitting": seconds, "Speed of predicting": predicting}
        ratios = {name: f"{times[SKLEARN] / times[ONE]:.2f}×" for name, times in ratios.items()}
        rows.append({"Table": title} | {name: figures(least) for name, least in seconds.items()} | ratios)
    bench.write_table(PAGE, "kinds", rows)


def _fit_and_predict(learner, data):
    return learner(data)(data)


def sparse_tables(bench):
    rows, smaller = [], word_counts(8_000, 20_000)
    runs = [(learner, smaller) for learner in (C45Learner(), CompactTreeLearner(), C45RulesLearner())]
    for learner, data in (*runs, (C45Learner(), word_counts(20_000, 50_000))):
        seconds, megabytes = seconds_and_megabytes(partial(_fit_and_predict, learner), data)
        size = "{:,} × {:,}".format(*data.X.shape)
        rows.append({"Learner": learner.name, "Table": size, "Seconds": figures(seconds), "MB": figures(megabytes)})
        print(f"  {rows[-1]}", flush=True)
    bench.write_table(PAGE, "sparse", rows, text_columns=2)
