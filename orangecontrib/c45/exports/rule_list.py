"""A rule list as text and as tables."""

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..common.wording import as_operand, counted, one_line
from ..named_rules import NamedRules, Rule
from .notebook import html_text
from .wording import cell_text

HOW_TO_READ = "The first rule that matches decides. A condition on an unknown value does not hold."
_NOTEBOOK_RULES = 100


def size_text(listed: NamedRules) -> str:
    return f"{counted(listed.rule_list.n_rules, 'rule')}, {counted(len(listed.rule_list.tests), 'condition')}"


def _answer(listed: NamedRules, rule: Rule) -> str:
    return one_line(f"{listed.domain.class_var.name} = {as_operand(listed.classes[rule.label])}")


def _sentence(listed: NamedRules, rule: Rule) -> str:
    return f"IF {rule.conditions()} THEN {_answer(listed, rule)}" if rule.clauses else f"ELSE {_answer(listed, rule)}"


def _figures(rule: Rule) -> str:
    figures = f"{counted(rule.weight, 'case')}, {rule.accuracy:.1%} right"
    chosen = f", chosen {rule.label_reason}" if rule.label_reason else ""
    return f"{figures}, probability {rule.probabilities[rule.label]:.1%}{chosen}"


def to_rules(listed: NamedRules) -> str:
    return "".join(f"{_sentence(listed, rule)}  ({_figures(rule)})\n" for rule in listed.rules)


def to_text(listed: NamedRules, remark: str | None) -> str:
    title = f"Rule list: {size_text(listed)}"
    lines = [title, "-" * len(title), HOW_TO_READ, ""]
    for rule in listed.rules:
        if rule.clauses:
            lines += [f"Rule {rule.number}", "  IF   " + rule.conditions("\n  AND  ")]
        else:
            lines.append("Default")
        lines += [f"  {'THEN' if rule.clauses else 'ELSE'} {_answer(listed, rule)}  ({_figures(rule)})", ""]
    return "\n".join(lines + ([remark, ""] if remark else []))


def to_frame(listed: NamedRules) -> pd.DataFrame:
    rules = listed.rules
    return pd.DataFrame(
        {
            "rule": [rule.number for rule in rules],
            "condition": pd.Series([rule.conditions() or None for rule in rules], dtype=object),
            "conditions": [len(rule.clauses) for rule in rules],
            "label": pd.Series([listed.classes[rule.label] for rule in rules], dtype=object),
            "cases": [rule.weight for rule in rules],
            "errors": [rule.errors for rule in rules],
            "accuracy": [rule.accuracy for rule in rules],
            "class_weights": [tuple(rule.counts.tolist()) for rule in rules],
            "probabilities": [tuple(rule.probabilities.tolist()) for rule in rules],
        }
    )


def to_rule_table(listed: NamedRules) -> Table:
    attributes = [
        DiscreteVariable("Prediction", list(map(cell_text, listed.classes))),
        *map(ContinuousVariable, ("Cases", "Errors", "Accuracy", "Confidence")),
        *(ContinuousVariable(name, number_of_decimals=0) for name in ("Conditions", "Number")),
        *(ContinuousVariable(f"Probability of {name}") for name in listed.classes),
    ]
    rows = [
        (each.label, each.weight, each.errors, each.accuracy, each.probabilities[each.label], len(each.clauses))
        + (each.number, *each.probabilities)
        for each in listed.rules
    ]
    texts = np.array([[_sentence(listed, rule)] for rule in listed.rules], object)
    table = Table.from_numpy(Domain(attributes, metas=[StringVariable("Rule")]), np.array(rows), metas=texts)
    table.name = "Rules"
    return table


def to_html(listed: NamedRules, remark: str | None) -> str:
    *rules, default = listed.rules
    faint = '<span style="opacity:.65">{}</span>'
    items = [
        f"<li>{html_text(_sentence(listed, rule))} {faint.format(_figures(rule))}</li>"
        for rule in (*rules[:_NOTEBOOK_RULES], default)
    ]
    if hidden := len(rules[_NOTEBOOK_RULES:]):
        items[-1] = f"<li>{faint.format(f'{hidden:,} more; to_text() has all')}</li>" + items[-1]
    title = f"<b>Rule list</b> {faint.format(f'{size_text(listed)}. {HOW_TO_READ}')}"
    return f"<div>{title}<ol>{''.join(items)}</ol>{html_text(' '.join((remark or '').splitlines()))}</div>"
