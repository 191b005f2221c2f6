import numpy as np
from study_driver import finish, messages, output, report

from orangecontrib.c45.synthetic import quest, structureless
from orangecontrib.c45.widgets.owsyntheticdata import OWSyntheticData


def assert_same(table, expected):
    assert table.domain == expected.domain
    assert np.array_equal(table.X, expected.X) and np.array_equal(table.Y, expected.Y)


def enter(spin, value):
    spin.setValue(value)
    spin.editingFinished.emit()


def test_starts_with_halls_data(ui):
    widget = ui.create_widget(OWSyntheticData)
    assert_same(output(ui, widget, "data"), structureless(1000, 30, 0))
    assert widget.controls.n_attributes.isVisibleTo(widget) and not widget.function_combo.isVisibleTo(widget)


def test_every_control_reaches_the_generator_and_is_saved(ui):
    widget = ui.create_widget(OWSyntheticData)
    for name, value in {"n_rows": 200, "n_attributes": 4, "random_state": 9}.items():
        enter(getattr(widget.controls, name), value)
    assert_same(output(ui, widget, "data"), structureless(200, 4, 9))

    widget.controls.generator.buttons[1].click()
    assert_same(output(ui, widget, "data"), quest(200, random_state=9))
    assert not widget.controls.class_percent.isEnabled()
    widget.function_combo.setCurrentIndex(1)
    widget.controls.fix_class_share.click()
    enter(widget.controls.class_percent, 10)
    enter(widget.controls.perturbation_percent, 20)
    expected = quest(200, 7, 0.1, 0.2, 9)
    assert_same(output(ui, widget, "data"), expected)

    reopened = ui.create_widget(OWSyntheticData, stored_settings=widget.settingsHandler.pack_data(widget))
    assert_same(output(ui, reopened, "data"), expected)
    assert reopened.function_combo.currentText().startswith("7")


def test_too_large_a_table_is_refused_until_it_is_made_smaller(ui):
    widget = ui.create_widget(OWSyntheticData, stored_settings={"n_rows": 10_000_000, "n_attributes": 1000})
    assert output(ui, widget, "data") is None
    assert "The number of rows" in messages(widget.Error) and "300,000,000 cells" in messages(widget.Error)
    enter(widget.controls.n_rows, 5)
    assert len(output(ui, widget, "data")) == 5 and not widget.Error.active


def test_report_describes_what_was_sent(ui):
    widget = finish(ui.create_widget(OWSyntheticData, stored_settings={"auto_commit": False, "n_rows": 1234}))
    enter(widget.controls.n_rows, 77)
    assert len(output(ui, widget, "data")) == 1234 and "1,234" in report(widget)
    widget.commit.now()
    assert len(output(ui, widget, "data")) == 77 and "1,234" not in report(widget)
