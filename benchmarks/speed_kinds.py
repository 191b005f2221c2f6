"""Unknown values, many categories and sparse word counts, beside scikit-learn on one thread. A part of speed.py."""

import numpy as np
import scipy.sparse
from contestants import scikit_learn
from measuring import figures, take_turns, timed
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from speed_peers import ONE, SKLEARN

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.synthetic import quest

WORDS_A_ROW = 40


def table_of(X, y, n_classes):
    columns = [ContinuousVariable(f"x{column}") for column in range(X.shape[1])]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", [f"c{label}" for label in range(n_classes)])), X, y)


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
    bench.write_table("kinds", rows)
