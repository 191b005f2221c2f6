"""A hint to the processor. A node's rows lie scattered, and waiting for each costs more than the work on it."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .jit import is_enabled


def _uncompiled(line: np.ndarray, index: int) -> None:
    """Starts to fetch `line[index]`, which may lie out of bounds."""


@intrinsic
def _compiled(typing_context: Any, line: Any, index: Any) -> Any:  # pragma: no cover
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(line)(context, builder, arguments[0])
        address = builder.bitcast(
            cgutils.get_item_pointer(context, builder, line, array, arguments[1:]), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        for_reading, into_nearest_cache, as_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, for_reading, into_nearest_cache, as_data])

    return types.void(line, types.intp), generate


prefetch = _compiled if is_enabled() else _uncompiled
