"""The table of C4.5's options. The learner, the estimator, the stored state and the widgets all draw on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...common import checks, measures
from ...common.option_table import AUTO, Box, Choices, Numbers, OptionTable, WholeNumbers, option
from ...data.class_weights import BY_COSTS, LACKING_COSTS, ClassWeight, checked_class_weight, refuse_weights_with_costs
from ...data.costs import Costs, plain_costs
from .methods import GRAFTING, METHODS, Method

# The groups. The options of growing shape the grown tree, and so cannot change afterwards.
GROWING, PRUNING, MODEL = "Growing", "Pruning", "Model"


def _checked_class(name: str, value: Any) -> str | None:
    if isinstance(value, str | int | float | np.generic) or value is None:
        return None if value is None else str(value)
    raise ValueError(f"{name} must be the name of a class, or None, not {value!r}.")


@dataclass(frozen=True)
class C45Options(OptionTable):
    """The defaults are C4.5 Release 8."""

    criterion: str = option(
        "gain_ratio",
        Choices({"gain_ratio": "Gain ratio", "gain": "Information gain"}),
        GROWING,
        "Choose tests by",
        "Gain ratio is C4.5's own. Information gain, as in ID3, favours columns with many categories.",
    )
    splits: str = option(
        "multiway",
        Choices({"multiway": "A branch per value", "subsets": "Subsets of values", "binary": "One against the rest"}),
        GROWING,
        "Categorical tests",
        "C4.5 gives each value a branch. Subsets (C4.5's -s) group similar values. "
        "One against the rest (J48's -B) makes a binary tree.",
    )
    min_cases: int = option(
        2,
        WholeNumbers(1),
        GROWING,
        "Min. cases in two branches",
        "A test is made only if at least two of its branches get this many cases (C4.5's -m, J48's -M).",
    )
    max_depth: int | None = option(
        None,
        WholeNumbers(0, or_none=True),
        GROWING,
        "Limit the depth to",
        "The greatest number of tests on a path from the root to a leaf.",
    )
    class_weight: ClassWeight | None = option(
        None,
        checked_class_weight,
        GROWING,
        "Class weights",
        "How much each class counts in growing and pruning, so that a rare class is not given up. Balanced makes all "
        "classes weigh the same. The probabilities still estimate the real shares.",
    )
    groups: str | None = option(
        None,
        checks.column_name,
        GROWING,
        "Groups",
        "A column, such as a patient or a site, whose rows belong together. Each group stays in one fold, so that a "
        "model is judged on groups that it has not seen.",
    )
    pruning: str | Callable[..., float] = option(
        "ebp", Choices({key: method.title for key, method in METHODS.items()}, or_function=True), PRUNING, "Method"
    )
    grafting: str = option(
        "largest",
        Choices({"none": "None", "largest": "Largest child", "any": "Any child"}),
        PRUNING,
        "Subtree raising (grafting)",
        "Whether a test may be replaced by the subtree of one of its children, which then takes all its cases. "
        "C4.5 and J48 try the largest child. Trying any child takes longer and tends to give smaller trees.",
    )
    confidence: float | str = option(
        0.25,
        Numbers(lambda c: 0 < c <= 1, "above 0 and at most 1", Box(0.001, 100, 6, 25), is_share=True, or_auto=True),
        PRUNING,
        "Confidence factor",
        "A smaller factor is more pessimistic about a leaf's errors, and so prunes harder. C4.5 uses 25%.",
    )
    m: float | str = option(
        AUTO,
        Numbers(lambda m: 0 <= m <= 1e15, "0 or more", Box(0, 1e9, 4, 2), or_auto=True),
        PRUNING,
        "Weight of the prior (m)",
        "How many cases' worth of the whole data's class shares each leaf is given. More tends to prune harder.",
    )
    alpha: float | str = option(
        AUTO,
        Numbers(lambda alpha: 0 <= alpha <= 1, "from 0 to 1", Box(0, 1, 9, 0.005), or_auto=True),
        PRUNING,
        "Price of a leaf (alpha)",
        "How much each leaf must lower the training error rate (0 to 1) to be kept. More prunes harder.",
    )
    k: int = option(
        2,
        WholeNumbers(1, 20),
        PRUNING,
        "Moment (k)",
        "Which moment of a leaf's error rate is its estimate. A higher one prunes harder.",
    )
    costs: Costs | None = option(
        None,
        lambda _, costs: None if costs is None else plain_costs(costs),
        PRUNING,
        "Costs",
        "What it costs to predict the column's class for a case of the row's class. Double-click to edit.",
    )
    scoring: str = option(
        "error",
        Choices(measures.TITLES),
        PRUNING,
        "Auto aims at",
        "The measure by which Auto chooses. Balanced error counts each class equally, AUC judges how well cases are "
        "ranked, and log loss judges the probabilities themselves.",
    )
    holdout: float = option(
        0.3,
        Numbers(lambda share: 0 < share < 1, "above 0 and below 1", Box(1, 99, 2, 30), is_share=True),
        PRUNING,
        "Held-out cases",
        "The share of each class that is kept out of growing, to judge the tree by.",
    )
    random_state: int | None = option(
        0,
        WholeNumbers(0, 2**32 - 1, or_none=True),
        PRUNING,
        "Random seed",
        "The same seed holds out the same cases, and so gives the same tree.",
    )
    target_class: str | None = option(
        None,
        _checked_class,
        MODEL,
        "Class of interest",
        "The class whose rate every node, rule and reason shows. Of two classes it starts as the costlier one, or else "
        "the rarer.",
    )
    laplace: bool = option(
        False,
        checks.flag,
        MODEL,
        "Smooth probabilities (Laplace)",
        "Add one case of each class to a leaf's counts, so that no probability is 0 or 1 (J48's -A).",
    )
    smoothing: float | str | None = option(
        None,
        Numbers(lambda strength: 0 <= strength <= 1e15, "0 or more", Box(0, 1e9, 2, 10), or_auto=True, or_none=True),
        MODEL,
        "Shrink probabilities by",
        "Draw each leaf's probabilities towards those of the nodes above it, as strongly as this many cases would. "
        "The tree and its predicted classes stay the same. This takes the place of Laplace's correction.",
    )
    record: bool = option(
        False,
        checks.flag,
        MODEL,
        "Record the pruning decisions",
        "Keep each decision and its estimates in the model, for scripts, and count the nodes that were visited.",
    )

    def simplifying(self) -> dict[str, Any]:
        """The options that `C45Model.simplify` takes."""
        return self.as_dict(PRUNING, MODEL)

    def refuse_conflicts(self) -> None:
        refuse_weights_with_costs(self.class_weight, self.costs if self.pruning == "cost" else None)

    def unused(self) -> str | None:
        """Says so if something was given that has no effect."""
        if self.costs and not self.uses_costs:
            return (
                "costs are not used with these options, so the tree is the same as without them. "
                'Use class_weight="costs", pruning="cost", or scoring="cost" with an "auto".'
            )
        if not self.costs and self.class_weight == BY_COSTS:
            return LACKING_COSTS
        if self.scoring != C45Options.scoring and not (self.is_tuned or self.smoothing == AUTO):
            return 'scoring has no effect, because no option in use is "auto".'
        return None

    @property
    def uses_costs(self) -> bool:
        return self.pruning == "cost" or self.class_weight == BY_COSTS or (self.scoring == "cost" and self.is_tuned)

    @property
    def method(self) -> Method:
        if isinstance(self.pruning, str):
            return METHODS[self.pruning]
        name = getattr(self.pruning, "__name__", type(self.pruning).__name__)
        return Method(name, name, "A function of the user's judges each leaf.", self.pruning, unit="units")

    @property
    def method_name(self) -> str:
        """The name in Ruggieri's notation, such as EBP-g."""
        return "Unpruned" if self.pruning == "none" else f"{self.method.short}-{GRAFTING[self.grafting]}"

    @property
    def setting(self) -> Any:
        """The value of the method's own parameter, if it has one."""
        return getattr(self, self.method.parameter) if self.method.parameter else None

    @property
    def is_tuned(self) -> bool:
        return self.setting == AUTO

    @property
    def needs_pruning_cases(self) -> bool:
        """Whether the method needs cases that the tree was not grown on."""
        return self.method.on_pruning_cases or (self.is_tuned and not self.method.cross_validates)

    @property
    def judges_on_other_cases(self) -> bool:
        return self.needs_pruning_cases or self.is_tuned or self.smoothing == AUTO

    @property
    def counts_empty_classes(self) -> bool:
        """In growing. Release 8 does, so the trees that it makes too must."""
        return self.pruning in ("none", "ebp")

    @property
    def growth_key(self) -> tuple[Any, ...]:
        """Options with equal keys grow the same tree from the same table, if each of its classes has cases."""
        split = (self.holdout, self.random_state) if self.needs_pruning_cases else None
        return repr(self.as_dict(GROWING)), repr(self.costs) if self.class_weight == BY_COSTS else None, split
