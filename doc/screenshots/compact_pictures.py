"""Compact Tree, for the README and for its own page, and its workflow."""

from camera import name_heart_classes, save_canvas, save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "06-compact-tree.ows") as flow:
        save_canvas(flow, "compact-tree-workflow")
        name_heart_classes(flow)
        save_widget(flow["Compact Tree"], "compact-tree", (1400, 720), folder="images")
        field = flow["Compact Tree"].constraints
        pain = ["asymptomatic", "typical ang", "non-anginal", "atypical ang"][::-1]
        signs = {"age": 1, "max HR": -1, "chest pain": 1}
        field.set_value({"target_class": "ill", "monotonic": signs, "ordered": {"chest pain": pain}, "digits": 2})
        field.button.click()
        field.dialog.table.selectRow(2)
        save_widget(field.dialog, "constraints", (860, 420))
        field.dialog.reject()
