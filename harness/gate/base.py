"""The commits that pdagbench's own algorithms are timed against. Each is called a base."""

import csv
import tempfile
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.gate import git
from pdagbench.harness.gate.git import NoBaseError
from pdagbench.harness.gate.settings import SETTINGS, accepted_since, read_settings
from pdagbench.harness.gate.times import Revision

BASELINE = "results/baseline.csv"
_EXPORTS = "build/regress"


class Base(NamedTuple):
    commit: str
    role: str  # why it is a base
    algorithms: Collection[str]  # those to time, if it has them
    required: bool = True


def find_bases(root: Path, ref: str | None, algorithms: Collection[str]) -> list[Base]:
    """The code before the change or, where git cannot tell which that is, what stands in for it."""
    if git.top(root) != root.resolve():
        raise NoBaseError("this folder is not the top of a git repository")
    code = list(packages(root).values())
    if commit := git.before_change(root, ref, code):
        return [Base(commit, "the code before the change", algorithms)]
    # This is main as published. Any number of its last commits may have come in one push.
    bases = list(_standards(root, set(algorithms)))
    edit = git.ask(root, "rev-list", "--first-parent", "--max-count=1", "HEAD", "--", *code)
    if parents := git.ask(root, "rev-parse", f"{edit}^@").split():
        timed = {name for base in bases if base.commit == parents[0] for name in base.algorithms}
        if others := set(algorithms) - timed:
            # It need not run: the last edit may be what mended it.
            bases.append(Base(parents[0], "the code before its last edit", others, required=False))
    return bases


def _standards(root: Path, waiting: set[str]) -> Iterator[Base]:
    """For each algorithm, the first commit since the release that has it at its accepted speed.

    Unlike the last commit of some kind, no later commit can take that one's place by accident.
    """
    release, head = git.resolve(root, read_settings(root).release), git.resolve(root, "HEAD")
    span = ("--first-parent", "--reverse", f"{release}..HEAD", "--", BASELINE, SETTINGS)
    for commit in (release, *git.ask(root, "rev-list", *span).split()):
        rows = csv.DictReader(git.read(root, commit, BASELINE).splitlines())
        found = waiting & {row.get("algorithm") for row in rows} - accepted_since(root, commit)
        if found and commit != head:
            role = "the last release" if commit == release else "which added or accepted these"
            yield Base(commit, role, found)
            waiting = waiting - found


def check_out(root: Path, commit: str) -> Revision:
    """Its files stay for the next time, since Numba's own cache is tied to a path."""
    tree = root / _EXPORTS / commit
    if not tree.is_dir():
        tree.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
            git.export(root, commit, Path(scratch, commit))
            Path(scratch, commit).rename(tree)
    try:
        revision = Revision(tree, packages(tree))
        if revision.script.is_file():
            return revision
    except InputError:
        pass
    raise NoBaseError(f"commit {commit[:12]} has no regression gate")


def packages(root: Path) -> dict[str, Path]:
    """The folder of each package in a checkout."""
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
        folders = project["tool"]["setuptools"]["package-dir"]
    except (FileNotFoundError, KeyError, tomllib.TOMLDecodeError):
        folders = {}
    if "pdagbench.harness" not in folders:
        raise InputError(
            f"{root} is not the top of a pdagbench checkout; name your own code with --algorithm"
        )
    return {name: root / folder for name, folder in folders.items()}
