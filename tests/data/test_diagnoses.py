import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table

from orangecontrib.c45.data.diagnoses import note_about, warnings_about


@pytest.fixture
def csv(tmp_path):
    def read(lines):
        path = tmp_path / "data.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return Table(str(path))

    return read


@pytest.mark.parametrize("name", ["iris", "titanic", "heart_disease", "zoo", "housing", "brown-selected"])
def test_clean_data_gets_no_warning(name):
    assert warnings_about(Table(name)) == []
    assert warnings_about(Table(name)[:12]) == []
    assert warnings_about(Table(name).to_sparse()) == []


@pytest.mark.parametrize("rows", [12, 60, 400])
@pytest.mark.parametrize(
    "spell",
    [lambda row: f"{row},5", lambda row: f"{row}.5" if row % 4 else "N/A", lambda row: f"{row} %", "€{},00".format],
    ids=["decimal comma", "N/A", "percent", "currency"],
)
def test_numbers_that_orange_read_as_text_are_named(csv, spell, rows):
    data = csv(["price;size;c#sold", *(f"{spell(row)};{row};{'ab'[row % 2]}" for row in range(rows))])
    (warning,) = warnings_about(data)
    assert "'price'" in warning and "size" not in warning
    assert "CSV File Import" in warning
    assert note_about(data) is None


@pytest.mark.parametrize("values", [["0,5", "1,5", "2,5"], ["5%", "10%", "25%"]])
def test_numbers_that_orange_read_as_categories_are_named(csv, values):
    data = csv(["price;c#sold", *(f"{values[row % len(values)]};{'ab'[row % 2]}" for row in range(600))])
    assert data.domain["price"].is_discrete
    (warning,) = warnings_about(data)
    assert "'price'" in warning and "CSV File Import" in warning


@pytest.mark.parametrize("title", ["Sales of May", "Sales of May,,"])
def test_a_title_row(csv, title):
    data = csv([title, "price,size,sold", *(f"{row}.5,{row},{'ab'[row % 2]}" for row in range(200))])
    assert any("CSV File Import" in warning for warning in warnings_about(data))


def test_labels_are_only_noted():
    assert note_about(Table("zoo")) == "Text columns are not used: 'name'."


@pytest.mark.parametrize(("categories", "is_id"), [(100, True), (95, True), (50, False), (3, False)])
def test_id_columns(categories, is_id):
    column = DiscreteVariable("code", [f"c{code}" for code in range(100)])
    codes = np.arange(100.0) % categories
    data = Table.from_numpy(Domain([column], DiscreteVariable("y", ("a", "b"))), codes[:, None], codes % 2)
    assert ["'code' looks like an ID" in warning for warning in warnings_about(data)] == [True] * is_id
