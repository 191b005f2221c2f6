"""The table of simplification methods. It drives the checks, the tuning and the widgets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.c45_pruning import estimates
from ...core.cases import Sample
from ...core.trees.tree import Tree


@dataclass(frozen=True)
class Method:
    short: str
    title: str
    description: str
    #: A leaf's estimate, from its class weights, its label and the array that `parameters` makes.
    estimate: Callable[..., float] | None = None
    #: The option that sets how hard the method prunes.
    parameter: str | None = None
    parameters: Callable[[Any, Sample], np.ndarray] = estimates.no_parameters
    #: The values among which "auto" chooses, from the mildest to the harshest.
    grid: tuple[float, ...] = ()
    #: Whether "auto" cross-validates, so that the tree itself can be grown on all the cases.
    cross_validates: bool = False
    #: What each decision node pays for its test.
    charges: Callable[[Tree, Sample], np.ndarray] | None = None
    #: How much worse a simpler alternative may be and still win.
    slack: float = 0.0
    top_down: bool = False
    on_pruning_cases: bool = False
    unit: str = "errors"


METHODS = {
    "none": Method("None", "No pruning", "Keeps the tree as it was grown."),
    "ebp": Method(
        "EBP",
        "Error-based",
        "C4.5's own method. Judges a leaf by an upper confidence limit of its training errors.",
        estimates.error_based,
        "confidence",
        estimates.error_based_parameters,
        grid=(0.5, 0.4, 0.25, 0.15, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001, 0.0001, 0.00001),
        cross_validates=True,
        slack=0.1,
    ),
    "rep": Method(
        "REP",
        "Reduced-error",
        "Counts the errors on cases that were held out of growing.",
        estimates.errors,
        on_pruning_cases=True,
    ),
    "mep": Method(
        "MEP",
        "Minimum-error",
        "Judges a leaf by its expected errors, with its class shares drawn towards the whole data's by m cases.",
        estimates.minimum_error,
        "m",
        estimates.minimum_error_parameters,
        grid=(0.5, 1, 2, 3, 4, 8, 12, 16, 32, 64, 128, 512, 1024),
    ),
    "pep": Method(
        "PEP",
        "Pessimistic",
        "Works from the root down. Adds half an error to each leaf, and a standard error to each subtree.",
        estimates.errors,
        top_down=True,
    ),
    "ccp": Method(
        "CCP",
        "Cost-complexity",
        "CART's method. Each leaf must lower the training error rate by more than alpha.",
        estimates.cost_complexity,
        "alpha",
        estimates.cost_complexity_parameters,
        grid=(0.0, *(float(f"{10 ** (step / 4):.2g}") for step in range(-24, -1))),
    ),
    "mdl": Method(
        "MDL",
        "Minimum description length",
        "Keeps a test only if it shortens the code for the tree and the classes of its cases.",
        estimates.description_length,
        parameters=estimates.description_length_parameters,
        charges=estimates.test_lengths,
        unit="bits",
    ),
    "knorm": Method(
        "k-norm",
        "k-norm",
        "Judges a leaf by the k-th moment of its error rate, so that an uncertain rate counts against it.",
        estimates.k_norm,
        "k",
        estimates.k_norm_parameters,
        unit="weighted moments",
    ),
    "cost": Method(
        "Cost",
        "Cost-sensitive",
        "Judges a leaf by the expected cost of its cheapest label. The costs also decide the predictions.",
        estimates.expected_cost,
        "costs",
        estimates.expected_cost_parameters,
        unit="cost",
    ),
}

#: Each kind of grafting, and its letter in a name such as EBP-g.
GRAFTING = {"none": "p", "largest": "g", "any": "a"}
