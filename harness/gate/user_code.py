"""Gates the user's algorithms in their repository. The installed pdagbench times both sides."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.cells import as_markdown
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.bench import measure
from pdagbench.harness.compare import Cell, Comparison, Finding, status_change, step_change
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.gate import git
from pdagbench.harness.gate.git import NoBaseError
from pdagbench.harness.gate.settings import HOW_TO_ACCEPT, accepted_since, excuse
from pdagbench.harness.gate.times import Request, Revision, Side, SideError, compare_times
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.selection import Selection

_INSTALLED = {"pdagbench.harness": Path(__file__).parents[1]}


def regress(
    graphs: Selection,
    specs: Sequence[str],
    ref: str | None,
    build: str | None,
    timeout: float,
    say: Callable[[str], None],
) -> Comparison:
    """Judge the working tree around the current folder, where `build` runs and `specs` start."""
    here = Path.cwd()
    root = git.top(here)
    specs = list(dict.fromkeys(_portable(spec, root) for spec in specs))
    commit = git.before_change(root, ref, [root])
    if commit is None:
        raise NoBaseError("nothing has changed since the main branch; name a commit with --base")
    accepted, result, timed = accepted_since(root, commit), Comparison([]), 0
    graphs = replace(graphs, folder=graphs.folder.absolute())
    options, gaps = (timeout, str(graphs.folder), graphs.format), []
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "base").resolve()
        git.export(root, commit, tree)
        new = Revision(here, _INSTALLED, options=options)
        base = Revision(
            tree / here.relative_to(root), _INSTALLED, _import_path(root, tree), options
        )
        base.folder.mkdir(parents=True, exist_ok=True)
        if build and (code := _build(build, new, say)):
            raise InputError(f"the build ended with code {code} in the working tree")
        if build and (code := _build(build, base, say)):
            raise NoBaseError(f"the build ended with code {code} in commit {commit[:12]}")
        for spec in specs:  # one at a time, since they must not share a process's modules
            name = Entry(spec).name
            selection = replace(graphs, specs=(spec,))
            say(f"Checking the answers of {name}.")
            instances, rows = measure(selection, timeout)
            is_new, cause = False, "no graph is answered correctly by both sides"
            try:
                with _inside(base):
                    before = {row.cell: row for row in measure(selection, timeout)[1]}
            except InputError as error:
                before, is_new = {}, _is_new(Entry(spec), root, tree)
                cause = f"the base cannot load it: {error}"
            result.findings += _changes(before, rows)
            both = [row for row in rows if _is_ok(row) and _is_ok(before.get(row.cell))]
            if requests := dict(_requests(selection, instances, both)):
                say(f"Timing {name} against {commit[:12]}.")
                try:
                    with closing(Side(base, [])) as side:
                        _require_own_code(side.sources(requests[both[0].cell]), root, tree)
                    result.findings += excuse(compare_times(base, new, requests), accepted)
                except SideError as error:
                    if error.revision is base:
                        raise NoBaseError(f"the process that timed {name} {error.cause}") from None
                    status = Status.TIMEOUT if error.hung else Status.CRASH
                    detail = f"the process that timed it {error.cause}"
                    result.findings.append(Finding(name, "", status, True, "ok", status, detail))
                    continue
            elif is_new:
                result.notes.append(f"{as_markdown(name)} is not in the base.")
            else:
                hint = "" if build else " A program that git does not track needs --build."
                gaps.append(f"{name} could not be timed, as {cause}.{hint}")
            timed += len(both)
            result.notes.append(
                f"{as_markdown(name)}: {sum(map(_is_ok, rows))} of {len(rows)} answers are right,"
                f" and {len(both)} were timed against commit {commit[:12]}."
            )
    if not result.fails and (gaps or not timed):
        raise NoBaseError(" ".join(gaps) or "nothing could be timed, as every algorithm is new")
    result.notes += map(as_markdown, gaps)
    if any(found.verdict == "slower" for found in result.findings):
        result.notes.append(HOW_TO_ACCEPT)
    result.notes.append(result.verdict)
    return result


def _portable(spec: str, root: Path) -> str:
    """The spec in a form that leads to each side's own file."""
    entry = Entry(spec)
    if not (entry.is_python or entry.is_program):
        raise InputError(f"{spec!r} is not file.py:function, module:function or ./program")
    if entry.path is None:
        return spec
    path = entry.path.parent.resolve() / entry.path.name
    if not path.is_relative_to(root):
        raise InputError(f"{entry.source} is outside the repository in {root}")
    return f"./{os.path.relpath(path)}{spec.removeprefix(entry.source)}"


def _is_new(entry: Entry, root: Path, tree: Path) -> bool:
    """Whether the change adds the algorithm's source. What a build makes proves nothing."""
    stem = entry.source.replace(".", "/")
    modules = (Path(p, stem + end) for p in (".", *sys.path) for end in (".py", "/__init__.py"))
    file = entry.path or next(filter(Path.is_file, modules), None)
    if file is None:
        return False
    file = file.parent.resolve() / file.name
    if not (_is_in(root, file) and git.lists(root, file, untracked=entry.is_python)):
        return False
    old = tree / file.relative_to(root)
    if not old.exists():
        return True
    words = re.findall(r"\w+", old.read_text("utf-8", "replace"))
    return entry.is_python and entry.spec.rpartition(":")[2] not in words


def _import_path(root: Path, tree: Path) -> dict[str, str]:
    """The base's own form of each folder that `pip install -e` or the user has put on the path."""
    folders = (Path(folder).resolve() for folder in sys.path)
    moved = [tree / folder.relative_to(root) for folder in folders if _is_in(root, folder)]
    given = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = [Path(folder).resolve() for folder in given if folder]
    return {"PYTHONPATH": os.pathsep.join(map(str, [*moved, *kept]))}


def _is_in(root: Path, path: Path) -> bool:
    """A virtual environment is no part of the repository that it lies in."""
    environment = Path(sys.prefix).resolve()
    is_installed = path.is_relative_to(environment) and not root.is_relative_to(environment)
    return path.is_relative_to(root) and not is_installed


def _build(command: str, side: Revision, say: Callable[[str], None]) -> int:
    say(f"Building in {side.folder}.")
    with _inside(side):
        return subprocess.call(command, shell=True, stdin=subprocess.DEVNULL, stdout=2)


@contextmanager
def _inside(side: Revision) -> Iterator[None]:
    """The processes that start meanwhile run that side's code."""
    before = dict(os.environ)
    os.environ.update(side.environment)
    try:
        with chdir(side.folder):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _require_own_code(files: set[Path], root: Path, tree: Path) -> None:
    """Code that both sides load from one place would be compared with itself."""
    if shared := sorted(file for file in files if _is_in(root, file)):
        raise NoBaseError(f"the base would run the working tree's {shared[0]}")
    for package in metadata.distributions():
        origin = json.loads(package.read_text("direct_url.json") or "{}").get("url", "")
        is_ours = origin.startswith("file:") and _is_in(root, Path(unquote(urlparse(origin).path)))
        if is_ours and files & {Path(file.locate()).resolve() for file in package.files or ()}:
            raise NoBaseError(
                f"both sides would run the installed {package.name}; use `pip install -e`"
            )
    if not any(file.is_relative_to(tree) for file in files):
        raise NoBaseError("the algorithm loads no file of this repository")


def _changes(before: Mapping[Cell, Row], rows: list[Row]) -> Iterator[Finding]:
    """A wrong answer or a crash fails even if the base has it too. Other steps are only shown."""
    for row in rows:
        old = before.get(row.cell)
        if row.status in (Status.WRONG, Status.CRASH):
            was = old.status if old else ""
            yield Finding(
                row.algorithm, row.instance, row.status, True, was, row.status, row.detail
            )
        elif old and (finding := status_change(row.cell, old.status, row)):
            yield finding
        elif old and old.steps != row.steps:
            yield step_change(row, old.steps, fails=False)
    for cell in sorted(before.keys() - {row.cell for row in rows}):
        yield from filter(None, [status_change(cell, before[cell].status, None)])


def _is_ok(row: Row | None) -> bool:
    return row is not None and row.status == Status.OK


def _requests(
    selection: Selection, instances: list[Instance], rows: list[Row]
) -> Iterator[tuple[Cell, Request]]:
    named = {instance.name: instance for instance in instances}
    for row in rows:
        instance = named[row.instance]
        file = selection.folder / instance.file
        yield row.cell, Request.like(row, instance, file, str(selection.specs[0]))
