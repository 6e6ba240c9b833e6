"""Writes a run folder, so that it is a valid run wherever the writing stops."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import write_manifest
from pdagbench.harness.runs.rows import HEADER, Row, encode
from pdagbench.harness.runs.run import ABOUT, INSTANCES, PYPERF, RESULTS, Run, read_run, write_about

EARLIER = "earlier"
_LOCK = ".lock"


class Ledger:
    """A run folder that no other command writes to. Get one from `open_ledger`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self) -> Run | None:
        return read_run(self.folder) if (self.folder / ABOUT).exists() else None

    def keep_copy(self) -> Path:
        """Copy the run into a new folder below `earlier/`."""
        stem = self.folder / EARLIER / f"{datetime.now(UTC):%Y-%m-%d}"
        copy = next(path for i in count(1) if not (path := Path(f"{stem}.{i}")).exists())
        copy.mkdir(parents=True)
        if (self.folder / PYPERF).exists():
            shutil.copytree(self.folder / PYPERF, copy / PYPERF)
        for name in (RESULTS, INSTANCES, ABOUT):
            write_atomically(copy / name, (self.folder / name).read_bytes())
        return copy

    def replace_rows(self, rows: list[Row]) -> None:
        """Rows must go before what describes them changes, and may come only after it has."""
        shutil.rmtree(self.folder / PYPERF, ignore_errors=True)
        write_atomically(self.folder / RESULTS, HEADER + encode(rows))

    def describe(self, run: Run) -> None:
        write_manifest(run.instances, self.folder / INSTANCES)
        write_about(run.about, self.folder)

    @contextmanager
    def appending(self, rows: list[Row]) -> Iterator["_Appender"]:
        """The rows so far are written anew: that mends a broken or doubled line."""
        self.replace_rows(rows)
        with (self.folder / RESULTS).open("ab", buffering=0) as file:
            yield _Appender(file.fileno(), self.folder / RESULTS)
            os.fsync(file.fileno())


class _Appender:
    def __init__(self, descriptor: int, path: Path) -> None:
        self._descriptor, self._path = descriptor, path

    def __call__(self, row: Row) -> None:
        data = encode([row])
        try:
            while data:
                data = data[os.write(self._descriptor, data) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """Lock a folder that is new, empty or a run. The system drops the lock if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ABOUT).exists() and not _is_unused(folder):
        raise InputError(f"{folder}: the folder is neither empty nor a run; choose another")
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder}: another command is writing to this run") from None
    with lock:
        yield Ledger(folder)


def _is_unused(folder: Path) -> bool:
    """Empty, or left by a command that was stopped before it had described its run."""
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    if RESULTS in names and names <= {RESULTS, INSTANCES}:
        return (folder / RESULTS).read_bytes() == HEADER
    return not names
