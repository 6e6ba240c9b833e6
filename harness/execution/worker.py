"""The program that a worker process runs: it answers the parent's requests, one at a time."""

import sys
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.compiled import Compile, announce_compiling, set_compile
from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets import store
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants import registry, user_code
from pdagbench.harness.execution import machine
from pdagbench.harness.execution.cell import Cells, Measured, failed, name_error
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.runs.rows import Row


class Confinement(NamedTuple):
    """The first message to a worker."""

    timeout: float
    memory: int | None = None
    core: int | None = None


class Job(NamedTuple):
    """Asks for a `Measured` for each spec in turn. After a row that is not "ok", none follows."""

    folder: Path
    instance: Instance
    format: str | None
    specs: tuple[str, ...]

    def row(self, spec: str, status: str, detail: str = "") -> Row:
        algorithm = registry.find(spec)
        return Row(self.instance.name, algorithm.name, status, detail=detail, task=algorithm.task)


class Notice(NamedTuple):
    text: str


def serve() -> None:
    """Besides a `Job`, a request may be a user's spec, which is answered with its source files.

    A GraphError, as a reply, says that the request cannot be served.
    """
    parent = Connection(int(sys.argv[1]))
    confinement: Confinement = parent.recv()
    deadline = Deadline(confinement.timeout, int(sys.argv[2]))
    set_compile(Compile.ALWAYS)
    announce_compiling(lambda: parent.send(Notice("Compiling, which is done only once.")))
    warm: set[str] = set()
    try:
        request = parent.recv()
        machine.confine(confinement.memory, confinement.core)
        while True:
            if isinstance(request, Job):
                for measured in _measure(request, deadline, warm):
                    parent.send(measured)
            else:
                parent.send(_sources(request))
            request = parent.recv()
    except GraphError as error:
        parent.send(error)
    except (EOFError, ConnectionError):
        pass  # the parent is gone


def _measure(job: Job, deadline: Deadline, warm: set[str]) -> Iterator[Measured]:
    deadline.enter(Phase.LOADING)
    try:
        graph = store.load(job.folder, job.instance, job.format)
    except MemoryError as error:
        yield failed(job.row(job.specs[0], "memory"), error, deadline)
        return
    except OSError as error:
        raise GraphError(str(error)) from None
    cells = Cells(job.instance, graph, deadline, warm)
    for spec in job.specs:
        measured = cells.measure(registry.find(spec))
        if measured.row.status != "ok":
            yield measured
            return
        deadline.enter(Phase.IDLE)
        yield measured


def _sources(spec: str) -> list[Path]:
    try:
        return user_code.sources(spec)
    except GraphError:
        raise
    except BaseException as error:
        raise GraphError(f"cannot import {spec}: {name_error(error)}") from None
