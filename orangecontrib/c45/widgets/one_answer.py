"""Why a model gives one answer, with the names of the controls where a script's user reads those of the options."""

from ..learners.c45.model import C45Model
from ..learners.compact.model import CompactTreeModel
from ..learners.rules.model import C45RulesModel
from ..learners.scorecard.model import ScorecardModel
from .pruning import LABELS

_ON_THE_CANVAS = {
    'class_weight="balanced"': "balanced class weights",
    'pruning="none"': "“No pruning”",
    "Raise max_depth": "Raise the limit",
    "another scoring": f"another measure in “{LABELS['scoring']}”",
    "a number for max_leaves": "a larger size on the curve",
    "a number for max_tests": "a larger size on the curve",
    **{f"for {name},": f"for “{label}”," for name, label in LABELS.items()},
}


def why_one_answer(model: C45Model | CompactTreeModel | C45RulesModel | ScorecardModel) -> str | None:
    if not (text := model._remark()):
        return None
    words = _ON_THE_CANVAS | {"min_cases": f"“{model.options.declared()['min_cases'].caption}”"}
    start, _, advice = text.rpartition("\n")  # The start names a class, which must stay as the user wrote it.
    for in_scripts, on_the_canvas in words.items():
        advice = advice.replace(in_scripts, on_the_canvas)
    return f"{start} {advice}"
