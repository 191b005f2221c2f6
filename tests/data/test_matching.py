"""Data that comes after training gives the right answer or is refused. Where it may be meant, the column is told."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from exports.export_runners import in_python
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table, TimeVariable
from Orange.data.pandas_compat import table_to_frame
from Orange.preprocess import Continuize, Discretize, Impute, Normalize
from Orange.projection import PCA
from random_tables import table_of

from orangecontrib.c45 import (
    C45Classifier,
    C45Learner,
    C45Model,
    C45RulesLearner,
    CompactTreeLearner,
    DataWarning,
    ScorecardLearner,
    compare,
    from_json,
)
from orangecontrib.c45.explain.inspection import inspect
from orangecontrib.c45.models.estimator import estimator_of

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")

HEART = Table("heart_disease")
LEARNERS = pytest.mark.parametrize(
    "learner", [C45Learner(), CompactTreeLearner(6), C45RulesLearner(), ScorecardLearner(6)], ids=str
)
KIND = DiscreteVariable("kind", ["coupe", "saloon"])


def cars(column, values):
    """Six coupes with the first value, and four saloons with the second."""
    rows = np.repeat(np.array(values, object), [6, 4])[:, None]
    y = np.repeat([0.0, 1], [6, 4])
    if column.is_string:
        return Table.from_numpy(Domain([], KIND, [column]), np.empty((10, 0)), y, rows)
    return Table.from_numpy(Domain([column], KIND), rows.astype(float), y)


DOORS = {
    "numbers": cars(ContinuousVariable("doors"), [2, 4]),
    "categories": cars(DiscreteVariable("doors", ["4", "2"]), [1, 0]),
    "decimals": cars(DiscreteVariable("doors", ["2.0", "4.0"]), [0, 1]),
    "text": cars(StringVariable("doors"), ["2", " 4"]),
    "capitals": cars(ContinuousVariable("Doors "), [2, 4]),
}


@pytest.mark.parametrize("preprocessors", [None, [Continuize(), Normalize()]])
@pytest.mark.parametrize("asked", DOORS)
@pytest.mark.parametrize("trained", ["numbers", "categories"])
def test_a_type_that_spells_the_other_is_matched_by_value(trained, asked, preprocessors):
    model = C45Learner(preprocessors=preprocessors)(DOORS[trained])
    assert model(DOORS[asked]).tolist() == DOORS[asked].Y.tolist()


@pytest.mark.parametrize("asked", [[2, 4], [2.0, 4.0], ["2", "4"], pd.Categorical([2, 4]), pd.array([2, 4], "Int64")])
@pytest.mark.parametrize("trained", ["numbers", "categories"])
def test_so_is_a_frames_column(trained, asked):
    frame, training = pd.DataFrame({"doors": asked}), table_to_frame(DOORS[trained])
    assert C45Learner()(DOORS[trained]).predict(frame)[0].tolist() == [0, 1]
    assert C45Classifier().fit(training[["doors"]], training["kind"]).predict(frame).tolist() == ["coupe", "saloon"]


@pytest.mark.parametrize(
    ("trained", "asked", "cause"),
    [
        (DOORS["numbers"], cars(DiscreteVariable("doors", ["two", "4"]), [0, 1]), "must hold numbers, but has 'two'"),
        (DOORS["numbers"], cars(StringVariable("doors"), ["2,5", "4"]), "must hold numbers, but has '2,5'"),
        (DOORS["numbers"], cars(TimeVariable("doors", have_date=1), [2, 4]), "must hold numbers, but has '1970-01-01'"),
        (DOORS["numbers"], Normalize()(DOORS["numbers"]), "has been rescaled"),
        (Normalize()(DOORS["numbers"]), Normalize()(DOORS["numbers"][4:]), "has been rescaled"),
        (cars(DiscreteVariable("doors", ["two", "four"]), [0, 1]), DOORS["numbers"], "holds numbers.*by name"),
    ],
)
def test_a_column_that_cannot_be_meant_is_refused_by_name_and_cause(trained, asked, cause):
    with pytest.raises(ValueError, match=f"'doors' {cause}"):
        C45Learner()(trained)(asked)


def test_a_mark_for_unknown_and_an_imputed_column_are_taken_in_silence():
    model = C45Learner()(DOORS["numbers"])
    assert model(cars(StringVariable("doors"), ["N/A", "4"]), model.Probs)[[0, -1]].tolist() == [[0.6, 0.4], [0, 1]]
    assert model(Impute()(DOORS["numbers"])).tolist() == DOORS["numbers"].Y.tolist()


@pytest.mark.parametrize(
    ("trained", "asked", "cause"),
    [
        (cars(TimeVariable("doors"), [2, 4]), DOORS["numbers"], "taken as seconds since 1970"),
        (DOORS["categories"], cars(ContinuousVariable("doors"), [3, 5]), "not among the model's categories"),
        (DOORS["categories"], cars(DiscreteVariable("doors", ["two", "four"]), [0, 1]), "not among.*'two', 'four'"),
    ],
)
def test_any_other_column_is_told_once_by_name_and_cause(trained, asked, cause):
    with pytest.warns(DataWarning, match=f"'doors' .*{cause}") as told:
        C45Learner()(trained)(asked)
    assert [each.filename for each in told if each.category is DataWarning] == [__file__]


def test_dates_and_letter_case_are_matched():
    day = TimeVariable("day", have_date=1)
    dated = cars(day, [day.parse("2024-02-29"), day.parse("2024-03-05")])
    written = cars(DiscreteVariable("day", ["2024-02-29", "2024-03-05"]), [0, 1])
    for trained, asked in [
        (dated, written),
        (written, dated),
        (cars(DiscreteVariable("c", ["red", "blue"]), [0, 1]), cars(DiscreteVariable("c", ["Red", "BLUE "]), [0, 1])),
    ]:
        assert C45Learner()(trained)(asked).tolist() == asked.Y.tolist()


def without(data, name):
    kept = [each for each in data.domain.attributes if each.name != name]
    return data.transform(Domain(kept, data.domain.class_var))


@pytest.mark.parametrize("prepare", [None, Discretize(), Continuize()])
def test_an_absent_column_is_refused_on_every_way_in(prepare):
    learner, narrow = C45Learner(preprocessors=prepare), without(HEART[200:], "thal")
    model = learner(HEART[:200])
    rep = C45Learner("rep", preprocessors=prepare, pruning_data=narrow)
    for way in (
        lambda: model(narrow),
        lambda: model(narrow[0]),
        lambda: model.weighted_depth(narrow),
        lambda: rep(HEART[:200]),
        lambda: model.simplify(HEART[:200], pruning="rep", pruning_data=narrow),
        lambda: model.explain(narrow),
        lambda: model.predict(table_to_frame(narrow)),
    ):
        with pytest.raises(ValueError, match="lacks 'thal'.*add the column with no values"):
            way()
    with pytest.warns(UserWarning, match="failed.*lacks 'thal'"):
        compare(HEART[:200], [rep], folds=3, repeats=1)
    assert "lacks 'thal'" in " ".join(inspect(model, narrow).cautions)


def test_the_columns_behind_a_projection_are_matched_too():
    iris = Table("iris")
    projected = PCA(n_components=2)(iris)(iris)
    model = C45Learner()(projected)
    for each in (iris, projected):
        assert model.predict(table_to_frame(each))[0].tolist() == model(projected).tolist()
    saved = Table.from_numpy(Domain([ContinuousVariable("PC1"), ContinuousVariable("PC2")]), projected.X)
    assert model(iris).tolist() == model(saved).tolist() == model(projected).tolist()
    with pytest.raises(ValueError, match="lacks 'petal length'"):
        model(without(iris, "petal length"))


def test_columns_with_one_problem_share_one_sentence():
    with pytest.raises(ValueError, match="^In the data, each of 'age', .* has been rescaled"):
        C45Learner()(HEART)(Normalize()(HEART))


@pytest.mark.parametrize("prepare", [Normalize(), Discretize(), Continuize()])
def test_a_frame_is_prepared_as_a_table_is(prepare):
    model = C45Learner()(prepare(HEART))
    np.testing.assert_allclose(model.predict(table_to_frame(HEART))[1], model(HEART, model.Probs))


def changed(data, name, change):
    data = data.copy()
    with data.unlocked():
        data.X[:, data.domain.index(name)] = change(data.get_column(name))
    return data


@LEARNERS
def test_an_absent_column_is_refused_and_one_with_no_values_is_unknown(learner):
    model = learner(HEART)
    name = model._schema.tested[-1].name
    narrow, blank = without(HEART, name)[:29], changed(HEART, name, lambda _: np.nan)[:29]
    with pytest.raises(ValueError, match=f"lacks '{name}'"):
        model(narrow)
    for empty in (ContinuousVariable(name), DiscreteVariable(name), StringVariable(name)):
        added = narrow.transform(Domain(narrow.domain.attributes, None, [empty]))
        assert model(added, model.Probs).tolist() == model(blank, model.Probs).tolist()
    frame = table_to_frame(narrow).assign(**{name: None})
    assert model.predict(frame)[1].tolist() == model(blank, model.Probs).tolist()


@LEARNERS
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: np.nan, "no values of 'petal"),
        (lambda cells: cells / 100, "'petal .*' lies wholly outside its range"),
    ],
)
def test_many_rows_that_are_all_blank_or_in_other_units_are_predicted_and_told(learner, change, cause):
    iris = Table("iris")
    model = learner(iris)
    later = changed(iris, model._schema.tested[-1].name, change)[::5]
    few = np.append(model(later[:29]), model(later[29:]))
    for each in (model, learner(iris.to_sparse()), pickle.loads(pickle.dumps(model)), from_json(model.to_json())):
        for way, rows in ((each, later), (each, later.X), (each.explain, table_to_frame(later))):
            with pytest.warns(DataWarning, match=cause) as told:
                way(rows)
            assert [each.filename for each in told if each.category is DataWarning] == [__file__]
    with pytest.warns(DataWarning, match=cause):
        assert model(later).tolist() == few.tolist()
    estimator = estimator_of(learner)().fit(iris.X, iris.Y)
    with pytest.warns(DataWarning, match="no values|wholly outside"):
        estimator.predict(change(iris.X) * np.ones_like(iris.X))


def test_one_row_within_the_range_and_a_column_that_was_mostly_blank_are_not_told():
    x = np.where(np.arange(100) < 60, np.nan, np.arange(100.0))[:, None]
    model = C45Learner()(table_of(x, (np.arange(100) >= 80) | (np.arange(100) < 25)))
    later = np.full((1_000, 1), 500.0)
    later[777] = 70
    assert model(later).sum() == 999 and model(later * np.nan).sum() == 0


def test_a_column_that_is_not_tested_may_be_absent_and_a_new_category_is_unknown():
    model = C45Learner(max_depth=1)(HEART)
    assert model(without(HEART, "age")).tolist() == model(HEART).tolist()
    one = Table.from_numpy(Domain([DiscreteVariable("thal", ["new"])]), np.zeros((1, 1)))
    assert model(one, model.Probs)[0] == pytest.approx(np.bincount(HEART.Y.astype(int)) / len(HEART))


def test_a_frames_columns_go_by_name():
    model, frame = C45Learner()(HEART), table_to_frame(HEART)
    assert model.predict(frame[frame.columns[::-1]])[0].tolist() == model(HEART).tolist()
    for other in (frame.rename(columns={"thal": "patient_id"}), frame.add_prefix("other ")):
        with pytest.raises(ValueError, match="The data lacks"):
            model.predict(other.iloc[:, :-1])
    with pytest.raises(ValueError, match="(?s)more than one column of one name.*'age'"):
        model.predict(pd.concat([frame, frame["age"]], axis=1))


def test_a_frame_of_oranges_own_numbers_still_gives_the_models_answers():
    model, names = C45Learner()(HEART), [each.name for each in HEART.domain.attributes]
    for header in (names, None):
        with pytest.warns(DataWarning, match="taken as positions"):
            assert model.predict(pd.DataFrame(HEART.X, columns=header))[0].tolist() == model(HEART).tolist()
    iris = Table("iris")
    assert C45Learner()(iris).predict(pd.DataFrame(iris.X))[0].tolist() == C45Learner()(iris)(iris).tolist()


@pytest.mark.parametrize("low", [5.1, 5.3, 0.7, -2.3, 1e-9])
def test_single_precision_takes_the_same_branch_either_way_round(low):
    exact = np.repeat([[low], [abs(low) * 1.5]], 4, axis=0)
    rounded, y = exact.astype(np.float32), np.repeat([0, 1], 4)
    for trained, asked in ((exact, rounded), (rounded, exact)):
        model = C45Learner()(table_of(trained, y))
        assert C45Classifier().fit(trained, y).predict(asked).tolist() == y.tolist()
        for each in (model, C45Model.from_json(model.to_json())):
            assert each(asked).tolist() == each(table_of(asked, y)).tolist() == y.tolist()
            assert each(asked[0]) == 0
        for exported in (model, C45RulesLearner()(table_of(np.tile(trained, (5, 1)), np.tile(y, 5)))):
            assert in_python(exported.to_python(), [{"a0": float(each)} for each in asked[3:5, 0]]) == ["c0", "c1"]


def test_single_precision_that_is_too_coarse_is_told():
    seconds = np.repeat([[1_700_000_101.0], [1_700_000_103.0]], 4, axis=0)
    with pytest.warns(DataWarning, match="'a0' seem to be in single precision"):
        C45Learner()(table_of(seconds, np.repeat([0, 1], 4)))(seconds.astype(np.float32))


@pytest.mark.filterwarnings("error")
def test_a_long_whole_number_and_infinity_are_not_told():
    days, y = np.repeat([[20240115.0], [20240117.0]], 4, axis=0), np.repeat([0, 1], 4)
    assert C45Classifier().fit(days, y).predict([[20240116]]).tolist() == [1]
    assert C45Learner()(table_of(days, y))(np.array([[20240116.0]])).tolist() == [1]
    assert C45Learner()(table_of(days / 7, y))(np.array([[-np.inf], [np.inf]])).tolist() == [0, 1]


@pytest.mark.parametrize("texts", [["1.5", "2", "7", "9"], ["1.5", "n/a", "7", "9"]])
def test_numbers_held_as_text_are_told_in_training(texts):
    with pytest.warns(DataWarning, match="'size' holds numbers as text"):
        C45Classifier().fit(pd.DataFrame({"size": texts}), list("aabb"))
    C45Classifier().fit(pd.DataFrame({"size": pd.Categorical(texts[2:] * 2)}), list("aabb"))


def test_a_table_of_numbers_with_a_mark_for_unknown_is_told_in_a_script():
    with pytest.warns(DataWarning, match="unordered categories in 'size'"):
        C45Learner()(cars(DiscreteVariable("size", ["1.5", "2", "7", "n/a"]), [0, 1]))


@LEARNERS
def test_a_target_that_lacks_a_predicted_class_is_refused(learner):
    iris = Table("iris")
    model, two = learner(iris), DiscreteVariable("iris", iris.domain.class_var.values[1::-1])
    later = Table.from_numpy(Domain(iris.domain.attributes, two), iris.X, np.full(150, np.nan))
    for wanted in (model.Value, model.Probs, model.ValueProbs):
        with pytest.raises(ValueError, match="predicts 'Iris-virginica', which the data's target 'iris' lacks"):
            model(later[100:], wanted)
    assert set(model(later[:50])) == {1} and model(later[0]) == 1


def test_an_arff_file_without_the_class_is_predicted_from_all_its_columns(tmp_path):
    (tmp_path / "new.arff").write_text("@relation r\n@attribute x numeric\n@attribute doors {2,4}\n@data\n0,4\n0,2\n")
    new, model = Table(str(tmp_path / "new.arff")), C45Learner()(DOORS["categories"])
    as_predictions_gives_it = new.transform(Domain(new.domain.attributes))
    assert model(new).tolist() == model(as_predictions_gives_it).tolist() == [1, 0]
    assert model(as_predictions_gives_it[[1]]).tolist() == [0]


def generated(random):
    """Numbers with few and with many digits, numbers as categories, and words."""
    x = [random.normal(size=120).round(1), random.normal(size=120), *random.randint(3, size=(2, 120))]
    x = np.where(random.rand(120, 4) < 0.05, np.nan, np.column_stack(x))
    y = (np.nan_to_num(x).sum(axis=1) + random.normal(size=120) / 2 > 2) * 1.0
    columns = [ContinuousVariable("short"), ContinuousVariable("long")]
    columns += [DiscreteVariable("code", ["10", "2", "1.1"]), DiscreteVariable("word", ["red", "green", "blue"])]
    return Table.from_numpy(Domain(columns, KIND), x, y)


def retyped(data, at):
    column, cells = data.domain[at], data.X[:, at]
    if column.is_discrete and column.name == "code":
        new = ContinuousVariable(column.name)
        cells = np.array([*map(float, column.values), np.nan])[np.nan_to_num(cells, nan=-1).astype(int)]
    elif column.is_discrete:
        new = ContinuousVariable(column.name)  # Its codes, which spell nothing.
    else:
        codes, numbers = pd.factorize(cells)
        new = DiscreteVariable(column.name, list(map(repr, numbers.tolist())))
        cells = np.where(codes < 0, np.nan, codes)
    columns, X = list(data.domain.attributes), data.X.copy()
    columns[at], X[:, at] = new, cells
    return Table.from_numpy(Domain(columns, KIND), X, data.Y)


@given(st.integers(0, 999), st.sets(st.integers(0, 3)), st.booleans(), st.sampled_from([None, "tab", "csv", "frame"]))
def test_any_disguise_gives_the_same_predictions_or_names_the_column(tmp_path_factory, seed, retype, narrow, carrier):
    random = np.random.RandomState(seed)
    data = later = generated(random)
    model = pickle.loads(pickle.dumps(C45Learner()(data)))
    if narrow:
        later = Table.from_numpy(data.domain, data.X.astype(np.float32), data.Y)
    for at in retype:
        later = retyped(later, at)
    later = later.transform(Domain([later.domain[int(at)] for at in random.permutation(4)]))
    if carrier in ("tab", "csv"):
        path = str(tmp_path_factory.mktemp("later") / f"rows.{carrier}")
        table_to_frame(later).to_csv(path, sep="\t" if carrier == "tab" else ",", index=False)
        later = Table(path)
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        try:
            probabilities = model.predict(table_to_frame(later))[1] if carrier == "frame" else model(later, model.Probs)
        except ValueError as refusal:
            assert 3 in retype and "'word'" in str(refusal)
            return
    messages = [str(each.message) for each in told if each.category is DataWarning]
    suspects = ["'word'"] * (3 in retype) + ["'long'"] * narrow
    assert all(any(name in message for name in suspects) for message in messages)
    if not any("'word'" in message for message in messages):
        np.testing.assert_allclose(probabilities, model(data, model.Probs))
