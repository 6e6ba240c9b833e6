"""The files of the compiled cache.

A file is named after all that went into it, appears in one step, and starts with its checksum. So
processes on any machines can share the cache without a lock, and a damaged file is a missing one.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def root() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
    return Path(chosen or "~/.cache", "pdagbench").expanduser()


def load(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def save(path: Path, data: bytes) -> None:
    """A full disk or a read-only folder only means that the next process compiles again."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
