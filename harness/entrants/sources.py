"""The files that a user's algorithm consists of, and their hashes."""

import ast
import ctypes
import hashlib
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, wraps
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
_LIBRARY_PATH = "LD_LIBRARY_PATH"


class Watch:
    """Notes each file of code that this process begins to use, before that code can crash it.

    An audit hook would see more, but it would slow down every call of `id`, and so the timed code.
    """

    def __init__(self) -> None:
        self.files: dict[Path, str] = {}
        self.on_new: Callable[[Path, str], None] = lambda path, digest: None
        self._seen = set(_mapped(os.getpid()))
        self._pid = os.getpid()
        self._reports = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._read = 0  # bytes of those reports, in which forked children name their files
        self._before(machinery.SourceFileLoader, "exec_module", _of_loader)
        self._before(machinery.ExtensionFileLoader, "create_module", _of_loader)
        self._before(ctypes.CDLL, "__init__", lambda _, name=None, *rest, **options: [name])
        self._before(subprocess.Popen, "__init__", self._started)
        self._before(os, "system", lambda command: self._started(None, command))

    def add(self, names: Iterable[Any]) -> None:
        for name in map(os.fsdecode, filter(None, names)):
            if name in self._seen:
                continue
            self._seen.add(name)
            path = Path(name).absolute()
            if os.getpid() != self._pid:
                with suppress(OSError):
                    self._reports.write(bytes(path) + b"\0")
            elif path not in self.files and path.is_file() and not _is_recorded(path.resolve()):
                self.files[path] = digest(path)
                self.on_new(path, self.files[path])

    def look_at(self, pids: Iterable[int]) -> None:
        """Add what forked children have reported, and what these processes load in other ways."""
        file = self._reports.fileno()
        reports = os.pread(file, os.fstat(file).st_size - self._read, self._read)
        self._read += reports.rfind(b"\0") + 1
        for name in map(os.fsdecode, dict.fromkeys(reports.split(b"\0")[:-1])):
            self.add([name, *_libraries(name, "/", os.environ.get(_LIBRARY_PATH, ""))])
        for pid in pids:
            self.add(_mapped(pid))
            if pid != self._pid:
                with suppress(psutil.Error):
                    process = psutil.Process(pid)
                    search = tuple(os.get_exec_path())
                    self.add(_in_command(tuple(process.cmdline()), process.cwd(), search))

    def _started(self, _: object, args: Any, *rest: Any, **options: Any) -> Iterator[str]:
        """The code that `Popen` runs when it gets these arguments."""
        given = [args] if isinstance(args, str | bytes | os.PathLike) else args
        folder = str(Path(os.fsdecode(options.get("cwd") or ".")).absolute())
        environment = os.environ if options.get("env") is None else options["env"]
        search = tuple(os.get_exec_path(environment))
        for words in given, filter(None, [options.get("executable")]):
            for file in _in_command(tuple(map(os.fsdecode, words)), folder, search):
                yield file
                if os.getpid() == self._pid:  # each new child would ask again, in the timed call
                    yield from _libraries(file, folder, environment.get(_LIBRARY_PATH, ""))

    def _before(self, owner: Any, name: str, files: Callable[..., Iterable[Any]]) -> None:
        """`files` gets the call's arguments."""
        original = getattr(owner, name)

        @wraps(original)
        def watched(*args: Any, **options: Any) -> Any:
            self.add(files(*args, **options))
            return original(*args, **options)

        setattr(owner, name, watched)


class _Unwatched(subprocess.Popen[bytes]):
    __init__ = subprocess.Popen.__init__  # as it is before a Watch wraps it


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


def _of_loader(loader: Any, *_: object, **options: object) -> list[str]:
    return [loader.path]


@lru_cache(maxsize=1024)
def _in_command(words: tuple[str, ...], folder: str, search: tuple[str, ...]) -> list[str]:
    """The programs and scripts that a command in `folder` names, and the scripts beside those."""
    with suppress(ValueError):
        words += tuple(shlex.split(words[0])) if len(words) == 1 else ()
    places = os.pathsep.join(str(Path(folder, place)) for place in search)
    files: list[str] = []
    for word in words:
        path = Path(folder, word)
        if word.lower().endswith(_CODE_SUFFIXES) and os.access(path, os.R_OK):
            files += map(str, sorted(path.parent.glob(f"*{path.suffix}")))
        elif found := shutil.which(str(path) if "/" in word else word, path=places):
            files.append(found)
    return files


@cache
def _libraries(program: str, folder: str, library_path: str) -> list[str]:
    """The shared libraries that a program is linked to. Only `ldd` tells."""
    if not os.access(program, os.X_OK):
        return []
    try:
        with _Unwatched(
            ["ldd", program],
            cwd=folder,
            env=os.environ | {_LIBRARY_PATH: library_path},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as ldd:
            listing = os.fsdecode(ldd.communicate()[0])
    except OSError:
        return []
    names = re.findall(r"^\t(?:.* => )?(.+) \(0x\w+\)$", listing, re.MULTILINE)
    return [os.path.realpath(Path(folder, name)) for name in names]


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
