"""The first example workflow, for Getting started."""

from camera import save_canvas
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "01-c45-beside-tree.ows") as flow:
        save_canvas(flow, "workflow")
