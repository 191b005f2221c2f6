"""The example workflows on rule lists and on handing a model over show what their notes say."""

import csv
import sqlite3
from contextlib import closing

import numpy as np
from AnyQt.QtGui import QImage
from AnyQt.QtWidgets import QFileDialog
from Orange.evaluation import CA
from workflow_harness import EXAMPLES, Workflow, wait_until


def test_a_handful_of_rules_do_about_as_well_as_the_tree():
    with Workflow(EXAMPLES / "07-rule-list.ows") as flow:
        widget = flow["C4.5 Rules"]
        scores = {each.learner.name: CA(each.results.value)[0] for each in flow["Test and Score"].learners.values()}
        assert 2 <= widget.model.rule_count() <= 10 and flow["The tree as rules"].model.leaf_count() == 32
        assert scores["C4.5 Rules"] > scores["C4.5"] - 0.03
        widget.table.selectRow(0)
        assert len(flow.run()["Their patients"].input.table) == widget.model.to_frame()["cases"][0]


def test_from_a_file_with_a_rare_class_to_reasons_a_slide_and_a_query(tmp_path, monkeypatch):
    with Workflow(EXAMPLES / "08-explain-and-hand-over.ows") as flow:
        data, model, explainer = flow["File"].data, flow["Compact Tree"].model, flow["Explain Rows"]
        assert flow.messages() == {}
        defaulted = data.domain.class_var.values.index("defaulted") == data.Y
        assert (len(data), defaulted.sum(), model.leaf_count()) == (1500, 90, 8)
        assert np.mean(model(data)[defaulted] == data.Y[defaulted]) > 0.8

        reasons = flow["Reasons"].input.table
        assert reasons.get_column("Reason").tolist() == model.explain(data).reason.tolist()
        wait_until(lambda: explainer.shown)
        assert explainer.story.toPlainText().startswith("Predicted outcome = defaulted") and explainer.chart.bars

        for title, name in (("Slide", "slide.png"), ("Query", "query.sql")):
            monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, name=name: (str(tmp_path / name), ""))
            flow[title].save_button.click()
    assert QImage(str(tmp_path / "slide.png")).width() > 1000

    names, _, _, *rows = csv.reader((EXAMPLES / "loans.tab").read_text().splitlines(), delimiter="\t")
    query = (tmp_path / "query.sql").read_text()
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE loans ({', '.join(f'[{name}] NUMERIC' for name in names)})")
        database.executemany(f"INSERT INTO loans VALUES ({', '.join('?' * len(names))})", rows)
        answers = dict(database.execute(query))
    assert "RECURSIVE" not in query
    assert answers == {str(row["applicant"]): str(row["Prediction"]) for row in reasons}
