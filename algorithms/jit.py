"""The project's Numba decorators, with a cache that cannot go stale.

Numba notices an edit only in the file of the cached function, not in that of a callee, and
ignores NUMBA_BOUNDSCHECK on a cache hit. So the cache folder is named after both.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. An unsigned index spares Numba's test for a negative one. A signed value keeps
# a variable an integer, where Numba would make a float of one that is assigned both kinds.
unsigned = cast(Callable[[Any], int], np.uint32)
signed = cast(Callable[[Any], int], np.int64)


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
    folder = Path(root, "pdagbench", _cache_key(Path(function.__code__.co_filename).parent))
    numba.config.CACHE_DIR = str(folder)
    try:
        decorate = numba.njit(
            cache=_is_writable(folder), error_model="numpy", no_cfunc_wrapper=True, **options
        )
        return cast(Function, decorate(function))
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _is_writable(folder: Path) -> bool:
    """If it is not, Numba would fail, or fall back on a folder that does go stale."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


@cache
def _cache_key(folder: Path) -> str:
    """Hash all that a kernel in `folder` can call: its own folder and this one."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
