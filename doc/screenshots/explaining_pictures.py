"""C4.5 Rules, Explain Rows, a picture in Tree Export, and the two workflows that show them."""

from camera import name_heart_classes, save_canvas, save_widget
from workflow_harness import EXAMPLES, Workflow, wait_until


def take():
    with Workflow(EXAMPLES / "07-rule-list.ows") as flow:
        widget = flow["C4.5 Rules"]
        save_canvas(flow, "rule-list-workflow")
        name_heart_classes(flow)
        widget.table.select_places([1])
        save_widget(widget, "c45-rules", (1150, 690))

    with Workflow(EXAMPLES / "08-explain-and-hand-over.ows") as flow:
        wait_until(lambda: flow["Explain Rows"].shown)
        save_widget(flow["Explain Rows"], "explain-rows", (1150, 620))
        save_widget(flow["Slide"], "tree-export-picture", (1100, 580))
        flow["Compact Tree"].Information.clear()  # Its note on the text column would be caught fading in.
        save_canvas(flow, "hand-over-workflow")
