"""Compact Tree on a numeric target."""

from camera import save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "09-numeric-target.ows") as flow:
        for link in flow.scheme.find_links(sink_node=flow.node("Test and Score")):
            flow.scheme.remove_link(link)
        flow["Compact Tree"].pick(8)
        flow.run()
        save_widget(flow["Compact Tree"], "numeric-tree", (1400, 640), folder="images")
