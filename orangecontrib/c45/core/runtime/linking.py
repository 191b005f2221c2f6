"""Spares the compiler much of its work, by optimising each kernel once, together with all its helpers.

Numba would also optimise each helper, with all that it calls, and make machine code of it that never runs. This leans
on private parts of Numba. If one has gone, compiling only takes longer.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage, parse_assembly

_NEEDED = ("_optimize_final_module", "_final_module", "_shared_module")


def _defined(library: Any, linkage: Linkage) -> list[Any]:
    return [each for each in library._final_module.functions if not each.is_declaration and each.linkage == linkage]


def _set_aside(library: Any) -> None:
    """Keeps a helper's code as it is for its callers. Its own copy then counts as unused, and is dropped."""
    for function in _defined(library, Linkage.external):
        function.linkage = Linkage.linkonce_odr
    library._shared_module = library._final_module.clone()


def _set_apart(library: Any) -> None:
    for function in _defined(library, Linkage.external):
        function.add_function_attribute("noinline")
    _set_aside(library)


def _take_in(library: Any) -> None:
    """Once the helpers are the kernel's own, a call passes only the fields of a record that are read."""
    for function in _defined(library, Linkage.linkonce_odr):
        function.linkage = Linkage.internal


def _can_forbid_inlining() -> bool:
    """An older llvmlite puts a function's attribute on its return value, which makes the code invalid."""
    module = parse_assembly("define i32 @f() { ret i32 0 }")
    module.get_function("f").add_function_attribute("noinline")
    try:
        module.verify()
    except RuntimeError:  # pragma: no cover
        return False
    return True


def _options(before_optimising: Callable[[Any], None]) -> dict[str, Any]:
    try:
        from numba.core.compiler import Compiler
    except ImportError:  # pragma: no cover
        return {}
    if not _can_forbid_inlining():  # pragma: no cover
        return {}

    class Pipeline(Compiler):
        def define_pipelines(self) -> Any:
            library = self.state.targetctx.codegen().create_library(self.state.func_id.func_qualname)
            if all(hasattr(library, name) for name in _NEEDED):
                optimise = library._optimize_final_module

                def prepare_and_optimise() -> None:
                    before_optimising(library)
                    optimise()

                library._optimize_final_module = prepare_and_optimise
                library.enable_object_caching()
                self.state.library = library
            return super().define_pipelines()

    return {"pipeline_class": Pipeline}


FOR_KERNELS, FOR_CALLED, FOR_INLINED = map(_options, (_take_in, _set_apart, _set_aside))
