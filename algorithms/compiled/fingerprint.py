"""A hash of all the code that an object can reach, wherever its files are.

It follows global names, closures and defaults through the loaded code. So it sees an edit to a
callee or a constant, and it does not see comments, docstrings, or code that is never named.
"""

import dis
import hashlib
from collections.abc import Iterator
from functools import cached_property, partial
from re import Pattern
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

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


def names_in(code: CodeType) -> Iterator[str]:
    """The global names and the attributes that a function uses, in its inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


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
            self.visit(_meaning(item))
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
            return item.__code__, item.__defaults__, item.__kwdefaults__, cells, self._named(item)
        if isinstance(item, type) and self._follows(item.__module__):
            # Python adds the other special names itself, some of them only on first use.
            members = {k: v for k, v in vars(item).items() if k[:2] != "__" or callable(v)}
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

    def _named(self, function: FunctionType) -> list[tuple[str, object]]:
        """What its global names stand for, and its `module.name`s."""
        names = dict.fromkeys(name for name in names_in(function.__code__) if name[:2] != "__")
        found: list[tuple[str, object]] = []
        scopes = [function.__globals__]
        for scope in scopes:
            for name, value in ((name, scope[name]) for name in names if name in scope):
                found.append((name, value))
                is_ours = isinstance(value, ModuleType) and self._follows(value.__name__)
                if is_ours and all(vars(value) is not known for known in scopes):
                    scopes.append(vars(value))
        return found

    def _follows(self, module: str | None) -> bool:
        return (module or "").startswith(self._within)

    def _write(self, value: object) -> None:
        self.digest.update(f"{value!r}\0".encode(errors="backslashreplace"))


def _meaning(code: CodeType) -> object:
    """The instructions, with each constant by its value: a docstring shifts their numbers."""
    instructions, constants, high = bytearray(code.co_code), [], 0
    for i in range(0, len(instructions), 2):
        operation, argument = instructions[i], high | instructions[i + 1]
        high = argument << 8 if operation == dis.EXTENDED_ARG else 0
        if operation in dis.hasconst:
            constants.append(code.co_consts[argument])
            instructions[i + 1] = 0
    arguments = code.co_argcount, code.co_varnames
    return bytes(instructions), constants, code.co_names, arguments, code.co_exceptiontable
