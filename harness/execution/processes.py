"""A worker process, as the parent sees it."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import batched
from multiprocessing import Pipe
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import InputError, MachineError
from pdagbench.harness import registry
from pdagbench.harness.entrants import sources
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.entrants.program import describe_exit
from pdagbench.harness.execution import deadline, machine, usage
from pdagbench.harness.execution.cell import Measured, is_doubtful, timed_out
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.execution.identity import Identity
from pdagbench.harness.execution.worker import Confinement, Job, Rehearsal, cannot_load
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.runs.rows import Row

POLL_S = 0.05
_NEXT_IN_LINE_S = 0.25
_MAX_STARTING = 8
_PROGRAM = "from pdagbench.harness.execution.worker import serve; serve()"
# Its input ends when the parent does, however that dies. Then it kills its process group: the
# worker, even inside a kernel, and whatever the worker has started.
_WATCHDOG = ("/bin/sh", "-c", "read _; kill -s KILL 0")


class Identities(NamedTuple):
    """The code of some algorithms, each by its name. See `Identity`."""

    shared: str
    entrants: dict[str, Entrant]
    sources: dict[str, list[Path]]


class Worker:
    """It has a process group of its own, so Ctrl-C reaches only the parent."""

    def __init__(self, confinement: Confinement) -> None:
        self._oom_kills = machine.oom_kills()
        self._watchdog = subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        self.connection, theirs = Pipe()
        with theirs, tempfile.TemporaryFile(buffering=0) as page:
            page.write(bytes(deadline.SIZE))
            self.deadline = Deadline(confinement.timeout, page.fileno())
            shared = theirs.fileno(), page.fileno()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, *map(str, shared)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what an algorithm prints is no result
                pass_fds=shared,
                env=machine.environment(),
                process_group=self._watchdog.pid,
            )
        self._phase_end = self._queued_before = 0.0
        self.connection.send(confinement)

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def ask(self, request: Job | Rehearsal | Entry) -> None:
        self.deadline.enter(Phase.STARTING)
        with suppress(ConnectionError):  # `is_lost` will tell
            self.connection.send(request)

    def receive(self) -> object:
        """The next reply, or None if there is none yet. Raises the error that it may be."""
        try:
            reply = self.connection.recv() if self.connection.poll() else None
        except (EOFError, ConnectionError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(POLL_S)
            return None
        if isinstance(reply, InputError | MachineError):
            raise reply
        return reply

    def is_lost(self) -> bool:
        """Its time does not run while it waits for a processor. Ask at least every `POLL_S`."""
        now, end = time.monotonic(), self.deadline.end
        if end != self._phase_end:
            self._phase_end, self._queued_before = end, usage.queued(self._process.pid)
        return self._process.poll() is not None or (
            now > end and now > end + usage.queued(self._process.pid) - self._queued_before
        )

    def blame(self, row: Row) -> Measured:
        """Fill in why the worker is lost."""
        code = self._process.poll()
        if code is None:
            return timed_out(row, self.deadline)
        if -code in (signal.SIGTERM, signal.SIGKILL):
            # A batch system signals all of a job's processes. If this one is next, it was no crash.
            time.sleep(_NEXT_IN_LINE_S)
        status, cause = Status.CRASH, describe_exit(code)
        if code == -signal.SIGKILL and machine.oom_kills() > self._oom_kills:
            status, cause = Status.MEMORY, "killed by the system for lack of memory"
        row = row._replace(status=status, detail=self.deadline.describe(cause))
        return Measured(row, doubtful=is_doubtful(code))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._watchdog.communicate()
        self.connection.close()


@contextmanager
def compiling_meanwhile(entries: list[Entry], timeout: float) -> Iterator[None]:
    """Compile on a spare core while the block lasts, which saves up to half a minute."""
    # Backwards, since generating graphs compiles `auto` and `wbl` anyway.
    built_in = tuple(entry for entry in reversed(entries) if entry.spec in registry.BUILT_IN)
    with ExitStack() as stack:
        if built_in and len(machine.cores()) > 1:
            stack.enter_context(Worker(Confinement(timeout))).ask(Rehearsal(built_in))
        yield


def identify(entries: Iterable[Entry], timeout: float) -> Identities:
    """Load each algorithm in a worker, where it can do no harm. Raises InputError if that fails."""
    entries = list(entries)
    own = [entry for entry in entries if entry.is_python or entry.is_program]
    groups = [[entry for entry in entries if entry not in own], *([entry] for entry in own)]
    groups = [group for group in groups if group]
    found: dict[str, Identity] = {}
    at_once = min(len(machine.cores()), _MAX_STARTING)
    for batch in batched(groups, at_once, strict=False):
        with ExitStack() as stack:
            workers = [stack.enter_context(Worker(Confinement(timeout))) for _ in batch]
            for worker, group in zip(workers, batch, strict=True):
                found |= {entry.name: _identify(worker, entry) for entry in group}
    for entry in own:
        path = entry.path or next(iter(found[entry.name].sources), None)
        found[entry.name].entrant.commit = sources.commit(path.parent if path else entry.folder)
    return Identities(
        next((identity.shared for identity in found.values()), ""),
        {entry.name: found[entry.name].entrant for entry in entries},
        {name: identity.sources for name, identity in found.items()},
    )


def _identify(worker: Worker, entry: Entry) -> Identity:
    worker.ask(entry)
    while True:
        lost = worker.is_lost()
        worker.connection.poll(POLL_S)
        if isinstance(reply := worker.receive(), Identity):
            return reply
        if lost and reply is None:
            cause = worker.blame(Row("", entry.name, Status.CRASH)).row.detail
            if entry.is_program:
                cause += "; it must print `ready` and flush its output"
            kind = InputError if entry.is_python or entry.is_program else MachineError
            raise kind(cannot_load(entry, cause))
