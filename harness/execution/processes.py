"""A worker process, as the parent sees it."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

from pdagbench.algorithms.errors import GraphError
from pdagbench.harness.execution import deadline, machine
from pdagbench.harness.execution.cell import Measured, timed_out
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.execution.worker import Confinement, Job
from pdagbench.harness.runs.rows import Row

POLL_S = 0.05
_NEXT_IN_LINE_S = 0.25
_PROGRAM = "from pdagbench.harness.execution.worker import serve; serve()"
# Its input ends when the parent does, however that dies. Then it kills its process group: the
# worker, even inside a kernel, and whatever the worker has started.
_WATCHDOG = ("/bin/sh", "-c", "read _; kill -s KILL 0")
ENVIRONMENT = {
    # Each BLAS thread would reserve address space, which counts as memory.
    "OPENBLAS_NUM_THREADS": "1",
    # glibc raises these as a process runs, so a time would depend on what was measured before.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
}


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
                env=ENVIRONMENT | dict(os.environ),
                process_group=self._watchdog.pid,
            )
        self.connection.send(confinement)

    def ask(self, request: Job | str) -> None:
        self.deadline.enter(Phase.STARTING)
        with suppress(ConnectionError):  # `is_lost` will tell
            self.connection.send(request)

    def receive(self) -> object:
        """The next reply, or None if there is none yet. Raises the GraphError that it may be."""
        try:
            reply = self.connection.recv() if self.connection.poll() else None
        except (EOFError, ConnectionError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(POLL_S)
            return None
        if isinstance(reply, GraphError):
            raise reply
        return reply

    def is_lost(self) -> bool:
        return self._process.poll() is not None or self.deadline.has_passed()

    def blame(self, row: Row) -> Measured:
        """Fill in why the worker is lost."""
        code = self._process.poll()
        if code is None:
            return timed_out(row, self.deadline)
        if -code in (signal.SIGTERM, signal.SIGKILL):
            # A batch system signals all of a job's processes. If this one is next, it was no crash.
            time.sleep(_NEXT_IN_LINE_S)
        if code == -signal.SIGKILL and machine.oom_kills() > self._oom_kills:
            status, cause = "memory", "killed by the system for lack of memory"
        elif code < 0:
            names = {number.value: number.name for number in signal.Signals}
            status, cause = "crash", f"{names.get(-code, -code)} ({signal.strsignal(-code)})"
        else:
            status, cause = "crash", f"exit with code {code}"
        return Measured(row._replace(status=status, detail=self.deadline.describe(cause)))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._watchdog.communicate()
        self.connection.close()


def find_sources(spec: str, timeout: float) -> list[Path]:
    """Import the user's function in a worker, where it can do no harm, and list its files."""
    worker = Worker(Confinement(timeout))
    try:
        worker.ask(spec)
        while True:
            lost = worker.is_lost()
            worker.connection.poll(POLL_S)
            reply = worker.receive()
            if isinstance(reply, list):
                return reply
            if lost and reply is None:
                cause = worker.blame(Row("", spec, "crash")).row.detail
                raise GraphError(f"cannot import {spec}: {cause}")
    finally:
        worker.stop()
