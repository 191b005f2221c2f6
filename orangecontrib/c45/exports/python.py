"""A model as a Python module that needs no package.

Python refuses 100 levels of indenting, and nested `if`s cannot divide a row. So the module lists the nodes and loops.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..common.limits import refuse_past
from ..common.wording import one_line
from ..core.tolerances import ABSOLUTE
from ..nodes.clauses import Clause, conjunction
from ..nodes.rule_lists import NamedRules
from ..nodes.trees import NamedTree, Node
from .columns import Input, computed_note
from .routes import condensed, entry_count, routes

#: Of a tree. Python needs several kilobytes for each while it compiles the module.
MAX_ENTRIES = 350_000
#: Of a rule list or a scorecard. Python needs several hundred bytes for each.
MAX_NUMBERS = 2_000_000

_OF_CLASSES = "predict(row) gives the class, and predict_proba(row) each class's probability."
_HEADER = '''\
"""A {noun}, exported by Orange3-C45.

{use} A row maps column names to values.
It must have each name in COLUMNS. None, NaN and a category that the model has not seen are unknown.
"""
'''

_TIME = '''

def _seconds(value):
    """A date, a time or ISO 8601 text as seconds since 1970. One that names no time zone is in UTC."""
    text = str(value).strip().replace("Z", "+00:00")
    moment = datetime.fromisoformat("1970-01-01 " + text if text[2:3] == ":" else text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()
'''

_READ_TIME = """\
    if kind == "time" and hasattr(value, "start_time"):  # a period of pandas
        return _seconds(value.start_time)
    if kind == "time" and (":" in text or text.count("-") > 1 and "e" not in text):
        return _seconds(value)
"""

_READING = '''

def _category(name, text):
    """The category that a number, a truth value or a time stands for."""
    form = text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text.lower()
    if form in AMBIGUOUS.get(name, ()):
        raise ValueError(f"{{name!r}} must be text, since several of its categories read as {{text}}.")
    return ALIASES.get(name, {{}}).get(form, form)


def _single(number):
    if not 1e-37 < abs(number) < 3e38:
        return number
    step = 2.0 ** (int(number.hex().partition("p")[2]) - 23)
    return round(number / step) * step


def _at_most(value, limit):
    """As a float of 32 bits 0.6 is 0.60000002. If either number has been one, both are compared as such."""
    if value <= limit:
        return True
    was_single = any(_single(each) == each and each % 2**-10 for each in (value, limit))
    return was_single and _single(value) == _single(limit)


def _check(row):
    absent = [name for name in COLUMNS if name not in row]
    if absent:
        raise ValueError(f"The row lacks {{absent}}. If a value is unknown, give it as None.")


def _read(row, name):
    """The row's number or category for a column, or None if it is unknown."""
    value, kind = row[name], COLUMNS[name]
    text = str(value)
    if isinstance(kind, set):
        if not isinstance(value, str):
            text = None if text in UNKNOWN else text if text in kind else _category(name, text)
        return text if text in kind else None
    if text.strip() in UNKNOWN:
        return None
{read_time}    try:
        if hasattr(value, "total_seconds"):
            value = value / type(value)(seconds=1)
        elif type(value).__name__ == "timedelta64":
            value = value / type(value)(1, "s")
        number = float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{{name!r}} must be a number or None, not {{value!r}}.") from None
    return number if number == number else None
'''

_TREE_FUNCTIONS = '''

def _leaves(row):
    """Each leaf that the row reaches, with the part of the row that gets there."""
    _check(row)
    leaves, waiting, values = [], [(0, 1.0)], {{}}
    while waiting:
        number, part = waiting.pop()
        node = NODES[number]
        if "label" in node:
            leaves.append((node, part))
            continue
        name = node["column"]
        if name not in values:
            values[name] = _read(row, name)
        if values[name] is None:
            child = None
        elif "threshold" in node:
            child = node["<="] if _at_most(values[name], node["threshold"]) else node[">"]
        else:
            child = node["="].get(values[name], node.get("else"))
        if child is None:
            waiting.extend((each, part * share) for each, share in node["shares"].items())
        else:
            waiting.append((child, part))
    return leaves
'''

_NUMBER_FUNCTIONS = '''

def predict(row):
    """The number of the row's leaf. A date or a time is in seconds since 1970."""
    return _leaves(row)[0][0]["label"]
'''

_CLASS_FUNCTIONS = '''

def _mix(leaves, key):
    """For each class, the sum over the leaves, by their parts of the row."""
    sums, added = [0.0] * len(CLASSES), 0.0
    for leaf, part in leaves:
        least, others = leaf.get(key, leaf["probabilities"])
        added += part * least
        for label, value in others.items():
            sums[label] += part * (value - least)
    return [each + added for each in sums]


def predict_proba(row):
    """The probability of each class."""
    return dict(zip(CLASSES, _mix(_leaves(row), "probabilities")))


def predict(row):
    """The label of the row's leaf. If unknown values divide the row, the best class, and the first on a tie."""
    leaves = _leaves(row)
    if len(leaves) == 1:
        return CLASSES[leaves[0][0]["label"]]
    merits = _mix(leaves, "votes")
    best = max(merits)
    return next(name for name, merit in zip(CLASSES, merits) if merit >= best - {tie})
'''

HOLDS = """

def _holds(value, wanted):
    if value is None:
        return False
    if isinstance(wanted, set):
        return value in wanted
    above, at_most = wanted
    return (above is None or not _at_most(value, above)) and (at_most is None or _at_most(value, at_most))
"""

_RULE_FUNCTIONS = '''

def rule_of(row):
    """The position in RULES of the first rule that matches the row."""
    _check(row)
    values = {name: _read(row, name) for name in COLUMNS}
    for position, rule in enumerate(RULES):
        if all(_holds(values[name], wanted) for name, wanted in rule["if"].items()):
            return position


def predict_proba(row):
    """The probability of each class."""
    return dict(zip(CLASSES, RULES[rule_of(row)]["probabilities"]))


def predict(row):
    """The class of the first rule that matches the row."""
    return RULES[rule_of(row)]["then"]
'''


def tree_module(tree: NamedTree, inputs: dict[int, Input], answers: Sequence[Any]) -> str:
    _, probabilities, votes = tree.answers
    tables = {"probabilities": probabilities} | ({} if votes is probabilities else {"votes": votes})
    size = max(entry_count(tree, table) for table in tables.values())
    tables = {} if tree.target.is_number else tables
    what = "The tree is too large for a Python module. Nodes, categories and probabilities"
    refuse_past(MAX_ENTRIES, size, what, "Prune harder, or save it as JSON.")
    constants = [
        "# A test leads to other nodes, or to all its 'shares' if the value is unknown."
        + " Classes go by their position." * bool(tables),
        *["# A leaf's 'probabilities' are a pair: the least of them, and those of the classes that have more."]
        * bool(tables),
        *["# Its 'votes', in the same form, decide the class of a row that is divided."] * ("votes" in tables),
        "NODES = {",
        *_node_lines(tree, tables),
        "}",
    ]
    functions = _TREE_FUNCTIONS + (_CLASS_FUNCTIONS if tables else _NUMBER_FUNCTIONS)
    return module("decision tree", inputs, answers, constants, functions.format(tie=ABSOLUTE))


def _node_lines(tree: NamedTree, tables: dict[str, np.ndarray]) -> Iterable[str]:
    for node in tree.nodes:
        remark = ""
        if not node.children:
            remark = f"  # {one_line(tree.target.answer(node.label))}"
        elif node.attribute and node.attribute.is_time:
            remark = f"  # {one_line(str(node.children[0].condition))}"
        yield f"    {node.number}: {_entry(node, tables)!r},{remark}"


def _entry(node: Node, tables: dict[str, np.ndarray]) -> dict[str, Any]:
    if not node.attribute:
        return {"label": node.label} | {key: condensed(table[node.index]) for key, table in tables.items()}
    entry: dict[str, Any] = {"column": node.attribute.name}
    if node.threshold is not None:
        entry |= {"threshold": node.threshold, "<=": node.children[0].number, ">": node.children[1].number}
    else:
        named, others = routes(node)
        entry["="] = {category: child.number for category, child in named.items()}
        if others:
            entry["else"] = others.number
    return entry | {"shares": {child.number: child.share for child in node.children if child.share > 0}}


def rules_module(listed: NamedRules, inputs: dict[int, Input], answers: Sequence[Any]) -> str:
    what = "The list is too large for a Python module. Probabilities and categories"
    refuse_past(MAX_NUMBERS, listed.counts.size + listed.rule_list.members.sum(), what, "Set a lower max_rules.")
    lines = [
        "# A condition is a set of categories, or a range (above, at most). An unknown value meets no condition.",
        "RULES = [",
    ]
    for rule in listed.rules:
        conditions = ", ".join(
            f"{each.attribute.name!r}: {wanted_by(each, inputs[at])}" for at, each in rule.clauses.items()
        )
        lines += [
            f"    # {one_line(conjunction(rule.clauses)) or 'The default'}",
            f"    {{'if': {{{conditions}}}, 'then': {answers[rule.label]!r},",
            f"     'probabilities': {rule.outputs.tolist()!r}}},",
        ]
    return module("list of rules", inputs, answers, [*lines, "]"], HOLDS + _RULE_FUNCTIONS)


def wanted_by(clause: Clause, source: Input) -> str:
    """As `_holds` takes it."""
    if source.variable.is_discrete:
        names = ", ".join(map(repr, clause.categories(source.categories)))
        return f"{{{names}}}" if names else "set()"
    return repr((clause.above, clause.at_most))


def module(
    noun: str, inputs: dict[int, Input], answers: Sequence[Any], constants: list[str], functions: str, use: str = ""
) -> str:
    """The `functions` must call `_check(row)`, and may then call `_read(row, name)` and `_at_most`."""
    has_time = any(source.variable.is_time for source in inputs.values())
    aliases = {source.variable.name: source.aliases for source in inputs.values() if source.aliases}
    ambiguous = {source.variable.name: found for source in inputs.values() if (found := source.stored.ambiguous)}
    note = computed_note(inputs)
    lines = [
        _HEADER.format(noun=noun, use=use + (_OF_CLASSES if answers else "predict(row) gives the number.")),
        *(["from datetime import datetime, timezone", ""] if has_time else []),
        *([f"# {note}", ""] if note else []),
        *[f"CLASSES = {list(answers)!r}"] * bool(answers),
        "UNKNOWN = {'', '?', 'None', 'nan', 'NaN', 'NaT', 'NA', 'N/A', '<NA>'}",
        "",
        "COLUMNS = {",
        *(f"    {source.variable.name!r}: {_kind(source)}," for source in inputs.values()),
        "}",
        "# How categories read when they come as numbers, truth values or times.",
        f"ALIASES = {aliases!r}",
        f"AMBIGUOUS = {ambiguous!r}",
        "",
        *constants,
    ]
    reading = _TIME * has_time + _READING.format(read_time=_READ_TIME * has_time)
    return "\n".join(lines) + "\n" + reading + functions


def _kind(source: Input) -> str:
    if source.variable.is_discrete:
        return "{" + ", ".join(map(repr, source.categories)) + "}"
    return repr("time" if source.variable.is_time else "number")
