"""Data that comes after training gives the right answer, or a warning that names the column."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table, TimeVariable
from Orange.data.pandas_compat import table_to_frame
from Orange.preprocess import Continuize, Discretize, Normalize
from Orange.projection import PCA
from random_tables import table_of

from orangecontrib.c45 import C45Classifier, C45Learner, C45Model, DataWarning, compare
from orangecontrib.c45.explain.inspection import inspect

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.c45.DataWarning")

HEART = Table("heart_disease")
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
        (DOORS["numbers"], cars(DiscreteVariable("doors", ["two", "4"]), [0, 1]), "text in place of numbers.*'two'"),
        (DOORS["numbers"], cars(StringVariable("doors"), ["2,5", "4"]), "text in place of numbers.*'2,5'"),
        (DOORS["numbers"], cars(TimeVariable("doors"), [2, 4]), "holds dates"),
        (DOORS["numbers"], Normalize()(DOORS["numbers"]), "computed in a way"),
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
def test_an_absent_column_is_told_on_every_way_in(prepare):
    learner, narrow = C45Learner(preprocessors=prepare), without(HEART[200:], "thal")
    model = learner(HEART[:200])
    rep = C45Learner("rep", preprocessors=prepare, pruning_data=narrow)
    for way in (
        lambda: model(narrow),
        lambda: model(narrow[0]),
        lambda: model.weighted_depth(narrow),
        lambda: rep(HEART[:200]),
        lambda: model.simplify(HEART[:200], pruning="rep", pruning_data=narrow),
        lambda: compare(HEART[:200], [rep], folds=3, repeats=1),
    ):
        with pytest.warns(DataWarning, match="lacks 'thal'") as told:
            way()
        assert sum(each.category is DataWarning for each in told) == 1
    assert "lacks 'thal'" in " ".join(inspect(model, narrow).cautions)


def test_the_columns_behind_a_projection_are_matched_too():
    iris = Table("iris")
    projected = PCA(n_components=2)(iris)(iris)
    model = C45Learner()(projected)
    saved = Table.from_numpy(Domain([ContinuousVariable("PC1"), ContinuousVariable("PC2")]), projected.X)
    assert model(iris).tolist() == model(saved).tolist() == model(projected).tolist()
    with pytest.warns(DataWarning, match="lacks 'petal length'"):
        model(without(iris, "petal length"))


def test_columns_with_one_problem_share_one_warning():
    with pytest.warns(DataWarning, match="each of 'age', .* was computed in a way") as told:
        C45Learner()(HEART)(Normalize()(HEART))
    assert sum(each.category is DataWarning for each in told) == 1


def test_a_column_that_is_not_tested_may_be_absent_and_a_new_category_is_unknown():
    model = C45Learner(max_depth=1)(HEART)
    assert model(without(HEART, "age")).tolist() == model(HEART).tolist()
    one = Table.from_numpy(Domain([DiscreteVariable("thal", ["new"])]), np.zeros((1, 1)))
    assert model(one, model.Probs)[0] == pytest.approx(np.bincount(HEART.Y.astype(int)) / len(HEART))


def test_a_frames_columns_go_by_name():
    model, frame = C45Learner()(HEART), table_to_frame(HEART)
    assert model.predict(frame[frame.columns[::-1]])[0].tolist() == model(HEART).tolist()
    with pytest.warns(DataWarning, match="lacks 'thal'"):
        model.predict(frame.drop(columns="thal").iloc[:, ::-1])
    with pytest.raises(ValueError, match="more than one column called 'age'"):
        model.predict(pd.concat([frame, frame["age"]], axis=1))


def test_a_frame_of_oranges_own_numbers_still_gives_the_models_answers():
    model, names = C45Learner()(HEART), [each.name for each in HEART.domain.attributes]
    for header, cause in ((names, "taken as positions"), (["years", *names[1:]], "no column called 'age'")):
        with pytest.warns(DataWarning) as told:
            assert model.predict(pd.DataFrame(HEART.X, columns=header))[0].tolist() == model(HEART).tolist()
        assert any(cause in str(each.message) for each in told)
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


def test_single_precision_that_is_too_coarse_is_told():
    seconds = np.repeat([[1_700_000_101.0], [1_700_000_103.0]], 4, axis=0)
    with pytest.warns(DataWarning, match="'a0' seem to be in single precision"):
        C45Learner()(table_of(seconds, np.repeat([0, 1], 4)))(seconds.astype(np.float32))


@pytest.mark.parametrize("texts", [["1.5", "2", "7", "9"], ["1.5", "n/a", "7", "9"]])
def test_numbers_held_as_text_are_told_in_training(texts):
    with pytest.warns(DataWarning, match="'size' holds numbers as text"):
        C45Classifier().fit(pd.DataFrame({"size": texts}), list("aabb"))
    C45Classifier().fit(pd.DataFrame({"size": pd.Categorical(texts[2:] * 2)}), list("aabb"))


def test_a_table_of_numbers_with_a_mark_for_unknown_is_told_in_a_script():
    with pytest.warns(DataWarning, match="unordered categories in 'size'"):
        C45Learner()(cars(DiscreteVariable("size", ["1.5", "2", "7", "n/a"]), [0, 1]))


def test_a_target_that_lacks_the_predicted_class_is_told():
    model = C45Learner()(DOORS["numbers"])
    other = Table.from_numpy(Domain(model.domain.attributes, DiscreteVariable("kind", ["coupe", "van"])), [[4]], [0])
    with pytest.warns(DataWarning, match="predicts 'saloon', which the data's target 'kind' lacks"):
        model(other)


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
        probabilities = model.predict(table_to_frame(later))[1] if carrier == "frame" else model(later, model.Probs)
    messages = [str(each.message) for each in told if each.category is DataWarning]
    suspects = ["'word'"] * (3 in retype) + ["'long'"] * narrow
    assert all(any(name in message for name in suspects) for message in messages)
    if not any("'word'" in message for message in messages):
        np.testing.assert_allclose(probabilities, model(data, model.Probs))
