"""An outline's nodes worked out in pandas, by recursion."""

import numpy as np
import pandas as pd


def frame_of(table):
    """Categories are their names. `y` and `w` are the target and the weight."""
    columns = {
        each.name: pd.Series(cells).map(dict(enumerate(each.values))) if each.is_discrete else cells
        for each, cells in zip(table.domain.attributes, table.X.T, strict=True)
    }
    return pd.DataFrame(columns | {"y": table.Y, "w": table.W if table.has_weights() else np.ones(len(table))})


def takes_second(test, frame):
    cells = frame[test["column"]]
    if "threshold" in test:
        first, second = cells <= test["threshold"], cells > test["threshold"]
    else:
        first, second = (cells.isin(names) for names in test["categories"])
    return ~first if test["unknown"] else second


def rows_by_node(outline, frame):
    """In preorder."""
    tests = iter(outline)

    def walk(rows):
        yield rows
        if test := next(tests):
            second = takes_second(test, rows)
            yield from walk(rows[~second])
            yield from walk(rows[second])

    return list(walk(frame))


def class_weights(rows, n_classes):
    return rows.groupby("y").w.sum().reindex(range(n_classes), fill_value=0).to_numpy()
