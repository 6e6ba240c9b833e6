"""Reads a dataset's graphs. It is apart from the store, so that a worker imports no generator."""

import hashlib
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets import formats
from pdagbench.datasets.manifest import MANIFEST, Instance


def load(folder: str | Path, instance: Instance, format: str | None = None) -> PDAG:
    """Read an instance. Raises InputError if its file is gone or has changed."""
    folder = Path(folder)
    if not is_intact(folder, instance):
        path = folder / instance.file
        cause = "does not match its checksum" if path.exists() else "is missing"
        raise InputError(f"{path}: the file {cause}; `pdagbench generate` restores a suite's files")
    return read_file(folder, instance.file, format)


def read_file(folder: Path, file: str, format: str | None) -> PDAG:
    """A folder `undirected` makes each line an edge in the thesis's dataset, but not in ours."""
    path = folder / file
    if format is None and (published := formats.published_format(path)):
        format = "thesis" if (folder / MANIFEST).exists() else published
    return formats.read(path, format)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_intact(folder: Path, instance: Instance) -> bool:
    path = folder / instance.file
    return path.is_file() and checksum(path) == instance.sha256
