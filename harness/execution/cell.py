"""Measures and judges one algorithm on one instance: a cell of the results."""

import errno
import operator
import signal
import statistics
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pdagbench.algorithms.errors import GraphError, InvalidExtensionError, MachineError
from pdagbench.harness.entrants.program import ProgramError
from pdagbench.harness.execution import timing, usage
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.execution.timing import Sample
from pdagbench.harness.execution.trial import FalseTimeError, ProgramTrial, Trial
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.rows import Row

_MAX_DETAIL = 300
_MAX_STEPS = 2**63 - 1
_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE, errno.ESTALE)
# An operator, a batch system or a failing disk sends these, and code seldom does.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGBUS)
# A first call that gets new memory faster than this spends too much of its time on that to count.
_FRESH_BYTES_PER_S = 100e6


class Measured(NamedTuple):
    row: Row
    seconds: float = 0.0  # spent in the measurements, or in a call that timed out
    doubtful: bool = False  # the machine may be to blame, so the cell gets a second try


class _TooSlowError(Exception):
    """A call ended after its limit, but before the parent had noticed."""


class Cell:
    """`row` names it, and `expected` is the manifest's verdict."""

    def __init__(self, trial: Trial, row: Row, expected: bool | None, deadline: Deadline) -> None:
        self._trial, self._row, self._expected, self._deadline = trial, row, expected, deadline

    def measure(self, warm: bool) -> Measured:
        """Whatever the algorithm raises becomes the row's status, unless it is a MachineError.

        `warm` says that this process has run the algorithm before.
        """
        try:
            return self._measure(warm)
        except _TooSlowError:
            return timed_out(self._row, self._deadline)
        except FalseTimeError as fault:
            return Measured(self._row._replace(status=Status.WRONG, detail=str(fault)))
        except BaseException as error:
            return failed(self._row, error, self._deadline)

    def _measure(self, warm: bool) -> Measured:
        trial, row = self._trial, self._row
        with timing.compilations(partial(self._deadline.during, Phase.COMPILING)) as compiled:
            first, peak = self._first()
            if not warm or compiled:
                del first
                first, peak = self._first()
        counts = (peak or 0) < _FRESH_BYTES_PER_S * first.seconds
        samples = timing.measure(lambda loops: self._time(self._ready(loops)), first, counts)
        seconds = sum((sample.seconds + sample.lost_s) * sample.loops for sample in samples)
        self._deadline.enter(Phase.CHECKING)
        try:
            for sample in samples:
                result = trial.result(sample)
                row = row._replace(extendable=trial.referee.verdict(result))
                if self._expected not in (None, row.extendable):
                    some = "an" if self._expected else "no"
                    raise InvalidExtensionError(
                        f"the manifest says that the graph has {some} extension"
                    )
            steps = _count(trial.steps(sample))
        except (GraphError, InvalidExtensionError) as fault:
            detail = _one_line(str(fault))
            return Measured(row._replace(status=Status.WRONG, detail=detail), seconds)
        row = row.with_times(sample.seconds for sample in samples)
        with timing.collector_off():
            facts = trial.referee.facts(trial.outcome(result, row.median_s or 0, samples))
        row = row._replace(
            steps=steps,
            cpu_s=statistics.median(sample.cpu_s for sample in samples) or None,
            prepare_s=trial.prepare_s,
            peak_bytes=peak,
            disturbed=2 * sum(sample.disturbed for sample in samples) > len(samples),
            facts={column: value for column, value in facts.items() if value is not None},
        )
        return Measured(row, seconds)

    def _first(self) -> tuple[Sample, int | None]:
        """A single call, and the memory that it adds."""
        take = self._ready(1, anew=True)
        with usage.peak(self._trial.pids, timing.MEASUREMENTS + 1) as peak:
            sample = self._time(take)
        return sample, peak.added_bytes

    def _ready(self, loops: int, anew: bool = False) -> Callable[[], Sample]:
        self._deadline.enter(Phase.PREPARING, program=isinstance(self._trial, ProgramTrial))
        return self._trial.ready(loops, anew)

    def _time(self, take: Callable[[], Sample]) -> Sample:
        with self._deadline.during(Phase.RUNNING):
            sample = take()
            if sample.seconds > self._deadline.timeout:
                raise _TooSlowError
        return sample


def timed_out(row: Row, deadline: Deadline) -> Measured:
    detail = deadline.describe(f"no answer within {deadline.allowed:g} s")
    seconds = deadline.timeout if deadline.phase == Phase.RUNNING else 0.0
    return Measured(row._replace(status=Status.TIMEOUT, detail=detail), seconds)


def failed(row: Row, error: BaseException, deadline: Deadline) -> Measured:
    """The row for an error. Raises MachineError if that is no fault of the algorithm."""
    deadline.end_forked_child(error)
    if isinstance(error, MachineError) or getattr(error, "errno", None) in _MACHINE_FAULTS:
        raise MachineError(
            f"{row.algorithm} on {row.instance}: {name_error(error)}; the cell is not stored"
        )
    status = Status.MEMORY if isinstance(error, MemoryError) else Status.CRASH
    row = row._replace(status=status, detail=deadline.describe(name_error(error)))
    return Measured(row, doubtful=isinstance(error, ProgramError) and is_doubtful(error.code))


def is_doubtful(code: int | None) -> bool:
    """Whether a process with this return code may have been ended from outside."""
    return code is not None and -code in _FROM_OUTSIDE


def name_error(error: BaseException) -> str:
    """The error in one line, with the place where it was raised."""
    if isinstance(error, ProgramError):
        return _one_line(str(error))
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    text = _one_line(f"{kind}: {error}").removesuffix(":")
    if isinstance(error, SyntaxError):  # its message has the place
        return text
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{text} ({Path(frame.filename).name}:{frame.lineno})"


def _count(steps: Any) -> int | None:
    if steps is not None and not (hasattr(steps, "__index__") and 0 <= steps <= _MAX_STEPS):
        raise InvalidExtensionError(f"its steps are {steps!r}, which is no count")
    return None if steps is None else operator.index(steps)


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_DETAIL else f"{line[:_MAX_DETAIL]}..."
