"""Very long, very wide and other odd tables. Parts of speed.py."""

from functools import partial

import contestants
import numpy as np
from measuring import figures, peak_megabytes, table_megabytes, take_turns, timed
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from speed_peers import FITS, J48, ONE, PAGE, SKLEARN, TWO

from orangecontrib.c45.synthetic import quest

FEW, MANY = 500_000, 5_000_000


def many_rows(bench):
    rows = []
    for function, share in ((5, 0.2), (7, 0.1)):
        tables = {size: quest(size, function, class_share=share) for size in (FEW, MANY)}
        contestants.c45_two_threads(tables[FEW])  # Loads the kernels.
        seconds = take_turns({(name, size): timed(FITS[name], tables[size]) for name in (ONE, TWO) for size in tables})
        for name in (ONE, TWO):
            memory = {size: peak_megabytes(FITS[name], data) / table_megabytes(data) for size, data in tables.items()}
            rows.append(
                {
                    "Data": f"QUEST {function}",
                    "Learner": name,
                    f"Seconds, {FEW:,} rows": figures(seconds[name, FEW]),
                    f"{MANY:,} rows": figures(seconds[name, MANY]),
                    "Growth": f"{seconds[name, MANY] / seconds[name, FEW]:.1f}×",
                    "Memory over the table's size": " and ".join(f"{ratio:.2f}" for ratio in memory.values()),
                }
            )
    bench.write_table(PAGE, "scale", rows, text_columns=2)


def table_of(X, y, n_classes):
    columns = [ContinuousVariable(f"x{column}") for column in range(X.shape[1])]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", [f"c{label}" for label in range(n_classes)])), X, y)


def _odd_tables():
    random = np.random.RandomState(0)
    X = random.normal(size=(100, 20_000))
    yield "100 rows × 20,000 columns", table_of(X, 1.0 * (X[:, :3].sum(axis=1) > 0), 2)
    y = random.randint(1000, size=20_000)
    X = random.normal(size=(1000, 10))[y] + random.normal(scale=0.3, size=(len(y), 10))
    yield "1,000 classes, 20,000 rows", table_of(X, 1.0 * y, 1000)


def odd_shapes(bench):
    rows = []
    for title, data in _odd_tables():
        nodes = contestants.c45_two_threads(data).node_count()
        with contestants.j48(data) as j48:
            fits = {name: timed(FITS[name], data) for name in (ONE, TWO, SKLEARN)}
            seconds = take_turns(fits | ({J48: partial(j48, "fit")} if j48 else {}))
        sizes = {"Nodes": f"{nodes:,}", "Memory, MB": figures(peak_megabytes(FITS[TWO], data))}
        rows.append({"Table": title} | {name: figures(least) for name, least in seconds.items()} | sizes)
    bench.write_table(PAGE, "shapes", rows)
