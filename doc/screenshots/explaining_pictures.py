"""C4.5 Rules, Explain Rows, a picture in Tree Export, and the two workflows that show them."""

from camera import save_canvas, save_widget
from Orange.data import DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES, Workflow, wait_until


def take():
    with Workflow(EXAMPLES / "07-rule-list.ows") as flow:
        widget, heart = flow["C4.5 Rules"], Table("heart_disease")
        save_canvas(flow, "rule-list-workflow")
        for link in flow.scheme.find_links(sink_node=flow.node("Test and Score")):
            flow.scheme.remove_link(link)

        # The file calls its classes 0 and 1, which would tell a reader of the picture nothing.
        named = Domain(heart.domain.attributes, DiscreteVariable("heart disease", ("healthy", "ill")))
        flow["File"].Outputs.data.send(Table.from_numpy(named, heart.X, heart.Y))
        flow.run()
        widget.table.select([1])
        save_widget(widget, "c45-rules", (1150, 600))

    with Workflow(EXAMPLES / "08-explain-and-hand-over.ows") as flow:
        wait_until(lambda: flow["Explain Rows"].shown)
        save_widget(flow["Explain Rows"], "explain-rows", (1150, 620))
        save_widget(flow["Slide"], "tree-export-picture", (1100, 580))
        flow["Compact Tree"].Information.clear()  # Its note on the text column would be caught fading in.
        save_canvas(flow, "hand-over-workflow")
