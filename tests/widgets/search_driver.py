"""Drives the widget of a learner that searches."""

from workflow_harness import wait_until


class SearchRig:
    def __init__(self, ui, widget_class, data, settings):
        self.ui, self.widget = ui, ui.create_widget(widget_class, stored_settings=settings or None)
        self.widget.resize(self.widget.sizeHint())
        self.widget.show()
        ui.process_events()
        self.send(data)

    def send(self, value, name="data"):
        self.ui.send_signal(getattr(self.widget.Inputs, name), value, widget=self.widget)
        self.output()
        self.ui.process_events()

    def output(self, name="model"):
        wait_until(lambda: self.widget.task is None)
        return self.ui.get_output(getattr(self.widget.Outputs, name), widget=self.widget)

    def report(self):
        self.widget.create_report_html()
        return self.widget.report_html
