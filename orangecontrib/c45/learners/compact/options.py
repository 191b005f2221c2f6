"""The table of the compact tree's options."""

from dataclasses import dataclass

from ...common.option_table import AUTO, WholeNumbers, option
from ...data.class_weights import ClassWeight
from ...data.costs import Costs
from ...nodes.outlines import Outline, checked_outline
from ..c45.options import C45Options
from ..searches.options import SearchOptions
from ..searches.steering import Steering

SIZE, CLASSES, CHOOSING = "Size", "Classes", "Auto"


@dataclass(frozen=True)
class CompactOptions(SearchOptions):
    max_leaves: int | str = option(
        AUTO,
        WholeNumbers(1, 1_000_000, or_auto=True),
        SIZE,
        "Leaves, at most",
        "Auto takes the smallest size that does about as well as the best, on cases that the trees have not seen.",
    )
    max_depth: int | None = C45Options.shared("max_depth", group=SIZE)
    min_cases: int = C45Options.shared(
        "min_cases", group=SIZE, caption="Min. cases in a leaf", tooltip="Each leaf must have this many cases."
    )
    class_weight: ClassWeight | None = C45Options.shared(
        "class_weight",
        group=CLASSES,
        tooltip="How much each class counts in the search, so that a rare class is not given up. Balanced makes all "
        "classes weigh the same. The probabilities still estimate the real shares.",
    )
    costs: Costs | None = C45Options.shared("costs", group=CLASSES)
    scoring: str = C45Options.shared("scoring", group=CHOOSING)
    smoothing: float | str | None = C45Options.shared(
        "smoothing",
        default=AUTO,
        group=CHOOSING,
        tooltip="Draw each leaf's probabilities towards those of the nodes above it, as strongly as this many cases "
        "would. The tests stay the same, and a leaf predicts the best class under those probabilities.",
    )
    target_class: str | None = Steering.shared("target_class")
    monotonic: dict[str, int] | None = Steering.shared("monotonic")
    ordered: dict[str, list[str] | None] | None = Steering.shared("ordered")
    digits: int | None = Steering.shared("digits")
    start: Outline | None = option(
        None, checked_outline, "Start", "Start from", "This tree's tests stay, and the search goes on below them."
    )
    groups: str | None = C45Options.shared("groups", group=CHOOSING)
    random_state: int | None = C45Options.shared(
        "random_state", group=CHOOSING, tooltip="The same seed gives the same folds and the same trees."
    )

    @property
    def is_tuned(self) -> bool:
        return self.max_leaves == AUTO

    def unused(self) -> str | None:
        if self.scoring != C45Options.scoring and not (
            self.is_tuned or (self.smoothing == AUTO and self.scoring == "auc")
        ):
            return 'scoring has no effect, because max_leaves is not "auto".'
        return super().unused()
