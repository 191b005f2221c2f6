"""The example workflow on a rare class, and the widgets C4.5 and Pruning Options."""

from camera import save_canvas, save_widget
from Orange.data import Table
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow() as flow:
        save_widget(flow.add("Pruning Options", "Defaults"), "pruning-options")
        costs = {"pruning": "cost", "costs": {"yes": {"no": 5.0}}}
        options = flow.add("Pruning Options", pruning_state=costs)
        options.set_data(Table("titanic"))
        save_widget(options, "pruning-options-costs")

        flow.add("File")
        learner = flow.add("C4.5")
        viewer = flow.add("Tree Viewer", max_node_width=130, zoom=4)
        flow.link("File", "Data", "C4.5", "Data")
        flow.link("C4.5", "Model", "Tree Viewer", "Tree")
        flow.run()
        save_widget(viewer, "tree-viewer", (1300, 460), folder="images")

        flow["File"].Outputs.data.send(Table("heart_disease"))
        learner.pruning_controls.fields["grafting"].set_value("any")
        learner.pruning_controls.fields["confidence"].auto.click()
        flow.run()
        save_widget(learner, "c45")

        flow["File"].Outputs.data.send(Table("titanic"))
        learner.pruning_controls.set_state({"costs": costs["costs"]})
        learner.fields["class_weight"].set_value("costs")
        learner.controls.shrink.click()
        flow.run()
        save_widget(learner, "c45-costs")

    with Workflow(EXAMPLES / "05-rare-class.ows") as flow:
        save_canvas(flow, "rare-class-workflow")
