"""Why a model gives one answer, with the names of the controls where a script's user reads those of the options."""

from ..learners.c45.model import C45Model
from ..learners.compact.model import CompactTreeModel
from ..learners.compact.options import CompactOptions
from ..learners.rules.model import C45RulesModel
from ..learners.rules.options import RulesOptions
from .pruning import LABELS

_ON_THE_CANVAS = {
    'class_weight="balanced"': "balanced class weights",
    'pruning="none"': "“No pruning”",
    "Raise max_depth": "Raise the limit",
    "min_cases": "“Min. cases in two branches”",
    "another scoring": f"another measure in “{LABELS['scoring']}”",
}
_IN_COMPACT_TREE = {
    "min_cases": f"“{CompactOptions.declared()['min_cases'].caption}”",
    "a number for max_leaves": "a larger size on the curve",
}


def why_one_leaf(model: C45Model | CompactTreeModel) -> str | None:
    if not (text := model._remark()):
        return None
    words = dict(_ON_THE_CANVAS)
    if isinstance(model, CompactTreeModel):
        words |= _IN_COMPACT_TREE
    elif tuning := model.tuning:
        words[f"for {tuning.parameter},"] = f"for “{LABELS[tuning.parameter]}”,"
    return _reworded(text, words)


def why_no_rules(model: C45RulesModel) -> str | None:
    text = model._remark()
    return text and _reworded(text, _ON_THE_CANVAS | {"min_cases": f"“{RulesOptions.declared()['min_cases'].caption}”"})


def _reworded(text: str, words: dict[str, str]) -> str:
    start, _, advice = text.rpartition("\n")  # The start names a class, which must stay as the user wrote it.
    for in_scripts, on_the_canvas in words.items():
        advice = advice.replace(in_scripts, on_the_canvas)
    return f"{start} {advice}"
