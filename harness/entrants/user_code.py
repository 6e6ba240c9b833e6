"""Finds the user's `file.py:function` or `module:function`. Only workers import it."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module, util
from pathlib import Path
from types import ModuleType

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.pdag import PDAG


def is_spec(text: str) -> bool:
    return ":" in text


def name(spec: str) -> str:
    """The spec without its folders, which have no place in a stored run."""
    source, _, function = spec.rpartition(":")
    return f"{Path(source).name}:{function}"


@cache
def load(spec: str) -> Callable[[PDAG], object]:
    source, _, attribute = spec.rpartition(":")
    function: Callable[[PDAG], object] | None = getattr(_module(source), attribute, None)
    if not callable(function):
        raise GraphError(f"{source} has no function {attribute!r}")
    return function


def sources(spec: str) -> list[Path]:
    """The function's file and all that it imports. Needs a process that has not loaded it yet."""
    before = set(sys.modules)
    load(spec)
    added = [key for key in sorted(set(sys.modules) - before) if not key.startswith("pdagbench.")]
    modules = [_module(spec.rpartition(":")[0]), *map(sys.modules.get, added)]
    files = [getattr(module, "__dict__", {}).get("__file__") for module in modules]
    return [Path(file) for file in dict.fromkeys(files) if file and Path(file).is_file()]


@cache
def _module(source: str) -> ModuleType:
    if not source.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return import_module(source)
    path = Path(source).resolve()
    if not path.is_file():
        raise GraphError(f"{source}: no such file")
    sys.path.insert(0, str(path.parent))  # as `python file.py` does
    # Its own name, as an import would give it, unless a module such as `random` has that already.
    key = f"user_{path.stem}" if path.stem in sys.modules else path.stem
    found = util.spec_from_file_location(key, path)
    assert found
    sys.modules[key] = module = util.module_from_spec(found)
    # Not from a .pyc, which can miss an edit made within a second of the last.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
