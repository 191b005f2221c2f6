"""The table of the scorecard's options."""

from dataclasses import dataclass

from ...common.limits import MAX_CARD_DEPTH, MAX_CARD_TESTS
from ...common.option_table import AUTO, WholeNumbers, option
from ...data.class_weights import ClassWeight
from ...data.costs import Costs
from ..c45.options import C45Options
from ..searches.options import SearchOptions
from ..searches.steering import Steering

SIZE, CLASSES, CHOOSING = "Size", "Classes", "Auto"


@dataclass(frozen=True)
class ScorecardOptions(SearchOptions):
    max_tests: int | str = option(
        AUTO,
        WholeNumbers(0, MAX_CARD_TESTS, or_auto=True),
        SIZE,
        "Tests, at most",
        "Auto takes the smallest card that does about as well as the best, on cases that the cards have not seen.",
    )
    max_depth: int = option(
        3,
        WholeNumbers(1, MAX_CARD_DEPTH),
        SIZE,
        "Depth of a block, at most",
        "The greatest number of questions that lead to a line's points. At 1, each column has a block of its own.",
    )
    min_cases: int = C45Options.shared(
        "min_cases",
        default=3,
        group=SIZE,
        caption="Min. cases on each side",
        tooltip="Each side of a test must have this many cases.",
    )
    class_weight: ClassWeight | None = C45Options.shared(
        "class_weight",
        group=CLASSES,
        tooltip="How much each class counts when a score is turned into a class. Balanced makes all classes weigh the "
        "same. The points still estimate the real odds.",
    )
    costs: Costs | None = C45Options.shared("costs", group=CLASSES)
    scoring: str = C45Options.shared("scoring", group=CHOOSING)
    target_class: str | None = Steering.shared("target_class")
    monotonic: dict[str, int] | None = Steering.shared("monotonic")
    ordered: dict[str, list[str] | None] | None = Steering.shared("ordered")
    digits: int | None = Steering.shared("digits")
    groups: str | None = C45Options.shared("groups", group=CHOOSING)
    random_state: int | None = C45Options.shared(
        "random_state", group=CHOOSING, tooltip="The same seed gives the same folds and the same cards."
    )

    @property
    def is_tuned(self) -> bool:
        return self.max_tests == AUTO

    def unused(self) -> str | None:
        if self.scoring != C45Options.scoring and not self.is_tuned:
            return 'scoring has no effect, because max_tests is not "auto".'
        return super().unused()
