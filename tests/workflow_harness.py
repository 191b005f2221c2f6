"""Loads a workflow into a real scheme and runs it, as the canvas does. With no main window, nothing goes online."""

import io
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import AnyQt.QtWebEngineWidgets  # noqa: F401  # Qt wants it before the application
from AnyQt.QtCore import QEvent
from AnyQt.QtGui import QFont
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas import config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import readwrite
from orangewidget.settings import set_widget_settings_dir_components
from orangewidget.workflow.widgetsscheme import WidgetsScheme

import orangecontrib.c45.workflows

EXAMPLES = Path(orangecontrib.c45.workflows.__file__).parent
#: Long enough for the first fit, which compiles.
PATIENCE = 240

_SETTINGS = tempfile.TemporaryDirectory()
# The user's own defaults are neither read nor written.
set_widget_settings_dir_components(_SETTINGS.name, "tests")


@cache
def application():
    running = QApplication.instance() or QApplication(["tests"])
    if sys.platform == "win32":  # Offscreen, Qt for Windows takes letters a third larger than a desktop's.
        running.setFont(QFont(running.font().family(), 9))
    return running


@cache
def registry():
    application()
    config.set_default(Config())
    found = WidgetRegistry()
    config.default.widget_discovery(found).run(config.default.widgets_entry_points())
    return found


def wait_until(condition, seconds=PATIENCE):
    """Runs Qt's event loop until the condition holds."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "Timed out."
        QTest.qWait(5)
        time.sleep(0.002)  # Lets worker threads have the interpreter.


class Workflow:
    """`with Workflow(path) as flow:` runs it to the end. `flow["C4.5"]` is the widget of the node with that title.

    Without a path the workflow is empty, to be built with `add` and `link`. An exception in any widget fails the block.
    """

    def __init__(self, path=None):
        widgets = registry()
        self.scheme = WidgetsScheme()
        self._exceptions, self._hook = [], sys.excepthook
        sys.excepthook = lambda _, exception, __: self._exceptions.append(exception)
        self.scheme.signal_manager.pause()
        if path:
            self.scheme.set_runtime_env("basedir", str(Path(path).parent))
            # Later canvases refuse the File widget's settings unless they are allowed in this way.
            policy = getattr(readwrite, "PickleFallback", None)
            allowed = {"pickle_fallback": policy.RESTRICTED} if policy else {}
            readwrite.scheme_load(self.scheme, io.BytesIO(Path(path).read_bytes()), widgets, **allowed)
        for node in self.scheme.nodes:
            self.scheme.widget_for_node(node)
        self.scheme.signal_manager.resume()

    def __enter__(self):
        try:
            return self.run()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()
        self._raise_exceptions()

    def node(self, title):
        (node,) = (node for node in self.scheme.nodes if node.title == title)
        return node

    def __getitem__(self, title):
        return self.scheme.widget_for_node(self.node(title))

    def add(self, name, title=None, position=(0, 0), **settings):
        """Adds the widget of that name, as the canvas's toolbox spells it, and returns it."""
        (description,) = (widget for widget in registry().widgets() if widget.name == name)
        return self.scheme.widget_for_node(self.scheme.new_node(description, title or name, position, settings))

    def link(self, source, output, sink, input):
        source, sink = self.node(source), self.node(sink)
        return self.scheme.new_link(source, source.output_channel(output), sink, sink.input_channel(input))

    def run(self):
        """Waits until no widget has anything left to do."""
        for _ in range(3):  # Widgets also start work from timers.
            QTest.qWait(20)
            wait_until(self._is_idle)
        self._raise_exceptions()
        return self

    def messages(self, least_severity=2):
        """The errors and warnings on show, by node title. With 1, the notes too."""
        shown = {
            node.title: [
                str(message)
                for group in self.scheme.widget_for_node(node).message_groups
                for message in group.active
                if group.severity >= least_severity
            ]
            for node in self.scheme.nodes
        }
        return {title: texts for title, texts in shown.items() if texts}

    def save(self, path):
        self.scheme.set_runtime_env("basedir", str(Path(path).parent))
        self.scheme.sync_node_properties()
        for node in self.scheme.nodes:
            if node.description.name == "File":  # Its contexts hold classes that restricted loading refuses.
                node.properties = {name: value for name, value in node.properties.items() if name != "context_settings"}
        with open(path, "wb") as stream:
            readwrite.scheme_to_ows_stream(self.scheme, stream, pretty=True, pickle_fallback=True)

    def close(self):
        for node in self.scheme.nodes:
            # A closing widget would make its settings the defaults of the next one.
            self.scheme.widget_for_node(node).saveSettings = lambda: None
        QApplication.sendEvent(self.scheme, QEvent(QEvent.Close))
        self.scheme.clear()
        self.scheme.deleteLater()
        QTest.qWait(1)
        sys.excepthook = self._hook

    def _is_idle(self):
        manager = self.scheme.signal_manager
        states = (manager.is_active, manager.is_invalidated, manager.is_blocking)
        return not manager.has_pending() and not any(state(node) for node in self.scheme.nodes for state in states)

    def _raise_exceptions(self):
        if self._exceptions:
            raise self._exceptions.pop(0)
