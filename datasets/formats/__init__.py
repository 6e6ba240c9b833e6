"""Graph files: reading, writing, and choosing among the formats. Each format is one `Format`."""

import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.draft import Draft, LineError, resolve
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag, build
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.formats import (
    arc_list,
    dot,
    gml,
    graphml,
    labels,
    matrix,
    node_link,
    pictures,
    strangers,
    tetrad,
    text,
    thesis,
)
from pdagbench.datasets.formats.record import MAX_BYTES, Format
from pdagbench.datasets.formats.thesis import published_format as published_format

# In the order in which they are tried on a file's content.
_MODULES = (graphml, node_link, dot, gml, tetrad, arc_list, thesis, matrix, pictures)
FORMATS: dict[str, Format] = {f.name: f for module in _MODULES for f in module.FORMATS}
READABLE = tuple(f.name for f in FORMATS.values() if f.parse)

_BY_SUFFIX = {ending: f for f in FORMATS.values() for ending in f.suffixes}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, compresslevel=6, mtime=0),
    ".xz": partial(lzma.compress, preset=2),
}
_CHUNK = 1 << 22


class GraphFile(NamedTuple):
    graph: PDAG
    format: Format
    suffix: str


def read(path: str | Path, format: str | None = None, *, conflicts: str = "refuse") -> PDAG:
    """Read a graph file, which may be compressed as .gz or .xz.

    The format is found from the content, except for "thesis-undirected", "headerless" and the
    convention of a 0/1 matrix: "ges" or "pcalg". A conflict edge (<-> or x-x) is refused, unless
    `conflicts` is "undirected" or "drop"; a warning then says how many there were.

    Raises GraphError with the file, the line and the cause, and OSError if the file cannot be
    opened. Linear in the size of the file.
    """
    return read_file(Path(path), format, conflicts).graph


def read_file(
    path: Path,
    format: str | None,
    conflicts: str,
    like: Format | None = None,
    stream: IO[bytes] | None = None,
) -> GraphFile:
    """Like `read`, or else from a `stream` that messages call `path`.

    A matrix of which no format is named has the convention of `like`, if that is one.
    """
    named, ending = _named(format) if format is not None else None, suffix(path)
    with _blaming(path):
        if stream is None:
            with _OPENERS.get(path.suffix, open)(path, "rb") as file:
                data = _contents(file, named, ending, path.stat().st_size)
        else:
            data = _contents(stream, named, ending, 0)
        draft, found = _parse(data, named, matrix.convention_of(like), ending)
        graph = build(*resolve(draft, conflicts))
        if named is None and found is thesis.DIRECTED:
            thesis.refuse_if_published_undirected(graph, path)
    return GraphFile(graph, found, ending)


def write(graph: object, path: str | Path, format: str | None = None) -> None:
    """Write a graph so that `read` gives it back, or raise GraphError and leave the file alone.

    The suffix chooses the format; for .txt it is "thesis" if the vertices are 1..n, and
    otherwise "tetrad". A matrix is written as the suffix says: .npy, .csv, .tsv or else text.
    A .png or .svg file is a picture, which cannot be read back.
    """
    pdag, path = as_pdag(graph), Path(path)
    write_file(pdag, path, output_format(pdag, path, format))


def write_file(graph: PDAG, path: Path, format: Format) -> None:
    with _blaming(path):
        data = render(graph, format, suffix(path))
    write_atomically(path, _COMPRESSORS.get(path.suffix, bytes)(data))


def dumps(graph: PDAG, format: str) -> str:
    """The text that `write` would put into a .txt file."""
    if format == "png":
        raise GraphError("a PNG picture is not text; write it to a file")
    return render(graph, _named(format)).decode()


def output_format(
    graph: PDAG, path: Path | None, format: str | None, origin: GraphFile | None = None
) -> Format:
    """The format in which to write to `path`, or to a stream if that is None.

    It is the one named; else that of the graph's `origin`, unless `path` has another suffix; else
    the one that the suffix stands for.
    """
    ending = suffix(path) if path else None
    if format is not None:
        if is_picture(path, None) and ending not in _named(format).suffixes:
            raise GraphError(f"the format {format} does not go with the picture {path}")
        return _named(format)
    if (
        origin
        and not is_picture(path, None)
        and (
            ending in (None, origin.suffix)
            or (ending == matrix.NPY and ending in origin.format.containers)
        )
    ):
        return FORMATS[origin.format.results_as or origin.format.name]
    if ending == ".txt":
        return FORMATS["thesis" if labels.is_numbered(graph, 1) else "tetrad"]
    if ending is None or ending in _BY_SUFFIX:
        return _BY_SUFFIX[ending or ".csv"]
    choices = [f.name for f in FORMATS.values() if ending in f.containers] or FORMATS
    raise GraphError(
        f"{path}: the suffix does not tell the format; name one of {', '.join(choices)}"
    )


def is_picture(path: Path | None, format: str | None) -> bool:
    """Whether the format, or without one the suffix, is that of a picture."""
    found = _BY_SUFFIX.get(suffix(path or "")) if format is None else _named(format)
    return found in pictures.FORMATS


def is_graph_file(path: str | Path) -> bool:
    """Whether the suffix is that of a format that can be read. The file is not opened."""
    ending = suffix(path)
    return (
        bool(_BY_SUFFIX[ending].parse) if ending in _BY_SUFFIX else ending in (".txt", matrix.NPY)
    )


def suffix(path: str | Path) -> str:
    """The suffix before any .gz or .xz, in lower case."""
    path = Path(path)
    return (Path(path.stem) if path.suffix in _OPENERS else path).suffix.lower()


def _named(format: str) -> Format:
    if format not in FORMATS:
        raise GraphError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[format]


def _contents(file: IO[bytes], named: Format | None, ending: str, size: int) -> bytes:
    """In pieces, since the size of a compressed file or of a pipe is not known beforehand."""
    try:
        chunk = file.read(_CHUNK)
        known = named or _evident(chunk, ending)
        _limit(size, known)
        contents = io.BytesIO()
        while chunk:
            _limit(contents.tell() + len(chunk), known)
            contents.write(chunk)
            chunk = file.read(_CHUNK)
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise GraphError(f"the compressed file is truncated or damaged: {error}") from None
    return contents.getvalue()


def _evident(data: bytes, ending: str) -> Format | None:
    """The format, if the start of a file or else its suffix shows one with a limit of its own."""
    start = data[: text.HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
    limited = [f for f in FORMATS.values() if f.max_bytes < MAX_BYTES]
    shown = [f for f in limited if f.recognises(start)] + [
        f for f in limited if ending in f.suffixes
    ]
    return shown[0] if shown else None


def _parse(
    data: bytes, named: Format | None, as_matrix: Format, ending: str
) -> tuple[Draft, Format]:
    """`as_matrix` is the format for a matrix of which none is named."""
    try:
        if named is None and (not data or data.isspace()):
            raise LineError(1, "the file is empty")
        if data.startswith(matrix.NPY_MAGIC) or ending == matrix.NPY:
            return matrix.parse_npy(data, named or as_matrix), named or as_matrix
        found = named or _evident(data, ending)
        clean = text.clean(data) if found is None or found.is_utf8 else data
        found = found or _detect(clean, ending, as_matrix)
        if found.parse is None:
            raise GraphError("a picture cannot be read")
        return found.parse(clean), found
    except GraphError:
        strangers.refuse(data)
        raise


def _detect(data: bytes, ending: str, as_matrix: Format) -> Format:
    for found in FORMATS.values():
        # A table of two numbers in a row is an arc list without a header, not the thesis's text.
        is_barred = found is thesis.DIRECTED and ending in _BY_SUFFIX
        if found.max_bytes == MAX_BYTES and not is_barred and found.recognises(data):
            return arc_list.TSV if found is arc_list.CSV and ending == ".tsv" else found
    if matrix.recognises(data):
        return as_matrix
    raise LineError(
        1, f"no known format: {strangers.guess(data)}; the formats are {', '.join(READABLE)}"
    )


def render(graph: PDAG, format: Format, ending: str = ".txt") -> bytes:
    """The contents of a file with this suffix."""
    if ending == matrix.NPY and ending not in format.containers:
        raise GraphError(f"a .npy file holds a matrix: {', '.join(f.name for f in matrix.FORMATS)}")
    data = format.containers.get(ending, format.render)(graph)
    _limit(len(data), format)
    return data


def _limit(size: int, format: Format | None) -> None:
    if size > (most := format.max_bytes if format else MAX_BYTES):
        scope = f" for {format.name}" if format else ""
        raise GraphError(f"the file is larger than the limit of {most:,} bytes{scope}")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Put the file, and the line if there is one, before an error's cause."""
    try:
        yield
    except GraphError as error:
        line = f":{error.line}" if isinstance(error, LineError) else ""
        raise GraphError(f"{path}{line}: {error}") from None
