"""A leaf's estimate worked out: the method's formula, and the same with one node's numbers."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from ..common.wording import listed
from ..core.c45_pruning.estimates import error_based
from ..core.cases import Sample
from ..learners.c45.stages import costs_of_classes, simplifying_factors
from ..nodes.trees import Node
from .replay import Replay, Step

#: The most terms of a sum that are written out.
_MOST_TERMS = 4
#: Each symbol's value, and the words that follow it.
Symbols = dict[str, tuple[float, str]]


class Working(NamedTuple):
    #: What each symbol stands for.
    given: str
    formula: str
    #: The formula with the node's numbers, which are rounded.
    arithmetic: str
    value: float

    @property
    def equation(self) -> str:
        result = f"{self.value:,.2f}" if self.value >= 0.1 else f"{self.value:.3g}"
        sides = [self.formula, self.arithmetic, result] if " " in self.formula else [self.formula, result]
        return " = ".join(sides)


class _Leaf(NamedTuple):
    """What a method's estimate is given, and the option that its parameters were made from."""

    counts: np.ndarray
    label: int
    parameters: np.ndarray
    setting: float
    classes: Sequence[str]

    def cases(self) -> Symbols:
        return {"N": (self.counts.sum(), "cases")}

    def errors(self) -> Symbols:
        return {"e": (max(self.counts.sum() - self.counts[self.label], 0), "errors")}


class _Totals(NamedTuple):
    """All that the methods' parameters ask of the growing cases, which a stored model no longer has."""

    sizes: np.ndarray

    def class_weights(self) -> np.ndarray:
        return self.sizes

    def weight(self) -> float:
        return float(self.sizes.sum())

    def classes_present(self) -> int:
        return int(np.count_nonzero(self.sizes))


def working(replay: Replay, node: Node, step: Step | None) -> Working | None:
    """Of the node as a leaf: at a step, or without one as it stands. None where there is no formula or no numbers."""
    fit, options = replay.model._fit, replay.model.options
    method, counts, label = options.method, node.counts, node.label
    if step and fit.record:
        counts, label = fit.record.counts[step.number - 1], int(fit.record.decisions["label"][step.number - 1])
    sizes = fit.tree.counts[0]
    classes = replay.model.named_tree.classes[: len(sizes)]
    if options.pruning == "rep" and step:  # Only their errors are recorded, and not the held-out cases.
        symbols = {"e": (step.as_leaf, f"held-out cases that get here and are not {listed([classes[label]])}")}
        return _worked("e", symbols, step.as_leaf)
    if not (method.estimate and options.pruning in _FORMULAS and counts.sum() > 0):
        return None
    if (factors := simplifying_factors(options, classes, sizes)) is not None:
        counts, sizes = counts * factors, sizes * factors
    costs = costs_of_classes(options, classes, sizes > 0)
    setting = fit.tuning.chosen if fit.tuning else options.setting
    parameters = method.parameters(setting if costs is None else costs, cast(Sample, _Totals(sizes)))
    formula, symbols = _FORMULAS[str(options.pruning)](_Leaf(counts, label, parameters, setting, classes))
    if factors is not None:
        for name, (value, words) in symbols.items():
            symbols[name] = value, f"weighted {words}" if words.startswith(("cases", "errors")) else words
    return _worked(formula, symbols, method.estimate(counts, label, parameters) + 0.5 * method.top_down)


def _worked(formula: str, symbols: Symbols, value: float) -> Working:
    given = "; ".join(f"{name} = {_figure(number)} {words}" for name, (number, words) in symbols.items())
    arithmetic = re.sub("[A-Za-zα]+", lambda name: _figure(symbols[name[0]][0]), formula)
    return Working(given, formula, re.sub(r"(?<= )-\S+", r"(\g<0>)", arithmetic), value)


def _figure(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".") if value >= 5 else f"{round(value, 9):.4g}"


def _some(terms: list[str], sign: str) -> str:
    return sign.join(terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 1], "…", terms[-1]])


def _error_based(leaf: _Leaf) -> tuple[str, Symbols]:
    """The branches of `estimates.error_based`."""
    symbols = leaf.cases() | leaf.errors()
    cases, errors = symbols["N"][0], symbols["e"][0]
    if errors < 1e-6:
        return "N × (1 − CF^(1/N))", symbols | {"CF": (leaf.setting, "(the confidence factor)")}
    if errors < 0.9999:
        none, one = (error_based(np.array([cases - wrong, wrong]), 0, leaf.parameters) for wrong in (0, 1))
        ends = {"a": (none, "(their estimate with no errors)"), "b": (one, "(with one error)")}
        return "a + e × (b − a)", symbols | ends
    if errors + 0.5 >= cases * (1 - 1e-10):
        return "e + 0.67 × (N − e)", symbols
    symbols["f"] = errors + 0.5, "(that is, e + 0.5)"
    symbols["z"] = math.sqrt(leaf.parameters[1]), f"(the normal deviate for a confidence of {100 * leaf.setting:g}%)"
    return "N × (f + z²/2 + z × √(f × (1 − f/N) + z²/4)) / (N + z²)", symbols


def _minimum_error(leaf: _Leaf) -> tuple[str, Symbols]:
    extra, m = leaf.parameters[:-1], leaf.parameters[-1]
    best = int((leaf.counts + extra).argmax())
    return "N × (N − n + m × (1 − p)) / (N + m)", leaf.cases() | {
        "n": (leaf.counts[best], f"of them are {listed([leaf.classes[best]])}"),
        "p": (extra[best] / m if m else 0, "(that class's share at the root)"),
        "m": (m, "added cases"),
    }


def _pessimistic(leaf: _Leaf) -> tuple[str, Symbols]:
    return "e + 0.5", leaf.errors()


def _cost_complexity(leaf: _Leaf) -> tuple[str, Symbols]:
    if not leaf.setting:
        return "e", {"e": (leaf.errors()["e"][0], "errors, and alpha is 0")}
    charge = {
        "α": (leaf.setting, "(the price of a leaf)"),
        "W": (leaf.parameters[0] / leaf.setting, "cases at the root"),
    }
    return "e + α × W", leaf.errors() | charge


def _description_length(leaf: _Leaf) -> tuple[str, Symbols]:
    def bits(count: float, start: float) -> float:
        return (math.lgamma(count + start) - math.lgamma(start)) / math.log(2)

    cases, half, counts = leaf.counts.sum(), leaf.parameters[0], leaf.counts[leaf.counts > 0]
    whole = f"N = {_figure(cases)} cases and C = {2 * half:g} classes"
    each = _some(list(map(_figure, counts)), " and ")
    spared = sum(bits(count, 0.5) for count in counts)
    return "1 + A − B", {
        "A": (bits(cases, half), f"bits (log₂ Γ(N + C/2)/Γ(C/2), for {whole})"),
        "B": (spared, f"bits (the sum of log₂ Γ(n + ½)/Γ(½), for the classes' n = {each})"),
    }


def _k_norm(leaf: _Leaf) -> tuple[str, Symbols]:
    k, wrong, right = leaf.parameters
    symbols = leaf.cases() | leaf.errors()
    symbols["a"] = symbols["e"][0] + wrong, f"(that is, e + {wrong:g})"
    symbols["b"] = symbols["N"][0] + wrong + right, f"(that is, N + {_figure(wrong + right)})"
    factors = ["a/b", *(f"(a + {step})/(b + {step})" for step in range(1, int(k)))]
    return f"N × {_some(factors, ' × ')}", symbols


def _expected_cost(leaf: _Leaf) -> tuple[str, Symbols]:
    costs = leaf.parameters[:-1].reshape(-1, len(leaf.counts))[leaf.label]
    terms = [
        f"({_figure(count)} + 1) × {_figure(cost)}" for count, cost in zip(leaf.counts, costs, strict=True) if cost
    ]
    meaning = f"each class's cases + 1, times the cost of taking it for {listed([leaf.classes[leaf.label]])}"
    return "N × S / (N + C)", leaf.cases() | {
        "C": (leaf.parameters[-1], "classes"),
        "S": ((leaf.counts + 1) @ costs, f"= {_some(terms, ' + ') or 0} ({meaning})"),
    }


_FORMULAS: dict[object, Callable[[_Leaf], tuple[str, Symbols]]] = {
    "ebp": _error_based,
    "mep": _minimum_error,
    "pep": _pessimistic,
    "ccp": _cost_complexity,
    "mdl": _description_length,
    "knorm": _k_norm,
    "cost": _expected_cost,
}
