"""A hint to the processor. A node's rows lie scattered, and waiting for each costs more than the work on it."""

from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .jit import is_enabled


def _uncompiled(line: np.ndarray, index: int) -> None:
    """Starts to fetch `line[index]`, which may lie out of bounds."""


@intrinsic
def _compiled(typing_context: Any, line: Any, index: Any) -> Any:  # pragma: no cover
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        with suppress(ImportError, AttributeError):  # These helpers are private. Without them, fits are only slower.
            from numba.core.cgutils import get_item_pointer, get_or_insert_function, int32_t, voidptr_t

            array = context.make_array(line)(context, builder, arguments[0])
            address = builder.bitcast(get_item_pointer(context, builder, line, array, arguments[1:]), voidptr_t)
            kind = ir.FunctionType(ir.VoidType(), [voidptr_t, *[int32_t] * 3])
            for_reading, into_nearest_cache, as_data = (int32_t(flag) for flag in (0, 3, 1))
            hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            builder.call(hint, [address, for_reading, into_nearest_cache, as_data])

    return types.void(line, types.intp), generate


_compiled.py_func = _uncompiled
prefetch = _compiled if is_enabled() else _uncompiled
