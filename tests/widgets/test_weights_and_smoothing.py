"""Class weights, smoothing and Auto's aim, in the C4.5 widget, Pruning Options and Pruning Inspector."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QTextDocumentFragment
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QScrollArea
from awkward_tables import odd_names
from inspector_driver import Bench
from Orange.data import Table
from test_owc45 import HEART, IRIS, TITANIC, Rig
from test_owpruningoptions import edit_cost, type_into
from workflow_harness import Workflow, wait_until

from orangecontrib.c45 import C45Learner, synthetic
from orangecontrib.c45.learners.c45 import training
from orangecontrib.c45.widgets.inspector.trees import SIMPLIFIED
from orangecontrib.c45.widgets.owpruningoptions import OWPruningOptions
from orangecontrib.c45.widgets.pruning import Pruning

COSTS = {"yes": {"no": 5.0}}


def plain(label):
    return " ".join(QTextDocumentFragment.fromHtml(label.text()).toPlainText().split())


@pytest.fixture
def rig(ui):
    return Rig(ui).send(data=TITANIC)


def test_balanced_weights_and_smoothing_are_fitted_shown_and_reported(rig):
    widget = rig.widget
    widget.controls.laplace.click()
    widget.fields["class_weight"].kind.set_value("balanced")
    assert rig.fields["scoring"].isHidden()
    widget.controls.shrink.click()
    model = rig.output()
    assert model.options == C45Learner(class_weight="balanced", smoothing="auto", target_class="yes").options
    assert not rig.fields["scoring"].isHidden() and not widget.controls.laplace.isEnabled()
    assert f"shrinking chosen: {model.smoothing:g}" in plain(widget.outcome)
    assert all(words in rig.report() for words in ("Balanced", "Auto aims at", "chosen automatically"))

    rig.fields["scoring"].set_value("auc")
    assert rig.output().options.scoring == "auc"
    widget.fields["smoothing"].auto.click()
    assert rig.output().options == C45Learner(class_weight="balanced", smoothing=10, target_class="yes").options
    assert rig.fields["scoring"].isHidden() and not rig.said("Warning")


def test_a_weight_per_class_is_typed_and_outlives_other_data(rig):
    field = rig.widget.fields["class_weight"]
    field.kind.set_value("per_class")
    index = field.rows.index(1, 0)
    field.table.edit(index)
    type_into(field.table.indexWidget(index), "2,5")
    QTest.qWait(1)
    assert rig.output().options.class_weight == {"yes": 2.5}
    assert rig.send(data=IRIS).output().options.class_weight is None
    assert "The weights of 'yes' are not used" in rig.said("Warning")
    assert rig.send(data=TITANIC).output().options.class_weight == {"yes": 2.5}
    assert not rig.said("Warning")


def test_the_names_of_weighted_classes_stay_text(ui):
    rig = Rig(ui, class_weight={"<b>x</b>": 3.0}).send(data=odd_names())
    assert "&lt;b&gt;x&lt;/b&gt;: 3; any other class: 1" in rig.report()


def test_the_new_settings_are_saved(tmp_path):
    with Workflow() as flow:
        widget = flow.add("C4.5")
        widget.set_data(TITANIC)
        widget.fields["class_weight"].kind.set_value("per_class")
        widget.fields["class_weight"].rows.item(1).setData(4.0, Qt.EditRole)
        widget.controls.shrink.click()
        widget.pruning_controls.fields["scoring"].set_value("auc")
        flow.run().save(tmp_path / "saved.ows")
    with Workflow(tmp_path / "saved.ows") as flow:
        expected = C45Learner(class_weight={"yes": 4}, smoothing="auto", scoring="auc")
        assert flow["C4.5"].learner.options == expected.options


@pytest.mark.parametrize("pruning", [None, Pruning({"confidence": 0.1}), Pruning({"pruning": "none"})])
def test_weights_from_costs_bring_an_editor_whatever_the_pruning_input(rig, pruning):
    editor, kind = rig.widget.pruning_controls.cost_editor, rig.widget.fields["class_weight"].kind
    rig.send(pruning=pruning)
    kind.set_value("costs")
    assert rig.said("Warning").startswith("No costs are set") and "class_weight" not in rig.said("Warning")
    assert not editor.isHidden() and editor.isEnabled() and rig.fields["pruning"].isEnabled() == (pruning is None)
    edit_cost(editor, 1, 0, "5")
    given = pruning.options if pruning else {}
    assert rig.output().options == C45Learner(class_weight="costs", costs=COSTS, target_class="yes", **given).options
    assert not rig.said("Warning") and "yes taken for no: 5" in rig.report()
    kind.set_value("none")
    assert rig.output().options.costs is None and editor.isHidden() and not rig.said("Warning")


def test_a_pruning_inputs_costs_go_first_and_the_widgets_own_are_kept(ui):
    rig = Rig(ui, class_weight="costs", pruning_state={"costs": COSTS}).send(data=TITANIC)
    others = {"no": {"yes": 2.0}}
    assert rig.send(pruning=Pruning({"pruning": "cost", "costs": others})).output().options.costs == others
    assert not rig.widget.pruning_controls.cost_editor.isEnabled()
    assert rig.send(pruning=None).output().options.costs == COSTS


def test_the_values_tried_have_the_measure_that_auto_aims_at(ui):
    rig = Rig(ui, pruning_state={"confidence": "auto", "scoring": "balanced_error"}).send(data=HEART)
    score = rig.output().tuning.curve["balanced_error"][0]
    assert f"Balanced error {score:.3f}" in rig.widget.outcome.toolTip()


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"pruning_state": {"confidence": "auto"}}, "a number for “Confidence factor”"),
        ({"pruning_state": {"pruning": "ccp", "alpha": 0.5}}, "“No pruning”"),
        ({"min_cases": 900}, "balanced class weights"),
        ({"limit_depth": True, "max_depth": 0}, "Raise the limit"),
    ],
)
def test_a_single_leaf_is_explained_once_in_the_words_of_the_controls(ui, settings, advice):
    rig = Rig(ui, **settings).send(data=synthetic.quest(1000, 5, 0.1, 1))
    assert rig.output().node_count() == 1 and not rig.said("Warning")
    text = plain(rig.widget.outcome)
    assert advice in text and not {"_", "="} & set(text) and "scoring" not in text
    assert rig.report().count("The tree is a single leaf") == 1


def test_pruning_options_has_costs_for_an_auto_that_aims_at_them(ui):
    widget = ui.create_widget(OWPruningOptions, stored_settings={"pruning_state": {"scoring": "cost", "costs": COSTS}})
    controls = widget.pruning_controls
    assert controls.cost_editor.isHidden() and not {"scoring", "costs"} & set(controls.options())
    controls.fields["confidence"].auto.click()
    sent = ui.get_output(widget.Outputs.pruning, widget=widget).options
    assert not controls.cost_editor.isHidden() and (sent["scoring"], sent["costs"]) == ("cost", COSTS)


def test_the_inspector_steps_through_a_smoothed_model_without_choosing_again(ui, monkeypatch):
    model, bench = C45Learner(class_weight="balanced", smoothing="auto")(HEART), Bench(ui)
    monkeypatch.setattr(training, "choose_strength", lambda *_: pytest.fail("It was chosen again."))
    widget = bench.send(model=model)
    assert np.array_equal(widget.stage.model(HEART, model.Probs), model(HEART, model.Probs))
    bench.press("first")
    assert np.allclose(widget.stage.model(HEART, model.Probs), model.grown(HEART, model.Probs))
    assert bench.press("next").stage.step == 1 and bench.output("model") is model


def test_the_inspector_gives_a_leafs_own_probability_and_the_reason_for_its_label(ui):
    model = C45Learner(class_weight="costs", costs=COSTS, smoothing=50)(TITANIC)
    widget, tree = Bench(ui).send(model=model), model.named_tree
    leaf = next(node for node in tree.nodes if not node.children and node.label_reason)
    widget.select((SIMPLIFIED, leaf.origin))
    words = f"Predicts yes (probability {tree.probabilities(leaf)[1]:.1%}) because of the costs, though no is more"
    assert words in plain(widget.details.text)
    widget.create_report_html()
    assert words in widget.report_html and "From the costs" in widget.report_html


def test_a_pruning_input_leaves_the_inspector_the_costs_of_the_weights(ui):
    model, bench = C45Learner(class_weight="costs", costs=COSTS)(TITANIC), Bench(ui)
    widget = bench.send(model=model, pruning=Pruning({"confidence": 0.01}))
    assert bench.output("model").options.costs == COSTS
    edit_cost(widget.options.pruning.cost_editor, 1, 0, "9")
    assert "grown with weights from the model's own costs" in str(bench.settle().Information.notes)
    assert bench.output("model").options.costs == {"yes": {"no": 9}}


def test_the_inspector_at_its_default_size_shows_the_costs_and_the_whole_account(ui):
    bench, data = Bench(ui), Table("titanic")
    widget = bench.send(model=C45Learner()(data))
    widget.show()
    bench.choose("pruning", "cost").select((SIMPLIFIED, 0))
    table = widget.options.pruning.cost_editor.table
    wait_until(lambda: not table.viewport().visibleRegion().isEmpty())
    QTest.qWait(50)
    widget.grab()  # Painting settles the layout, which Qt 5 may still have pending.
    assert table.viewport().visibleRegion().boundingRect().contains(table.visualRect(table.model().index(1, 1)))
    text = widget.details.text
    assert text.heightForWidth(text.width()) <= widget.details.findChild(QScrollArea).viewport().height()
    edit_cost(widget.options.pruning.cost_editor, 1, 0, "5")
    bench.settle()
    assert bench.output("model").to_text() == C45Learner("cost", costs=COSTS)(data).to_text()
