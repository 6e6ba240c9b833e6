"""Graph files."""

import gzip
import lzma
from pathlib import Path

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import PDAG
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.formats import text, thesis


def read(path: str | Path, format: str | None = None) -> PDAG:
    path = Path(path)
    with {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)(path, "rb") as file:
        try:
            return thesis.parse(text.clean(file.read()), format == "thesis-undirected")
        except text.LineError as error:
            raise GraphError(f"{path}:{error.line}: {error}") from None


def write(graph: PDAG, path: str | Path, format: str | None = None) -> None:
    path, data = Path(path), thesis.render(graph, format == "thesis-undirected")
    if path.suffix in (".gz", ".xz"):
        data = gzip.compress(data, mtime=0) if path.suffix == ".gz" else lzma.compress(data)
    write_atomically(path, data)


def dumps(graph: PDAG, format: str) -> str:
    return thesis.render(graph, format == "thesis-undirected").decode()


def is_graph_file(path: str | Path) -> bool:
    return Path(path).name.endswith((".txt", ".txt.gz", ".txt.xz"))
