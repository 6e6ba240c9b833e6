"""The two revisions that the gate times: the working tree, and a base taken from git."""

import hashlib
import io
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import GraphError

BASELINE = "results/baseline.csv"
_EXPORTS = "build/regress"

Packages = dict[str, Path]  # the folder of each package


class NoBaseError(Exception):
    """There is nothing to compare the times with. The message says why."""


class Base(NamedTuple):
    commit: str
    packages: Packages


def find_base(root: Path, ref: str | None) -> Base:
    """The revision `ref`, or else the last commit that changed the baseline."""
    if Path(_git(root, "rev-parse", "--show-toplevel")).resolve() != root.resolve():
        raise NoBaseError("this folder is not the top of a git repository")
    commit = _last_accepted(root) if ref is None else _resolve(root, ref)
    tree = _export(root, commit)
    try:
        folders = packages(tree)
    except GraphError:
        folders = {}
    if not any((folder / "gate" / "worker.py").is_file() for folder in folders.values()):
        raise NoBaseError(f"commit {commit[:12]} has no regression gate")
    # Numba's cache is tied to a path, so an unchanged package is not compiled a second time.
    for name, folder in packages(root).items():
        if name in folders and fingerprint(folders[name]) == fingerprint(folder):
            folders[name] = folder
    return Base(commit, folders)


def packages(root: Path) -> Packages:
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
        folders = project["tool"]["setuptools"]["package-dir"]
    except (FileNotFoundError, KeyError, tomllib.TOMLDecodeError):
        raise GraphError(f"{root}: not the top of a pdagbench checkout") from None
    return {name: root / folder for name, folder in folders.items()}


def fingerprint(*folders: Path) -> str:
    """Hash the Python files in and below some folders."""
    digest = hashlib.sha256()
    for folder in folders:
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.relative_to(folder).as_posix().encode() + source.read_bytes())
    return digest.hexdigest()[:16]


def _last_accepted(root: Path) -> str:
    if _git(root, "status", "--porcelain", "--untracked-files", "--ignored", "--", BASELINE):
        raise NoBaseError(f"{BASELINE} is not committed; the commit that has it will be the base")
    commit = _git(root, "rev-list", "--max-count=1", "HEAD", "--", BASELINE)
    # Where a shallow clone is cut off, git takes every file for new.
    cuts = root / _git(root, "rev-parse", "--git-path", "shallow")
    if cuts.is_file() and commit in cuts.read_text().split():
        raise NoBaseError("the clone is too shallow; `git fetch --unshallow` gets the history")
    return commit


def _resolve(root: Path, ref: str) -> str:
    try:
        return _git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except NoBaseError:
        raise NoBaseError(f"git knows no commit {ref!r}") from None


def _export(root: Path, commit: str) -> Path:
    """A commit's files. They stay where they are, and so their compiled code stays valid."""
    tree = root / _EXPORTS / commit
    if not tree.is_dir():
        tree.parent.mkdir(parents=True, exist_ok=True)
        data = _run_git(root, "archive", commit, "--", ".", ":!results")
        with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
            with tarfile.open(fileobj=io.BytesIO(data)) as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.4+
                archive.extractall(Path(scratch, commit))
            Path(scratch, commit).rename(tree)
    return tree


def _git(root: Path, *arguments: str) -> str:
    return _run_git(root, *arguments).decode(errors="surrogateescape").strip()


def _run_git(root: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True)
    except FileNotFoundError:
        raise NoBaseError("git is not installed") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").partition("\n")[0]
        raise NoBaseError(f"git says: {complaint.removeprefix('fatal: ')}")
    return done.stdout
