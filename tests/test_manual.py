"""The README and the manual are true: their examples run and print what is shown, and their names and figures exist."""

import io
import multiprocessing
import os
import re
import runpy
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON_BLOCK = re.compile(r"^ *(`{3,})python *\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)
#: A block of text or SQL that directly follows an example is what that example prints.
OUTPUT_BLOCK = re.compile(r"\s*^ *```(?:text|sql) *\n(.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
END_OF_EXAMPLE = "\f"


def script_of(page):
    """The page's examples, each on the lines that it has in the page, so that a traceback points into the page."""
    script = ""
    for block in PYTHON_BLOCK.finditer(page):
        script += "\n" * (page.count("\n", 0, block.start(2)) - script.count("\n"))
        script += f"{textwrap.dedent(block[2])}print(end={END_OF_EXAMPLE!r})\n"
    return script


PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("doc/**/*.md"))]
TEXTS = {page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8") for page in PAGES}
SCRIPTS = {page: script_of(text) for page, text in TEXTS.items()}


def shown_outputs(page):
    """For each example, the output that the page shows, or None."""
    outputs = (OUTPUT_BLOCK.match(page, block.end()) for block in PYTHON_BLOCK.finditer(page))
    return [output and textwrap.dedent(output[1]) for output in outputs]


def lines_of(output):
    return [line.rstrip() for line in output.strip("\n").expandtabs().splitlines()]


def test_examples_keep_their_lines_and_other_blocks_are_left_out():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  if a:\n      b = 2\n  ```\n"
    end = f"print(end={END_OF_EXAMPLE!r})"
    assert script_of(page) == f"\n\na = 1\n{end}\n\n\n\n\n\nif a:\n    b = 2\n{end}\n"


def test_only_a_block_that_directly_follows_an_example_is_its_output():
    page = "```python\nprint(1)\n```\n\n```text\n1\n```\n```python\nb = 2\n```\nWords.\n```text\n2\n```\n"
    assert shown_outputs(page) == ["1\n", None]


def test_the_readme_has_an_example():
    assert "C45Learner" in SCRIPTS["README.md"]


def run_script(script, folder):
    os.chdir(folder)
    os.environ["MPLBACKEND"] = "agg"
    sys.stdout = io.StringIO()
    runpy.run_path(str(script), run_name="__main__")
    return sys.stdout.getvalue().split(END_OF_EXAMPLE)[:-1]


@pytest.fixture(scope="module")
def processes():
    """Where the system allows it, each starts as a copy of one that has imported Orange, but not the add-on."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["Orange.classification", "Orange.evaluation", "numba", "pytest"])
    return context


@pytest.mark.parametrize("page", [page for page, script in SCRIPTS.items() if script])
def test_examples_run_and_print_what_is_shown(page, tmp_path, processes):
    """A page runs as one script in an empty folder. A traceback's line numbers are those of the page."""
    script, folder = tmp_path / "examples.py", tmp_path / "empty"
    script.write_text(SCRIPTS[page], encoding="utf-8")
    folder.mkdir()
    with ProcessPoolExecutor(1, processes) as process:
        outputs = process.submit(run_script, script, folder).result(timeout=600)
    for shown, printed in zip(shown_outputs(TEXTS[page]), outputs, strict=True):
        if shown is not None:
            assert lines_of(shown) == lines_of(printed)


def rows_of(table):
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines() if line.startswith("|")]


def result(table, row, column):
    """The figure in the one row of a table of results that starts with the given cells."""
    titles, *rows = rows_of(re.search(f"<!-- table: {table} -->(.*?)<!--", TEXTS["doc/results.md"], re.DOTALL)[1])
    (cells,) = [cells for cells in rows if cells[: len(row)] == row]
    return cells[titles.index(column)].removesuffix("×")


SMALL, ASIDE, ALL, MEAN = "Small (22)", "Set aside (7)", "All (22)", "**Geometric mean**"
CARD = 'Scorecard, `"auto"`'
HEADLINES = [
    ("has {} of C4.5's leaves", "compact-auto", [SMALL, "Compact tree"], "Leaves over C4.5's"),
    ("errs on {}% of the rows", "compact-auto", [SMALL, "Compact tree"], "Error, %"),
    ("rows against {}%", "compact-auto", [SMALL, "C4.5"], "Error, %"),
    ("On the rest it errs on {}%", "compact-auto", [ASIDE, "Compact tree"], "Error, %"),
    ("C5.0 ({}%)", "compact-auto", [ASIDE, "C5.0"], "Error, %"),
    ("tuned tree ({}%)", "compact-auto", [ASIDE, "scikit-learn, tuned"], "Error, %"),
    ("mean R² of {},", "numeric-sets", ["Compact tree"], "Its own choice"),
    ("against {} for scikit-learn's", "numeric-sets", ["scikit-learn"], "Its own choice"),
    ("a card has {} tests", "card-classes", [CARD], "Tests"),
    ("mean AUC of {}.", "card-classes", [CARD], "AUC"),
    ("regression has {},", "card-classes", ["Logistic regression"], "AUC"),
    ("gradient boosting {}.", "card-classes", ["Gradient boosting"], "AUC"),
    ("a card's R² is {},", "card-numbers", [CARD], "R²"),
    ("against boosting's {}.", "card-numbers", ["Gradient boosting"], "R²"),
    ("a list has {} rules", "rules-small", [ALL, "Rule list"], "Rules"),
    ("rules and errs on {}%", "rules-small", [ALL, "Rule list"], "Error, %"),
    ("a little more ({}%)", "rules-small", [ALL, "C5.0's rules"], "Error, %"),
    ("with {} rules", "rules-small", [ALL, "C5.0's rules"], "Rules"),
    ("(in {} rules", "rules-small", [ALL, "JRip"], "Rules"),
    ("and err on {}%", "rules-small", [ALL, "JRip"], "Error, %"),
    ("On 30 sets it errs on {}%", "peers", ["C4.5"], "Mean error %"),
    ("{}% for Orange's Tree", "peers", ["Orange"], "Mean error %"),
    ("errs less ({}%)", "peers", ["sklearn tuned"], "Mean error %"),
    ("{} times as fast as scikit-learn's", "fit", [MEAN], "scikit-learn"),
    ("{} times as fast as YDF's", "fit", [MEAN], "YDF"),
    ("{} times as fast as Orange's", "fit", [MEAN], "Orange"),
]


def test_the_readmes_figures_are_those_of_the_results():
    claims = " ".join(TEXTS["README.md"].split("## How it compares")[1].split("\n## ")[0].split())
    phrases = [phrase.format(result(*cell)) for phrase, *cell in HEADLINES]
    assert [phrase for phrase in phrases if phrase not in claims] == []
    assert len(re.findall(r"(?<![\w.])\d+\.\d+", claims)) == len(HEADLINES), "Each figure needs a line in HEADLINES."


def test_each_table_of_results_stands_once():
    names = re.findall("<!-- table: (.*?) -->", "".join(TEXTS.values()))
    assert names and len(names) == len(set(names))


def test_every_name_in_the_reference_imports():
    rows = [row for row in rows_of(TEXTS["doc/reference.md"]) if row[0].startswith("`orangecontrib")]
    names = [(module.strip("`"), name) for module, cell in rows for name in re.findall(r"`(\w+)`", cell)]
    widgets = re.findall(r"`(OW\w+)`", TEXTS["doc/reference.md"])
    names += [(f"orangecontrib.c45.widgets.{name.lower()}", name) for name in widgets]
    assert [name for module, name in names if not hasattr(import_module(module), name)] == []
    listed = {name for module, name in names if module == "orangecontrib.c45"}
    assert widgets and listed == set(import_module("orangecontrib.c45").__all__)


def test_the_architectures_paths_exist():
    package = Path(import_module("orangecontrib.c45").__file__).parent
    paths = re.findall(r"`(\w+/[\w/]*\w(?:\.py|/))`", TEXTS["doc/architecture.md"])
    assert paths and [path for path in paths if not (package / path).exists() and not (ROOT / path).exists()] == []
