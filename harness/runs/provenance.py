"""What a run was measured with, and whether two runs were measured with the same."""

import hashlib
import platform
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numba

from pdagbench import algorithms
from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants import registry
from pdagbench.harness.entrants.registry import BUILT_IN, Algorithm
from pdagbench.harness.execution import machine, timing
from pdagbench.harness.execution.processes import find_sources
from pdagbench.harness.runs.run import FORMAT_VERSION

_HERE = Path(__file__).resolve().parents[1]
_MEASURING = (
    "execution/cell",
    "tasks/judging",
    "execution/processes",
    "entrants/registry",
    "tasks/trial",
    "execution/timing",
)
_PACKAGES = ("pdagbench", "numba", "llvmlite", "numpy")
OTHER_MACHINE, OTHER_LIMITS = "another kind of machine", "other limits"


@dataclass(frozen=True)
class Settings:
    timeout_s: float = 30.0  # for each call
    memory_bytes: int = 8 << 30  # for all workers together
    jobs: int = 1


class Code:
    """Hashes of the shared code and of each chosen algorithm's own."""

    def __init__(self, chosen: Mapping[str, Algorithm], timeout: float) -> None:
        self._hashes: dict[Path, str] = {}
        kernels = sorted(Path(algorithms.__file__).parent.rglob("*.py"))
        switches = [getattr(numba.config, name) for name in ("BOUNDSCHECK", "DISABLE_JIT", "OPT")]
        files = [*kernels, *(_HERE / f"{name}.py" for name in _MEASURING)]
        self.shared = self._hash(files, repr(switches))
        self.algorithms = {a.name: self._describe(spec, a, timeout) for spec, a in chosen.items()}

    def require_unchanged(self) -> None:
        """A new worker would load the files as they are now."""
        for path, digest in self._hashes.items():
            if _digest(path.read_bytes()) != digest:
                raise GraphError(f"{path} changed during the run; give the command again")

    def _describe(self, spec: str, algorithm: Algorithm, timeout: float) -> dict[str, Any]:
        origin, version, code = "builtin", None, None
        if algorithm.package:
            origin, version = "peer", registry.installed_version(algorithm.package)
            code = self._hash([_HERE / "entrants/peers.py"])
        elif spec not in BUILT_IN:
            origin, code = "user", self._hash(find_sources(spec, timeout))
        return {"task": algorithm.task, "origin": origin, "version": version, "code": code}

    def _hash(self, files: Iterable[Path], more: str = "") -> str:
        hashes = {path: _digest(path.read_bytes()) for path in files}
        self._hashes |= hashes
        return _digest(" ".join([*hashes.values(), more]).encode())


def describe_run(code: Code, settings: Settings) -> dict[str, Any]:
    """The `run.json` of a run that begins now."""
    versions = {name: registry.installed_version(name) for name in _PACKAGES}
    return {
        "format_version": FORMAT_VERSION,
        "code": code.shared,
        "commit": _commit(),
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), **versions},
        "machine": machine.describe(),
        "settings": vars(settings) | {"measurements": timing.MEASUREMENTS},
        "limits": machine.limits(settings.memory_bytes, settings.jobs),
        "algorithms": code.algorithms,
        "selections": [],
    }


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, str]:
    """Why rows of these two runs must not be mixed, as words and particulars; or nothing."""
    found = {}
    theirs = _conditions(second)
    for words, mine in _conditions(first).items():
        if keys := [key for key in mine if mine[key] != theirs[words].get(key)]:
            found[words] = ", ".join(
                f"{key} {mine[key]} against {theirs[words].get(key)}" for key in keys
            )
    return found


def same_data(first: Instance, second: Instance) -> bool:
    """Whether the same bytes were read in the same way, and judged by the same verdict."""
    first_data, second_data = (
        (i.sha256, i.arcs, i.extendable, i.parameters.get("format")) for i in (first, second)
    )
    return first_data == second_data


def _conditions(about: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    kind = ("cpu", "architecture", "system")
    return {
        "other code": {"hash": about["code"], **about["versions"]},
        "other settings": about["settings"],
        OTHER_LIMITS: {key: value for key, value in about["limits"].items() if key != "cpus"},
        OTHER_MACHINE: {key: about["machine"].get(key) for key in kind},
    }


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _commit() -> str | None:
    if not (_HERE.parent / ".git").exists():
        return None
    git = ("git", "--no-optional-locks", "-C", str(_HERE.parent))
    try:
        head, edits = (
            subprocess.run([*git, *words], capture_output=True, check=True).stdout.decode().strip()
            for words in (("rev-parse", "HEAD"), ("status", "--porcelain", "--untracked-files=no"))
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return f"{head}-dirty" if edits else head
