"""The program that a worker process runs: it answers the parent's requests, one at a time."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.compiled import announce_compiling
from pdagbench.algorithms.errors import InputError, MachineError
from pdagbench.algorithms.graph.pdag import PDAG, arrays
from pdagbench.datasets import loading
from pdagbench.datasets.manifest import Instance
from pdagbench.harness import registry
from pdagbench.harness.entrants.algorithm import Algorithm
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.execution import machine
from pdagbench.harness.execution.cell import Cell, Measured, failed, name_error
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.execution.identity import Loaded
from pdagbench.harness.execution.trial import make_trial, open_trial
from pdagbench.harness.kinds import Origin, Status, TaskName
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.tasks import TASKS
from pdagbench.harness.tasks.task import Referee


class Confinement(NamedTuple):
    """The first message to a worker."""

    timeout: float
    memory: int | None = None
    core: int | None = None


class Job(NamedTuple):
    """Asks for a `Measured` for each entry in turn, until one `ends` the worker."""

    folder: Path
    instance: Instance
    format: str | None
    entries: tuple[Entry, ...]


class Rehearsal(NamedTuple):
    """Asks only that these built-in algorithms be compiled, into the cache. It has no reply."""

    entries: tuple[Entry, ...]


class Notice(NamedTuple):
    text: str


def ends(row: Row) -> bool:
    """After a fault, nothing in the process can be trusted."""
    return row.status not in (Status.OK, Status.SKIPPED)


def serve() -> None:
    """A request is a `Job`, a `Rehearsal`, or an `Entry` to load. Loading one sends its `Identity`.

    An InputError or a MachineError, as a reply, says that the request cannot be served.
    """
    parent = Connection(int(sys.argv[1]))
    confinement: Confinement = parent.recv()
    server = _Server(parent, Deadline(confinement.timeout, int(sys.argv[2])))
    announce_compiling(lambda: parent.send(Notice("Compiling, which is done only once.")))
    try:
        request = parent.recv()
        import numba  # noqa: F401 (its address space is no algorithm's)

        machine.confine(confinement.memory, confinement.core)
        while True:
            match request:
                case Job():
                    server.measure(request)
                case Rehearsal(entries):
                    with suppress(Exception):  # the worker that measures will report it
                        for entry in entries:
                            _compile(registry.load(entry))
                case _:
                    server.load(request)
            request = parent.recv()
    except (InputError, MachineError) as error:
        parent.send((InputError if isinstance(error, InputError) else MachineError)(str(error)))
    except (EOFError, ConnectionError):
        pass  # the parent is gone


class _Server:
    def __init__(self, parent: Connection, deadline: Deadline) -> None:
        self._parent, self._deadline = parent, deadline
        self._loaded: dict[str, Loaded] = {}
        self._warm: set[str] = set()

    def load(self, entry: Entry) -> Loaded:
        if entry.name not in self._loaded:
            self._deadline.enter(Phase.STARTING, program=entry.is_program)
            try:
                self._loaded[entry.name] = Loaded(entry, self._parent.send)
            except BaseException as error:
                self._deadline.end_forked_child(error)
                cause = error if isinstance(error, InputError) else name_error(error)
                raise InputError(cannot_load(entry, str(cause))) from None
            self._deadline.enter(Phase.IDLE)
            self._parent.send(self._loaded[entry.name].identity)
        return self._loaded[entry.name]

    def measure(self, job: Job) -> None:
        @cache
        def graph() -> PDAG:
            found = loading.load(job.folder, job.instance, job.format)
            arrays(found)  # a reader may have left them to be built
            return found

        @cache
        def referee(task: TaskName) -> Referee:
            return TASKS[task].referee(graph(), TASKS[task].limit(job.instance))

        for entry in job.entries:
            loaded = self.load(entry)
            measured = self._cell(loaded, job.instance, referee)
            loaded.look_for_code()
            if not ends(measured.row):
                self._deadline.enter(Phase.IDLE)
            self._parent.send(measured)
            if ends(measured.row):
                return

    def _cell(
        self, loaded: Loaded, instance: Instance, referee: Callable[[TaskName], Referee]
    ) -> Measured:
        algorithm, (name, _, entrant, _) = loaded.algorithm, loaded.identity
        row, deadline = Row(instance.name, name, Status.OK, task=entrant.task), self._deadline
        deadline.enter(Phase.PREPARING)
        try:
            if reason := algorithm.decline and algorithm.decline(instance):
                return Measured(row._replace(status=Status.SKIPPED, detail=str(reason)))
        except BaseException as error:
            return failed(row, error, deadline)
        deadline.enter(Phase.LOADING)
        try:
            trial = make_trial(algorithm, referee(entrant.task))
            if entrant.origin == Origin.BUILT_IN and name not in self._warm:
                deadline.enter(Phase.COMPILING)
                _compile(algorithm)
                self._warm.add(name)
        except MemoryError as error:
            return failed(row, error, deadline)
        except InputError:
            raise
        except Exception as error:
            cause = deadline.describe(name_error(error))
            raise MachineError(f"{name} on {instance.name}: {cause}") from None
        measured = Cell(trial, row, instance.extendable, deadline).measure(name in self._warm)
        self._warm.add(name)
        return measured


def _compile(algorithm: Algorithm) -> None:
    open_trial(algorithm, PDAG.from_arrays(1)).take()  # a graph that is in every class


def cannot_load(entry: Entry, cause: str) -> str:
    return entry.placed(f"cannot {'start' if entry.is_program else 'import'} {entry.spec}: {cause}")
