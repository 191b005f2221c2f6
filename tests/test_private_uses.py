"""Each use of a library's private parts, as doc/architecture.md lists them. A failure here names what has changed."""

import subprocess
import sys

import numba
import numpy as np
import pytest
from Orange.data.io import FileFormat
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from sklearn.base import BaseEstimator
from sklearn.utils import validation

from orangecontrib.c45.core.runtime import jit, linking
from orangecontrib.c45.core.runtime.prefetch import prefetch

needs_compiler = pytest.mark.skipif(not jit.is_enabled(), reason="needs the compiler")


@needs_compiler
def test_numba_can_still_leave_reference_counts_out():
    def allocate():
        return np.zeros(3)[0]

    assert numba.njit(allocate)() == 0
    with pytest.raises(numba.NumbaError):  # Nothing can be allocated without them.
        jit.kernel(allocate)()
        pytest.fail("Numba now ignores _nrt, so every kernel counts references. See core/runtime/jit.py.")


@needs_compiler
def test_the_prefetch_hint_still_reaches_llvm():
    compiled = numba.njit(lambda line: prefetch(line, 1))
    compiled(np.zeros(2))
    assert "llvm.prefetch" in compiled.inspect_llvm(compiled.signatures[0]), "See core/runtime/prefetch.py."


@needs_compiler
def test_numba_still_names_its_cache_files_as_is_compiled_expects():
    def answer():
        return 42

    again = jit.kernel(answer)
    jit.kernel(answer)()
    assert not again.signatures and jit.is_compiled(again), "See core/runtime/disk_cache.py."


@needs_compiler
def test_numbas_libraries_still_have_what_linking_needs():
    library = numba.njit(lambda: 0).targetctx.codegen().create_library("any")
    assert all(hasattr(library, name) for name in linking._NEEDED), "See core/runtime/linking.py."
    assert hasattr(library.codegen, "_tm"), "See core/runtime/linking.py."


def test_orange_still_caches_its_readers_where_registration_clears_them():
    cached = getattr(type(FileFormat), "_ext_to_attr_if_attr2", None)
    assert hasattr(cached, "cache_clear"), "See formats/__init__.py."


def test_orange_still_completes_a_bare_name_through_locate(tmp_path):
    (tmp_path / "mine.tab").touch()
    assert FileFormat.locate("mine", [str(tmp_path)]).endswith("mine.tab"), "See formats/__init__.py."


def test_oranges_learner_widget_still_has_a_level_that_refits():
    assert hasattr(OWBaseLearner, "_UPDATE"), "See widgets/controls/learner_widget.py."


def test_scikit_learn_still_checks_columns_in_one_of_two_ways():
    assert hasattr(validation, "validate_data") or hasattr(BaseEstimator, "_validate_data"), "See models/estimator.py."


def test_the_add_on_imports_and_fits_without_oranges_private_parts():
    script = """
from Orange.data import Table
from Orange.data.io import FileFormat
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
kind = type(FileFormat)
kind._ext_to_attr_if_attr2 = kind._ext_to_attr_if_attr2.__wrapped__
del OWBaseLearner._UPDATE
import orangecontrib.c45.widgets.owc45
print(orangecontrib.c45.C45Learner()(Table("iris")).leaf_count())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "5"


@needs_compiler
def test_a_private_option_that_numba_has_lost_is_left_out():
    assert jit._if_known(_nrt=False, _gone=True) == {"_nrt": False}


@needs_compiler
def test_code_compiles_without_the_hint_if_numbas_helpers_have_gone(monkeypatch):
    monkeypatch.delattr("numba.core.cgutils.get_item_pointer")
    compiled = numba.njit(lambda line: prefetch(line, 1))
    compiled(np.zeros(2))
    assert "llvm.prefetch" not in compiled.inspect_llvm(compiled.signatures[0])
