"""A timing process of the gate: `worker.py FOLDERS` times the packages in those folders.

Each revision runs its own copy of this script, so only the messages have to stay as they are: a
line of JSON with a function's name and arguments, answered by a line with what it returns.
"""

import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.harness.entrants.algorithm import Algorithm

# An alarm that nothing handles ends even a kernel that hangs, and needs no living parent.
_LIMIT_S = 600


class _Given:
    """What `configure` sets. Only the gate for a user's code sends it, as old revisions lack it."""

    timeout: float = _LIMIT_S
    dataset: tuple[Path, str | None] | None = None  # its folder and format


class _Finder:
    """Takes packages from given folders, ahead of the installed ones."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        return spec_from_file_location(name, Path(self._folders[name], "__init__.py"))


def configure(timeout: float, folder: str, format: str | None) -> None:
    """Limit the calls, and read the graphs, as `bench` does with these options."""
    _Given.timeout, _Given.dataset = timeout, (Path(folder), format)


def warm(specs: list[str]) -> list[str]:
    """Compile or load those of the algorithms that this revision has, and name them."""
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.harness.entrants.entry import Entry
    from pdagbench.harness.execution.trial import open_trial
    from pdagbench.harness.registry import BUILT_IN

    known = []
    for spec in specs:
        signal.alarm(_LIMIT_S)
        if spec in BUILT_IN:
            open_trial(_algorithm(spec), PDAG.from_arrays(1), 2).take(1)
            known.append(spec)
        elif Entry(spec).is_python or Entry(spec).is_program:
            _algorithm(spec)
            known.append(spec)
    return known


def time(file: str, spec: str, limit: int, loops: int) -> float:
    """One measurement: the seconds for a call."""
    from pdagbench.harness.execution.timing import compilations
    from pdagbench.harness.execution.trial import open_trial

    trial = open_trial(_algorithm(spec), _graph(file), limit)
    for count in (1, loops) if loops > 1 else (1,):  # the other side has had the CPU's caches
        measure = trial.ready(count)
        with compilations(lambda: _alarm(_LIMIT_S)), _alarm(_Given.timeout):
            sample = measure()
    return sample.seconds


def sources(file: str, spec: str, limit: int) -> list[str]:
    """The files of code that the user's algorithm loads, during a call too."""
    from pdagbench.harness import registry
    from pdagbench.harness.entrants.sources import stored_path
    from pdagbench.harness.execution.identity import Loaded
    from pdagbench.harness.execution.trial import open_trial

    entry, late = registry.entry(spec), []
    loaded = Loaded(entry, lambda used: late.append(stored_path(used.file, entry.folder)))
    open_trial(loaded.algorithm, _graph(file), limit).take(1)
    loaded.look_for_code()
    return [str(path) for path in (*loaded.identity.sources, *late)]


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """The earlier alarm waits meanwhile."""
    left, _ = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, left)


@cache
def _algorithm(spec: str) -> "Algorithm":
    from pdagbench.harness import registry

    return registry.load(registry.entry(spec))


@cache
def _graph(file: str) -> "PDAG":
    from pdagbench.datasets import formats, loading

    if _Given.dataset:
        folder, format = _Given.dataset
        return loading.read_file(folder, file, format)
    return formats.read(file, "thesis")


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.meta_path.insert(0, _Finder(json.loads(sys.argv[1])))
    # The messages get descriptors of their own, so that no algorithm reads or prints into them.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.register_at_fork(after_in_child=replies.close)  # or a child would hide this process's death
    functions: dict[str, Any] = {f.__name__: f for f in (configure, warm, time, sources)}
    pid = os.getpid()
    for line in requests:
        name, *arguments = json.loads(line)
        signal.alarm(_LIMIT_S)
        try:
            reply = functions[name](*arguments)
        finally:
            if os.getpid() != pid:  # a child that the algorithm has forked must not answer too
                os._exit(0)
        signal.alarm(0)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
