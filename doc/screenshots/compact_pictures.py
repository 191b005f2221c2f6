"""Compact Tree, for the README and for its own page, and its workflow."""

from camera import save_canvas, save_widget
from Orange.data import DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "06-compact-tree.ows") as flow:
        save_canvas(flow, "compact-tree-workflow")
        widget, heart = flow["Compact Tree"], Table("heart_disease")
        for link in flow.scheme.find_links(sink_node=flow.node("Test and Score")):
            flow.scheme.remove_link(link)

        # The file calls its classes 0 and 1, which would tell a reader of the picture nothing.
        named = Domain(heart.domain.attributes, DiscreteVariable("heart disease", ("healthy", "ill")))
        flow["File"].Outputs.data.send(Table.from_numpy(named, heart.X, heart.Y))
        flow.run()
        save_widget(widget, "compact-tree", (1400, 620), folder="images")
