"""Compiling with Numba, which takes a third of a second to import, so only this module does."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
from llvmlite import ir
from numba.core import caching, cgutils, compiler, serialize
from numba.extending import intrinsic

from pdagbench.algorithms.compiled import cache as files
from pdagbench.algorithms.compiled import intrinsics
from pdagbench.algorithms.compiled.fingerprint import fingerprint


def dispatcher(
    function: FunctionType,
    options: dict[str, bool],
    folder: Callable[[], Path],
    before_compiling: Callable[[], None],
) -> Any:
    """What compiles `function` for the types of each call, unless `folder` has that code."""
    made = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    made._cache = _Cache(folder, before_compiling)
    return made


def translate(value: object) -> object:
    """What a global name of a kernel stands for in compiled code."""
    return _INTRINSICS.get(value, value) if isinstance(value, FunctionType) else value


@cache
def toolchain() -> str:
    """A hash of all that decides the machine code, besides the kernels and the processor."""
    switches = [getattr(numba.config, name) for name in ("BOUNDSCHECK", "DISABLE_JIT", "OPT")]
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    code = dispatcher.__code__, _INTRINSICS
    return fingerprint(repr(switches), versions, code)


class _Cache(caching.NullCache):  # type: ignore[misc]
    """Numba's own cache misses edits to callees, and numbers its files without a lock."""

    def __init__(self, folder: Callable[[], Path], on_miss: Callable[[], None]) -> None:
        self._folder, self._on_miss = folder, on_miss

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if data := files.load(self._path(signature, context.codegen())):
            return compiler.CompileResult._rebuild(context, *pickle.loads(data))
        self._on_miss()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that only this process has
            files.save(self._path(signature, result.codegen), serialize.dumps(result._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        processor = codegen.magic_tuple()
        key = f"{signature} {processor} {toolchain()}"
        return self._folder() / hashlib.sha256(key.encode()).hexdigest()[:16]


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


def _on_word(operation: Callable[[Any, Any], Any]) -> Any:
    def define(_: object, word: Any) -> tuple[Any, Callable[..., Any]]:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return operation(builder, context.cast(builder, arguments[0], word, numba.int64))

        return numba.int64(word), emit

    return intrinsic(define)


_INTRINSICS: dict[object, object] = {
    intrinsics.part: intrinsic(_part),
    intrinsics.prefetch: intrinsic(_prefetch),
    intrinsics.leading_zeros: _on_word(lambda build, word: build.ctlz(word, cgutils.false_bit)),
    intrinsics.trailing_zeros: _on_word(lambda build, word: build.cttz(word, cgutils.false_bit)),
    intrinsics.count_ones: _on_word(lambda build, word: build.ctpop(word)),
}
