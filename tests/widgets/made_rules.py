"""Rule lists that are written out, so that a test needs no search and does not depend on one."""

import numpy as np

from orangecontrib.c45 import C45RulesModel
from orangecontrib.c45.core.trees.rule_list import RuleList
from orangecontrib.c45.core.trees.rule_list import Test as Condition
from orangecontrib.c45.learners.rules.fit import RulesFit
from orangecontrib.c45.learners.rules.options import RulesOptions


def rule_list(data, rules, smoothing=None):
    """A rule is a list of (column's name, greatest value). It predicts the commonest class of its rows."""
    domain = data.domain
    listed = RuleList.of([[Condition(domain.index(name), at_most=most) for name, most in rule] for rule in rules])
    counts = np.zeros((len(rules) + 1, len(domain.class_var.values)))
    np.add.at(counts, (listed.deciders(data.X), data.Y.astype(int)), 1)
    model = C45RulesModel(domain, RulesFit(RulesOptions(), listed, counts.argmax(axis=1), counts, smoothing))
    model.used_vals = [np.unique(data.Y)]
    return model
