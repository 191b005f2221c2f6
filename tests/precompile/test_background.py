"""Compiling ahead: what the command leaves to compile, and how other processes come and go."""

import subprocess
import sys
import textwrap

import pytest
from llvmlite.binding import get_host_cpu_name

from orangecontrib.c45.core.runtime import jit

pytestmark = pytest.mark.skipif(not jit.is_enabled(), reason="needs the compiler")

HEAD = """
import sys, time
from numba.core import event
compilations = event.RecordingListener()
event.register("numba:compile", compilations)
from Orange.data import Table
from orangecontrib.c45 import *
from orangecontrib.c45.precompile import background, parts, worker
"""


def run(code):
    command = [sys.executable, "-c", HEAD + textwrap.dedent(code)]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_the_command_leaves_nothing_to_compile():
    command = [sys.executable, "-m", "orangecontrib.c45.precompile"]
    assert "Done in" in subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    printed = run(
        """
        from orangecontrib.c45.core.runtime.jit import _Kernel
        from orangecontrib.c45.data import encoding
        from orangecontrib.c45.learners.c45.methods import METHODS
        encoding._FEW_CELLS = encoding._SPARSE = 0
        heart = Table("heart_disease")[::2]
        costs = {"cost": [[0, 1], [2, 0]]}
        learners = [C45Learner(name, splits="subsets", costs=costs.get(name)) for name in METHODS]
        for learner in (*learners, C45Learner(record=True, smoothing=5), CompactTreeLearner(), C45RulesLearner()):
            for table in (heart, heart.to_sparse()):
                model = learner(table)
                model.explain(table), model.to_text()
        learners[1](heart).contributions(heart)
        print({event.data["dispatcher"].py_func.__name__ for _, event in compilations.buffer} or "none")

        # Each kernel has been rehearsed, for the very types that the learners give it.
        for part in parts.ALL:
            part.compile_here()
        modules = [module for name, module in sys.modules.items() if name.startswith("orangecontrib.c45.core")]
        kernels = {name: each for module in modules for name, each in vars(module).items() if type(each) is _Kernel}
        odd = [name for name, each in kernels.items() if len(each.signatures) != 1 or not parts.part_of(each)]
        print(len(kernels) > 30, *odd)
        """
    )
    assert printed == ["none", "True"]


STOP = """
for each in background._processes:
    each.kill()
"""


@pytest.mark.slow
def test_a_script_that_must_wait_says_so_once_and_another_process_compiles(empty_cache):
    code = """
    print(background.is_compiled([parts.TEACHER]))
    background.prepare([parts.TEACHER], (0, 0), lambda _: None)
    parts.TEACHER.compile_here()
    print(background.is_compiled([parts.TEACHER]), len(compilations.buffer))
    """
    done = subprocess.run([sys.executable, "-c", HEAD + textwrap.dedent(code)], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True", "0"]
    assert done.stderr == "Orange3-C45 is compiling for this computer, which it does once.\n"


@pytest.mark.slow
def test_compiling_goes_on_after_the_script_has_ended_and_reports_its_progress(empty_cache):
    leaving = """
    shares = set()
    background.watcher.set(shares.add)

    def leave(_):
        if len(shares) > 3:
            print(background.is_compiled([parts.TREE_SEARCH]))
            sys.exit()

    background.prepare([parts.TREE_SEARCH], (0, 0), leave)
    """
    assert run(leaving) == ["False"]
    returning = """
    background.prepare([parts.TREE_SEARCH], (0, 0), lambda _: None)
    print(background.is_compiled([parts.TREE_SEARCH]), len(background._processes))
    """
    assert run(returning) == ["True", "0"]


def test_a_small_table_gets_its_tree_by_any_method_while_nothing_is_compiled(empty_cache):
    printed = run(
        """
        from orangecontrib.c45.learners.c45.methods import METHODS
        sys.executable = "no-such-python"
        data = Table("heart_disease")[::3]
        for name in METHODS:
            model = C45Learner(name, costs=[[0, 1], [2, 0]] if name == "cost" else None)(data)
            model(data), model.explain(data), model.to_text(), model.to_json()
        print(len(compilations.buffer), background.is_compiled(parts.FOR_C45))
        """
    )
    assert printed == ["0", "False"]


def test_placing_a_widget_starts_processes_that_a_fit_can_stop_waiting_for(empty_cache):
    code = """
    from AnyQt.QtWidgets import QApplication
    from orangecontrib.c45.widgets.owc45rules import OWC45Rules
    print(len(background._processes))
    application = QApplication([])
    widget, reports = OWC45Rules(), []

    def cancel(share):
        reports.append(share)
        if len(reports) > 10:
            raise InterruptedError

    try:
        widget.learner(Table("iris"), cancel)
    except InterruptedError:
        print(widget.is_compiled(), len(compilations.buffer))
    print({each.args[5] for each in background._processes} == {parts.FOR_RULE_LISTS[0].name})
    """
    assert run(textwrap.dedent(code) + STOP) == ["0", "False", "0", "True"]


def test_a_python_that_cannot_be_started_or_that_fails_keeps_nobody_waiting(empty_cache):
    printed = run(
        """
        python, sys.executable = sys.executable, "no-such-python"
        background.prepare(parts.FOR_C45, (10**6, 9), lambda _: None)
        sys.executable = python
        background.prepare([parts.TEACHER._replace(name="no such part")], (0, 0), lambda _: None)
        print(len(background._settled), background.is_compiled(parts.FOR_C45))
        """
    )
    assert printed == ["3", "False"]


def test_placing_a_widget_loads_its_learner_from_the_cache():
    printed = run(
        """
        import threading
        from AnyQt.QtWidgets import QApplication
        from orangecontrib.c45.widgets.owc45 import OWC45
        background.prepare(parts.ALL, (10**6, 9), lambda _: None)
        application = QApplication([])
        print(*(len(part.kernel.signatures) for part in parts.FOR_C45))
        widget = OWC45()
        [thread.join() for thread in threading.enumerate() if thread.name == "loading-c45"]
        print(*(len(part.kernel.signatures) for part in (*parts.FOR_C45, parts.LIST_SEARCH)))
        """
    )
    assert printed == ["0", "0", "1", "1", "0"]


def test_code_for_another_processor_does_not_count_as_compiled(monkeypatch):
    assert run(
        "background.prepare(parts.ALL, (10**6, 9), lambda _: None); print(background.is_compiled(parts.ALL))"
    ) == ["True"]
    # An LLVM that is older than the processor calls it generic.
    monkeypatch.setenv("NUMBA_CPU_NAME", "x86-64" if get_host_cpu_name() == "generic" else "generic")
    assert run("print(background.is_compiled([parts.GROWER]))") == ["False"]
