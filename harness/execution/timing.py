"""Times a call: warm, several times, and in a loop if it is too short for the clock."""

import gc
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from numba.core import event

Call = Callable[[], Any]

MEASUREMENTS = 5
SHORTEST_S = 0.001  # a measurement loops until it takes this long
LONG_S = 0.01  # cold CPU caches hardly show in a first call of this length, so it counts


class Sample(NamedTuple):
    seconds: float  # for one call
    loops: int
    returned: Any  # by the last call


def sample(calls: Sequence[Call], clock: Callable[[], float] = time.perf_counter) -> Sample:
    """Make the calls one after another, as one measurement."""
    with collector_off():
        begin = clock()
        for call in calls:
            returned = call()
        elapsed = clock() - begin
    return Sample(max(elapsed / len(calls), 1e-9), len(calls), returned)


def measure(
    calls: Callable[[int], Sequence[Call]],
    take: Callable[[Sequence[Call]], Sample] = sample,
    warm: bool = True,
    excuse: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> list[Sample]:
    """The measurements of a call, of which `calls(k)` makes k ready.

    The first call does not count unless the code is `warm` and Numba compiles nothing during it.
    Whatever Numba compiles or loads then, it does inside `excuse()`.
    """
    ready = calls(1)
    with _compilations(excuse) as compiled:
        first = take(ready)
    if not warm or compiled:
        first = take(calls(1))
    if first.seconds < LONG_S:
        first = take(calls(loops_for(first.seconds)))
    while first.seconds * first.loops < SHORTEST_S:
        first = take(calls(loops_for(first.seconds)))
    return [first, *(take(calls(first.loops)) for _ in range(MEASUREMENTS - 1))]


def loops_for(seconds: float) -> int:
    """How many calls of this length make a measurement, with some to spare."""
    return 1 if seconds >= SHORTEST_S else min(math.ceil(1.2 * SHORTEST_S / seconds), 1_200_000)


@contextmanager
def collector_off() -> Iterator[None]:
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Compilations(event.Listener):  # type: ignore[misc]
    def __init__(self, excuse: Callable[[], AbstractContextManager[object]]) -> None:
        self.excuse = excuse
        self.count = 0
        self.open: list[AbstractContextManager[object]] = []

    def on_start(self, _: object) -> None:
        self.count += 1
        self.open.append(nullcontext() if self.open else self.excuse())
        self.open[-1].__enter__()

    def on_end(self, _: object) -> None:
        self.open.pop().__exit__(None, None, None)

    def __bool__(self) -> bool:
        return self.count > 0


def _compilations(
    excuse: Callable[[], AbstractContextManager[object]],
) -> AbstractContextManager[object]:
    """Numba holds this lock both to compile and to load from its cache."""
    return event.install_listener("numba:compiler_lock", _Compilations(excuse))  # type: ignore[no-any-return]
