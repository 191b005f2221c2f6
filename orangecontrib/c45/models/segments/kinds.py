"""For each kind of model: its segments, their training figures, and what those would be without the learner's luck.

A learner keeps the tests that look best, so a segment's training rate lies too far from that of the cases around it.
The *sober* rate takes back as much of each step towards the segment as the choice of that step could have won by luck.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from ...common.limits import refuse_past
from ...core.sparse import Matrix
from ...core.trees.tracing import visits_of
from ...core.trees.tree import SUBSETS
from ...exports.rules import MAX_CHARACTERS
from ...nodes.clauses import conjunction
from ...nodes.rule_lists import NamedRules
from ...nodes.scorecards import NamedCard
from .luck import Figures, deviance, lucky_share

#: A leaf with fewer has only the trace of its parent's cases that a searched tree lends to an empty one.
_LEAST_CASES = 1e-5


class Placed(NamedTuple):
    """Some rows in their segments, counted from 0. A row that is divided comes once for each of its `parts`."""

    rows: np.ndarray | slice
    places: np.ndarray
    parts: np.ndarray | None = None


class Segments:
    """A `label` is the index of the class of interest, or None for a number."""

    def __init__(self, term: Any) -> None:
        self.term, self.noun = term, term.NOUN

    @cached_property
    def conditions(self) -> np.ndarray:
        texts, size = list[str](), 0
        for _, clauses in self.term.as_rules():
            texts.append(conjunction(clauses) or ("any other row" if texts else "any row"))
            size += len(texts[-1])
            refuse_past(MAX_CHARACTERS, size, "The conditions are too long. Characters so far", "Prune harder.")
        return np.array(texts, object)

    def numbers_of(self, values: Matrix) -> np.ndarray:
        return self.term.segments_of(values)

    def placed(self, values: Matrix) -> Iterator[Placed]:
        yield Placed(slice(None), self.numbers_of(values) - 1)

    def trained(self, label: int | None) -> tuple[Figures, np.ndarray]:
        """With the sober rates."""
        raise NotImplementedError

    @property
    def unit(self) -> float:
        """That of the figures. It keeps the squares of very large and very small numbers within a float's range."""
        return self.term.target.span or 1

    def _means(self, cases: np.ndarray, means: np.ndarray, deviations: np.ndarray) -> Figures:
        return Figures(cases, means / self.unit, (deviations / self.unit) ** 2)

    def _log_tries(self, cases: Any, n_values: np.ndarray, are_subsets: Any = True) -> np.ndarray:
        """Of the tests among which one was chosen. Close cuts of a number are alike, so only a few count."""
        own = np.where(n_values > 0, np.log(n_values.clip(2)), np.log(np.log2(np.maximum(cases, 4))))
        own = np.where(are_subsets & (n_values > 2), (n_values - 1) * np.log(2), own)
        return own + np.log(len(self.term.domain.attributes) or 1)


class _Leaves(Segments):
    @cached_property
    def _leaves(self) -> np.ndarray:
        order = np.asarray(self.term.tree.preorder())
        return order[self.term.tree.nodes["n_children"][order] == 0]

    def placed(self, values: Matrix) -> Iterator[Placed]:
        """Rows of unknown value are divided as in training, or the figures could not be compared."""
        tree, ends = self.term.tree, self.term.predictor.leaves(values)
        places = np.full(len(tree.nodes), -1)
        places[self._leaves] = np.arange(len(self._leaves))
        divided = np.flatnonzero(ends < 0)
        whole = np.flatnonzero(ends >= 0) if len(divided) else slice(None)
        yield Placed(whole, places.take(ends[whole]))
        for visits in visits_of(tree, values, divided):
            own = places.take(visits["node"])
            last = np.flatnonzero(own >= 0)
            yield Placed(visits["row"][last], own[last], visits["part"][last])

    def trained(self, label: int | None) -> tuple[Figures, np.ndarray]:
        nodes = self.term.tree.nodes
        if label is None:
            figures = self._means(np.array(nodes["weight"]), *self.term._moments)
        else:
            figures = _shares(self.term.tree.counts, label)
        parents = nodes["parent"].clip(0)
        tries = self._log_tries(figures.cases, nodes["n_values"].astype(int), nodes["kind"] == SUBSETS)[parents]
        leaves = figures.at(self._leaves)
        is_empty = leaves.cases < _LEAST_CASES
        leaves.cases[is_empty], leaves.rates[is_empty] = 0, np.nan
        return leaves, _sober(figures, parents, nodes["depth"], tries)[self._leaves]


class _Rules(Segments):
    def trained(self, label: int | None) -> tuple[Figures, np.ndarray]:
        """A list is a tree in which each rule parts the cases that reach it into its own and the rest."""
        counts, listed = self.term.counts, self.term.rule_list
        size, lengths = len(counts), np.diff(listed.starts)
        reaching = counts[::-1].cumsum(axis=0)[::-1]
        figures, owners = _shares(np.vstack([reaching, counts]), label), np.repeat(np.arange(size), lengths)
        tries = np.bincount(owners, self._log_tries(figures.cases[owners], listed.tests["n_values"].astype(int)), size)
        places = np.arange(size)
        parents = np.append((places - 1).clip(0), places)
        sober = _sober(figures, parents, np.append(places, places + 1), tries[parents])[size:]
        # What each condition adds to its rule is not stored. Each after the first is allowed one standard error.
        own = figures.at(places + size)
        reach = np.sqrt((lengths - 1).clip(0) * _variances(own._replace(rates=sober)) / own.cases)
        return own, sober + (figures.rates[:size] - sober).clip(-reach, reach)


class _Bands(Segments):
    def __init__(self, card: NamedCard, fit: Any) -> None:
        self.term, self.noun, self._fit = card, "Segment" if card.bands.are_classes else "Band", fit

    @cached_property
    def conditions(self) -> np.ndarray:
        return np.array(self.term.bands.conditions(), object)

    def numbers_of(self, values: Matrix) -> np.ndarray:
        return self.term.bands.numbers_of(values)

    def trained(self, label: int | None) -> tuple[Figures, np.ndarray]:
        """All bands are drawn towards the whole, by the share of the card's gain that its tests may owe to luck."""
        stored, card = self.term.bands.figures, self.term
        figures = self._means(*stored.T) if label is None else _shares(stored, label)
        whole, measures = figures.pooled(), self._fit.measures
        losses = np.log(measures.get("training_rmse", [])) if label is None else measures.get("training_log_loss", [])
        gains = np.nan_to_num(-2 * whole.cases * np.diff(losses[: self._fit.place + 1]), posinf=1e12).clip(0)
        if not card.blocks or not gains.any():
            return figures, figures.rates
        # A test fits a value for each column of points, which gains 1 by luck even if the test is right.
        tries = self._log_tries(whole.cases, card.formula.tests().n_values).mean() + len(card.base) - 1
        lucky = np.maximum(gains * lucky_share(gains, tries), len(card.base)).sum() / gains.sum()
        if label is None:
            return figures, figures.rates + min(lucky, 1) * (whole.rates - figures.rates)
        scores = logit(_softened(figures))  # Luck adds to the points, which are logarithms of the odds.
        return figures, expit(scores + min(lucky, 1) * (logit(_softened(whole)) - scores))


def segments_of(term: Any, fit: Any) -> Segments:
    if isinstance(term, NamedCard):
        return _Bands(term, fit)
    return _Rules(term) if isinstance(term, NamedRules) else _Leaves(term)


def _shares(counts: np.ndarray, label: Any) -> Figures:
    cases = counts.sum(axis=1)
    return Figures(cases, counts[:, label] / cases)


def _softened(figures: Figures) -> np.ndarray:
    """The rates with half a case more of either kind, so that none is 0 or 1."""
    return (figures.rates * figures.cases + 0.5) / (figures.cases + 1)


def _variances(figures: Figures) -> np.ndarray:
    """Of one case."""
    rates = _softened(figures)
    return rates * (1 - rates) if figures.variances is None else figures.variances


def _sober(nodes: Figures, parents: np.ndarray, depths: np.ndarray, log_tries: np.ndarray) -> np.ndarray:
    """For each node of a tree. The root is its own parent."""
    above = nodes.at(parents)
    steps, others = nodes.rates - above.rates, above.cases - nodes.cases
    if above.variances is None:
        squares = deviance(nodes, Figures(others, (above.rates - steps * nodes.cases / others).clip(0, 1)))
    else:
        # A few far values make a small leaf by luck more often than the normal curve says. These tails are exponential.
        gaps = np.abs(steps) * above.cases / others / np.sqrt(above.variances)
        squares = 2 * (gaps - np.log1p(gaps)) * nodes.cases * others / above.cases
    own = np.nan_to_num(-steps * lucky_share(np.nan_to_num(squares).clip(0), log_tries))
    # A parent's luck lies in the cases that could have been otherwise, of which a nearly pure child has few.
    inherited = np.fmin(_variances(nodes._replace(rates=nodes.rates + own)) / _variances(above), 1)
    order = np.argsort(depths, kind="stable")
    for level in np.split(order, np.flatnonzero(np.diff(depths[order])) + 1)[1:]:
        own[level] += inherited[level] * own[parents[level]]
    return nodes.rates + own if above.variances is not None else (nodes.rates + own).clip(0, 1)
