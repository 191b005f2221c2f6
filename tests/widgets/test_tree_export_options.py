"""Tree Export's pictures, its options, and rule lists in it."""

import errno
from pathlib import Path

import pytest
from AnyQt.QtGui import QImage
from AnyQt.QtWidgets import QApplication, QFileDialog, QMessageBox
from awkward_tables import with_empty_branch
from made_rules import rule_list
from Orange.data import Table
from workflow_harness import wait_until

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.widgets.export import formats
from orangecontrib.c45.widgets.export.formats import FORMATS
from orangecontrib.c45.widgets.owtreeexport import OWTreeExport

IRIS = Table("iris")


@pytest.fixture(scope="module")
def tree():
    return C45Learner()(IRIS)


@pytest.fixture(scope="module")
def rules():
    return rule_list(IRIS, [[("petal width", 0.6)], [("petal length", 4.4)], [("petal width", 1.7)]])


def done(widget):
    wait_until(lambda: widget.task is None)
    return widget


def button(widget, name):
    return widget.controls.format_index.buttons[list(FORMATS).index(name)]


@pytest.fixture
def save(monkeypatch):
    def click(widget, path, kind="PNG image (*.png)"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), kind))
        widget.save_button.click()

    return click


def test_a_rule_list_has_every_format_but_dot(opened, output, rules):
    widget = opened(OWTreeExport, model=rules)
    for name in ("text", "rules", "sql", "python", "json"):
        button(widget, name).click()
        assert done(widget).text == getattr(rules, f"to_{name}")()
    assert not button(widget, "dot").isEnabled() and "not a graph" in button(widget, "dot").toolTip()
    assert output(widget, "rules").metas.tolist() == rules.to_rule_table().metas.tolist()
    widget.create_report_html()
    assert "Rule list" in widget.report_html and "3 rules" in widget.report_html
    size = widget.minimumSizeHint()
    assert size.width() < 800 and size.height() < 700


def test_dot_stays_chosen_while_a_rule_list_passes(ui, opened, output, tree, rules):
    widget = opened(OWTreeExport, {"export_format": "dot"})
    ui.send_signal(widget.Inputs.model, rules, widget=widget)
    assert "Choose Picture" in str(done(widget).Error.refused) and len(output(widget, "rules")) == 4
    ui.send_signal(widget.Inputs.model, tree, widget=widget)
    assert done(widget).text == tree.to_dot() and button(widget, "dot").isEnabled()


def test_rules_with_no_cases_are_left_out_unless_they_are_wanted(opened, output):
    widget = opened(OWTreeExport, {"export_format": "rules"}, model=C45Learner()(with_empty_branch()))
    assert "oval" not in widget.text and len(output(widget, "rules")) == 2
    widget.controls.omit_empty.click()
    assert "oval" in done(widget).text and len(output(widget, "rules")) == 3


@pytest.mark.parametrize("dialect", ["", "sqlite", "duckdb", "postgres", "mysql"])
def test_sql_has_a_dialect_and_a_plain_form(opened, tree, dialect):
    widget = opened(OWTreeExport, {"export_format": "sql"}, model=tree)
    widget.databases.set_value(dialect)
    assert done(widget).text == tree.to_sql(dialect=dialect or None)
    widget.controls.sql_plain.click()
    assert done(widget).text == tree.to_sql(dialect=dialect or None, plain=True)


def test_a_picture_is_shown_copied_reported_and_saved_in_three_kinds(opened, tree, save, tmp_path):
    widget = opened(OWTreeExport, {"export_format": "picture"}, model=tree)
    size = widget.picture_view.image.size()
    assert size.width() == pytest.approx(tree.plot().bbox.width, abs=1)
    widget.copy_button.click()
    assert QApplication.clipboard().image().size() == size
    widget.create_report_html()
    assert "data:image/png;base64,iVBOR" in widget.report_html
    save(widget, tmp_path / "a.png")
    save(widget, tmp_path / "a.SVG")
    save(widget, tmp_path / "v1.2", "PDF document (*.pdf)")
    assert QImage(str(tmp_path / "a.png")).size() == size and b"<svg" in (tmp_path / "a.SVG").read_bytes()
    assert (tmp_path / "v1.2.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("kind", "limit"), [("tree", "max_leaves"), ("rules", "max_rules")])
def test_the_limit_cuts_the_picture(opened, request, kind, limit):
    def words(figure):
        return [text.get_text() for text in figure.axes[0].texts]

    widget = opened(OWTreeExport, {"export_format": "picture"}, model=(model := request.getfixturevalue(kind)))
    whole, spin = words(widget.picture.figure), getattr(widget.controls, limit)
    assert spin.isVisibleTo(widget) and whole == words(model.plot())
    spin.setValue(2)
    assert words(done(widget).picture.figure) == words(model.plot(**{limit: 2})) != whole


def test_a_huge_picture_gets_coarser(opened, tree, monkeypatch):
    monkeypatch.setattr(formats, "MAX_PIXELS", 100_000)
    image = opened(OWTreeExport, {"export_format": "picture"}, model=tree).picture_view.image
    assert 95_000 < image.width() * image.height() <= 100_000


def test_an_old_picture_outlives_a_refusal_and_a_full_disk(opened, tree, save, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    widget = opened(OWTreeExport, {"export_format": "picture"}, model=tree)
    (old := tmp_path / "tree.png").write_text("old")
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.No)
    save(widget, tmp_path / "tree")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    save(widget, old)
    assert "No space left" in str(widget.Error.not_saved)
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


@pytest.mark.parametrize("name", ["text", "rules", "sql", "picture"])
def test_the_previews_edge_cuts_nothing(opened, name):
    widget = opened(OWTreeExport, {"export_format": name}, model=C45Learner()(Table("heart_disease")))
    widget.show()
    widget.resize(640, 500)
    QApplication.processEvents()
    view = widget.picture_view if name == "picture" else widget.preview
    assert view.isVisible() and view.horizontalScrollBar().maximum() == 0
