"""The decorators of kernels, and the choice between running one in Python and compiling it.

Compiling a kernel takes seconds, and even loading it from the cache takes longer than a small graph
needs. So a kernel runs in Python until it has spent about as much time there as the wait would
cost, or until it meets a large input.
"""

import math
import os
import sys
import threading
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property, partial, update_wrapper
from pathlib import Path
from time import thread_time
from types import CodeType, FunctionType
from typing import Any, cast

import numpy as np

from pdagbench.algorithms.compiled import cache, uncompiled
from pdagbench.algorithms.compiled.fingerprint import fingerprint
from pdagbench.algorithms.errors import InputError

# Casts for kernels. An unsigned index spares Numba's test for a negative one. A signed value keeps
# a variable an integer, where Numba would make a float of one that is assigned both kinds.
unsigned = cast(Callable[[Any], int], np.uint32)
signed = cast(Callable[[Any], int], np.int64)

# The CPU seconds that a kernel may spend in Python, if its machine code is in the cache or is not.
_BEFORE_LOADING_S, _BEFORE_COMPILING_S = 0.05, 2.0
_LARGE = 20_000  # numbers among the arguments; the rows of bools that a call fills do not count
_SETTING = "PDAGBENCH_COMPILE"


class Compile(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """An entry point, which Python may call."""
    return cast(Function, _Kernel(function, _nrt=True, nogil=True))


def loop[Function: Callable[..., Any]](function: Function) -> Function:
    """A hot helper, compiled into its callers.

    It counts no references, so it cannot allocate, and any array in its result must be a `part`.
    """
    return cast(Function, _Kernel(function, _nrt=False, forceinline=True))


def routine[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `loop`, but a real call: for a helper too long or too rare to copy into each caller."""
    return cast(Function, _Kernel(function, _nrt=False))


def view[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that returns a `part`. Numba lets no `loop` return a new array."""
    return cast(Function, _Kernel(function, _nrt=True, forceinline=True))


def set_compile(when: Compile | None) -> None:
    """Say when this process compiles. None leaves it to the variable PDAGBENCH_COMPILE."""
    with _Process.lock:
        _Process.when = when
        while _Process.compiled:
            _Process.compiled.pop().deliberate()


def announce_compiling(callback: Callable[[], None]) -> None:
    """Call `callback`, in place of the notice on standard error, when the next compilation starts.

    Loading from the cache is none.
    """
    _Process.announcements = [callback]


def _notice() -> None:
    print("pdagbench is compiling for speed. It keeps the result for later.", file=sys.stderr)


def _announce() -> None:
    if _Process.announcements:
        _Process.announcements.pop()()


class _Process:
    lock = threading.RLock()
    when: Compile | None = None
    compiled: list["_Kernel"] = []  # noqa: RUF012
    announcements: list[Callable[[], None]] = [_notice]  # noqa: RUF012


def _when() -> Compile:
    text = _Process.when or os.environ.get(_SETTING) or Compile.AUTO
    try:
        return Compile(text.lower())
    except ValueError:
        raise InputError(f"{_SETTING} is {text!r}, not one of {', '.join(Compile)}") from None


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


class _Kernel(partial[Any]):
    """As a `partial`, it passes a call on to the compiled code without a Python frame."""

    __wrapped__: FunctionType

    def __new__(cls, function: Callable[..., Any], **options: bool) -> "_Kernel":
        return super().__new__(cls, function)

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self.options = options
        self._spent = 0.0
        self._forms: dict[bool, Callable[..., Any]] = {}
        self._choosing = self._choose  # a `partial` only borrows its function during a call
        self.deliberate()

    def deliberate(self) -> None:
        self._pass_calls_to(self._choosing)

    def _pass_calls_to(self, function: Callable[..., Any]) -> None:
        self.__setstate__((function, (), {}, vars(self)))  # type: ignore[attr-defined]

    def _choose(self, *arguments: Any) -> Any:
        with _Process.lock:
            for _attempt in range(2):  # the cache is looked at only if a short try is not enough
                if (seconds := self._patience(arguments)) <= 0:
                    break
                begin = thread_time()
                try:
                    return uncompiled.run(self._form(compiled=False), arguments, seconds)
                except uncompiled.TooSlowError:
                    pass
                finally:
                    self._spent += thread_time() - begin
            machine_code = self._form(compiled=True)
            self._pass_calls_to(machine_code)
            _Process.compiled.append(self)
        return machine_code(*arguments)

    def _patience(self, arguments: tuple[Any, ...]) -> float:
        """The seconds that this call may take in Python."""
        if (when := _when()) != Compile.AUTO:
            return math.inf if when == Compile.NEVER else 0
        if sum(a.size for a in uncompiled.arrays_in(arguments) if a.dtype != bool) > _LARGE:
            return 0
        if self._spent < _BEFORE_LOADING_S and not _Process.compiled:
            return _BEFORE_LOADING_S - self._spent
        return 0 if self._is_cached else _BEFORE_COMPILING_S - self._spent

    @cached_property
    def _folder(self) -> Path:
        name = f"{self.__wrapped__.__module__}.{self.__wrapped__.__qualname__}"
        package = name.partition(".")[0]
        return cache.root() / name / fingerprint(self, within=("pdagbench", package))

    @cached_property
    def _is_cached(self) -> bool:
        return os.path.isdir(self._folder)  # noqa: PTH112 (Path.is_dir can raise)

    def _form(self, compiled: bool) -> Callable[..., Any]:
        """The function, with its global names standing for what this way of running it needs."""
        if compiled not in self._forms:
            source: Any = self.__wrapped__
            scope = {"__name__": source.__module__}
            function = FunctionType(source.__code__, scope, None, source.__defaults__)
            translate = uncompiled.translate
            if compiled:
                from pdagbench.algorithms.compiled.machine_code import dispatcher, translate

                function = dispatcher(function, self.options, lambda: self._folder, _announce)
            self._forms[compiled] = function
            for name in source.__globals__.keys() & _names_in(source.__code__):
                value = source.__globals__[name]
                is_kernel = isinstance(value, _Kernel)
                scope[name] = value._form(compiled) if is_kernel else translate(value)
        return self._forms[compiled]
