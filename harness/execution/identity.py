"""Loads an algorithm into a worker, and names the code that its rows depend on."""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from pdagbench.algorithms.compiled.fingerprint import fingerprint
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness import registry
from pdagbench.harness.entrants import sources
from pdagbench.harness.entrants.algorithm import Algorithm
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.entrants.program import Program
from pdagbench.harness.execution import usage
from pdagbench.harness.execution.cell import Cell
from pdagbench.harness.execution.machine import ENVIRONMENT
from pdagbench.harness.execution.trial import make_trial
from pdagbench.harness.kinds import Origin, TaskName
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.tasks import TASKS

# The algorithms that a referee asks for a second opinion count only by name.
_TIMING_AND_JUDGING = ("pdagbench.harness", "pdagbench.algorithms.verify.checker")


class Identity(NamedTuple):
    name: str
    shared: str  # a hash of the code that times all algorithms
    entrant: Entrant
    sources: list[Path]  # the user's files that loading it has read


class Used(NamedTuple):
    """A user's algorithm has begun to use another file, in a call."""

    name: str
    file: str
    digest: str


class Loaded:
    """Unless it is built in or a peer's, the algorithm must have this process to itself."""

    def __init__(self, entry: Entry, on_use: Callable[[Used], None]) -> None:
        shared, origin = _shared_code(), registry.origin(entry)
        self._watch = sources.Watch() if origin in (Origin.USER, Origin.PROGRAM) else None
        self.algorithm = registry.load(entry)
        files: dict[Path, str] = {}
        if self._watch:
            self._watch.add([entry.path or getattr(sys.modules[entry.source], "__file__", None)])
            self._watch.add(getattr(self._program, "uses", ()))
            self.look_for_code()
            files = self._watch.files
            self._watch.on_new = lambda path, digest: on_use(
                Used(entry.name, sources.stored_name(path, entry.folder), digest)
            )
        own = [sorted(set(files.values())), PDAG] if self._watch else _behaviour(self.algorithm)
        code = sources.reach(own, converts=bool(self._watch))
        entrant = _describe(self.algorithm, origin, code)
        self.identity = Identity(entry.name, shared, entrant, list(files))

    def look_for_code(self) -> None:
        if self._watch:
            self._watch.look_at(usage.family(self._program.pid) if self._program else [os.getpid()])

    @property
    def _program(self) -> Program | None:
        return self.algorithm.run if isinstance(self.algorithm.run, Program) else None


def _behaviour(algorithm: Algorithm) -> list[object]:
    return [value for key, value in vars(algorithm).items() if key not in ("label", "summary")]


def _describe(algorithm: Algorithm, origin: Origin, code: str) -> Entrant:
    task = TaskName(algorithm.task)
    try:
        parameters = msgspec.json.decode(msgspec.json.encode(dict(algorithm.parameters)))
    except TypeError as error:
        raise InputError(f"a run stores parameters as JSON: {error}") from None
    return Entrant(
        task,
        origin,
        version=registry.installed_version(algorithm.package) if algorithm.package else None,
        code=fingerprint(code, _task_code(task)),
        label=str(algorithm.label),
        parameters=parameters,
        accepts=algorithm.accepts,
        returns=algorithm.returns,
    )


@cache
def _task_code(name: TaskName) -> str:
    return fingerprint(TASKS[name].referee, TASKS[name].limit, within=_TIMING_AND_JUDGING)


@cache
def _shared_code() -> str:
    from pdagbench.algorithms.compiled.machine_code import toolchain

    measuring = fingerprint(Cell, make_trial, ENVIRONMENT, within="pdagbench.harness.execution")
    return sources.reach(measuring, toolchain(), PDAG, converts=False)
