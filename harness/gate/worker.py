"""A timing process of the gate: `worker.py FOLDERS` times the packages in those folders.

Each revision runs its own copy of this script, so only the messages have to stay as they are: a
line of JSON with a function's name and arguments, answered by a line with what it returns.
"""

import json
import signal
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.pdag import PDAG

# An alarm that nothing handles ends even a kernel that hangs, and needs no living parent.
_COMPILE_LIMIT_S, _CALL_LIMIT_S = 600, 60


class _Finder:
    """Takes packages from given folders, ahead of the installed ones."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        return spec_from_file_location(name, Path(self._folders[name], "__init__.py"))


def warm(names: list[str]) -> list[str]:
    """Compile or load those of the algorithms that this revision has, and name them."""
    signal.alarm(_COMPILE_LIMIT_S)
    from pdagbench.algorithms.compiled import Compile, set_compile
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.harness.entrants.registry import BUILT_IN
    from pdagbench.harness.tasks.trial import Trial

    set_compile(Compile.ALWAYS)
    known = [name for name in names if name in BUILT_IN]
    for name in known:
        Trial(BUILT_IN[name], PDAG.from_arrays(1)).calls(1)[0]()
    return known


def time(file: str, name: str, limit: int, loops: int) -> float:
    """One measurement: the seconds for a call."""
    signal.alarm(_CALL_LIMIT_S)
    from pdagbench.harness.entrants.registry import BUILT_IN
    from pdagbench.harness.execution import timing
    from pdagbench.harness.tasks.trial import Trial

    trial = Trial(BUILT_IN[name], _graph(file), limit)
    if loops > 1:
        trial.calls(1)[0]()  # the other side has had the CPU's caches
    return timing.sample(trial.calls(loops)).seconds


@cache
def _graph(file: str) -> "PDAG":
    from pdagbench.datasets import formats

    return formats.read(file, "thesis")


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.meta_path.insert(0, _Finder(json.loads(sys.argv[1])))
    replies, sys.stdout = sys.stdout, sys.stderr
    functions: dict[str, Any] = {"warm": warm, "time": time}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        reply = functions[name](*arguments)
        signal.alarm(0)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
