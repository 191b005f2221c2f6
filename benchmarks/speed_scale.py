"""Very long tables. A part of speed.py."""

import contestants
from measuring import figures, peak_megabytes, table_megabytes, take_turns, timed
from speed_peers import FITS, ONE, TWO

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
    bench.write_table("scale", rows, text_columns=2)
