"""A stored model holds no row, no meta's value and no category of an untested column, and works without them."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from export_runners import in_python
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.modelling import TreeLearner
from Orange.preprocess import Continuize, Discretize, Impute, Normalize, Remove, impute
from Orange.preprocess.transformation import Normalizer
from Orange.projection import PCA

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner, ScorecardLearner, from_json
from orangecontrib.c45.explain.inspection import inspect
from orangecontrib.c45.models.estimator import estimator_of

LEARNERS = pytest.mark.parametrize("learner", [C45Learner, CompactTreeLearner, C45RulesLearner, ScorecardLearner])
IRIS, HEART = Table("iris"), Table("heart_disease")
MARK = 123456.789
SECRETS = [b"example.org", b"Customer", b"Quay", b"123456.789", np.float64(MARK).tobytes()]


def customers():
    """Only the age tells the class. No threshold can be a row's balance, which is the same in all."""
    rows, mail = np.arange(200), DiscreteVariable("mail", [f"user{number}@example.org" for number in range(200)])
    mail.attributes["colors"] = dict.fromkeys(mail.values, "#102030")
    metas = [
        StringVariable("name"),
        DiscreteVariable("branch", ["North Quay", "South Quay"]),
        ContinuousVariable("pay"),
    ]
    columns = [ContinuousVariable("age"), mail, ContinuousVariable("balance")]
    X = np.column_stack([20 + rows % 50, rows, np.full(200, MARK)])
    about = np.array([[f"Customer {row}", row % 2, MARK] for row in rows], object)
    return Table.from_numpy(Domain(columns, DiscreteVariable("late", ["no", "yes"]), metas), X, X[:, 0] > 40, about)


def assert_keeps_secrets(stored):
    stored = stored.encode() if isinstance(stored, str) else stored
    assert [secret for secret in SECRETS if secret in stored] == []


@LEARNERS
def test_no_stored_form_holds_a_secret(learner):
    data = customers()
    assert all(secret in pickle.dumps(data) for secret in SECRETS[:3] + SECRETS[4:])
    model = learner()(data)
    for stored in (pickle.dumps(model), model.to_json(), model.to_sql(), model.to_python()):
        assert_keeps_secrets(stored)
    for loaded in (pickle.loads(pickle.dumps(model)), from_json(model.to_json())):
        assert [(each.name, each.is_discrete) for each in loaded.domain.attributes] == [
            (each.name, each.is_discrete) for each in data.domain.attributes
        ]
        assert loaded(data).tolist() == loaded(data.X).tolist() == data.Y.tolist()
        assert not len(loaded.instances or ())


@LEARNERS
def test_nor_does_an_estimators_pickle(learner):
    data = customers()
    X = pd.DataFrame({"age": data.X[:, 0], "mail": data.domain["mail"].values, "balance": MARK})
    assert_keeps_secrets(stored := pickle.dumps(estimator_of(learner())().fit(X, data.Y)))
    assert pickle.loads(stored).predict(X).tolist() == data.Y.tolist()


def projected(data):
    numbers = data.transform(Domain(data.domain.attributes[:1], data.domain.class_var, data.domain.metas))
    return PCA(n_components=1)(numbers)(numbers)


def imputed_by_a_tree(data):
    narrow = data.transform(Domain(data.domain.attributes[::2], data.domain.class_var, data.domain.metas))
    return Impute(impute.Model(TreeLearner()))(narrow)


@pytest.mark.parametrize("prepare", [Normalize(), Discretize(), Continuize(), Impute(), projected, imputed_by_a_tree])
@pytest.mark.parametrize("is_inside", [False, True])
def test_nor_does_what_computes_a_column(prepare, is_inside):
    data = customers()
    model = C45Learner(preprocessors=[prepare])(data) if is_inside else C45Learner()(prepare(data))
    assert_keeps_secrets(stored := pickle.dumps(model))
    assert model.node_count() > 1 and pickle.loads(stored)(data).tolist() == model(data).tolist()


@pytest.mark.parametrize("preprocessors", [None, Discretize()])
def test_a_stored_model_finds_its_held_out_cases_in_its_training_table(preprocessors):
    model = C45Learner("rep", max_depth=2, preprocessors=preprocessors)(HEART)
    loaded = pickle.loads(pickle.dumps(model))
    assert any(each.is_discrete and not each.values for each in loaded.domain.attributes)
    assert loaded.simplify(HEART).to_text() == model.to_text()
    assert inspect(loaded, HEART).replay.can_step and not inspect(loaded, HEART).cautions


@LEARNERS
def test_a_copy_keeps_the_rows(learner):
    model = learner()(IRIS)
    for other in (copy.copy(model), copy.deepcopy(model)):
        assert other.instances.X.tolist() == IRIS.X.tolist() and other.to_text() == model.to_text()


@LEARNERS
@pytest.mark.parametrize("prepare", [Normalize(), Discretize(), Impute()])
@pytest.mark.parametrize("export", ["to_json", "to_sql", "to_python"])
def test_an_export_is_refused_where_raw_rows_would_pass_for_prepared_ones(learner, prepare, export):
    with pytest.raises(ValueError, match="'petal .*raw data's names but other values"):
        getattr(learner()(prepare(IRIS)), export)()


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_column_that_has_only_lost_unused_categories_is_exported():
    rows = HEART[HEART.get_column("thal") != 1]
    model = C45Learner()(Remove(attr_flags=Remove.RemoveUnusedValues)(rows))
    assert any(each.compute_value for each in model._schema.tested)
    assert from_json(model.to_json())(rows).tolist() == model(rows).tolist()


def test_a_computed_column_with_a_name_of_its_own_is_exported_and_asked_for():
    scaled = ContinuousVariable("scaled", compute_value=Normalizer(IRIS.domain["petal length"], 3, 0.5))
    model = C45Learner()(prepared := IRIS.transform(Domain([scaled], IRIS.domain.class_var)))
    with pytest.warns(UserWarning, match="computed before training: 'scaled'"):
        loaded, module = from_json(model.to_json()), model.to_python()
    assert loaded(prepared).tolist() == model(IRIS).tolist()
    for way in (lambda: loaded(IRIS), lambda: in_python(module, [{"petal length": 1.4}])):
        with pytest.raises(ValueError, match="lacks .*'scaled'"):
            way()
