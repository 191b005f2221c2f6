import sys

import pytest
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.tests.base import WidgetTest
from workflow_harness import application, wait_until


@pytest.fixture
def ui(monkeypatch):
    """Orange's driver of widgets: `create_widget`, `send_signal`, `get_output` and so on.

    An exception in a Qt slot, which the canvas would show as a traceback, fails the test.
    """
    application()
    driver = type("Driver", (WidgetTest,), {})()
    driver.setUpClass()
    exceptions = []
    monkeypatch.setattr(sys, "excepthook", lambda _, exception, __: exceptions.append(exception))
    yield driver
    driver.tearDown()
    driver.tearDownClass()
    if exceptions:
        raise exceptions[0]


@pytest.fixture
def opened(ui):
    def open_with(widget_class, settings=None, **signals):
        widget = ui.create_widget(widget_class, stored_settings=settings)
        for name, value in signals.items():
            signal = getattr(widget.Inputs, name)
            key = (1,) if name in ("learner", "predictors", "scorer") and widget_class is not OWParameterFitter else ()
            ui.send_signal(signal, value, *key, widget=widget)
        wait_until(lambda: not widget.isInvalidated() and not widget.isBlocking())
        assert not widget.Error.active
        return widget

    return open_with


@pytest.fixture
def output(ui):
    return lambda widget, name: ui.get_output(getattr(widget.Outputs, name), widget=widget, wait=60_000)
