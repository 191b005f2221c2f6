import pytest
from reader_samples import contents, read

NAMES = "play. | the target\nid: label.\nplay: no, yes.\nx: continuous.\nwindy: t, f.\n"
ROWS = "n1,yes,1.5,t\nn2,no,?,f\n"


def roles(table):
    domain = table.domain
    return [[variable.name for variable in role] for role in (domain.attributes, domain.class_vars, domain.metas)]


@pytest.mark.parametrize("heading", ["", "id,play,x,windy\n"])
def test_the_named_target_is_the_class_wherever_it_stands(tmp_path, heading):
    table = read(tmp_path, {"t.data": heading + ROWS, "t.names": NAMES})
    assert roles(table) == [["x", "windy"], ["play"], ["id"]]
    assert contents(table) == {"x": [1.5, None], "windy": ["t", "f"], "play": ["yes", "no"], "id": ["n1", "n2"]}


@pytest.mark.parametrize("selection", ["attributes excluded: x.", "attributes included: windy."])
def test_attributes_that_are_left_out_become_metas(tmp_path, selection):
    table = read(tmp_path, {"t.data": ROWS, "t.names": NAMES + selection})
    assert roles(table) == [["windy"], ["play"], ["id", "x"]]


def test_dates_and_times(tmp_path):
    rows = "1970/01/02,01:00:05,1970-01-02 00:00:07,a\n1970-01-03,?,1970/01/01 00:01:00,b\n"
    table = read(tmp_path, {"t.data": rows, "t.names": "a,b.\nd: date.\nt: time.\ns: timestamp.\n"})
    assert contents(table) == {"d": [86400, 172800], "t": [3605, None], "s": [86407, 60], "class": ["a", "b"]}
    assert [str(table[0][name]) for name in "dts"] == ["1970-01-02", "01:00:05", "1970-01-02 00:00:07"]


def test_an_equals_sign_may_still_be_a_value(tmp_path):
    assert contents(read(tmp_path, {"t.data": "=,a", "t.names": "a,b.\nsign:=,<.\n"}))["sign"] == ["="]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (NAMES + "double := x * 2.", "line 6: 'double' is defined by a formula"),
        (NAMES + "double:=x*2.", "line 6: 'double' is defined by a formula"),
        (NAMES + 'calm := windy = "f,g".', "line 6: 'calm' is defined by a formula"),
        (NAMES + "size: [ordered] low, high.", r"line 6: 'size' is \[ordered\]"),
        (NAMES + "attributes excluded: y.", "line 6: 'y' is included or excluded, but is not declared"),
        (NAMES.replace("play.", "id."), "line 1: the target 'id' is declared as a label"),
        (NAMES.replace("play.", "x: 1, 2.5."), "line 1: the target 'x' is cut into classes at thresholds"),
    ],
    ids=lambda value: value[-25:],
)
def test_what_c45_has_no_form_for_is_refused_by_cause(tmp_path, names, cause):
    with pytest.raises(ValueError, match=rf"^t\.names, {cause}"):
        read(tmp_path, {"t.data": ROWS, "t.names": names})
