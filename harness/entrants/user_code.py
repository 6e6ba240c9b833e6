"""Imports the user's `file.py:name` or `module:name`. A process should do so for one file only."""

import sys
from functools import cache
from importlib import import_module, util
from pathlib import Path
from types import ModuleType

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.entrants.algorithm import Algorithm
from pdagbench.harness.entrants.entry import Entry


def load(entry: Entry) -> Algorithm:
    """A plain function is an extender, all of which is timed."""
    # A .pyc file can miss an edit that is made within a second of the last.
    sys.dont_write_bytecode = True
    if entry.path:
        module = _run_file(entry.path.resolve())
    else:
        sys.path.append(str(entry.folder))
        module = import_module(entry.source)
    name = entry.spec.rpartition(":")[2]
    found = getattr(module, name, None)
    if isinstance(found, Algorithm):
        return found
    if not callable(found):
        raise InputError(f"{entry.source} has no function {name!r}, and no Algorithm of that name")
    return Algorithm(found)


@cache
def _run_file(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))  # as `python file.py` does
    # Its own name, as an import would give it, unless a module such as `random` has that already.
    key = f"user_{path.stem}" if path.stem in sys.modules else path.stem
    found = util.spec_from_file_location(key, path)
    assert found
    sys.modules[key] = module = util.module_from_spec(found)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
