"""Which instances and algorithms one command measures."""

import hashlib
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets import store
from pdagbench.datasets.manifest import Instance
from pdagbench.datasets.suites import SUITES
from pdagbench.harness.entrants import registry
from pdagbench.harness.entrants.registry import Algorithm


@dataclass(frozen=True)
class Selection:
    """The graphs in `folder` or, with a `suite`, those that are generated into it."""

    folder: Path
    suite: str | None = None
    format: str | None = None
    specs: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    shard: tuple[int, int] | None = None  # I of N, from 1

    def __post_init__(self) -> None:
        if self.suite is not None and self.suite not in SUITES:
            raise GraphError(f"unknown suite {self.suite!r}; choose from {', '.join(SUITES)}")

    def algorithms(self) -> dict[str, Algorithm]:
        return registry.select(self.specs, SUITES[self.suite].tasks if self.suite else ("extend",))

    def instances(self) -> list[Instance]:
        if self.suite:
            self._require_matches([recipe.name for recipe in SUITES[self.suite].recipes()])
            return store.generate(self.suite, self.folder, self._keeps)
        found = store.scan(self.folder, self.format)
        self._require_matches([instance.name for instance in found])
        kept = [instance for instance in found if self._keeps(instance.name)]
        for instance in kept:
            if not store.is_intact(self.folder, instance):
                store.load(self.folder, instance)  # raises now what a worker would hours later
        if self.format:  # the same bytes in another format are another graph
            kept = [replace(i, parameters=i.parameters | {"format": self.format}) for i in kept]
        return kept

    def describe(self, algorithms: list[str]) -> dict[str, Any]:
        return {
            "source": self.suite or self.folder.resolve().name,
            "algorithms": sorted(algorithms),
            "only": sorted(self.only),
            "shard": self.shard and list(self.shard),
        }

    def _require_matches(self, names: list[str]) -> None:
        if not names:
            raise GraphError(f"{self.suite or self.folder} has no instances")
        for glob in self.only:
            if not any(_matches(name, glob) for name in names):
                raise GraphError(f"no instance matches {glob!r}; they are named like {names[0]!r}")

    def _keeps(self, name: str) -> bool:
        if self.only and not any(_matches(name, glob) for glob in self.only):
            return False
        # By the name alone, so that all machines agree and an instance stays in its shard.
        index, total = self.shard or (1, 1)
        number = int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest())
        return number % total == index - 1


def _matches(name: str, glob: str) -> bool:
    return name == glob or fnmatchcase(name, glob)
