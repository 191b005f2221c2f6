"""The formats, and the background job that makes one."""

import io
from dataclasses import dataclass
from typing import Any, NamedTuple

from Orange.data import Table
from Orange.widgets.utils.concurrent import TaskState

from ...learners.rules.model import C45RulesModel
from ...learners.scorecard.model import ScorecardModel
from ...models.tree_model import BaseTreeModel
from ..shared.tasks import cause_of

Exportable = BaseTreeModel | C45RulesModel | ScorecardModel
TREE, RULES, CARD = "tree", "rules", "scorecard"
#: A larger PNG gets coarser. Qt 6 refuses to read one of more than 256 MB.
MAX_PIXELS = 40_000_000


def kind_of(model: Exportable | None) -> str:
    return RULES if isinstance(model, C45RulesModel) else CARD if isinstance(model, ScorecardModel) else TREE


class Format(NamedTuple):
    title: str
    extension: str
    about: str
    #: What to say instead for a rule list, and for a scorecard.
    about_rules: str = ""
    about_card: str = ""
    predicts: bool = False
    kinds: tuple[str, ...] = (TREE, RULES, CARD)

    def about_for(self, kind: str) -> str:
        return {RULES: self.about_rules, CARD: self.about_card}.get(kind) or self.about

    def title_for(self, kind: str) -> str:
        only = "trees and lists" if RULES in self.kinds else "trees"
        return self.title if kind in self.kinds else f"{self.title} ({only} only)"


PICTURE = "picture"
#: By the name of the model's method, less "to_". The picture comes from `plot`.
FORMATS = {
    "text": Format(
        "Text",
        "txt",
        "The tree as C4.5 and J48 print it. A leaf shows (cases/errors), or a number's cases and deviation.",
        "The list for people to read, with a line for each condition.",
        "The card for people to work out by hand.",
    ),
    "rules": Format(
        "Rules",
        "txt",
        "A rule for each leaf, with the conditions on each attribute merged.",
        "A line for each rule. The first that matches decides.",
        "A scorecard adds up points, so it has no rules. Choose Text to read it.",
        kinds=(TREE, RULES),
    ),
    "dot": Format(
        "Graphviz DOT",
        "dot",
        "A graph to draw with Graphviz: dot -Tsvg tree.dot",
        "A rule list is not a graph, so it has no DOT. Choose Picture to draw it.",
        "A scorecard is not a graph, so it has no DOT. Choose Picture to draw it.",
        kinds=(TREE,),
    ),
    "sql": Format("SQL", "sql", "A query that predicts each row of a table.", predicts=True),
    "pmml": Format("PMML", "pmml", "PMML 4.4, the XML format in which scoring engines take a model.", predicts=True),
    "python": Format("Python", "py", "A module with predict(row) that needs no package.", predicts=True),
    "json": Format(
        "JSON", "json", "The model without its training rows, for Load JSON Model or from_json.", predicts=True
    ),
    PICTURE: Format("Picture", "png", "A picture for a slide or a paper. Save it as PNG, SVG or PDF."),
}


class Picture(NamedTuple):
    figure: Any
    png: bytes

    def as_file(self, extension: str) -> bytes:
        return self.png if extension == "png" else _rendered(self.figure, extension)


def _rendered(figure: Any, extension: str) -> bytes:
    dpi = min(figure.dpi, (MAX_PIXELS / figure.get_size_inches().prod()) ** 0.5)
    figure.savefig(stream := io.BytesIO(), format=extension, dpi=dpi)
    return stream.getvalue()


@dataclass
class Result:
    text: str = ""
    picture: Picture | None = None
    error: str = ""
    rules: Table | None = None
    rules_error: str = ""


def export(
    model: Exportable, name: str, arguments: dict[str, Any], for_rules: dict[str, Any] | None, state: TaskState
) -> Result:
    """`for_rules` has the arguments of the table of rules, if that is wanted.

    A format that is refused still leaves the rules, and the other way round.
    """
    result = Result()
    try:
        if kind_of(model) not in FORMATS[name].kinds:
            result.error = FORMATS[name].about_for(kind_of(model))
        elif name == PICTURE:
            result.picture = Picture(figure := model.plot(**arguments), _rendered(figure, "png"))
        else:
            result.text = getattr(model, f"to_{name}")(**arguments)
    except ValueError as error:
        result.error = cause_of(error)
    try:
        if for_rules is not None and not state.is_interruption_requested():
            result.rules = model.to_table() if isinstance(model, ScorecardModel) else model.to_rule_table(**for_rules)
    except ValueError as error:
        result.rules_error = cause_of(error)
    return result
