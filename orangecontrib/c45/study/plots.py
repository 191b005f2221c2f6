"""The figures of the studies, drawn from their summaries. Imported only when one is asked for."""

from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from .learners import percent
from .stability_result import Spread

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c564b", "#7f7f7f")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_GRAFTING_MARKERS = {"p": "o", "g": "s", "a": "^"}
_LINE_STYLES = ("--", ":", "-.")
_GUIDE = "#888888"
_LEGEND_ROWS = 14


def plot_comparison(summary: pd.DataFrame, loss: str) -> Figure:
    tables = summary.groupby("data", sort=False)
    columns = min(len(tables), 3)
    figure, panels = _panels(
        -(-len(tables) // columns), columns, 5.6 if columns == 1 else 3.8, 4 if columns == 1 else 3
    )
    styles, legend = _point_styles(list(summary["method"].unique())), {}
    for panel, (data, part) in zip(panels.flat, tables, strict=False):
        unsized = cycle(_LINE_STYLES)
        for row in part[part["runs"] > 0].itertuples():
            style, height = styles[row.method], getattr(row, loss)
            if np.isnan(row.nodes):  # Not a tree, so it has an error but no size.
                legend[row.method] = panel.axhline(height, color=style["color"], ls=next(unsized), lw=1.2)
            else:
                (legend[row.method],) = panel.plot(row.nodes, height, ls="", ms=7, mec="white", mew=0.6, **style)
        front = part[part["pareto"]].sort_values("nodes")
        ring = {"marker": "o", "ms": 13, "mfc": "none", "mew": 0.8}
        (front_line,) = panel.step(front["nodes"], front[loss], where="post", color=_GUIDE, lw=1, zorder=1, **ring)
        panel.margins(0.08)
        _label(panel, data, "Nodes", loss)
        if part["nodes"].max() > 20 * part["nodes"].min():
            panel.set_xscale("log")
            _plain_log_ticks(panel.xaxis)
    for panel in panels.flat[len(tables) :]:
        panel.remove()
    _add_legend(figure, [*legend.items(), ("Pareto front", front_line)])
    return figure


def plot_sweep(summary: pd.DataFrame) -> Figure:
    tables = summary.groupby("data", sort=False)
    figure, panels = _panels(len(tables), 2, 4, 3)
    legend: dict[str, Any] = {}
    marks = {
        "worse": ("Worse than 25%", {"marker": "x", "color": _COLOURS[1], "ms": 7}),
        "least_error": ("Most accurate", {"marker": "o", "color": _COLOURS[2], "ms": 11}),
        "smallest_safe": ("Smallest safe", {"marker": "s", "color": _COLOURS[6], "ms": 13}),
    }
    for pair, (data, part) in zip(panels, tables, strict=True):
        for panel, measure in zip(pair, ("error", "nodes"), strict=True):
            legend["Mean ± deviation"] = _draw_line(panel, part, "confidence", measure, _COLOURS[0], "o")
            legend["Default, 25%"] = panel.axvline(0.25, color=_GUIDE, ls=":", lw=1)
            for column, (label, style) in marks.items():
                marked = part[part[column]]
                (legend[label],) = panel.plot(marked["confidence"], marked[measure], ls="", mfc="none", **style)
            panel.set_xscale("log")
            panel.xaxis.set_major_formatter(FuncFormatter(lambda factor, _: percent(factor)))
            panel.xaxis.set_minor_formatter(NullFormatter())
            _label(panel, data, "Confidence factor", measure)
    _add_legend(figure, list(legend.items()))
    return figure


def plot_size_curve(summary: pd.DataFrame, loss: str = "error") -> Figure:
    tables = summary.groupby("data", sort=False)
    figure, panels = _panels(len(tables), 2, 4, 3)
    legend = {}
    for pair, (data, part) in zip(panels, tables, strict=True):
        for panel, measure in zip(pair, (loss, "nodes"), strict=True):
            lines = zip(part.groupby("method", sort=False), cycle(_COLOURS), cycle(_MARKERS), strict=False)
            for (method, points), colour, marker in lines:
                legend[method] = _draw_line(panel, points, "size", measure, colour, marker)
            _label(panel, data, "Training rows", measure)
    _add_legend(figure, list(legend.items()))
    return figure


def plot_stability(
    title: str, columns: pd.DataFrame, sizes: tuple[np.ndarray, np.ndarray], column: str, spread: Spread | None
) -> Figure:
    figure, panels = _panels(1, 3 if spread else 2, 3.4, 3.2)
    figure.suptitle(title, parse_math=False)
    uses, leaves, places = panels[0, 0], panels[0, 1], np.arange(len(columns))
    legend = [
        (name, uses.barh(places, columns[key], height, color=colour))
        for name, key, height, colour in (("Used", "used", 0.8, _COLOURS[5]), ("At the root", "at_root", 0.4, "#000"))
    ]
    uses.set_yticks(places, [name if len(name) < 30 else f"{name[:28]}…" for name in columns.index], parse_math=False)
    uses.set(xlabel="Fits", xlim=(0, 1), ylim=(max(len(columns), 1) - 0.4, -0.6))
    uses.xaxis.set_major_formatter(PercentFormatter(1))
    _draw_shares(leaves, "Leaves", *sizes, _COLOURS[0], 0.85)
    leaves.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if spread:
        cuts = panels[0, 2]
        cases = cuts.stairs(spread.cases * spread.fits.max(), spread.edges, fill=True, color="#dddddd")
        bars = _draw_shares(cuts, column, spread.edges, spread.fits, _COLOURS[1], 0.55)
        cuts.xaxis.set_major_locator(MaxNLocator(3 if spread.is_date else 5))
        cuts.xaxis.set_major_formatter(FuncFormatter(lambda value, _: spread.text(value)))
        legend += [("Thresholds", bars), ("Cases", cases)]
    if len(columns):
        _add_legend(figure, legend)
    return figure


def _draw_shares(panel: Axes, name: str, edges: np.ndarray, shares: np.ndarray, colour: str, width: float) -> Any:
    panel.set_xlabel(name, parse_math=False)
    panel.set_ylabel("Fits")
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    return panel.bar((edges[:-1] + edges[1:]) / 2, shares, width * np.diff(edges), color=colour)


def _panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, np.ndarray]:
    size = (columns * width + 1.6, rows * height + 0.2)
    figure, panels = plt.subplots(rows, columns, figsize=size, squeeze=False, layout="constrained")
    for panel in panels.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#eeeeee")
        panel.set_axisbelow(True)
    return figure, panels


def _point_styles(methods: list[str]) -> dict[str, dict[str, Any]]:
    """A colour for each family, such as EBP, and a marker for each kind of grafting."""
    colours: dict[str, str] = {}
    styles, other_markers = {}, cycle(_MARKERS[len(_GRAFTING_MARKERS) :])
    for method in methods:
        family, _, letter = method.rpartition("-")
        if letter not in _GRAFTING_MARKERS:
            family = method
        colour = colours.setdefault(family, _COLOURS[len(colours) % len(_COLOURS)])
        styles[method] = {"color": colour, "marker": _GRAFTING_MARKERS.get(letter) or next(other_markers)}
    return styles


def _draw_line(panel: Axes, points: pd.DataFrame, x: str, measure: str, colour: str, marker: str) -> Any:
    mean, deviation = points[measure], points[f"{measure}_std"]
    panel.fill_between(points[x], (mean - deviation).clip(lower=0), mean + deviation, color=colour, alpha=0.12, lw=0)
    return panel.plot(points[x], mean, color=colour, marker=marker, ms=3.5, lw=1.4)[0]


def _label(panel: Axes, data: str, x_label: str, measure: str) -> None:
    panel.set_title(data, parse_math=False)
    panel.set(xlabel=x_label, ylabel="RMSE" if measure == "rmse" else measure.capitalize())
    if measure == "error":
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    elif measure == "nodes":
        panel.set_ylim(bottom=0)


def _plain_log_ticks(axis: Axis) -> None:
    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
    axis.set_minor_formatter(NullFormatter())


def _add_legend(figure: Figure, entries: list[tuple[str, Any]]) -> None:
    columns = -(-len(entries) // _LEGEND_ROWS)
    figure.set_figwidth(figure.get_figwidth() + 1.4 * (columns - 1))
    names, handles = zip(*entries, strict=True)
    blanks = [" "] * len(names)
    legend = figure.legend(handles, blanks, loc="outside right upper", ncols=columns, frameon=False, fontsize="small")
    # Given at once, a name that starts with an underscore would be dropped, and one with dollars read as a formula.
    for text, name in zip(legend.texts, names, strict=True):
        text.set(text=name, parse_math=False)
