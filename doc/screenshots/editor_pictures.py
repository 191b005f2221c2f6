"""Tree Editor, on the policy tree of its workflow."""

from camera import save_widget
from workflow_harness import EXAMPLES, Workflow, wait_until


def take():
    with Workflow(EXAMPLES / "11-policy-tree.ows") as flow:
        widget = flow["Tree Editor"]
        wait_until(lambda: widget.panel.task is None)
        save_widget(widget, "tree-editor", (1440, 820))
