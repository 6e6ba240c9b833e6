"""`run.json`: what a run was measured with. Nothing in it names the host or the user."""

from dataclasses import dataclass, field
from typing import Any

from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.algorithm import ANY
from pdagbench.harness.kinds import Origin, TaskName

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Machine:
    cpu: str
    architecture: str
    system: str
    release: str
    cores: int | None
    memory_bytes: int


@dataclass(frozen=True)
class Settings:
    timeout_s: float = 30.0  # for each call
    memory_bytes: int = 8 << 30  # for all workers together
    jobs: int = 1
    measurements: int = 5


@dataclass(frozen=True)
class Limits:
    """As they really were. None stands for no limit."""

    worker_memory_bytes: int | None
    pinned: bool
    cpus: int
    cgroup_memory_bytes: int | None = None
    cgroup_swap_bytes: int | None = None
    cgroup_cpus: float | None = None


@dataclass(frozen=True)
class OtherMachine:
    machine: Machine
    limits: Limits


@dataclass
class Entrant:
    """An algorithm in a run."""

    task: TaskName
    origin: Origin
    version: str | None = None  # of the library that it calls
    code: str | None = None  # a hash of what it can reach, or of the files that loading it reads
    label: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    accepts: str = ANY
    returns: str = ""
    commit: str | None = None  # of the user's repository, with "-dirty" after an edit
    files: dict[str, str] = field(default_factory=dict)  # first used in a call, and their hashes

    def applies_to(self, instance: Instance) -> bool:
        return self.accepts == ANY or self.accepts in instance.classes

    def has_code_of(self, other: "Entrant") -> bool:
        mine, theirs = ((e.task, e.origin, e.version, e.code, e.parameters) for e in (self, other))
        common = self.files.keys() & other.files.keys()
        return mine == theirs and all(self.files[file] == other.files[file] for file in common)


@dataclass
class Command:
    """What one command chose to measure."""

    source: str
    algorithms: list[str]
    only: list[str] = field(default_factory=list)
    shard: tuple[int, int] | None = None  # I of N, from 1
    experiment: str = ""  # the text of its file
    finished: bool = field(default=False, compare=False)


@dataclass(kw_only=True)
class About:
    format_version: int = FORMAT_VERSION
    code: str  # a hash of the code that times all algorithms
    commit: str | None  # pdagbench's own, with "-dirty" after an edit; None outside a checkout
    started: str  # UTC, in ISO 8601
    versions: dict[str, str | None]
    machine: Machine
    settings: Settings
    limits: Limits
    algorithms: dict[str, Entrant]
    selections: list[Command]
    other_machines: list[OtherMachine] = field(default_factory=list)  # of merged shards

    def enter(self, command: Command) -> Command:
        """Make it the last command, in place of an equal one that was given before."""
        same = [known for known in self.selections if known == command]
        self.selections = [known for known in self.selections if known != command] + [command]
        command.finished |= any(known.finished for known in same)
        return command
