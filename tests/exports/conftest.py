import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def opened():
    """Opens each database when it is first asked for."""
    from exports.databases import database_of  # Only the tests of databases need the drivers.

    found = {}
    with ExitStack() as stack:
        yield lambda name: found.get(name) or found.setdefault(name, stack.enter_context(database_of(name)))


@pytest.fixture(scope="module")
def scored():
    """Gives an engine's columns for some PMML and rows. Java runs in a process of its own, away from Qt."""
    if not (shutil.which("java") and find_spec("jpmml_evaluator") and find_spec("pypmml")):
        (pytest.fail if os.environ.get("C45_NEEDS_ENGINES") else pytest.skip)("needs Java and the extra 'dev'")

    def score(engine, text, rows):
        print(json.dumps([engine, text, list(rows[0]), [list(row.values()) for row in rows]]), file=process.stdin)
        process.stdin.flush()
        result = json.loads(process.stdout.readline())
        assert isinstance(result, dict), result
        return result

    program = [sys.executable, str(Path(__file__).with_name("pmml_engine.py"))]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield score
        finally:
            process.kill()
