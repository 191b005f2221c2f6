"""The two papers' workflows, and the widgets Compare Pruning, Pruning Curves and Synthetic Data."""

from camera import save_canvas, save_widget
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "02-ruggieri-grafting.ows") as flow:
        save_widget(flow["QUEST data"], "synthetic-data")
        save_widget(flow["Compare Pruning"], "compare-pruning", (1100, 720))
        save_canvas(flow, "workflow-ruggieri")

    with Workflow(EXAMPLES / "03-hall-confidence.ows") as flow:
        save_widget(flow["Confidence curve"], "pruning-curves", (1000, 560))
        save_widget(flow["Size curves"], "pruning-curves-size", (1000, 700))
        save_canvas(flow, "workflow-hall")
