"""A hash of all the code that an object can reach, wherever its files are.

It follows global names, closures and defaults through the loaded code. So it sees an edit to a
callee or a constant, and it does not see comments, docstrings, or code that is never named.
"""

import dis
import hashlib
from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import zip_longest
from re import Pattern
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_SPELLED_OUT = (type(None), int, float, complex, str, bytes, range, slice, Pattern, np.dtype)


def fingerprint(*roots: object, within: str | tuple[str, ...] = "pdagbench") -> str:
    """Hash the roots, and what they reach in the modules whose names start with `within`.

    Other code counts only by its name. A method counts with its class, so pass the class of any
    argument whose methods matter. An import inside a function is not followed.
    """
    walk = _Walk(within)
    walk.visit(roots)
    return walk.digest.hexdigest()[:16]


class _Walk:
    def __init__(self, within: str | tuple[str, ...]) -> None:
        self.digest = hashlib.sha256()
        self._within = within
        self._met: dict[int, tuple[int, object]] = {}  # the object is kept, so that its id is too

    def visit(self, item: Any) -> None:
        if isinstance(item, _SPELLED_OUT):
            self._write(item)
        elif isinstance(item, tuple | list):
            self._write(len(item))
            for part in item:
                self.visit(part)
        elif isinstance(item, dict):
            self.visit(list(item.items()))
        elif isinstance(item, set | frozenset):  # their order differs from process to process
            self._write(sorted(fingerprint(part, within=self._within) for part in item))
        elif isinstance(item, np.ndarray | np.generic):
            self._write(item.tolist())
        elif isinstance(item, CodeType):
            self.visit(_read(item)[:2])
        elif id(item) in self._met:
            self._write(self._met[id(item)][0])
        else:
            self._met[id(item)] = len(self._met), item
            self.visit(self._parts(item))

    def _parts(self, item: Any) -> object:
        if isinstance(item, ModuleType):
            return item.__name__
        if isinstance(item, FunctionType) and self._follows(item.__globals__.get("__name__")):
            cells = [cell.cell_contents for cell in item.__closure__ or ()]
            named = [*self._named(item)]
            return item.__code__, item.__defaults__, item.__kwdefaults__, cells, named
        if isinstance(item, type) and self._follows(item.__module__):
            members = {k: v for k, v in vars(item).items() if _is_behaviour(k, v)}
            return item.__qualname__, item.__bases__, members
        if hasattr(item, "__wrapped__"):
            return item.__wrapped__, getattr(item, "options", None)  # as a kernel has them
        if isinstance(item, partial):
            return item.func, item.args, item.keywords
        if isinstance(item, MethodType):
            return item.__func__, item.__self__
        if isinstance(item, property | cached_property):
            return item.fget if isinstance(item, property) else item.func
        if not isinstance(item, type) and self._follows(type(item).__module__):
            return type(item), getattr(item, "__dict__", None)
        return getattr(item, "__qualname__", type(item).__qualname__)

    def _named(self, function: FunctionType) -> Iterator[object]:
        """What its global names stand for, and its `module.name`s."""
        for name, *attributes in _read(function.__code__).globals:
            value = None if name == "__file__" else function.__globals__.get(name)  # it may move
            for attribute in attributes:
                if isinstance(value, ModuleType) and self._follows(value.__name__):
                    value = getattr(value, attribute)
            yield value

    def _follows(self, module: str | None) -> bool:
        return (module or "").startswith(self._within)

    def _write(self, value: object) -> None:
        self.digest.update(f"{value!r}\0".encode(errors="backslashreplace"))


def _is_behaviour(name: str, member: object) -> bool:
    """Python adds the other special names to a class itself, some of them only on first use.

    The function that gives the annotations holds the class's docstring and line number.
    """
    return name[:2] != "__" or (callable(member) and not name.startswith("__annotate"))


class _Reading(NamedTuple):
    instructions: str
    constants: list[object]  # by value, since a docstring shifts their numbers
    globals: list[list[str]]  # each name, with the attributes that follow it


@cache
def _read(code: CodeType) -> _Reading:
    words: list[object] = [code.co_argcount, code.co_varnames, code.co_exceptiontable]
    constants, names, chain = [], [], []
    steps = list(dis.get_instructions(code))
    for instruction, following in zip_longest(steps, steps[1:]):
        if following and following.argval == "__firstlineno__":  # of a class inside a function
            continue
        operation, value = instruction.opname, instruction.argval
        if operation == "LOAD_GLOBAL":
            names.append(chain := [value])
        elif operation in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(value)
        elif operation != "EXTENDED_ARG":
            chain = []
        if instruction.opcode in dis.hasconst:
            constants.append(code.co_consts[instruction.arg or 0])
            names += _read(value).globals if isinstance(value, CodeType) else []
            words.append(operation)
        else:
            words.append((operation, instruction.arg))
    return _Reading(repr((words, code.co_names)), constants, names)
