"""Graph files: reading, writing, and telling their formats apart."""

import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.matrices import CONVENTIONS as CONVENTIONS
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.formats import (
    arc_list,
    graphml,
    labels,
    matrix,
    node_link,
    tetrad,
    text,
    thesis,
)

MAX_BYTES = 2_000_000_000  # after decompression; offsets fit 32 bits
MAX_TREE_BYTES = 500_000_000  # JSON and GraphML take many times their size in memory


class Format(NamedTuple):
    parse: Callable[[bytes], PDAG]
    render: Callable[[PDAG], bytes]


FORMATS = {
    "thesis": Format(thesis.parse, thesis.render),
    "thesis-undirected": Format(
        partial(thesis.parse, undirected=True), partial(thesis.render, undirected=True)
    ),
    "csv": Format(arc_list.parse, arc_list.render),
    "tsv": Format(arc_list.parse, partial(arc_list.render, delimiter="\t")),
    "headerless": Format(arc_list.parse_headerless, partial(arc_list.render, header=False)),
    "tetrad": Format(tetrad.parse, tetrad.render),
    "graphml": Format(graphml.parse, graphml.render),
    "json": Format(node_link.parse, node_link.render),
    **{
        name: Format(
            partial(matrix.parse, convention=name), partial(matrix.render, convention=name)
        )
        for name in CONVENTIONS
    },
}

_BY_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".graphml": "graphml", ".json": "json"}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, compresslevel=6, mtime=0),
    ".xz": partial(lzma.compress, preset=2),
}
_CHUNK = 1 << 22


def read(path: str | Path, format: str | None = None) -> PDAG:
    """Read a graph file, which may be compressed as .gz or .xz.

    The format is found from the content, except for "thesis-undirected", "headerless" and the
    convention of a 0/1 matrix: "ges" or "pcalg". Raises GraphError with the file, the line and
    the cause, and OSError if the file cannot be opened. Linear in the size of the file.
    """
    return read_with_format(path, format)[0]


def read_with_format(
    path: str | Path, format: str | None = None, convention: str | None = None
) -> tuple[PDAG, str]:
    """Like `read`, and also say the format. `convention` applies if the file is a matrix."""
    path = Path(path)
    _require_known(format)
    with _OPENERS.get(path.suffix, open)(path, "rb") as file, _blaming(path):
        _limit(path.stat().st_size, MAX_BYTES)
        return _parse(_contents(file), format, convention, suffix(path))


def write(graph: PDAG, path: str | Path, format: str | None = None) -> None:
    """Write a graph so that `read` gives it back, or raise GraphError and leave the file alone.

    The suffix chooses the format; for .txt it is "thesis" if the vertices are 1..n, and
    otherwise "tetrad". A matrix is written as the suffix says: .npy, .csv, .tsv or else text.
    """
    path = Path(path)
    graph = as_pdag(graph)
    _require_known(format)
    with _blaming(path):
        data = _render(graph, format or format_for(graph, path), suffix(path))
    write_atomically(path, _COMPRESSORS.get(path.suffix, bytes)(data))


def dumps(graph: PDAG, format: str) -> str:
    """The text that `write` would put into a .txt file."""
    graph = as_pdag(graph)
    _require_known(format)
    return _render(graph, format, ".txt").decode()


def is_graph_file(path: str | Path) -> bool:
    """Whether the suffix is that of a format. The file is not opened."""
    return suffix(path) in (*_BY_SUFFIX, ".txt", ".npy")


def suffix(path: str | Path) -> str:
    """The suffix before any .gz or .xz, in lower case."""
    path = Path(path)
    return (Path(path.stem) if path.suffix in _OPENERS else path).suffix.lower()


def format_for(graph: PDAG, path: str | Path) -> str:
    """The format that a file's suffix stands for."""
    ending = suffix(path)
    if ending == ".txt":
        return "thesis" if labels.is_numbered(graph, 1) else "tetrad"
    if ending not in _BY_SUFFIX:
        choices = CONVENTIONS if ending == ".npy" else FORMATS
        raise GraphError(f"the suffix does not tell the format; name one of {', '.join(choices)}")
    return _BY_SUFFIX[ending]


def _parse(
    data: bytes, format: str | None, convention: str | None, ending: str
) -> tuple[PDAG, str]:
    # A matrix that is read without a convention has shown itself to be causal-learn's.
    if data.startswith(matrix.NPY_MAGIC) or ending == ".npy":
        return matrix.parse_npy(data, format or convention), format or convention or "causal-learn"
    if format is None and ending in (".graphml", ".json"):
        format = _BY_SUFFIX[ending]
    if format != "graphml":  # XML declares its own encoding
        data = text.clean(data)
    if (format := format or _detect(data, ending) or convention) is None:
        try:
            return matrix.parse(data, None), "causal-learn"
        except text.LineError as error:
            cause = f"{error} (read as a matrix; {arc_list.NO_HEADER})"
            raise text.LineError(error.line, cause) from None
    if format in ("graphml", "json"):
        _limit(len(data), MAX_TREE_BYTES)
    return FORMATS[format].parse(data), format


def _detect(data: bytes, ending: str) -> str | None:
    """The format of clean text, or None for a matrix."""
    if data.isspace():
        raise text.LineError(1, "the file is empty")
    if re.match(rb"\s*<(\?xml|graphml)", data):
        return "graphml"
    if re.match(rb'\s*\{\s*"', data):
        return "json"
    if arc_list.recognises(data):
        return "tsv" if ending == ".tsv" else "csv"
    if tetrad.recognises(data):
        return "tetrad"
    if ending not in _BY_SUFFIX and thesis.recognises(data):
        return "thesis"
    if matrix.recognises(data):
        return None
    raise text.LineError(
        1, f"no known format: {arc_list.NO_HEADER}; the formats are {', '.join(FORMATS)}"
    )


def _render(graph: PDAG, format: str, ending: str) -> bytes:
    if ending == ".npy":
        return matrix.render_npy(graph, format)
    if format in CONVENTIONS:
        return matrix.render(graph, format, {".csv": ",", ".tsv": "\t"}.get(ending, " "))
    data = FORMATS[format].render(graph)
    _limit(len(data), MAX_TREE_BYTES if format in ("graphml", "json") else MAX_BYTES)
    return data


def _contents(file: IO[bytes]) -> bytes:
    """In pieces, since the size of a compressed file or of a pipe is not known beforehand."""
    chunks, size = [], 0
    try:
        while chunk := file.read(_CHUNK):
            _limit(size := size + len(chunk), MAX_BYTES)
            chunks.append(chunk)
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise GraphError(f"the compressed file is truncated or damaged: {error}") from None
    return b"".join(chunks)


def _limit(size: int, most: int) -> None:
    if size > most:
        raise GraphError(f"the file is larger than the limit of {most:,} bytes")


def _require_known(format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise GraphError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Put the file, and the line if there is one, before an error's cause."""
    try:
        yield
    except GraphError as error:
        line = f":{error.line}" if isinstance(error, text.LineError) else ""
        raise GraphError(f"{path}{line}: {error}") from None
