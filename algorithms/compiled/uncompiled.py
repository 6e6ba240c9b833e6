"""Runs a kernel's source in Python, with the arithmetic that Numba would give it.

Numba widens every integer to 64 bits, and cuts it down where it is stored or cast. NumPy's scalars
would keep their width, so here a kernel sees arrays that give Python numbers. They also watch the
clock, so that a call that needs compiled speed is given up early.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from time import perf_counter, thread_time
from typing import Any

import numpy as np

# When the call's CPU time is used up. That clock is slow to read, so the wall clock says when to.
_deadline = _next_look = 0.0


class TooSlowError(Exception):
    """The call must be made with compiled code. Its arguments are as they were."""


def run(function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
    """Call a function whose global names are `translate`d. Only one thread may at a time."""
    global _deadline, _next_look
    before = [(array, array.copy()) for array in arrays_in(arguments) if array.flags.writeable]
    _deadline, _next_look = thread_time() + seconds, perf_counter() + seconds
    try:
        return _as(np.ndarray, function(*_as(_Array, arguments)))
    except TooSlowError:
        for array, contents in before:
            array[...] = contents
        raise


def translate(value: Any) -> Any:
    """What a global name of a kernel stands for in Python."""
    if value is np:
        return _NumPy()
    if isinstance(value, type) and issubclass(value, np.integer):
        return _cast(value)
    return _as(_Array, value)


def arrays_in(value: object) -> Iterator[np.ndarray]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from arrays_in(item)


def _look_at_the_time() -> None:
    global _next_look
    if (left := _deadline - thread_time()) <= 0:
        raise TooSlowError
    _next_look = perf_counter() + left


def _as(kind: type[np.ndarray], value: Any) -> Any:
    """The value with its arrays viewed as `kind`, and Python's numbers for NumPy's."""
    if isinstance(value, np.ndarray):
        return value.view(kind)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_as(kind, item) for item in value])
    return value.item() if isinstance(value, np.generic) else value


class _Cast:
    """An integer type, which NumPy accepts for its `dtype`."""

    def __init__(self, kind: Any) -> None:
        self.dtype: np.dtype = np.dtype(kind)
        self._lowest = int(np.iinfo(kind).min)
        self._count: int = 1 << 8 * self.dtype.itemsize

    def __call__(self, value: float) -> int:
        return (int(value) - self._lowest) % self._count + self._lowest


_cast: Callable[[Any], _Cast] = cache(_Cast)


class _NumPy:
    def __getattr__(self, name: str) -> Any:
        if name == "random":  # Numba has a generator of its own
            raise TooSlowError
        found = getattr(np, name)
        if callable(found) and not isinstance(found, type):
            return lambda *given, **named: _as(_Array, found(*given, **named))
        return vars(self).setdefault(name, translate(found))


class _Array(np.ndarray):
    def __getitem__(self, key: Any) -> Any:
        if perf_counter() > _next_look:
            _look_at_the_time()
        found: Any = _get(self, key)
        return found if type(found) is _Array else _PLAIN[type(found)](found)

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            _set(self, key, value)
        except OverflowError:
            _set(self, key, _cast(self.dtype)(value))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))  # a loop sees what it has stored

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False, /) -> Any:
        return array.item() if array.ndim == 0 else array.view(_Array)


class _Record:
    """An entry of a structured array, with its fields as attributes."""

    def __init__(self, entry: np.void) -> None:
        vars(self)["_entry"] = entry

    def __getattr__(self, field: str) -> Any:
        found = self._entry[field]
        return _PLAIN[type(found)](found)

    def __setattr__(self, field: str, value: Any) -> None:
        try:
            self._entry[field] = value
        except OverflowError:
            self._entry[field] = _cast(self._entry.dtype[field])(value)


_get, _set = np.ndarray.__getitem__, np.ndarray.__setitem__
# What makes Python's value of NumPy's, ten times as fast as `item`.
_PLAIN: dict[type, Callable[[Any], Any]] = defaultdict(
    lambda: int, {np.void: _Record, np.bool_: bool, np.float32: float, np.float64: float}
)
