import errno
from pathlib import Path

import pytest
from AnyQt.QtWidgets import QApplication, QFileDialog
from exports.export_runners import deep_table, odd_table
from Orange.classification import TreeLearner
from Orange.data import Table
from Orange.preprocess import Normalize
from random_tables import renamed
from workflow_harness import Workflow, wait_until

from orangecontrib.c45 import C45Learner, C45Model, CompactTreeLearner
from orangecontrib.c45.exports import rules
from orangecontrib.c45.widgets.export.previews import PREVIEW_LINES, PREVIEW_WIDTH
from orangecontrib.c45.widgets.owtreeexport import OWTreeExport

FORMATS = ["text", "rules", "dot", "sql", "pmml", "python", "json"]


@pytest.fixture(scope="module")
def iris():
    return C45Learner()(Table("iris"))


@pytest.fixture(scope="module")
def deep():
    return C45Learner()(deep_table(36_000))


@pytest.fixture
def widget(ui):
    return ui.create_widget(OWTreeExport)


@pytest.fixture
def show(ui, widget):
    def send(model, export_format="text"):
        ui.send_signal(widget.Inputs.model, model, widget=widget, wait=-1)
        widget.controls.format_index.buttons[FORMATS.index(export_format)].click()
        wait_until(lambda: widget.task is None)
        return ui.get_output(widget.Outputs.rules, widget=widget)

    return send


@pytest.fixture
def save(widget, monkeypatch):
    def click(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        widget.save_button.click()

    return click


@pytest.mark.parametrize("export_format", FORMATS)
def test_each_format_is_shown_copied_and_saved(widget, show, save, tmp_path, export_format):
    model = C45Learner()(odd_table())
    expected = getattr(model, f"to_{export_format}")()
    widget.controls.omit_empty.setChecked(False)
    assert len(show(model, export_format)) == model.leaf_count()
    assert widget.preview.toPlainText()[:300] == expected[:300]
    widget.copy_button.click()
    assert QApplication.clipboard().text() == expected
    save(tmp_path / "tree")
    assert (tmp_path / "tree").read_bytes().decode() == expected


def test_the_preview_of_a_huge_tree_is_cut_but_its_copy_is_not(widget, show, deep):
    show(deep)
    lines = widget.preview.toPlainText().splitlines()
    assert (len(lines), max(map(len, lines))) == (PREVIEW_LINES + 1, PREVIEW_WIDTH + 2)
    assert "cut short" in widget.footer.text()
    widget.copy_button.click()
    assert QApplication.clipboard().text() == deep.to_text()


def test_a_failed_save_keeps_the_old_file(widget, show, save, iris, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    show(iris)
    (old := tmp_path / "tree.txt").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    save(old)
    assert "No space left" in str(widget.Error.not_saved)
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


def test_another_kind_of_model_is_named_and_clears_the_output(widget, show, iris):
    show(iris)
    assert show(TreeLearner()(Table("iris"))) is None
    assert "'tree' is not a C4.5 model" in str(widget.Error.not_c45)
    assert not (widget.preview.toPlainText() or widget.save_button.isEnabled())
    show(None)
    assert not widget.Error.active


def test_a_refused_format_leaves_the_rules_and_the_other_formats(widget, show):
    model = C45Learner(preprocessors=[Normalize()])(Table("iris"))
    assert len(show(model, "sql")) == 5
    assert "preprocessors compute" in str(widget.Error.refused)
    assert not widget.copy_button.isEnabled()
    show(model, "text")
    assert widget.copy_button.isEnabled() and not widget.Error.active


@pytest.mark.filterwarnings("ignore:The tree tests columns")
def test_computed_columns_get_a_warning_where_the_export_predicts(widget, show):
    show(C45Learner()(normalized := Normalize()(Table("iris"))), "python")
    assert "raw data's names but other values" in str(widget.Error.refused)
    show(model := C45Learner()(renamed(normalized)), "python")
    assert "'new petal width'" in str(widget.Warning.computed)
    show(model, "rules")
    assert not widget.Warning.active


def test_rules_past_their_limit_leave_the_preview(widget, show, iris, monkeypatch):
    monkeypatch.setattr(rules, "MAX_CHARACTERS", 10)
    assert show(iris) is None
    assert widget.Warning.no_rules.is_shown() and widget.text == iris.to_text()


def test_the_last_model_wins_and_the_widget_can_go_mid_run(ui, widget, show, deep, iris):
    for last, expected in ((iris, iris.to_text()), (None, "")):
        widget.set_model(deep)
        assert widget.task is not None
        table = show(last)
        assert (widget.text, table and len(table)) == (expected, last and 5)
    widget.set_model(deep)
    widget.onDeleteWidget()
    ui.process_events()
    assert widget.text == ""


def test_the_report_keeps_names_as_text(widget, show):
    model = C45Model.from_json(C45Learner()(odd_table()).to_json())
    model.name = "<i>tree"
    show(model)
    widget.create_report_html()
    assert "&lt;i&gt;tree" in widget.report_html and "R&amp;D &lt;= 0" in widget.report_html
    assert "cut short" in widget.report_html


def test_a_saved_workflow_reopens_with_its_settings(tmp_path, iris):
    with Workflow() as flow:
        widget = flow.add("Tree Export")
        widget.controls.format_index.buttons[FORMATS.index("sql")].click()
        widget.controls.sql_table.setText("flowers")
        widget.controls.sql_key.setText("id")
        flow.save(tmp_path / "export.ows")
    with Workflow(tmp_path / "export.ows") as flow:
        flow["Tree Export"].set_model(iris)
        assert flow.run()["Tree Export"].text == iris.to_sql("flowers", keep="id")


def test_settings_of_version_1(ui):
    stored = {"export_format": "dot", "sql_table": "t", "sql_key": "", "folder": "", "__version__": 1}
    widget = ui.create_widget(OWTreeExport, stored_settings=stored)
    assert widget.controls.format_index.buttons[FORMATS.index("dot")].isChecked()


def test_sql_adds_probabilities_for_classes_and_segments_for_all(widget, show, iris):
    show(iris, "sql")
    widget.controls.sql_probability.click()
    widget.controls.sql_segment.click()
    wait_until(lambda: widget.task is None)
    assert widget.text == iris.to_sql(outputs=("prediction", "probability", "segment"))
    show(numeric := CompactTreeLearner(max_leaves=3)(Table("housing")), "sql")
    assert not widget.controls.sql_probability.isEnabled()
    assert widget.text == numeric.to_sql(outputs=("prediction", "segment"))
