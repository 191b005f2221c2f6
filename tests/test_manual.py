"""The Python examples of the README and the manual run, each page as one script in an empty folder."""

import io
import multiprocessing
import os
import re
import runpy
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON_BLOCK = re.compile(r"^ *(`{3,})python *\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)


def script_of(page):
    """The page's examples, each on the lines that it has in the page, so that a traceback points into the page."""
    script = ""
    for block in PYTHON_BLOCK.finditer(page):
        script += "\n" * (page.count("\n", 0, block.start(2)) - script.count("\n"))
        script += textwrap.dedent(block[2])
    return script


PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("doc/**/*.md"))]
SCRIPTS = {page.relative_to(ROOT).as_posix(): script_of(page.read_text(encoding="utf-8")) for page in PAGES}


def test_examples_keep_their_lines_and_other_blocks_are_left_out():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  if a:\n      b = 2\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nif a:\n    b = 2\n"


def test_the_readme_has_an_example():
    assert "C45Learner" in SCRIPTS["README.md"]


def run_script(script, folder):
    os.chdir(folder)
    os.environ["MPLBACKEND"] = "agg"
    sys.stdout = io.StringIO()
    runpy.run_path(str(script), run_name="__main__")


@pytest.fixture(scope="module")
def processes():
    """Where the system allows it, each starts as a copy of one that has imported Orange, but not the add-on."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["Orange.classification", "Orange.evaluation", "numba", "pytest"])
    return context


@pytest.mark.parametrize("page", [page for page, script in SCRIPTS.items() if script])
def test_examples_run(page, tmp_path, processes):
    """A traceback's line numbers are those of the page."""
    script, folder = tmp_path / "examples.py", tmp_path / "empty"
    script.write_text(SCRIPTS[page], encoding="utf-8")
    folder.mkdir()
    with ProcessPoolExecutor(1, processes) as process:
        process.submit(run_script, script, folder).result(timeout=600)
