import pytest
from reader_samples import contents, read

HEADER = "@relation r\n@attribute p string\n@attribute q string\n@attribute class {no,yes}\n@data\n"
NAMES = "no, yes.\np: ignore.\nq: ignore.\n"


@pytest.fixture(params=["arff", "c45"])
def rows_of(request, tmp_path):
    def rows_of(text):
        files = {"t.arff": HEADER + text} if request.param == "arff" else {"t.data": text, "t.names": NAMES}
        columns = contents(read(tmp_path, files))
        return list(zip(columns["p"], columns["q"], columns["class"], strict=True))

    return rows_of


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("new york,,yes", [("new york", "", "yes")]),
        ("new york, ,yes", [("new york", "", "yes")]),
        (",new york,yes", [("", "new york", "yes")]),
        ("new york,yes,", [("new york", "yes", None)]),
        ("1,5\t\tyes", [("1,5", "", "yes")]),
        ("\t1,5\tyes", [("", "1,5", "yes")]),
        ("new york\tyes\t", [("new york", "yes", None)]),
        ("1,5;2,5;yes\n;a b;no", [("1,5", "2,5", "yes"), ("", "a b", "no")]),
        ('"a ""b""";"c;d";yes', [('a "b"', "c;d", "yes")]),
        ("a,b,no\n" * 3000 + "new york,,yes", [("a", "b", "no")] * 3000 + [("new york", "", "yes")]),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_an_empty_cell_keeps_its_place(rows_of, text, rows):
    assert rows_of(text) == rows


@pytest.mark.parametrize("text", ["a;b;no\nc,d,yes", "a,b,no\nc;d;yes", "a\t\tno\n1,5\tyes"])
def test_a_row_cannot_change_the_separator(rows_of, text):
    with pytest.raises(ValueError, match=r"line [27]: too few values"):
        rows_of(text)


def test_a_decimal_comma_before_an_empty_cell(tmp_path):
    table = read(tmp_path, {"t.arff": HEADER.replace("string", "numeric") + "1,5\t\tyes\n"})
    assert contents(table) == {"p": [1.5], "q": [None], "class": ["yes"]}


def test_empty_cells_go_with_quotes_weights_comments_and_sparse_rows(tmp_path):
    table = read(tmp_path, {"t.arff": HEADER + "new york,,yes,{2} % note\n'a,b',\"?\",,{3}\n{1 x}\n"})
    assert contents(table) == {"p": ["new york", "a,b", ""], "q": ["", "?", "x"], "class": ["yes", None, "no"]}
    assert list(table.W) == [2, 3, 1]


@pytest.mark.parametrize(
    "text", ["a b yes\nc,d\tno", "a,,b,,yes\nc,,d,no", "a,\t\tb,\tyes,\n\tc, d, no", "a b yes,\nc d no,"]
)
def test_wekas_runs_of_commas_and_white_space_still_separate(tmp_path, text):
    assert contents(read(tmp_path, {"t.arff": HEADER + text})) == {
        "p": ["a", "c"],
        "q": ["b", "d"],
        "class": ["yes", "no"],
    }


def test_a_separator_that_fails_leaves_no_collected_categories(tmp_path):
    table = read(tmp_path, {"t.data": "a,b;yes\n", "t.names": "no, yes.\nc: discrete 5.\n"})
    assert table.domain["c"].values == ("a,b",)
