"""The sections of the Pruning Inspector's report."""

from Orange.widgets.widget import OWWidget

from ...explain.inspection import Inspection
from ...explain.replay import Replay, Stage
from ...learners.c45.options import C45Options
from ...nodes.trees import Node
from ..pruning import describe, value_text
from ..shared.text import as_html, html_items, report_data, report_picture
from . import facts
from .details import Details
from .trees import Trees


def add_trees(widget: OWWidget, inspection: Inspection, trees: Trees) -> None:
    options = inspection.model.options
    widget.report_items("Pruning", html_items(describe(options, has_pruning_data=True)))
    others = {"class_weight": options.class_weight, "smoothing": inspection.model.smoothing}
    for name, value in others.items():
        if value is not None:
            widget.report_items(html_items({C45Options.declared()[name].caption: value_text(name, value)}))
    widget.report_raw("Before and after", facts.comparison(inspection))
    for remark in inspection.cautions:
        widget.report_paragraph(as_html(remark))
    report_data(widget, "Data", inspection.data)
    report_picture(widget, trees.picture, "Trees")


def add_node(widget: OWWidget, replay: Replay, stage: Stage, node: Node, details: Details) -> None:
    items = [("Path", ", ".join(map(str, node.path())) or "The root")]
    items += [(bar.name, bar.text) for bar in (*details.classes.bars, *details.estimates.bars)]
    if working := details.working:
        items += [("As a leaf, it has", working.given), ("Its estimate", working.equation)]
    if prediction := replay.prediction(stage, node):
        items.append(("Prediction", prediction))
    items.append(("Outcome", replay.account(stage, node.origin)))
    widget.report_items("Selected node", html_items(items))
