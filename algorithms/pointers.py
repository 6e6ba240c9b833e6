"""Two machine operations that Numba lacks. They can be called from compiled code only."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

# With more vertices than this, a graph's arrays outgrow the fast caches and prefetching pays.
CACHED_VERTICES = 30_000


def _part(_: object, values: Any, begin: Any, end: Any) -> tuple[Any, Callable[..., Any]]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = context.make_array(values)(context, builder, arguments[0])
        first = context.cast(builder, arguments[1], signature.args[1], numba.intp)
        last = context.cast(builder, arguments[2], signature.args[2], numba.intp)
        if numba.config.BOUNDSCHECK:
            for low, high in (first, last), (last, whole.nitems):
                with builder.if_then(builder.icmp_unsigned(">", low, high), likely=False):
                    context.call_conv.return_user_exc(builder, IndexError, ("part out of bounds",))
        piece = context.make_array(values)(context, builder)
        context.populate_array(
            piece,
            data=builder.gep(whole.data, [first]),
            shape=[builder.sub(last, first)],
            strides=[whole.itemsize],
            itemsize=whole.itemsize,
            meminfo=None,
        )
        return piece._getvalue()

    return values(values, begin, end), emit


def _prefetch(_: object, values: Any, index: Any) -> tuple[Any, Callable[..., Any]]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(values)(context, builder, arguments[0]).data
        place = context.cast(builder, arguments[1], signature.args[1], numba.intp)
        address = builder.bitcast(builder.gep(data, [place]), cgutils.voidptr_t)
        options = [cgutils.int32_t(n) for n in (0, 3, 1)]  # to read, into all levels, as data
        kind = ir.FunctionType(ir.VoidType(), [x.type for x in (address, *options)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *options])
        return context.get_dummy_value()

    return numba.none(values, index), emit


# `part(values, begin, end)` is `values[begin:end]`, for a contiguous array and bounds within it.
# It costs one addition, since it clips nothing and does not keep `values` alive. So no kernel may
# return one.
part: Callable[[NDArray[Any], Any, Any], NDArray[Any]] = intrinsic(_part)

# `prefetch(values, index)` starts to load an entry into the cache. Any index is harmless.
prefetch: Callable[[NDArray[Any], Any], None] = intrinsic(_prefetch)
