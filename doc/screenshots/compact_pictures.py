"""Compact Tree, for the README and for its own page, and its workflow."""

from camera import name_heart_classes, save_canvas, save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "06-compact-tree.ows") as flow:
        save_canvas(flow, "compact-tree-workflow")
        name_heart_classes(flow)
        save_widget(flow["Compact Tree"], "compact-tree", (1400, 620), folder="images")
