"""With a rare class: a model that never predicts it says so, and the controls say what Auto aims at."""

import numpy as np
import pytest
from awkward_tables import table
from inspector_driver import Bench
from made_rules import rule_list
from Orange.data import ContinuousVariable, Table

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.widgets.one_answer import why_one_answer
from orangecontrib.c45.widgets.owc45 import OWC45
from orangecontrib.c45.widgets.owc45rules import OWC45Rules
from orangecontrib.c45.widgets.owcompacttree import OWCompactTree
from orangecontrib.c45.widgets.owscorecard import OWScorecard

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")

#: The second class is nowhere the greater one, but is far more likely where x is 1.
RARE = table([ContinuousVariable("x")], np.repeat([0, 1], 200), [0] * 330 + [1] * 70)
FIRST, SECOND = RARE.domain.class_var.values[:2]


def test_a_tree_says_so_in_text_and_in_its_widget(opened):
    model = CompactTreeLearner(2)(RARE)
    assert f"All 2 leaves predict '{FIRST}'." in model.to_text() and "All 2 leaves" in model._repr_html_()
    assert 'set costs or class_weight="balanced"' in model.to_text()
    widget = opened(OWCompactTree, {"max_leaves": 2}, data=RARE)
    assert "All 2 leaves" in widget.outcome.text() and "balanced class weights" in widget.outcome_remark()
    assert not widget.Warning.about_fit.is_shown()


def test_the_advice_follows_the_costs_and_ends_when_it_is_taken():
    low, high = (CompactTreeLearner(2, costs={SECOND: {FIRST: cost}})(RARE) for cost in (1.1, 9))
    assert "raise its cost" in low.to_text() and "leaves predict" not in high.to_text()


def test_a_list_says_so():
    assert "All 2 rules, with the default, predict" in rule_list(RARE, [[("x", 0.5)]]).to_text()


def test_a_c45_tree_says_so_in_the_inspector(ui):
    other = table(RARE.domain.attributes, np.repeat([0, 1], 200), [0] * 200 + [1] * 200)
    model = C45Learner()(other.transform(RARE.domain)).simplify(RARE, pruning="mdl")
    assert why_one_answer(model).startswith("All 2 leaves")
    assert "All 2 leaves" in Bench(ui).send(model=model).details.text.text()


@pytest.mark.parametrize("kind", [OWCompactTree, OWC45Rules, OWScorecard])
@pytest.mark.parametrize(
    ("settings", "aim"),
    [
        ({}, "Error"),
        ({"class_weight": "costs"}, "Error"),
        ({"class_weight": "balanced"}, "Weighted error"),
        ({"costs": {"yes": {"no": 5.0}}}, "Cost of errors"),
    ],
)
def test_a_search_names_its_aim(opened, kind, settings, aim):
    widget = opened(kind, settings, data=Table("titanic")[::9])
    widget.create_report_html()
    assert widget.fields["scoring"].currentText() == aim and f"</b> {aim}<" in widget.report_html
    assert widget.scoring == widget.learner.scoring == "error"


def test_c45_names_its_aim_as_the_weights_come_and_go(opened):
    widget = opened(OWC45, {"pruning_state": {"confidence": "auto"}})
    for weights, aim in (("balanced", "Weighted error"), (None, "Error")):
        widget._set_option("class_weight", weights)
        assert widget.pruning_controls.fields["scoring"].currentText() == aim
        assert widget.pruning_controls.state()["scoring"] == "error"
