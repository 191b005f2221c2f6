"""The two papers' workflows, and the widgets Compare Pruning, Pruning Curves, Stability and Synthetic Data."""

from camera import save_canvas, save_widget
from Orange.data import Table
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import CompactTreeLearner
from orangecontrib.c45.widgets.owstability import OWStability


def take():
    with Workflow(EXAMPLES / "02-ruggieri-grafting.ows") as flow:
        save_widget(flow["QUEST data"], "synthetic-data")
        save_widget(flow["Compare Pruning"], "compare-pruning", (1100, 720))
        save_canvas(flow, "workflow-ruggieri")

    with Workflow(EXAMPLES / "03-hall-confidence.ows") as flow:
        save_widget(flow["Confidence curve"], "pruning-curves", (1000, 560))
        save_widget(flow["Size curves"], "pruning-curves-size", (1000, 700))
        save_canvas(flow, "workflow-hall")

    take_stability()


def take_stability():
    widget = OWStability()
    widget.set_data(Table("heart_disease"))
    widget.set_learner(CompactTreeLearner(8))
    widget.handleNewSignals()
    wait_until(lambda: widget.task is None)
    save_widget(widget, "stability", (1160, 560))
    widget.onDeleteWidget()
