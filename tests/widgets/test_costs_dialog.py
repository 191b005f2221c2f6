"""The dialog behind a widget's Costs button."""

from workflow_harness import application

from orangecontrib.c45.widgets.controls.costs_dialog import CostsDialog


def test_ten_classes_are_seen_without_scrolling_down():
    running = application()
    dialog = CostsDialog(None, "")
    dialog.edit({}, list("abcdefghij"))
    running.processEvents()
    table = dialog.editor.table
    assert table.viewport().height() >= table.verticalHeader().length() > 0
    dialog.reject()
