"""Scorecard, with one patient's answers ticked, and its workflow."""

from camera import name_heart_classes, save_canvas, save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "10-scorecard.ows") as flow:
        save_canvas(flow, "scorecard-workflow")
        name_heart_classes(flow)
        widget = flow["Scorecard"]
        tally = widget.pane.tally
        for block in tally.card.blocks:
            tally.toggle(block.ends[block.question.ends_of(widget.data.X[:1])[0]])
        widget.pane.view.changed.emit()
        save_widget(widget, "scorecard", (1400, 820))
