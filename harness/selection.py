"""Which instances and algorithms one command measures."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Protocol

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets import loading, store
from pdagbench.datasets.manifest import Instance
from pdagbench.datasets.suites import Suite, find_suite
from pdagbench.harness import registry
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.runs.about import Command


class Experiment(Protocol):
    """Graphs and algorithms that the user has declared in the file `text`."""

    @property
    def name(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def suite(self) -> Suite: ...
    @property
    def algorithms(self) -> Sequence[str | Entry]: ...


@dataclass(frozen=True)
class Selection:
    """The graphs in `folder` or, with a `suite` or an `experiment`, those generated into it."""

    folder: Path
    suite: str | None = None
    format: str | None = None
    specs: tuple[str | Entry, ...] = ()
    only: tuple[str, ...] = ()
    shard: tuple[int, int] | None = None  # I of N, from 1
    experiment: Experiment | None = None

    def __post_init__(self) -> None:
        if self.suite is not None:
            find_suite(self.suite)

    def entries(self) -> list[Entry]:
        specs = self.specs or (self.experiment.algorithms if self.experiment else ())
        return registry.select(specs, self._suite.tasks if self._suite else (TaskName.EXTEND,))

    def instances(self) -> list[Instance]:
        if suite := self._suite:
            self._require_matches([recipe.name for recipe in suite.recipes()])
            return store.generate(self.suite or suite, self.folder, self._keeps)
        found = store.scan(self.folder, self.format)
        self._require_matches([instance.name for instance in found])
        kept = [instance for instance in found if self._keeps(instance.name)]
        for instance in kept:
            if not loading.is_intact(self.folder, instance):
                loading.load(self.folder, instance)  # raises now what a worker would hours later
        if self.format:  # the same bytes in another format are another graph
            kept = [replace(i, parameters=i.parameters | {"format": self.format}) for i in kept]
        return kept

    def describe(self, algorithms: list[str]) -> Command:
        command = Command(self._name, sorted(algorithms), sorted(self.only), self.shard)
        return replace(command, experiment=self.experiment.text) if self.experiment else command

    @property
    def _suite(self) -> Suite | None:
        if self.experiment:
            return self.experiment.suite
        return find_suite(self.suite) if self.suite else None

    @property
    def _name(self) -> str:
        return self.experiment.name if self.experiment else self.suite or self.folder.resolve().name

    def _require_matches(self, names: list[str]) -> None:
        if not names:
            raise InputError(f"{self._name if self._suite else self.folder} has no instances")
        for glob in self.only:
            if not any(_matches(name, glob) for name in names):
                raise InputError(f"no instance matches {glob!r}; they are named like {names[0]!r}")

    def _keeps(self, name: str) -> bool:
        if self.only and not any(_matches(name, glob) for glob in self.only):
            return False
        # By the name alone, so that all machines agree and an instance stays in its shard.
        index, total = self.shard or (1, 1)
        number = int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest())
        return number % total == index - 1


def _matches(name: str, glob: str) -> bool:
    return name == glob or fnmatchcase(name, glob)
