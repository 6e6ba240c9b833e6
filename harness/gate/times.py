"""The gate's statistical half: two revisions, timed in turn on one core.

Where a process's code and data happen to lie biases all of its times alike, so more measurements
in the same process prove little. The unit of evidence is a fresh pair of processes.
"""

import itertools
import json
import os
import signal
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import psutil

from pdagbench.algorithms.errors import MachineError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.compare import Cell, Finding, Tolerance, judge_times
from pdagbench.harness.execution import machine, timing
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.tasks import TASKS

TOLERANCE = Tolerance(algorithm=1.10, cell=1.20)
SUSPICIOUS = Tolerance(algorithm=1.07, cell=1.15)
FIRST_ROUNDS, LATER_ROUNDS = 4, 10  # even, so that each side goes first equally often
LEAST_PAIRS, MOST_PAIRS = 3, 7


class Revision(NamedTuple):
    """The code of one side."""

    folder: Path  # where its process runs
    packages: Mapping[str, Path]  # the folders that take the place of the installed packages
    environment: Mapping[str, str] = MappingProxyType({})
    options: tuple[float, str, str | None] | None = None  # of `worker.configure`

    @property
    def script(self) -> Path:
        return self.packages["pdagbench.harness"] / "gate" / "worker.py"


class Request(NamedTuple):
    """The arguments of `worker.time`."""

    file: str
    spec: str
    limit: int
    loops: int

    @classmethod
    def like(cls, row: Row, instance: Instance, file: Path, spec: str) -> "Request":
        """For the call that the row has measured."""
        assert row.median_s
        loops = timing.loops_for(max(row.median_s, row.cpu_s or 0))  # a program may report less
        return cls(str(file), spec, TASKS[row.task].limit(instance), loops)


type Requests = Mapping[Cell, Request]
# Times each cell so many rounds in one pair of processes, and gives its (base, new) seconds.
type Measure = Callable[[Requests, int], Mapping[Cell, tuple[float, float]]]


def settle(requests: Requests, measure: Measure) -> list[Finding]:
    """Time everything once, then each suspect again until it is cleared or confirmed.

    The first pair of processes only picks the suspects, so its luck is no part of the evidence.
    """
    times = {cell: [pair] for cell, pair in measure(requests, FIRST_ROUNDS).items()}
    suspects = _suspects(times)
    times = {cell: [] if cell[1] in suspects else pairs for cell, pairs in times.items()}
    for count in range(1, MOST_PAIRS + 1):
        if not suspects:
            break
        again = {cell: requests[cell] for cell in times if cell[1] in suspects}
        for cell, pair in measure(again, LATER_ROUNDS).items():
            times[cell].append(pair)
        evidence = {cell: times[cell] for cell in again}
        suspects = _suspects(evidence)
        if count >= LEAST_PAIRS:
            findings = list(judge_times(evidence, TOLERANCE))
            suspects &= {found.algorithm for found in findings if found.verdict == "unclear"}
            suspects -= {found.algorithm for found in findings if found.fails}
    return list(judge_times(times, TOLERANCE))


def _suspects(times: Mapping[Cell, list[tuple[float, float]]]) -> set[str]:
    return {found.algorithm for found in judge_times(times, SUSPICIOUS) if found.verdict != "same"}


class SideError(MachineError):
    """A timing process has died."""

    def __init__(self, revision: Revision, code: int) -> None:
        self.revision, self.hung = revision, code == -signal.SIGALRM
        self.cause = "hung" if self.hung else f"ended with code {code}"
        super().__init__(f"the timing process in {revision.folder} {self.cause}")


class Side:
    """A process that times one revision. It starts by compiling or loading `algorithms`."""

    def __init__(self, revision: Revision, algorithms: Iterable[str]) -> None:
        self._revision = revision
        packages = json.dumps(revision.packages, default=os.fspath)
        self._process = subprocess.Popen(
            [sys.executable, "-P", revision.script, packages],
            cwd=revision.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=machine.environment() | dict(revision.environment),
            process_group=0,  # with whatever the algorithm starts
        )
        if revision.options:
            self._send("configure", *revision.options)
        self._send("warm", list(algorithms))

    def ready(self) -> set[str]:
        """Wait until it is warm, and name the algorithms that it has."""
        if self._revision.options:
            self._receive()
        return set(self._receive())

    def pin(self, core: int) -> None:
        if machine.can_confine():
            process = psutil.Process(self._process.pid)
            for member in process, *process.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    member.cpu_affinity([core])

    def time(self, request: Request) -> float:
        self._send("time", *request)
        return float(self._receive())

    def sources(self, request: Request) -> set[Path]:
        """The files of code that a user's algorithm loads for a call. It must not be warm."""
        self.ready()
        self._send("sources", request.file, request.spec, request.limit)
        return {Path(name).resolve() for name in self._receive()}

    def close(self) -> None:
        with self._process, suppress(ProcessLookupError, PermissionError):  # if all have ended
            os.killpg(self._process.pid, signal.SIGKILL)

    def _send(self, *message: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `_receive` reports it
            self._process.stdin.write(json.dumps(message).encode() + b"\n")

    def _receive(self) -> Any:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return json.loads(line)
        raise SideError(self._revision, self._process.wait())


def compare_times(base: Revision, new: Revision, requests: Requests) -> list[Finding]:
    """The findings on those of the algorithms that both revisions have."""
    cores = itertools.cycle(machine.cores())

    def measure(some: Requests, rounds: int) -> dict[Cell, tuple[float, float]]:
        names = dict.fromkeys(request.spec for request in some.values())
        with closing(Side(base, names)) as first, closing(Side(new, names)) as second:
            return _interleave(first, second, some, rounds, next(cores))

    return settle(requests, measure)


def _interleave(
    base: Side, new: Side, requests: Requests, rounds: int, core: int
) -> dict[Cell, tuple[float, float]]:
    """Each cell's typical times. A round covers all cells, so a burst of noise spoils only one."""
    shared = base.ready() & new.ready()
    cells = [cell for cell, request in requests.items() if request.spec in shared]
    base.pin(core)
    new.pin(core)
    times: dict[Cell, list[tuple[float, float]]] = defaultdict(list)
    for cell, side in itertools.product(cells, (base, new)):
        side.time(requests[cell]._replace(loops=1))  # it may meet a kernel that is not loaded yet
    for turn in range(rounds):
        for cell in cells:
            order = (base, new) if turn % 2 else (new, base)
            seconds = {side: side.time(requests[cell]) for side in order}
            times[cell].append((seconds[base], seconds[new]))
    return {cell: _typical(pairs) for cell, pairs in times.items()}


def _typical(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """Neighbours in time share the machine's mood, so the ratio is taken before the median."""
    base = statistics.median(before for before, _ in pairs)
    return base, base * statistics.median(after / before for before, after in pairs)
