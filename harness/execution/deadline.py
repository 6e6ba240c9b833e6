"""What a worker is doing and until when, in memory that it shares with the parent.

Nothing in a process can stop its own kernel, so the parent keeps the time. Memory rather than
messages, so that nothing but a store comes between two measurements.
"""

import math
import mmap
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

SIZE = 16
# Work that is not measured has a limit only so that a hang in it cannot block a run.
_UNTIMED_S = 600
_GRACE_S = 0.05  # a call that ends this little too late is reported by the worker itself


class Phase(IntEnum):
    IDLE, STARTING, LOADING, PREPARING, COMPILING, RUNNING, CHECKING = range(7)


class Deadline:
    """Kept in the first `SIZE` bytes of an open file, or with -1 in no file."""

    def __init__(self, timeout: float, descriptor: int = -1) -> None:
        self.timeout = timeout
        self._slots = memoryview(mmap.mmap(descriptor, SIZE)).cast("d")

    @property
    def phase(self) -> Phase:
        return Phase(int(self._slots[1]))

    @property
    def allowed(self) -> float:
        """The seconds that the current phase may take."""
        return self._seconds(self.phase)

    def enter(self, phase: Phase) -> None:
        self._slots[0] = time.monotonic() + self._seconds(phase) + _GRACE_S
        self._slots[1] = float(phase)

    @contextmanager
    def during(self, phase: Phase) -> Iterator[None]:
        """Afterwards the phase before begins anew. After an error, this one is left to be read."""
        before = self.phase
        self.enter(phase)
        yield
        self.enter(before)

    def has_passed(self) -> bool:
        return self.phase != Phase.IDLE and time.monotonic() > self._slots[0]

    def describe(self, cause: str) -> str:
        """The cause of a fault, and the phase unless that is the timed call."""
        phase = self.phase
        return cause if phase == Phase.RUNNING else f"{cause} while {phase.name.lower()}"

    def _seconds(self, phase: Phase) -> float:
        if phase == Phase.RUNNING:
            return self.timeout
        return math.inf if phase == Phase.IDLE else max(_UNTIMED_S, 10 * self.timeout)
