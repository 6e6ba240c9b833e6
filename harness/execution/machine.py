"""The machine and its limits. Only Linux can pin a process or bound its memory."""

import os
import platform
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.runs.about import Limits, Machine

# What the user's environment may override, and what it may not.
_DEFAULTS = {
    # Each BLAS thread would reserve address space, which counts as memory.
    "OPENBLAS_NUM_THREADS": "1",
    # glibc raises these as a process runs, so a time would depend on what was measured before.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
}
_COMPILED = {"PDAGBENCH_COMPILE": "always", "NUMBA_DISABLE_JIT": "0"}
ENVIRONMENT = _DEFAULTS | _COMPILED

_ROOM_TO_WORK = 64 << 20
_UNLIMITED = 1 << 60  # cgroup v1 writes "no limit" as a number near 2^63


def can_confine() -> bool:
    return sys.platform == "linux"


def environment() -> dict[str, str]:
    """For a process that is timed."""
    return _DEFAULTS | dict(os.environ) | _COMPILED


def describe() -> Machine:
    return Machine(
        cpu=_cpu_model(),
        architecture=platform.machine(),
        system=platform.system(),
        release=platform.release(),
        cores=os.cpu_count(),
        memory_bytes=psutil.virtual_memory().total,
    )


def cores() -> list[int]:
    """The CPUs that this process may use; second hardware threads of a core come last."""
    if not can_confine():
        return list(range(os.cpu_count() or 1))
    seen: list[str] = []
    turn = {}
    for cpu in sorted(psutil.Process().cpu_affinity()):
        core = _read(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"))
        turn[cpu] = seen.count(core) if core else 0
        seen.append(core)
    return sorted(turn, key=turn.__getitem__)


def limits(memory: int, jobs: int) -> Limits:
    """What workers really get when so much memory is shared among so many."""
    group = cgroup_limits()
    share = min(memory, group["cgroup_memory_bytes"] or memory) // jobs
    inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
    if inherited != resource.RLIM_INFINITY:
        share = min(share, inherited)
    pinned = can_confine() and jobs > 1
    return Limits(share if can_confine() else None, pinned, len(cores()), **group)


def confine(memory: int | None, core: int | None) -> None:
    """Bound this process's address space, pin it, and let it dump no core."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if core is not None:
        psutil.Process().cpu_affinity([core])
    if memory is not None:
        needed = psutil.Process().memory_info().vms + _ROOM_TO_WORK
        if memory < needed:
            raise InputError(
                f"a worker needs at least {needed >> 20}M of memory, but gets {memory >> 20}M;"
                " raise --memory or lower --jobs"
            )
        resource.setrlimit(resource.RLIMIT_AS, (memory, resource.getrlimit(resource.RLIMIT_AS)[1]))


def oom_kills() -> int:
    """How many processes the system has killed for memory so far."""
    counters = dict(line.split() for line in _read(Path("/proc/vmstat")).splitlines())
    return int(counters.get("oom_kill", 0))


def cgroup_limits(root: Path = Path("/")) -> dict[str, Any]:
    """The tightest limits of this process's control groups, v2 or v1, as in a container."""
    memory: list[int] = []
    swap: list[int] = []
    cpus: list[float] = []
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for part in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / controllers / part
            old_memory = _numbers(folder / "memory.limit_in_bytes")
            memory += _numbers(folder / "memory.max") + old_memory
            swap += _numbers(folder / "memory.swap.max")
            with_swap = _numbers(folder / "memory.memsw.limit_in_bytes")
            swap += [both - alone for both, alone in zip(with_swap, old_memory, strict=False)]
            quota = _numbers(folder / "cpu.max")
            quota += _numbers(folder / "cpu.cfs_quota_us") + _numbers(folder / "cpu.cfs_period_us")
            if len(quota) == 2:  # with no limit, only the period is a number
                cpus.append(quota[0] / quota[1])
    return {
        "cgroup_memory_bytes": min(memory, default=None),
        "cgroup_swap_bytes": min(swap, default=None),
        "cgroup_cpus": min(cpus, default=None),
    }


def _numbers(path: Path) -> list[int]:
    return [int(word) for word in _read(path).split() if word.isdigit() and int(word) < _UNLIMITED]


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def _cpu_model() -> str:
    if platform.system() == "Darwin":
        command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    fields = (line.partition(":") for line in _read(Path("/proc/cpuinfo")).splitlines())
    values = {key.strip(): value.strip() for key, _, value in fields}
    # ARM processors have numbers only.
    numbers = " ".join(values[key] for key in ("CPU implementer", "CPU part") if key in values)
    return values.get("model name") or f"{platform.machine()} {numbers}".strip()
