"""Finds the algorithm that a spec stands for."""

import inspect
import os
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module, metadata, util

from pdagbench.algorithms.errors import InputError
from pdagbench.generators.networks import INSTALL_PEERS
from pdagbench.harness.entrants import user_code
from pdagbench.harness.entrants.algorithm import Algorithm
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.entrants.program import Program
from pdagbench.harness.kinds import Origin
from pdagbench.harness.tasks import TASKS

BUILT_IN = {name: a for task in TASKS.values() for name, a in task.built_in.items()}


@cache
def peers() -> dict[str, Algorithm]:
    """The adapters around other libraries, installed or not."""
    modules = filter(util.find_spec, (f"pdagbench.harness.peers.{task}" for task in TASKS))
    return {name: a for module in modules for name, a in import_module(module).PEERS.items()}


def installed_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def available(names: Iterable[str]) -> list[str]:
    """A group without its missing peers, since not all have a build for each Python.

    If it has no other peer, they stay, so that `entry` says how to install them.
    """
    names = list(names)
    wanted = [name for name in names if name in peers()]
    missing = [name for name in wanted if installed_version(peers()[name].package) is None]
    if len(missing) in (0, len(wanted)):
        return names
    print(f"Not installed, and so left out: {', '.join(missing)}.", file=sys.stderr)
    return [name for name in names if name not in missing]


def origin(entry: Entry) -> Origin:
    if entry.is_python or entry.is_program:
        return Origin.USER if entry.is_python else Origin.PROGRAM
    return Origin.BUILT_IN if entry.spec in BUILT_IN else Origin.PEER


def entry(spec: str | Entry) -> Entry:
    """Check all that can be checked without running the user's code. Raises InputError."""
    given = Entry(spec) if isinstance(spec, str) else spec
    if given.is_python or given.is_program:
        if given.path and not given.path.is_file():
            raise InputError(f"{given.source}: no such file")
        if given.is_program and not os.access(given.path or "", os.X_OK):
            advice = "add :function" if given.spec.endswith(".py") else "run chmod +x on it"
            raise InputError(f"{given.spec} is not executable; {advice}")
        return given
    if given.spec not in BUILT_IN and given.spec not in peers():
        raise InputError(
            f"unknown algorithm {given.spec!r}; give file.py:function, module:function, ./program,"
            f" builtin, peers or one of {', '.join([*BUILT_IN, *peers()])}"
        )
    if given.parameters:
        raise InputError(f"{given.spec} takes no parameters")
    if (package := load(given).package) and installed_version(package) is None:
        raise InputError(
            f"{given.spec} needs {package}; install the peers with: {INSTALL_PEERS}."
            " docs/peers.md names those that need an older Python"
        )
    return given


def select(specs: Iterable[str | Entry], tasks: Collection[str]) -> list[Entry]:
    """The entry of each spec. "builtin", the default, and "peers" stand for all with these tasks.

    A built-in that only ends with a peer's kind of result comes with the peers.
    """
    groups = {
        "builtin": {name: a for name, a in BUILT_IN.items() if not a.returns},
        "peers": peers() | {name: a for name, a in BUILT_IN.items() if a.returns},
    }
    chosen: dict[str, Entry] = {}
    for spec in tuple(specs) or ("builtin",):
        given = Entry(spec) if isinstance(spec, str) else spec
        members = [given]
        if given.spec in groups:
            names = (name for name, a in groups[given.spec].items() if a.task in tasks)
            members = list(map(Entry, available(names)))
        for member in map(entry, members):
            known = chosen.setdefault(member.name, member)
            if known.path != member.path or len({known.label, member.label} - {""}) > 1:
                raise InputError(f"two algorithms would be called {member.name!r}; rename one")
            chosen[member.name] = member if member.label else known
    return list(chosen.values())


def load(entry: Entry) -> Algorithm:
    """This imports the user's function or starts the user's program, so leave it to a worker."""
    if entry.is_program:
        algorithm = Program(entry).algorithm()
    elif entry.is_python:
        algorithm = user_code.load(entry)
    else:
        algorithm = BUILT_IN.get(entry.spec) or peers()[entry.spec]
    parameters = {**algorithm.parameters, **entry.parameters}
    if parameters and entry.is_python and inspect.isfunction(algorithm.run):
        try:
            inspect.signature(algorithm.run).bind_partial(None, **parameters)
        except TypeError as error:
            raise InputError(f"it {error}") from None
    return replace(algorithm, label=entry.label or algorithm.label, parameters=parameters)
