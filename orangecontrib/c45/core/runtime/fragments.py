"""Spares helpers the machine code that nothing would run, which is a quarter of the time to compile.

Numba optimises and assembles each function alone, and then again inside each caller, at every level of calls.
A fragment only hands its LLVM code on, so that this is done once, in the kernel.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Fragment(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for shared, own in zip(self._shared_module.functions, self._final_module.functions, strict=True):
            if not own.is_declaration and own.linkage.name in ("external", "linkonce_odr"):
                shared.linkage, own.linkage = "linkonce_odr", "available_externally"


class FragmentCompiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Fragment(self.state.targetctx.codegen(), "fragment")
