"""A program that scores PMML in JPMML and in PyPMML. It reads jobs and writes their results, a line of JSON each.

Its JVM lives inside the process, and so ends with it.
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import jpype
import pandas as pd
from jpmml_evaluator import _classpath, make_evaluator


def in_jpmml(text, columns, rows):
    results = make_evaluator(text.encode()).evaluateAll(
        pd.DataFrame(rows, columns=columns, dtype=object), parallelism=1
    )
    if "errors" in results:
        raise ValueError(results["errors"].dropna().iloc[0])
    return results.to_dict("list")


def in_pypmml(text, columns, rows):
    """Its Python side would round the numbers of a table, so this calls the engine that it ships."""
    model = jpype.JClass("org.pmml4s.model.Model").fromString(text)
    results = json.loads(str(model.predict(json.dumps({"columns": columns, "data": rows}))))
    return {name: [row[at] for row in results["data"]] for at, name in enumerate(results["columns"])}


if __name__ == "__main__":
    jars = Path(find_spec("pypmml").origin).with_name("jars").glob("*.jar")
    jpype.startJVM("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", classpath=_classpath(list(map(str, jars))))
    for line in sys.stdin:
        engine, *job = json.loads(line)
        try:
            result = {"jpmml": in_jpmml, "pypmml": in_pypmml}[engine](*job)
        except Exception as error:
            result = f"{type(error).__name__}: {error}"
        print(json.dumps(result), flush=True)
