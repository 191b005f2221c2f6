"""The learners whose speed is compared, each as a function of a table."""

import importlib.util
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from Orange.classification import TreeLearner
from sklearn.tree import DecisionTreeClassifier

from orangecontrib.c45 import C45Learner

WEKA = Path("/usr/share/java/weka.jar")


def c45_one_thread(data):
    return C45Learner(n_jobs=1)(data)


def c45_two_threads(data):
    return C45Learner(n_jobs=2)(data)


def scikit_learn(data):
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0).fit(data.X, data.Y)


def orange_tree(data):
    return TreeLearner(min_samples_leaf=2, max_depth=100)(data)


def ydf_cart(data):
    """A function that fits YDF's CART on columns in its own types, or None without YDF."""
    if not importlib.util.find_spec("ydf"):
        return None
    ydf = importlib.import_module("ydf")
    ydf.verbose(0)
    columns = {"label": data.Y.astype(int)}
    for number, (variable, cells) in enumerate(zip(data.domain.attributes, data.X.T, strict=True)):
        names = np.array([*(f"v{value}" for value in range(len(getattr(variable, "values", ())))), ""], "S")
        columns[f"x{number}"] = (
            names[np.nan_to_num(cells, nan=-1).astype(int)] if variable.is_discrete else cells.astype(np.float32)
        )
    learner = ydf.CartLearner(label="label", min_examples=2, max_depth=-1, validation_ratio=0.0, num_threads=1)
    return partial(learner.train, columns)


def j48(data):
    is_present = WEKA.exists() and shutil.which("javac")
    return _asked(is_present and ["java", "-Xmx8g", "-cp", WEKA, Path(__file__).with_name("TimeJ48.java")], data)


def c50(data):
    return _asked(has_r() and ["Rscript", Path(__file__).with_name("time_c50.R")], data)


def has_r():
    check = ["Rscript", "-e", "library(C50); library(rpart)"]
    return bool(shutil.which("Rscript")) and subprocess.run(check, capture_output=True).returncode == 0


@contextmanager
def _asked(command, data):
    """A function that asks another program about the data and returns its answer, or None without a command."""
    if not command:
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        write_arff(data, path := Path(folder, "data.arff"))
        with subprocess.Popen([*command, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

            def ask(what):
                print(what, file=peer.stdin, flush=True)
                return float(peer.stdout.readline())

            ask("rows")  # Waits for the reading, which would disturb the other contestants.
            yield ask


def write_arff(data, path):
    """Categories go by their numbers, so nothing needs quoting."""
    frame, header = pd.DataFrame(data.X).assign(label=data.Y), ["@relation data"]
    for name, variable in zip(frame, data.domain.variables, strict=True):
        kind = "numeric"
        if variable.is_discrete:
            frame[name], kind = frame[name].astype("Int64"), f"{{{','.join(map(str, range(len(variable.values))))}}}"
        header.append(f"@attribute a{name} {kind}")
    path.write_text("\n".join([*header, "@data", ""]))
    frame.to_csv(path, mode="a", header=False, index=False, na_rep="?")
