"""The rule list and its peers. Each is a function of a training and a test table that yields its lists' results.

No size counts the default rule, and a range such as 2 < x <= 5 counts as two conditions, as the peers have it.
"""

import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from contestants import WEKA, write_arff
from Orange.classification import CN2Learner

from orangecontrib.c45 import C45RulesLearner


def _result(error, rules, conditions):
    return {"budget": "auto", "error": 100 * error, "rules": rules, "conditions": conditions}


def _ours(training, test, **options):
    model = C45RulesLearner(n_jobs=1, **options)(training)
    tests = model._fit.rules.tests
    ranges = np.count_nonzero(~np.isnan(tests["above"] + tests["at_most"]))
    return _result(np.mean(model(test) != test.Y), model.rule_count(), model.condition_count() + ranges)


def rule_list(training, test):
    yield _ours(training, test)


def five_rules(training, test):
    yield _ours(training, test, max_rules=5)


def cn2(training, test):
    model = CN2Learner()(training)
    lengths = [rule.length for rule in model.rule_list if rule.length]
    yield _result(np.mean(model(test) != test.Y), len(lengths), sum(lengths))


def has_weka():
    return WEKA.exists() and bool(shutil.which("javac"))


@cache
def _compiled():
    folder = tempfile.TemporaryDirectory()
    subprocess.run(["javac", "-cp", WEKA, "-d", folder.name, Path(__file__).with_name("RulesOfWeka.java")], check=True)
    return folder


def _in_weka(learner, training, test):
    paths = [Path(_compiled().name, name) for name in ("training.arff", "test.arff")]
    for table, path in zip((training, test), paths, strict=True):
        write_arff(table, path)
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{WEKA}:{_compiled().name}", "RulesOfWeka", learner, *paths]
    errors, _, model = subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")
    rules = int(re.search(r"Number of Rules\s*:\s*(\d+)", model)[1]) - 1
    return _result(int(errors) / len(test), rules, len(re.findall(r"\ba\d+ [<>=]", model)))


def part(training, test):
    yield _in_weka("PART", training, test)


def jrip(training, test):
    yield _in_weka("JRip", training, test)
