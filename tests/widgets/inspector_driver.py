"""Drives the Pruning Inspector as a user would."""

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES, wait_until

from orangecontrib.c45.widgets.owpruninginspector import OWPruningInspector

COMMUTE = Table(str(EXAMPLES / "commute.tab"))


class Bench:
    def __init__(self, ui, **settings):
        self.ui, self.widget = ui, ui.create_widget(OWPruningInspector, stored_settings=settings or None)

    def send(self, wait=True, **inputs):
        signals = [(getattr(self.widget.Inputs, name), value) for name, value in inputs.items()]
        self.ui.send_signals(signals, widget=self.widget)
        return self.settle() if wait else self.widget

    def settle(self):
        wait_until(lambda: self.widget.task is self.widget.rivals.task is None and not self.widget.loader.is_busy)
        return self.widget

    def show(self):
        self.widget.show()
        self.widget.resize(1320, 780)
        QTest.qWait(10)

    def output(self, name):
        return self.ui.get_output(getattr(self.widget.Outputs, name), widget=self.widget)

    def choose(self, option, value):
        self.widget.options.pruning.fields[option].set_value(value)
        return self.settle()

    def press(self, button):
        self.widget.stepper.buttons[button].click()
        return self.settle()

    def click(self, side, box):
        view = self.widget.trees.views[side]
        view.ensureVisible(box)
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.mapFromScene(box.center()))

    def drawing(self, side):
        drawing = self.widget.trees.views[side].drawing
        wait_until(lambda: not drawing.to_go)
        return drawing

    def click_node(self, side, number):
        drawing = self.drawing(side)
        self.click(side, drawing.card(drawing.place_of(number)))

    def shown(self, side):
        return {place.node.origin for place in self.widget.trees.views[side].drawing.places if not place.more}


def table_of(column, values, labels, classes=("a", "b")):
    domain = Domain([column], DiscreteVariable("y", classes))
    return Table.from_numpy(domain, np.array(values, float).reshape(-1, 1), np.array(labels, float))
