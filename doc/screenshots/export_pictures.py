"""The widgets Tree Export and Load JSON Model."""

import tempfile
from pathlib import Path

from camera import save_widget
from Orange.data import Table
from workflow_harness import Workflow

from orangecontrib.c45 import C45Learner


def take():
    with Workflow() as flow:
        widget = flow.add("Tree Export")
        widget.set_model(C45Learner(confidence=0.01)(Table("heart_disease")))
        flow.run()
        save_widget(widget, "tree-export", (860, 580))

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "models", "heart_tree.json")).parent.mkdir()
            path.write_text(widget.model.to_json(), encoding="utf-8")
            loader = flow.add("Load JSON Model")
            loader.add_path(str(path))
            loader.reload()
            flow.run()
            save_widget(loader, "load-json-model")
