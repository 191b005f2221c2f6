"""What a learner's refits have in common, in tables and in words."""

import math
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ..common.wording import leaves_text, listed, one_line
from .agreement import Answers, Pairs
from .folds import Dataset, Design
from .result import Readable, one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Two numbers agree if they differ by at most this many of the target's standard deviations.
_NEAR = 0.25
#: By the least agreement beyond chance.
_VERDICTS = {
    0.8: "The predictions are steady: another sample would give much the same.",
    0.5: "The predictions are only fairly steady, so do not rely on one fit's details.",
    -math.inf: "Do not rely on one fit: much of what it predicts is the luck of the sample.",
}
_BINS = 40
_COLUMNS_SHOWN = 10


class Refit(NamedTuple):
    """All that a worker sends back."""

    #: Each tested column's distinct thresholds, if it has any.
    thresholds: dict[str, np.ndarray]
    roots: list[str]
    #: The columns whose thresholds are left out, because preprocessing has changed their values.
    computed: list[str]
    #: For each of the data's features, whether preprocessing left a column of that name.
    offered: np.ndarray
    nodes: int
    leaves: int
    one_answer: bool
    answers: Answers
    told: list[str]


class Spread(NamedTuple):
    """A column in bins: the share of the fits with a threshold in each, and its cases, as a share of the fullest's."""

    edges: np.ndarray
    fits: np.ndarray
    cases: np.ndarray
    is_date: bool

    def text(self, value: float) -> str:
        return str(np.datetime64(int(value), "s"))[:10] if self.is_date else f"{value:,.10g}"


class Stability(Readable):
    """The result of `stability`.

    :ivar columns: By name, the share of the fits in which a column is `used`, and `at_root`.
    :ivar thresholds: A row for each `fit`, `column` and `threshold`.
    :ivar fits: Each `fit`'s `leaves` and `nodes`, and whether it has `one_answer` for all its rows.
    :ivar agreement: How often two fits agree on a row that neither was fitted on, or NaN if there is no such row.
    :ivar tolerance: How far apart two numbers may be and still agree.
    :ivar chance: The agreement if the same predictions were dealt to the rows at random.
    :ivar classes: By class, how often it is `predicted`, and the `agreement` of another fit then. None for a number.
    """

    def __init__(self, name: str, design: Design, share: float, fits: dict[int, Refit], warnings: list[str]) -> None:
        (data,) = design.datasets
        self._name, self.share, self.groups, self.warnings = name, share, design.groups, warnings
        self.columns = _column_shares(list(fits.values()), data)
        sizes = [(at, fit.leaves, fit.nodes, fit.one_answer) for at, fit in fits.items()]
        self.fits = pd.DataFrame(sizes, columns=["fit", "leaves", "nodes", "one_answer"])
        cuts = [(at, name, cut) for at, fit in fits.items() for name, own in fit.thresholds.items() for cut in own]
        self.thresholds = pd.DataFrame(cuts, columns=["fit", "column", "threshold"])
        self.thresholds = self.thresholds.astype({"fit": int, "threshold": float})
        self._spreads = {name: _spread(data, name, own, len(fits)) for name, own in self.thresholds.groupby("column")}

        self.tolerance, self._unit = 0.0, " seconds" * data.target.is_time
        if not data.classes:
            targets = data.table.Y[data.sample.rows]
            span = np.ptp(targets) or 1  # The squares could overflow.
            variance = np.cov((targets - targets[0]) / span, aweights=data.sample.weights, ddof=0)
            self.tolerance = float(_NEAR * span * math.sqrt(variance))
        pairs = Pairs([fit.answers for fit in fits.values()], data.sample.weights, self.tolerance)
        self.agreement, self.chance, self.classes = pairs.agreement(), pairs.chance(), None
        if data.classes:
            classes = pd.DataFrame(pairs.by_class(len(data.classes)), pd.Index(data.classes, name="class"))
            self.classes = classes.iloc[np.unique(data.sample.labels)]

    @property
    def beyond_chance(self) -> float:
        """Kappa: 0 if the fits agree as often as by chance, and 1 if always. NaN if chance alone makes them agree."""
        return math.nan if math.isclose(self.chance, 1) else (self.agreement - self.chance) / (1 - self.chance)

    @property
    def verdict(self) -> str:
        """How far to trust one fit, in plain words."""
        return " ".join([*self._about_predictions(), *self._about_models()])

    def _about_predictions(self) -> list[str]:
        if math.isnan(self.agreement):
            return ["No row was left out by two fits, so their agreement is unknown. Use more repeats."]
        if math.isnan(self.beyond_chance):
            alike = "much the same number" if self.classes is None else "the same class"
            told = [f"The fits agree only because they give all the rows that they left out {alike}."]
        else:
            near = f", to within {self.tolerance:.3g}{self._unit}," * (self.classes is None)
            told = [
                next(text for least, text in _VERDICTS.items() if self.beyond_chance >= least),
                f"Two fits agree{near} on {percent_of(self.agreement)} of the rows that neither was fitted on, "
                f"where chance alone gives {percent_of(self.chance)}.",
            ]
        if self.classes is not None:
            shares = self.classes["agreement"]
            if shares.count() > 1:
                name, share = listed([shares.idxmin()]), percent_of(shares.min())
                told.append(f"When one predicts {name}, the other does so {share} of the time.")
            if never := list(shares.index[shares.isna()]):
                told.append(f"None of these rows is predicted as {listed(never)}.")
        return told

    def _about_models(self) -> list[str]:
        least, most, roots = int(self.fits["leaves"].min()), int(self.fits["leaves"].max()), self.columns["at_root"]
        sizes = f"The fits have {f'{least:,} to ' * (least < most)}{leaves_text(most)}"
        if blind := self.fits["one_answer"].mean():
            sizes += f", and {percent_of(blind)} of them give every row one answer"
        if not roots.any():
            return [f"{sizes}."]
        return [f"{sizes}.", f"The commonest root is {listed([roots.idxmax()])}, in {percent_of(roots.max())} of them."]

    @property
    def _title(self) -> str:
        return f"{one_line(self._name)}: {len(self.fits):,} fits, each on {100 * self.share:g}% of the data"

    def _used(self) -> pd.DataFrame:
        return self.columns[self.columns["used"] > 0]

    def _parts(self) -> tuple[str, list[tuple[str, pd.DataFrame]], list[str]]:
        used = self._used()
        shown = used.head(_COLUMNS_SHOWN).map(percent_of).rename(one_line).rename(columns={"at_root": "at root"})
        heading = "Columns" if len(used) == len(shown) else f"The {len(shown)} most used of {len(used):,} columns"
        remarks = [self.verdict, *(f"Warning: {message}" for message in self.warnings)]
        return self._title, [(heading, shown.reset_index())] * bool(len(used)), remarks

    def plot(self, column: str | None = None) -> "Figure":
        """The most used columns, the fits' sizes, and the thresholds of `column`, or of the first that has any."""
        from .plots import plot_stability

        cut = [name for name in self.columns.index if name in self._spreads]
        if column is not None and not cut:
            raise ValueError("No fit has a threshold, so leave column out.")
        column = next(iter(cut), "") if column is None else one_of("column", column, cut)
        columns = self._used().head(_COLUMNS_SHOWN)
        return plot_stability(self._title, columns, self._size_shares(), column, self._spreads.get(column))

    def _size_shares(self) -> tuple[np.ndarray, np.ndarray]:
        """Bins of the number of leaves, and the share of the fits in each."""
        leaves = self.fits["leaves"].to_numpy()
        edges = _edges(leaves.min(), leaves.max(), is_whole=True)
        return edges, np.histogram(leaves, edges)[0] / len(leaves)


def _column_shares(fits: list[Refit], data: Dataset) -> pd.DataFrame:
    used = Counter(name for fit in fits for name in fit.thresholds)
    roots = Counter(name for fit in fits for name in fit.roots)
    offered = np.flatnonzero(np.any([fit.offered for fit in fits], axis=0))
    names = dict.fromkeys([*(data.table.domain.attributes[at].name for at in offered), *used])
    ordered = sorted(names, key=lambda name: (-used[name], -roots[name]))
    counts = {"used": [used[name] for name in ordered], "at_root": [roots[name] for name in ordered]}
    return pd.DataFrame(counts, pd.Index(ordered, name="column")) / len(fits)


def _spread(data: Dataset, name: str, cuts: pd.DataFrame, n_fits: int) -> Spread:
    values, thresholds = data.table.get_column(name)[data.sample.rows].astype(float), cuts["threshold"].to_numpy()
    known = np.isfinite(values)
    values, weights = values[known], data.sample.weights[known]
    # A few far values would squeeze all the others into one bin.
    low, high = np.quantile(values, [0.01, 0.99], method="nearest") if len(values) else thresholds[[0, 0]]
    edges = _edges(min(low, thresholds.min()), max(high, thresholds.max()), bool(np.all(values == np.rint(values))))
    bins = np.searchsorted(edges[1:-1], thresholds)
    fits = np.bincount(np.unique([cuts["fit"].to_numpy(), bins], axis=1)[1], minlength=len(edges) - 1) / n_fits
    cases = np.histogram(values, edges, weights=weights)[0]
    return Spread(edges, fits, cases / (cases.max() or 1), bool(getattr(data.table.domain[name], "have_date", False)))


def _edges(low: float, high: float, is_whole: bool) -> np.ndarray:
    if not is_whole and low < high:
        return np.linspace(low, high, _BINS + 1)
    # Each bin holds equally many whole numbers, or else the bars would look like a comb.
    low, high = np.floor(low), np.ceil(high)
    step = np.ceil((high - low + 1) / _BINS)
    return low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)


def percent_of(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{min(max(share, 0.01), 0.99) if 1e-9 < share < 1 - 1e-9 else share:.0%}"
