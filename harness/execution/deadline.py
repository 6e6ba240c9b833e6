"""What a worker is doing and until when, in memory that it shares with the parent.

Nothing in a process can stop its own kernel, so the parent keeps the time. Memory rather than
messages, so that nothing but a store comes between two measurements.
"""

import math
import mmap
import os
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

SIZE = 24
# Work that is not measured has a limit only so that a hang in it cannot block a run.
_UNTIMED_S = 600
_PROGRAM_S = 20  # a program that forgets to flush its output should not cost ten minutes
_GRACE_S = 0.05  # a call that ends this little too late is reported by the worker itself
_WHILE = " while "


class Phase(IntEnum):
    IDLE, STARTING, LOADING, PREPARING, COMPILING, RUNNING, CHECKING = range(7)


def is_of_timed_call(detail: str) -> bool:
    """Whether a fault that `Deadline.describe` has put into words came in the timed call."""
    return _WHILE not in detail


class Deadline:
    """Kept in the first `SIZE` bytes of an open file, or with -1 in no file."""

    def __init__(self, timeout: float, descriptor: int = -1) -> None:
        self.timeout = timeout
        self._owner = os.getpid()
        self._slots = memoryview(mmap.mmap(descriptor, SIZE)).cast("d")

    @property
    def phase(self) -> Phase:
        return Phase(int(self._slots[1]))

    @property
    def allowed(self) -> float:
        """The seconds that the current phase may take."""
        return float(self._slots[2])

    @property
    def end(self) -> float:
        """Of the current phase, on the clock `time.monotonic`."""
        return float(self._slots[0])

    def enter(self, phase: Phase, program: bool = False) -> None:
        self.end_forked_child()
        seconds = max(_PROGRAM_S, 2 * self.timeout) if program else self._seconds(phase)
        self._slots[0] = time.monotonic() + seconds + _GRACE_S
        self._slots[1], self._slots[2] = float(phase), float(seconds)

    def end_forked_child(self, error: BaseException | None = None) -> None:
        """A copy of the worker that comes back from the user's code ends as a script would."""
        if os.getpid() == self._owner:
            return
        code = error.code if isinstance(error, SystemExit) else error
        if isinstance(code, BaseException):
            traceback.print_exception(code)
        os._exit(code if isinstance(code, int) else int(code is not None))

    @contextmanager
    def during(self, phase: Phase) -> Iterator[None]:
        """Afterwards the phase before begins anew. After an error, this one is left to be read."""
        before = self.phase
        self.enter(phase)
        yield
        self.enter(before)

    def describe(self, cause: str) -> str:
        """The cause of a fault, and the phase unless that is the timed call."""
        phase = self.phase
        return cause if phase == Phase.RUNNING else f"{cause}{_WHILE}{phase.name.lower()}"

    def _seconds(self, phase: Phase) -> float:
        if phase == Phase.RUNNING:
            return self.timeout
        return math.inf if phase == Phase.IDLE else max(_UNTIMED_S, 10 * self.timeout)
