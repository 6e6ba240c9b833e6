"""Times a call: several times, in a loop if it is too short, and again if it was interrupted."""

import gc
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.harness.entrants.algorithm import Call, Refusal
from pdagbench.harness.execution.usage import Usage, own_usage

MEASUREMENTS = 5
SHORTEST_S = 0.001  # a measurement loops until it takes this long
LONG_S = 0.01  # cold CPU caches hardly show in a first call of this length, so it counts
DISTURBED = 0.1  # the share of its wall time that a measurement may lose to other processes
_RETAKES = 10  # for a cell; only a measurement shorter than LONG_S can hope to be left alone
_MAX_LOOPS = 1_200_000


class Sample(NamedTuple):
    """One measurement. Its times are for one call."""

    seconds: float  # wall time, less what was lost
    loops: int
    returned: Any  # by the last call
    cpu_s: float = 0.0
    lost_s: float = 0.0  # while waiting for a processor
    least_s: float = 0.0  # what `seconds` is taken to be at least when loops are chosen

    @classmethod
    def of(cls, wall: float, used: Usage, loops: int, returned: Any) -> "Sample":
        lost = used.lost(wall)
        seconds = max((wall - lost) / loops, 1e-9)
        return cls(seconds, loops, returned, used.cpu / loops, lost / loops)

    @property
    def disturbed(self) -> bool:
        return self.lost_s > DISTURBED * (self.seconds + self.lost_s)

    @property
    def pace(self) -> float:
        return max(self.seconds, self.least_s)


def sample(
    calls: Sequence[Call],
    clock: Callable[[], float] = time.perf_counter,
    usage: Callable[[], Usage] = own_usage,
) -> Sample:
    """Make the calls one after another, as one measurement."""
    loops = len(calls)
    with collector_off():
        before = usage()
        begin = clock()
        for call in calls:
            try:
                returned = call()
            except NotExtendableError:
                returned = Refusal()
        elapsed = clock() - begin
        return Sample.of(elapsed, usage().since(before), loops, returned)


def measure(take: Callable[[int], Sample], first: Sample, counts: bool = True) -> list[Sample]:
    """The measurements of a call, given a warm `first` one. `take(k)` makes one of k loops."""
    if first.seconds < LONG_S or not counts:
        first = take(loops_for(first.pace))
    while first.pace * first.loops < SHORTEST_S:
        first = take(loops_for(first.pace))
    samples = [first, *(take(first.loops) for _ in range(MEASUREMENTS - 1))]
    for _ in range(_RETAKES if first.seconds * first.loops < LONG_S else 0):
        worst = max(range(MEASUREMENTS), key=lambda i: samples[i].lost_s)
        if not samples[worst].disturbed:
            break
        samples[worst] = min(samples[worst], take(first.loops), key=lambda s: s.lost_s)
    return samples


def loops_for(seconds: float) -> int:
    """How many calls of this length make a measurement, with some to spare."""
    return 1 if seconds >= SHORTEST_S else min(math.ceil(1.2 * SHORTEST_S / seconds), _MAX_LOOPS)


@contextmanager
def collector_off() -> Iterator[None]:
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def compilations(excuse: Callable[[], AbstractContextManager[object]]) -> Iterator[list[object]]:
    """A list that grows whenever Numba compiles or loads code, which it does inside `excuse()`."""
    from numba.core import event

    found: list[object] = []
    entered: list[AbstractContextManager[object]] = []

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, what: object) -> None:
            found.append(what)
            entered.append(nullcontext() if entered else excuse())
            entered[-1].__enter__()

        def on_end(self, _: object) -> None:
            entered.pop().__exit__(None, None, None)

    with event.install_listener("numba:compiler_lock", Listener()):
        yield found
