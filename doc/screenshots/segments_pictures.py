"""Segments, on the third month of the loans."""

from camera import save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "12-a-month-later.ows") as flow:
        save_widget(flow["Segments"], "segments", (1100, 620))
