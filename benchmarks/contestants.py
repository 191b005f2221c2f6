"""The learners whose speed is compared, each as a function of a table."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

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


@contextmanager
def j48(data):
    """A function that gives TimeJ48.java a command and returns its answer, or None without Weka."""
    if not (WEKA.exists() and shutil.which("javac")):
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        write_arff(data, path := Path(folder, "data.arff"))
        command = ["java", "-Xmx8g", "-cp", WEKA, Path(__file__).with_name("TimeJ48.java"), path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as java:

            def ask(what):
                print(what, file=java.stdin, flush=True)
                return float(java.stdout.readline())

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
