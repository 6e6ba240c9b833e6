"""The project's Numba decorators, with a cache that cannot go stale.

Numba notices an edit only in the file of the cached function, not in that of a callee, and
ignores NUMBA_BOUNDSCHECK on a cache hit. So the cache folder is named after both.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on its first call."""
    return _compile(function, _nrt=True, nogil=True)


def loop(function: Function) -> Function:
    """Compile a hot helper into its callers.

    It counts no references, so it cannot allocate, and any array in its result must be a `part`.
    """
    return _compile(function, _nrt=False, forceinline=True)


def routine(function: Function) -> Function:
    """Like `loop`, but a real call: for a helper too long or too rare to copy into each caller."""
    return _compile(function, _nrt=False)


def view(function: Function) -> Function:
    """Compile a helper that returns a `part`. Numba lets no `loop` return a new array."""
    return _compile(function, _nrt=True, forceinline=True)


def _part(_: object, values: Any, begin: Any, end: Any) -> tuple[Any, Callable[..., Any]]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = context.make_array(values)(context, builder, arguments[0])
        first, last = (
            context.cast(builder, arguments[i], signature.args[i], numba.intp) for i in (1, 2)
        )
        if numba.config.BOUNDSCHECK:
            for low, high in (first, last), (last, whole.nitems):
                with builder.if_then(builder.icmp_unsigned(">", low, high), likely=False):
                    context.call_conv.return_user_exc(builder, IndexError, ("part out of bounds",))
        data, shape = builder.gep(whole.data, [first]), [builder.sub(last, first)]
        piece = context.make_array(values)(context, builder)
        size = whole.itemsize
        context.populate_array(
            piece, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None
        )
        return piece._getvalue()

    return values(values, begin, end), emit


# `part(values, begin, end)` is `values[begin:end]` for a contiguous array and bounds within it.
# It costs one addition, as it clips nothing and does not keep `values` alive: never return one
# from a kernel.
part: Callable[[NDArray[Any], Any, Any], NDArray[Any]] = intrinsic(_part)


def announce_compiling(callback: Callable[[], None]) -> None:
    """Call `callback` when the next compilation starts. Loading from the cache is none."""
    pending = [callback]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


def _compile(function: Function, **options: bool) -> Function:
    users_folder = numba.config.CACHE_DIR
    root = users_folder or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    key = _cache_key(Path(function.__code__.co_filename).parent)
    numba.config.CACHE_DIR = str(Path(root, "pdagbench", key))
    try:
        decorate = numba.njit(cache=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, decorate(function))
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _cache_key(folder: Path) -> str:
    """Hash all that a kernel in `folder` can call: its own folder and this one."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
