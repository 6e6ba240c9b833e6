"""`.ci/gate.toml`: the slowdowns that are accepted, and pdagbench's last release."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.compare import Finding
from pdagbench.harness.gate import git

SETTINGS = ".ci/gate.toml"
HOW_TO_ACCEPT = (
    f"If a slowdown is intended, add a [[slowdown]] with its algorithm and reason to {SETTINGS}."
)


class Settings(NamedTuple):
    release: str
    slowdowns: set[tuple[str, str]]  # algorithm, reason


def read_settings(root: Path) -> Settings:
    path = root / SETTINGS
    return _parse(
        path.read_bytes().decode("utf-8-sig", "replace") if path.exists() else "", SETTINGS
    )


def accepted_since(root: Path, commit: str) -> set[str]:
    """The algorithms with a slowdown that the working tree lists and the commit does not."""
    before = _parse(git.read(root, commit, SETTINGS), f"{commit[:12]}:{SETTINGS}")
    return {algorithm for algorithm, _ in read_settings(root).slowdowns - before.slowdowns}


def excuse(findings: Iterable[Finding], accepted: set[str]) -> Iterator[Finding]:
    """An accepted slowdown is still shown."""
    for found in findings:
        is_excused = found.fails and found.algorithm in accepted
        yield found._replace(verdict="slower, accepted", fails=False) if is_excused else found


def _parse(text: str, where: str) -> Settings:
    try:
        table = tomllib.loads(text)
        slowdowns = {(entry["algorithm"], entry["reason"]) for entry in table.get("slowdown", ())}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{where}: {error}") from None
    except (KeyError, TypeError):
        raise InputError(f"{where}: each [[slowdown]] needs an algorithm and a reason") from None
    return Settings(str(table.get("release", "")), slowdowns)
