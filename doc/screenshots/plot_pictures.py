"""What `plot()` draws."""

from pathlib import Path

from Orange.data import Table

from orangecontrib.c45 import C45RulesLearner, CompactTreeLearner


def take():
    data, images = Table("heart_disease"), Path(__file__).parents[1] / "images"
    for name, learner in {"tree": CompactTreeLearner(8), "rules": C45RulesLearner(max_rules=5)}.items():
        learner(data).plot().savefig(images / f"plot-{name}.png", dpi=80)
