"""The files that a user's algorithm consists of, and their hashes."""

import ast
import ctypes
import hashlib
import os
import pkgutil
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, wraps
from importlib import import_module, machinery, util
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from pdagbench import algorithms
from pdagbench.algorithms import graph
from pdagbench.algorithms.compiled.fingerprint import fingerprint

LIBRARIES = ("numba", "llvmlite", "numpy", "scipy", "networkx")  # a run records their versions
_OUR_FOLDERS = ("algorithms", "generators", "datasets", "harness")
_NEVER_TIMED = ("Algorithm", "NotExtendableError")
_NEVER_TIMED_MODULES: tuple[str, ...] = (".compiled", ".picture")
_CONVERSIONS = (".draft", ".kinds", ".marks", ".matrices", ".objects")
# Other files in a command may be what it writes.
_CODE_SUFFIXES = (".c", ".cc", ".cpp", ".jar", ".jl", ".js", ".pl", ".py", ".r", ".rs", ".sh")
_PYTHON = "$PYTHON"


class Watch:
    """Notes each file of code that this process begins to use, before that code can crash it.

    An audit hook would see more, but it would slow down every call of `id`, and so the timed code.
    """

    def __init__(self) -> None:
        self.files: dict[Path, str] = {}
        self.on_new: Callable[[Path, str], None] = lambda path, digest: None
        self._seen = set(_mapped(os.getpid()))
        self._pid = os.getpid()
        self._before(machinery.SourceFileLoader, "exec_module", lambda loader: [loader.path])
        self._before(machinery.ExtensionFileLoader, "create_module", lambda loader: [loader.path])
        self._before(ctypes.CDLL, "__init__", lambda name: [name], "name")
        self._before(subprocess.Popen, "__init__", _in_command, "args")
        self._before(os, "system", _in_command)

    def add(self, names: Iterable[Any]) -> None:
        for name in map(os.fsdecode, filter(None, names)):
            if name not in self._seen and os.getpid() == self._pid:
                self._seen.add(name)
                path = Path(name).absolute()
                if path not in self.files and path.is_file() and not _is_recorded(path.resolve()):
                    self.files[path] = digest(path)
                    self.on_new(path, self.files[path])

    def look_at(self, pids: Iterable[int]) -> None:
        """Add what these processes have loaded in other ways, such as a library's libraries."""
        for pid in pids:
            self.add(_mapped(pid))
            if pid != self._pid:
                with suppress(psutil.Error):
                    self.add(_in_command(psutil.Process(pid).cmdline()))

    def _before(
        self, owner: Any, name: str, files: Callable[[Any], Iterable[Any]], keyword: str = ""
    ) -> None:
        """`files` gets the first argument or, with its `keyword`, the one after `self`."""
        original, met = getattr(owner, name), set()

        @wraps(original)
        def watched(*args: Any, **options: Any) -> Any:
            given = [*args[bool(keyword) :], options.get(keyword), None][0]
            if given and (text := repr(getattr(given, "path", given))) not in met:
                met.add(text)
                self.add(files(given))
            return original(*args, **options)

        setattr(owner, name, watched)


def reach(*roots: object, converts: bool = True) -> str:
    """A hash of what these objects reach in pdagbench, but for the compiler and its state.

    Everything reaches the class PDAG. Its conversions count only for code that `converts`.
    """
    left_out = _NEVER_TIMED_MODULES if converts else _NEVER_TIMED_MODULES + _CONVERSIONS
    within = [name for name in _algorithm_modules() if not name.endswith(left_out)]
    return fingerprint(*roots, within=("pdagbench.harness", *within))


@cache
def _algorithm_modules() -> list[str]:
    """The folders of `algorithms`, with the files of `graph` in its place."""
    return [
        part.name
        for package in (algorithms, graph)
        for part in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
        if part.name != graph.__name__
    ]


def digest(path: Path) -> str:
    """Of the user's Python, without its comments but with what it names in pdagbench."""
    try:
        if path.suffix == ".py":
            source = path.read_bytes()
            if b"pdagbench" in source or not _is_installed(path):
                with suppress(SyntaxError, ValueError, RecursionError):
                    tree = _without_docstrings(ast.parse(source))
                    return reach(ast.dump(tree), list(_reached(tree)))
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return "missing"


def stored_name(path: Path, folder: Path) -> str:
    """A name that holds wherever the project in `folder` is moved, and hides the user's."""
    if sys.prefix != sys.base_prefix and path.is_relative_to(sys.prefix):
        return f"{_PYTHON}/{path.relative_to(sys.prefix)}"
    if Path(os.path.commonpath([path, folder])) not in Path.home().parents:
        return os.path.relpath(path, folder)
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def stored_path(name: str, folder: Path) -> Path:
    """Undo `stored_name`."""
    first, _, rest = name.partition("/")
    homes = {_PYTHON: Path(sys.prefix), "~": Path.home()}
    return homes[first] / rest if first in homes else folder / name


def commit(folder: Path) -> str | None:
    """Of the git repository around the folder, with "-dirty" after an edit."""
    git = ("git", "--no-optional-locks", "-C", str(folder))
    try:
        head, edits = (
            subprocess.run([*git, *words], capture_output=True, check=True).stdout.strip()
            for words in (("rev-parse", "HEAD"), ("status", "--porcelain", "--untracked-files=no"))
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return head.decode() + ("-dirty" if edits else "")


def _mapped(pid: int) -> Iterator[str]:
    """The files whose machine code a process runs. Only Linux tells."""
    with suppress(OSError):
        for line in os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes()).splitlines():
            _, modes, *_, name = line.split(maxsplit=5)
            if "x" in modes and name.startswith("/"):
                yield name


def _in_command(command: Any) -> Iterator[str]:
    """The programs and scripts that a command names, and the scripts beside those."""
    given = [command] if isinstance(command, str | bytes | os.PathLike) else list(command)
    words = [os.fsdecode(word) for word in given]
    with suppress(ValueError):
        words += shlex.split(words[0]) if len(words) == 1 else []
    for word in words:
        if word.lower().endswith(_CODE_SUFFIXES) and os.access(word, os.R_OK):
            yield from map(str, sorted(Path(word).parent.glob(f"*{Path(word).suffix}")))
        elif found := shutil.which(word):
            yield found


def _is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _is_recorded(path: Path) -> bool:
    """Whether a run tells this file's version in another way."""
    in_python = path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())
    return not _recorded_folders().isdisjoint(path.parents) or (
        in_python and not _is_installed(path)
    )


@cache
def _recorded_folders() -> set[Path]:
    names = [*LIBRARIES, "pdagbench", *(f"pdagbench.{name}" for name in _OUR_FOLDERS)]
    specs = filter(None, map(util.find_spec, names))
    folders = {Path(spec.origin).resolve().parent for spec in specs if spec.origin}
    return folders | {folder.with_suffix(".libs") for folder in folders}


def _without_docstrings(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        documented = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]
    return tree


def _reached(tree: ast.Module) -> Iterator[object]:
    """The objects of pdagbench that a file imports or names, inside its functions too."""
    named: set[tuple[str, str]] = set()
    nodes = list(ast.walk(tree))
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules = {alias.asname or alias.name: alias.name for alias in imports}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            named |= {(node.module or "", alias.name) for alias in node.names}
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in modules:
            named.add((modules[ast.unparse(node.value)], node.attr))
    for module, name in sorted(named):
        if module.partition(".")[0] == "pdagbench" and name not in _NEVER_TIMED:
            with suppress(ImportError):
                yield _members(import_module(module), name)


def _members(module: ModuleType, name: str) -> object:
    if name != "*":
        found = getattr(module, name, None) or import_module(f"{module.__name__}.{name}")
        if not isinstance(found, ModuleType):
            return found
        module = found
    return [getattr(module, name) for name in dir(module) if not name.startswith("__")]
