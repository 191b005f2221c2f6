"""A group stays in one fold: in the learners, the estimators, the studies and their widgets."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Discretize
from workflow_harness import Workflow

from orangecontrib.c45 import (
    C45Learner,
    C45RulesLearner,
    CompactTreeClassifier,
    CompactTreeLearner,
    ScorecardLearner,
    compare,
    size_curve,
    sweep_confidence,
)
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.explain.inspection import inspect
from orangecontrib.c45.models.estimator import estimator_of
from orangecontrib.c45.tuning.folds import held_weights, inner_folds

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")

LEARNERS = pytest.mark.parametrize(
    ("learner", "options"),
    [
        (C45Learner, {"confidence": "auto"}),
        (C45Learner, {"pruning": "rep"}),
        (CompactTreeLearner, {}),
        (C45RulesLearner, {}),
        (ScorecardLearner, {}),
    ],
)


def visits(people=60, seed=0):
    """Each person has six nearly equal visits. One column tells something of the class."""
    random, owners = np.random.RandomState(seed), np.arange(6 * people) // 6
    own = random.normal(size=(people, 5))
    y = own[:, 0] + random.normal(size=people) > 0
    columns = [ContinuousVariable(f"x{at}") for at in range(5)]
    domain = Domain(columns, DiscreteVariable("ill", ["no", "yes"]), [StringVariable("person")])
    names = np.array([[f"P{owner}"] for owner in owners], object)
    return Table.from_numpy(domain, own[owners] + random.normal(size=(len(owners), 5)) / 100, y[owners], names)


VISITS, OTHERS = visits(), visits(1_000, 1)


@given(st.lists(st.tuples(st.integers(-1, 12), st.booleans(), st.integers(1, 3)), min_size=8), st.integers(0, 99))
def test_folds_and_hold_outs_never_part_a_group(rows, seed):
    groups, y, weights = np.array(rows, float).T
    groups[groups < 0] = np.nan
    domain = Domain([], DiscreteVariable("y", "ab"), [ContinuousVariable("site")])
    sample = admit(Table.from_numpy(domain, np.empty((len(y), 0)), y, groups[:, None], weights)).grouped("Site ", 0)
    folds = inner_folds(sample, seed)
    assert not folds or np.sum(folds, axis=0).tolist() == weights.tolist()
    for held in (*folds, held_weights(sample, 0.3, seed)):
        assert ((held == 0) | (held == weights)).all() and not np.isin(groups[held > 0], groups[held == 0]).any()


def test_with_groups_the_claim_is_honest():
    def claim_and_truth(model):
        return model.frontier.query("chosen")["error"].item(), (model(OTHERS) != OTHERS.Y).mean()

    claim, truth = claim_and_truth(CompactTreeLearner()(VISITS))
    assert claim < truth - 0.2
    claim, truth = claim_and_truth(grouped := CompactTreeLearner(groups="person")(VISITS))
    assert abs(claim - truth) < 2 * grouped.frontier.query("chosen")["error_se"].item() < 0.14


@LEARNERS
def test_a_learner_an_estimator_and_any_order_of_people_agree(learner, options):
    model = learner(groups="person", **options)(VISITS)
    X, y = pd.DataFrame(VISITS.X).add_prefix("x"), pd.Series(np.array(["no", "yes"])[VISITS.Y.astype(int)], name="ill")
    estimator = estimator_of(learner())(**options).fit(X, y, groups=VISITS.metas[:, 0])
    assert estimator.to_text() == model.to_text() == learner(groups="person", **options)(VISITS[::-1]).to_text()
    assert b"P59" not in pickle.dumps(model) + pickle.dumps(estimator)
    assert learner(groups="person", preprocessors=Discretize(), **options)(VISITS).options.groups == "person"


@LEARNERS
def test_an_absent_column_and_too_few_groups_are_refused_by_name(learner, options):
    with pytest.raises(ValueError, match="groups names the column 'patient'"):
        learner(groups="patient", **options)(VISITS)
    with pytest.raises(ValueError, match="Too few groups in 'person': it has 4"):
        learner(groups="person", **options)(VISITS[:24])
    with pytest.raises(ValueError, match="groups must be the name of a column"):
        learner(groups=VISITS.metas)


@pytest.mark.parametrize("learner", [CompactTreeLearner, C45RulesLearner, ScorecardLearner])
def test_a_search_no_longer_memorises_people(learner):
    assert len(learner(groups="person")(VISITS).to_frame()) < len(learner()(VISITS).to_frame()) / 2


def test_c45_judges_its_factors_on_other_people():
    errors = [
        C45Learner(confidence="auto", groups=each)(VISITS).tuning.curve["error"].min() for each in (None, "person")
    ]
    assert errors[0] + 0.15 < errors[1]


def test_an_estimator_needs_a_group_for_each_row():
    with pytest.raises(ValueError, match=r"groups must have the shape \(360,\)"):
        CompactTreeClassifier().fit(VISITS.X, VISITS.Y, groups=[1, 2])


def test_a_stored_model_finds_its_held_out_groups_again():
    model = C45Learner("rep", groups="person")(VISITS)
    loaded = pickle.loads(pickle.dumps(model))
    assert model.grown.to_frame()["cases"][0] == 42 * 6
    assert model.simplify(VISITS).to_text() == loaded.simplify(VISITS).to_text() == model.to_text()
    assert inspect(loaded, VISITS).replay.can_step and inspect(model).replay.can_step


@pytest.mark.parametrize("study", [compare, sweep_confidence, size_curve])
def test_a_study_keeps_people_apart(study):
    arguments = {"learners": [C45Learner()]} if study is compare else {"factors": [0.25]}
    arguments |= {"sizes": 1} if study is size_curve else {}
    errors = [
        study(VISITS, folds=5, repeats=1, groups=each, **arguments).runs["error"].mean() for each in (None, "person")
    ]
    assert errors[0] + 0.15 < errors[1]
    with pytest.raises(ValueError, match="Too few groups in 'person': it has 60, and the folds need 61"):
        study(VISITS, folds=61, groups="person", **arguments)


def test_a_study_hands_its_groups_to_our_learners():
    learners = {"plain": CompactTreeLearner(), "told": CompactTreeLearner(groups="person")}
    runs = compare(VISITS, learners, folds=2, repeats=1, groups="person").runs.groupby("method")["leaves"].apply(list)
    assert runs["plain"] == runs["told"] and learners["plain"].groups is None


@pytest.mark.parametrize(
    "name", ["C4.5", "Compact Tree", "C4.5 Rules", "Scorecard", "Compare Pruning", "Pruning Curves"]
)
def test_a_widget_offers_the_columns_and_keeps_one_that_is_absent(name):
    with Workflow() as flow:
        widget = flow.add(name, **({"repeats": 1} if name == "Compare Pruning" else {}))
        field = getattr(widget, "groups_field", None) or widget.fields["groups"]

        def result_for(data):
            widget.set_data(data)
            widget.handleNewSignals()
            flow.run()
            return widget.study if hasattr(widget, "study") else widget.model and widget.model.options

        assert result_for(VISITS).groups is None and field.itemText(1) == "person"
        field.setCurrentIndex(1)
        assert result_for(VISITS).groups == widget.groups == "person"
        assert result_for(Table("iris")) is None and "names the column 'person'" in flow.messages(3)[name][0]
        assert result_for(VISITS).groups == "person"
