"""With an empty cache, a learner's widget is placed, and gets data a minute later. A part of speed.py."""

import importlib
import json
import sys
import tempfile
import time

from AnyQt.QtWidgets import QApplication
from measuring import figures
from Orange.data import Table
from speed_waits import in_new_process

WIDGETS = {"C4.5": "OWC45", "Compact Tree": "OWCompactTree", "C4.5 Rules": "OWC45Rules"}
PAUSE = 60


def _place(class_name):
    widget_class = getattr(importlib.import_module(f"orangecontrib.c45.widgets.{class_name.lower()}"), class_name)
    application, data, stalls = QApplication(["", "-platform", "offscreen"]), Table("heart_disease"), []

    def run_until(condition):
        started = time.perf_counter()
        while not condition():
            before = time.perf_counter()
            application.processEvents()
            time.sleep(0.01)
            stalls.append(time.perf_counter() - before - 0.01)
        return time.perf_counter() - started

    widget, placed = widget_class(), time.perf_counter()
    ready = run_until(widget.is_compiled)
    run_until(lambda: time.perf_counter() > placed + PAUSE)
    stall, connected = max(stalls), time.perf_counter()
    widget.set_data(data)
    widget.handleNewSignals()
    run_until(lambda: widget.model is not None)
    waited = time.perf_counter() - connected + max(ready - PAUSE, 0)
    return {"Compiled after": ready, "Longest stall of the canvas": stall, "Wait for the model": waited}


def placing(bench):
    rows = []
    for title, class_name in WIDGETS.items():
        with tempfile.TemporaryDirectory() as cache:
            seconds = in_new_process(cache, __file__, class_name)
        rows.append({"Widget": title} | {name: figures(each) for name, each in seconds.items()})
    bench.write_table("placing", rows)


if __name__ == "__main__":
    print(json.dumps(_place(sys.argv[1])))
