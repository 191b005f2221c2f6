"""Spares the compiler much of its work, by optimising each kernel once, together with all its helpers.

Numba would also optimise each helper, with all that it calls, and make machine code of it that never runs. This leans
on private parts of Numba. If one has gone, compiling only takes longer.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm

_NEEDED = ("add_ir_module", "_optimize_functions", "_optimize_final_module", "_final_module", "_shared_module")
#: Numba's steps for closures, `with`, literals and expressions of whole arrays, of which the core has none.
_NEEDLESS = {
    "with_lifting",
    "inline_closure_likes",
    "make_function_op_code_to_jit_function",
    "find_literally",
    "literal_unroll",
    "LiteralPropagation",
    "nopython_rewrites",
}
#: These leave a fifth of a helper's code. The full optimiser would gain little more, and has its turn later.
_TIDYING = ("sroa", "aggressive_dce", "simplify_cfg", "instruction_combine")
#: These drop the functions and the arguments that nothing uses.
_SHEDDING = ("global_dead_code_eliminate", "dead_arg_elimination")


def _optimise(module: Any, machine: Any, passes: tuple[str, ...] | None = None) -> None:
    """By the named passes, or in full. Unrolling the loops would double the code, and not make it faster."""
    tuning = llvm.create_pipeline_tuning_options(3)
    tuning.loop_vectorization, tuning.slp_vectorization, tuning.loop_unrolling = True, False, False
    builder = llvm.create_pass_builder(machine, tuning)
    manager = builder.getModulePassManager() if passes is None else llvm.create_new_module_pass_manager()
    for name in passes or ():
        getattr(manager, f"add_{name}_pass")()
    manager.run(module, builder)


def _defined(library: Any, linkage: llvm.Linkage) -> list[Any]:
    return [each for each in library._final_module.functions if not each.is_declaration and each.linkage == linkage]


def _set_aside(library: Any) -> None:
    """Keeps a helper's code as it is for its callers. Its own copy then counts as unused, and is dropped."""
    for function in _defined(library, llvm.Linkage.external):
        function.linkage = llvm.Linkage.linkonce_odr
    library._shared_module = library._final_module.clone()
    _optimise(library._final_module, library.codegen._tm, _SHEDDING)


def _take_in(library: Any) -> None:
    """Once the helpers are the kernel's own, a call passes only the fields of a record that are read."""
    for function in _defined(library, llvm.Linkage.linkonce_odr):
        function.linkage = llvm.Linkage.internal
    _optimise(library._final_module, library.codegen._tm, _SHEDDING)
    _optimise(library._final_module, library.codegen._tm)


def _forbid_inlining(module: Any) -> Any:
    """This is done before the code is parsed, since most releases of llvmlite would then mark the return value."""
    for function in module.functions:
        if function.blocks and function.linkage in ("", "external"):
            function.attributes.add("noinline")
    return module


def _has_passes() -> bool:
    """An older llvmlite lacks them."""
    return all(hasattr(llvm.create_new_module_pass_manager(), f"add_{name}_pass") for name in _TIDYING + _SHEDDING)


def _options(finish: Callable[[Any], None], is_called: bool = False) -> dict[str, Any]:
    try:
        from numba.core.compiler import Compiler
    except ImportError:  # pragma: no cover
        return {}
    if not _has_passes():  # pragma: no cover
        return {}

    class Pipeline(Compiler):
        def define_pipelines(self) -> Any:
            codegen = self.state.targetctx.codegen()
            library = codegen.create_library(self.state.func_id.func_qualname)
            if all(hasattr(library, name) for name in _NEEDED) and hasattr(codegen, "_tm"):

                def tidy(module: Any) -> None:
                    module.data_layout = str(codegen.target_data)
                    _optimise(module, codegen._tm, _TIDYING)

                library._optimize_functions, library._optimize_final_module = tidy, lambda: finish(library)
                if is_called:
                    add = library.add_ir_module
                    library.add_ir_module = lambda module: add(_forbid_inlining(module))
                library.enable_object_caching()
                self.state.library = library
            managers = super().define_pipelines()
            for manager in managers:
                manager.passes[:] = [each for each in manager.passes if each[0].name() not in _NEEDLESS]
            return managers

    return {"pipeline_class": Pipeline}


FOR_KERNELS, FOR_CALLED, FOR_INLINED = _options(_take_in), _options(_set_aside, True), _options(_set_aside)
