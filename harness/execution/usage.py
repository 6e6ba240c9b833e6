"""What a call takes from the machine besides time. Only Linux tells all of it."""

import ctypes
import math
import os
import resource
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_MAX_PIECE_BYTES = 16 << 20  # a larger one would not come from the heap


class Usage(NamedTuple):
    """Running totals, in seconds."""

    cpu: float
    queued: float  # ready to run, but without a processor
    sleeps: int | None = None  # how often it gave the processor up of its own accord

    def since(self, earlier: "Usage") -> "Usage":
        """Code that never slept has waited whenever it did not run, be it for a virtual CPU."""
        never_slept = self.sleeps is not None and self.sleeps == earlier.sleeps
        queued = math.inf if never_slept else self.queued - earlier.queued
        return Usage(self.cpu - earlier.cpu, queued)

    def lost(self, seconds: float) -> float:
        """How much of a stretch of wall time within this usage went by without a processor."""
        return max(0.0, min(self.queued, seconds - self.cpu))


def own_usage() -> Usage:
    """The CPU time is that of all threads, and of the child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    sleeps = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
    waited = queued(os.getpid())
    return Usage(time.process_time() + children.ru_utime + children.ru_stime, waited, sleeps)


def usage_of(pids: Iterable[int]) -> Usage:
    """Of all threads of other processes."""
    threads = [_schedule(t) for pid in pids for t in Path(f"/proc/{pid}/task").glob("*")]
    return Usage(sum(thread.cpu for thread in threads), sum(thread.queued for thread in threads))


def queued(pid: int) -> float:
    """Of the process's main thread."""
    return _schedule(f"/proc/{pid}").queued


def any_runs(pids: Iterable[int]) -> bool:
    """Whether the main thread of one of these processes is running, or ready to."""
    return any(_read(f"/proc/{pid}/stat").rpartition(b") ")[2][:1] == b"R" for pid in pids)


def family(pid: int) -> list[int]:
    """A process, and all that it has started."""
    with suppress(psutil.Error):
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    return [pid]


class Peak:
    """What `peak` has found."""

    added_bytes: int | None = None


@contextmanager
def peak(pids: list[int], calls_to_come: int) -> Iterator[Peak]:
    """By how much the resident memory of these processes rises at most, files and code aside."""
    found, before = Peak(), None
    # The heap keeps what earlier calls have freed, where this one could grow unseen.
    held = _resident([os.getpid()], b"VmRSS:")
    if os.getpid() in pids and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
    released = held - _resident([os.getpid()], b"VmRSS:")
    with suppress(OSError):
        for pid in pids:
            Path(f"/proc/{pid}/clear_refs").write_bytes(b"5")  # resets VmHWM
        before, code = _resident(pids, b"VmRSS:"), _resident(pids, b"RssFile:")
    yield found
    if before is not None:
        paged_in = _resident(pids, b"RssFile:") - code
        found.added_bytes = max(0, _resident(pids, b"VmHWM:") - before - paged_in)
        # Each of the calls to come keeps its result, and should not pay for the trimming.
        size = min(found.added_bytes, released // calls_to_come, _MAX_PIECE_BYTES)
        with suppress(MemoryError):
            [b"x" * size for _ in range(calls_to_come)]


def _resident(pids: list[int], key: bytes) -> int:
    sizes = (_read(f"/proc/{pid}/status").partition(key)[2].split(maxsplit=1) for pid in pids)
    return sum(1024 * int(size[0]) for size in sizes if size)


def _schedule(thread: str | Path) -> Usage:
    ran, waited, *_ = _read(f"{thread}/schedstat").split() or (b"0", b"0")
    return Usage(int(ran) / 1e9, int(waited) / 1e9)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (between two measurements)
            return file.read(4096)
    except OSError:
        return b""


_LIBC = ctypes.CDLL(None)
