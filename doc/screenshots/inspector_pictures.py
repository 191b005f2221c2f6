"""Pruning Inspector, for the README and for its own page, and the workflow on grafting."""

import numpy as np
from camera import save_canvas, save_widget
from Orange.data import Table
from workflow_harness import EXAMPLES, Workflow


def take():
    with Workflow(EXAMPLES / "04-grafting.ows") as flow:
        inspector = flow["With grafting"]
        save_widget(inspector, "inspector", (1400, 720), folder="images")
        save_canvas(flow, "grafting-workflow")

        # The first snowy day, as if its rain had not been noted.
        days = inspector.data.copy()
        row = int(np.flatnonzero(days.get_column("snow"))[0])
        with days.unlocked():
            days[row, "rain"] = np.nan
        inspector.set_data(days)
        inspector.handleNewSignals()
        flow.run()
        inspector.row_box.setValue(row + 1)
        save_widget(inspector, "pruning-inspector-row", (1320, 780))

        flow["Commute"].Outputs.data.send(Table("heart_disease"))
        flow.run()
        inspector.controls.shows_row.click()
        prunings = [step for step in inspector.inspection.replay.steps if step.action == "prune"]
        inspector.stepper.go_to(max(prunings, key=lambda step: step.cases).number)
        save_widget(inspector, "pruning-inspector", (1320, 780))
