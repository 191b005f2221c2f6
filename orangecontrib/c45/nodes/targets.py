"""What a leaf or a rule answers, and the one place where that is put into words and colours."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Variable

from ..common.wording import as_operand, cell_text, counted, listed, one_line, weight_text

#: Orange's colours for a variable's first categories. The module that has them needs Qt.
_ORANGES = (
    "46befa ed462f aaf22b f5ae32 ffff00 ff00ff 00ffff 8000ff 0080ff "
    "ffdf80 7f6f40 5c2e00 005400 c0c000 007f7f 800000 7f007f"
)
#: From a rate of 0, over that of all the training cases, to 100%.
_RATES = np.array([(49, 112, 208), (112, 176, 222), (216, 196, 140), (238, 134, 62), (208, 44, 48)])


@dataclass(eq=False, slots=True, repr=False)
class Outcome:
    """The training cases of a node or a rule, and what it gives to a row that ends there."""

    #: A node's is its row in `to_frame()`. Rules count from 1, as people read them.
    number: int
    #: The index of the class that it predicts, or the number.
    label: Any
    weight: float
    #: The weight of each class, or a histogram of the numbers.
    counts: np.ndarray
    #: The probability of each class, or the one number.
    outputs: np.ndarray
    #: Words such as "because of the costs", if the label is not the most probable class.
    label_reason: str | None
    #: The number that people know a leaf or a rule by, from 1. A node with branches has none.
    segment: int | None = field(default=None, kw_only=True)

    @property
    def has_cases(self) -> bool:
        return bool(self.counts.any())

    @property
    def errors(self) -> float:
        """The weight of the training cases that are not of its label."""
        return max(self.weight - float(self.counts[self.label]), 0.0)

    @property
    def accuracy(self) -> float:
        return float(self.counts[self.label]) / (self.weight or 1)


class Bar(NamedTuple):
    """A part of the small chart of a node's cases, which is 1 wide and 1 high."""

    left: float
    width: float
    height: float
    color: list[int]


class Target:
    """For classes. `NumberTarget` says each thing for a number."""

    is_number = False
    #: How far its outputs can lie apart.
    span = 1.0
    #: The name and the size of the unit in which a scorecard's points are told. Only dates and times have one.
    unit_of_points: Any = "", 1
    #: The index of the class of interest, and its name as a sentence has it.
    interest: int | None = None
    rated = ""
    #: Of the small chart of a leaf's cases, and of the figure beside it.
    headings = "Class shares", "Right"

    def __init__(self, variable: DiscreteVariable, n_classes: int) -> None:
        self.variable, self.name = variable, variable.name
        #: As they were in training, since `add_value` can grow a trained model's variable.
        self.classes: tuple[str, ...] = tuple(variable.values[:n_classes])

    @cached_property
    def colors(self) -> list[list[int]]:
        return class_colors(self.variable)

    def legend(self) -> list[tuple[str, list[int]]]:
        return list(zip(self.classes, self.colors, strict=False))

    def told(self, labels: Any) -> Any:
        """The class whose share or probability is given beside each of these predictions."""
        if self.interest is None:
            return labels
        return np.full_like(labels, self.interest) if np.ndim(labels) else self.interest

    def label_of(self, name: str) -> int:
        if name not in self.classes:
            raise ValueError(f"The class {listed([name])} was added to the target after training.")
        return self.classes.index(name)

    def rate(self, counts: np.ndarray) -> float:
        """The share of the class of interest. It is NaN without such a class, or without cases."""
        return float(counts[self.interest] / counts.sum()) if self.rated and counts.any() else math.nan

    def rate_text(self, counts: np.ndarray) -> str:
        return "" if math.isnan(rate := self.rate(counts)) else _rate_text(rate)

    def color_of(self, label: Any, share: float | None = None) -> list[int]:
        """Of a prediction. `share` is that of the class that is `told` with it."""
        return self.colors[label]

    def stripes(self, counts: np.ndarray) -> tuple[np.ndarray, list[list[int]]]:
        """The parts of a branch's width, and their colours."""
        return counts / (counts.sum() or 1), self.colors

    def bars(self, counts: np.ndarray, thinnest: float) -> list[Bar]:
        """A stripe for each class."""
        shares = counts / (counts.sum() or 1)
        lefts = shares.cumsum() - shares
        return [Bar(lefts[at], shares[at], 1, self.colors[at]) for at in np.flatnonzero(shares >= thinnest)]

    def answer(self, label: Any) -> str:
        return self.classes[int(label)]

    def output_name(self, column: int) -> str:
        """What a column of the outputs is."""
        return f"the probability of {self.classes[column]}"

    def output_text(self, output: float) -> str:
        return f"{output:z.1%}"  # A sum of zero may be a hair below it.

    def distance(self, amount: float) -> str:
        """A difference between two outputs, in percentage points."""
        return f"{100 * amount:.{2 if 0 < amount < 0.001 else 1}f}"

    def unit_for(self, amount: float) -> tuple[str, int]:
        """The name and the size of the unit in which such a difference is told, if it has one."""
        return "", 1

    def variable_named(self, name: str) -> Variable:
        """One for predictions, in the target's colours or format."""
        variable = DiscreteVariable(name, list(map(cell_text, self.classes)))
        colors = zip(variable.values, self.colors, strict=False)
        variable.attributes["colors"] = {value: f"#{bytes(color).hex()}" for value, color in colors}
        return variable

    def equation(self, label: Any) -> str:
        return one_line(f"{self.name} = {as_operand(self.answer(label))}")

    def tally(self, leaf: Outcome) -> str:
        """`cases/errors`, or just the cases if there are no errors, as J48 has it."""
        return weight_text(leaf.weight) + (f"/{weight_text(leaf.errors)}" if leaf.errors > 1e-6 else "")

    def confidence(self, leaf: Outcome, noun: str) -> str:
        chosen = f", chosen {leaf.label_reason}" if leaf.label_reason else ""
        return f"{noun} {leaf.outputs[self.told(leaf.label)]:.1%}{chosen}"

    def evidence(self, leaves: Sequence[Outcome], decimals: int = 0) -> str:
        """Such as "12 cases, 75% right", for leaves with one answer."""
        weight, right = sum(leaf.weight for leaf in leaves), sum(leaf.counts[leaf.label] for leaf in leaves)
        has_cases = any(leaf.has_cases for leaf in leaves)
        return counted(weight, "case") + (f", {right / weight:.{decimals}%} right" if has_cases else "")

    def support(self, leaf: Outcome, label: Any, where: str) -> str:
        """A sentence on the training cases behind a prediction."""
        own = f"{round(float(leaf.counts[self.told(label)]), 1):,}".removesuffix(".0")
        cases = counted(round(float(leaf.counts.sum()), 1), "training case")
        return f"Of the {cases} {where}, {own} {self._had(leaf)}."

    def _had(self, leaf: Outcome) -> str:
        return "had the predicted class"

    def columns(self, leaves: Sequence[Outcome]) -> dict[Variable, list[float]]:
        """For a table of rules."""
        return {
            DiscreteVariable("Prediction", list(map(cell_text, self.classes))): [leaf.label for leaf in leaves],
            ContinuousVariable("Cases"): [leaf.weight for leaf in leaves],
            ContinuousVariable("Errors"): [leaf.errors for leaf in leaves],
            ContinuousVariable("Confidence"): [leaf.outputs[leaf.label] for leaf in leaves],
        }

    def tint(self, leaf: Outcome) -> tuple[list[int], float]:
        """Its colour, and how strong that is, from 0 to 1. A leaf is the paler the more it errs."""
        return self.colors[leaf.label], leaf.accuracy**2


class RateTarget(Target):
    """Says each thing as the rate of one class, whichever is predicted.

    The colours follow the odds against those of all the training cases. So a rare class has the whole scale too, and
    all models of the same cases have one scale.
    """

    interest: int

    def __init__(self, variable: DiscreteVariable, sizes: np.ndarray, interest: int) -> None:
        """`sizes` are the training cases of each class."""
        super().__init__(variable, len(sizes))
        self.interest, self.rated = interest, f"'{one_line(self.classes[interest])}'"
        self.headings = "", f"Rate of {self.rated}"
        self._usual = usual if 0 < (usual := self.rate(sizes)) < 1 else 0.5

    def legend(self) -> list[tuple[str, list[int]]]:
        rates = (_reweighted(place, self._usual) for place in np.linspace(0, 1, len(_RATES)).tolist())
        return [(_rate_text(rate), self.color_of(None, rate)) for rate in rates]

    def color_of(self, label: Any, share: float | None = None) -> list[int]:
        if share is None:
            return self.colors[label]
        return color_along(_RATES, 0.5 if math.isnan(share) else _reweighted(share, 1 - self._usual))

    def stripes(self, counts: np.ndarray) -> tuple[np.ndarray, list[list[int]]]:
        return np.array([float(counts.any())]), [self.color_of(None, self.rate(counts))]

    def bars(self, counts: np.ndarray, thinnest: float) -> list[Bar]:
        rate = self.rate(counts)
        return [Bar(0, max(rate, thinnest), 1, self.color_of(None, rate))] if rate > 0 else []

    def tally(self, leaf: Outcome) -> str:
        return self.evidence([leaf])

    def confidence(self, leaf: Outcome, noun: str) -> str:
        return super().confidence(leaf, f"probability of {self.rated}")

    def evidence(self, leaves: Sequence[Outcome], decimals: int = 0) -> str:
        rate = self.rate_text(np.sum([leaf.counts for leaf in leaves], axis=0))
        return counted(sum(leaf.weight for leaf in leaves), "case") + f", {rate} {self.rated}" * bool(rate)

    def _had(self, leaf: Outcome) -> str:
        return f"({self.rate_text(leaf.counts)}) had {self.equation(self.interest)}"

    def columns(self, leaves: Sequence[Outcome]) -> dict[Variable, list[float]]:
        name = self.classes[self.interest]
        return dict(list(super().columns(leaves).items())[:-1]) | {
            ContinuousVariable(f"Rate of {name}"): [self.rate(leaf.counts) for leaf in leaves],
            ContinuousVariable(f"Probability of {name}"): [leaf.outputs[self.interest] for leaf in leaves],
        }

    def tint(self, leaf: Outcome) -> tuple[list[int], float]:
        return self.color_of(None, self.rate(leaf.counts)), 0.9


def _reweighted(share: float, by: float) -> float:
    """The share whose odds are those of the two multiplied."""
    return share * by / (share * by + (1 - share) * (1 - by))


def _rate_text(rate: float) -> str:
    """0% and 100% are kept for none and for all."""
    if min(rate, 1 - rate) < 1e-9:
        return f"{rate:z.0%}"
    return "<0.1%" if rate < 0.0005 else ">99.9%" if rate > 0.9995 else f"{rate:.1%}"


def color_along(ramp: np.ndarray, share: float) -> list[int]:
    return [round(float(np.interp(share, np.linspace(0, 1, len(ramp)), part))) for part in ramp.T]


def class_colors(target: DiscreteVariable) -> list[list[int]]:
    """The red, green and blue of each class: the variable's own, as the canvas shows them."""
    if hasattr(target, "colors"):  # The canvas adds this property.
        return [list(map(int, color[:3])) for color in target.colors]
    usual, own = _ORANGES.split(), target.attributes.get("colors")
    own = own if isinstance(own, dict) else dict(zip(target.values, own or (), strict=False))
    colors = []
    for index, name in enumerate(target.values):
        if color := own.get(name) or (index < len(usual) and usual[index]):
            colors.append(list(bytes.fromhex(color.removeprefix("#"))))
        else:  # Steps of the golden ratio keep any number of hues apart.
            colors.append([round(255 * part) for part in colorsys.hsv_to_rgb(0.382 * index % 1, 0.6, 0.8)])
    return colors
