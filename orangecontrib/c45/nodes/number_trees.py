"""A tree for a number with its names, and the words and colours for what its leaves predict."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Domain, Variable

from ..common.wording import counted
from ..core.trees.answers import Answers
from ..core.trees.moments import N_BINS, Moments, Range
from ..core.trees.tree import Tree
from .conditions import shows_time
from .targets import Bar, Target, color_along
from .trees import NamedTree, Node

#: From the least values to the greatest. They differ in hue and in lightness, and suit a dark background too.
_RAMP = np.array([(59, 110, 214), (43, 179, 176), (142, 201, 73), (245, 190, 40)])
_DURATIONS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_MOST_DECIMALS, _DIGITS = 6, 4


class NumberTarget(Target):
    is_number = True
    headings = "Spread", "Deviation"

    def __init__(self, variable: ContinuousVariable, bounds: Range) -> None:
        self.variable, self.name, self.classes, self.range = variable, variable.name, (), bounds
        self.span = bounds.span
        self._is_moment = shows_time(variable)
        # A mean needs more decimals than the values have, if those are few steps apart.
        needed = math.ceil(2 - math.log10(bounds.span or abs(bounds.low) or 1))
        is_set = variable.format_str != "%g"
        self._decimals = max(needed - 1, variable.number_of_decimals) if is_set else max(needed + 1, 0)
        size = max(-bounds.low, bounds.high)
        self._scientific = needed > _MOST_DECIMALS or size >= 1e15
        # The digits that all the values share tell none of them apart.
        self._digits = _DIGITS + (max(int(math.log10(size / bounds.span)), 0) if bounds.span else 0)

    @cached_property
    def colors(self) -> list[list[int]]:
        """Of the histogram's bins."""
        return [color_along(_RAMP, share) for share in np.linspace(0, 1, N_BINS)]

    def legend(self) -> list[tuple[str, list[int]]]:
        values = dict.fromkeys(np.linspace(*self.range, 3).tolist())
        return [(self.answer(value), self.color_of(value)) for value in values]

    def color_of(self, label: Any, share: float | None = None) -> list[int]:
        return color_along(_RAMP, float(self.range.shares(label)))

    def bars(self, counts: np.ndarray, thinnest: float) -> list[Bar]:
        """A histogram. Even a single case shows."""
        heights = (counts / (counts.max() or 1)).clip(0.12)
        return [Bar(at / N_BINS, 0.9 / N_BINS, heights[at], self.colors[at]) for at in np.flatnonzero(counts)]

    def answer(self, label: Any) -> str:
        return self.variable.repr_val(round(label)) if self._is_moment else self._figure(label, self._digits)

    def _figure(self, number: float, digits: int) -> str:
        return f"{number:.{digits}g}" if self._scientific else f"{number:z.{self._decimals}f}"

    def output_name(self, column: int) -> str:
        return f"the predicted {self.name}"

    def output_text(self, output: float) -> str:
        return self.answer(output)

    def distance(self, amount: float) -> str:
        """A difference between two values, which for dates is a duration."""
        unit, size = self.unit_for(amount)
        return counted(round(amount / size, 1), unit) if unit else self._figure(amount, _DIGITS)

    def unit_for(self, amount: float) -> tuple[str, int]:
        fitting = (unit for unit in _DURATIONS.items() if abs(amount) >= unit[1])
        return next(fitting, ("second", 1)) if self._is_moment else ("", 1)

    @property
    def unit_of_points(self) -> tuple[str, int]:
        return self.unit_for(self.span / 10)

    def tally(self, leaf: Any) -> str:
        return self.evidence([leaf])

    def confidence(self, leaf: Any, noun: str) -> str:
        return f"deviation {self.distance(leaf.deviation)}"

    def evidence(self, leaves: Sequence[Any], decimals: int = 0) -> str:
        cases = counted(sum(leaf.weight for leaf in leaves), "case")
        return f"{cases}, {self.confidence(leaves[0], '')}" if leaves[0].has_cases else cases

    def support(self, leaf: Any, label: Any, where: str) -> str:
        cases, mean = counted(round(leaf.weight, 1), "training case"), self.answer(leaf.mean)
        facts = (
            f"The mean of the {cases} {where} is {mean}, with a standard deviation of {self.distance(leaf.deviation)}."
        )
        return facts + " The prediction is drawn from there towards other nodes." * (mean != self.answer(label))

    def variable_named(self, name: str) -> Variable:
        if self._is_moment:
            return self.variable.copy(compute_value=None, name=name)
        return ContinuousVariable(name, None if self._scientific else self._decimals)

    def columns(self, leaves: Sequence[Any]) -> dict[Variable, list[float]]:
        return {
            self.variable_named("Prediction"): [leaf.label for leaf in leaves],
            ContinuousVariable("Cases"): [leaf.weight for leaf in leaves],
            self.variable_named("Mean"): [leaf.mean for leaf in leaves],
            ContinuousVariable("Deviation"): [leaf.deviation for leaf in leaves],
        }

    def tint(self, leaf: Any) -> tuple[list[int], float]:
        return self.color_of(leaf.label), 0.7


class NamedNumberTree(NamedTree):
    def __init__(self, tree: Tree, domain: Domain, moments: Moments, bounds: Range, answers: Answers) -> None:
        super().__init__(tree, domain, answers)
        self._moments, self.target = moments, NumberTarget(domain.class_var, bounds)

    def _label_reasons(self) -> list[str | None]:
        return [None] * len(self.labels)

    def _impurities(self) -> np.ndarray:
        deviations = self._moments.deviations
        return self.tree.nodes["weight"] * (deviations / (deviations[0] or 1)) ** 2

    @cached_property
    def nodes(self) -> list[Node]:
        nodes = super().nodes
        for node in nodes:
            node.label, node.mean, node.deviation = (float(each[node.index]) for each in (self.labels, *self._moments))
        return nodes
