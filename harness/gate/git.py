"""What the gate asks of git. It changes nothing in the repository."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pdagbench.algorithms.errors import InputError

_MAIN = ("origin/main", "origin/master", "main", "master")  # as published, if that is known


class NoBaseError(InputError):
    """There is nothing to compare the times with."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"No comparable base: {cause}")
        self.cause = cause


def ask(folder: Path, *arguments: str | Path, **variables: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, env=os.environ | variables
        )
    except FileNotFoundError:
        raise NoBaseError("git is not installed") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").partition("\n")[0]
        raise NoBaseError(f"git says: {complaint.removeprefix('fatal: ')}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def top(folder: Path) -> Path:
    return Path(ask(folder, "rev-parse", "--show-toplevel")).resolve()


def resolve(root: Path, ref: str) -> str:
    try:
        return ask(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except NoBaseError:
        is_shallow = ask(root, "rev-parse", "--is-shallow-repository") == "true"
        hint = "; the clone is shallow, and `git fetch --unshallow` gets the history"
        raise NoBaseError(f"git knows no commit {ref!r}{hint if is_shallow else ''}") from None


def before_change(root: Path, ref: str | None, code: Iterable[Path]) -> str | None:
    """The commit `ref`, or else the one where the working tree left the main branch.

    That may be the commit that is checked out only if the `code` has been edited since. Otherwise
    a `ref` is refused, and without one the answer is None.
    """
    commit = _fork_point(root) if ref is None else resolve(root, ref)
    if commit != resolve(root, "HEAD") or differs(root, commit, code):
        return commit
    if ref is not None:
        raise NoBaseError(f"{ref} is the commit that is checked out, and the code has no edits")
    return None


def differs(root: Path, commit: str, paths: Iterable[Path]) -> bool:
    """Whether a tracked file in these paths is not as the commit has it."""
    return bool(ask(root, "diff", "--name-only", commit, "--", *paths))


def lists(root: Path, path: Path, untracked: bool) -> bool:
    """Whether git tracks the file or, with `untracked`, at least does not ignore it."""
    more = ("--others", "--exclude-standard") if untracked else ()
    return bool(ask(root, "--literal-pathspecs", "ls-files", "--cached", *more, "--", path))


def read(root: Path, commit: str, file: str) -> str:
    """A file as the commit has it, which is empty if the commit lacks it."""
    present = ask(root, "ls-tree", commit, "--", file)
    return (
        ask(root, "cat-file", "blob", f"{commit}:{file}").removeprefix("\ufeff") if present else ""
    )


def export(root: Path, commit: str, tree: Path) -> None:
    """Write a commit's files into `tree`, with those of its submodules that `root` has fetched.

    `git archive` would leave out the submodules, and whatever is marked `export-ignore`.
    """
    tree.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        index = str(Path(scratch, "index"))
        ask(root, "read-tree", commit, GIT_INDEX_FILE=index)
        ask(root, "checkout-index", "--all", f"--prefix={tree}/", GIT_INDEX_FILE=index)
    for entry in filter(None, ask(root, "ls-tree", "-rz", commit).split("\0")):
        about, _, path = entry.partition("\t")
        _, kind, inner = about.split()
        if kind == "commit" and (root / path / ".git").exists():
            export(root / path, inner, tree / path)


def _fork_point(root: Path) -> str:
    for main in _MAIN:
        with suppress(NoBaseError):
            return ask(root, "merge-base", "HEAD", main)
    return resolve(root, "HEAD")
