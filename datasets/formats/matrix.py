"""Adjacency matrices as delimited text, with or without labels, and as NumPy's .npy."""

import io
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from tokenize import TokenError
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import matrices
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.marks import TRUTHS
from pdagbench.algorithms.graph.names import distinct
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import labels, strangers, table, text
from pdagbench.datasets.formats.record import Format
from pdagbench.datasets.formats.table import EMPTY, Table

MAX_VERTICES = 20_000
NPY, NPY_MAGIC = ".npy", b"\x93NUMPY"

_ENTRIES = (-1, 0, 1, 2)  # 2 is pcalg's conflict, or causal-learn's circle
_TRUTHS = {word: truth for word, truth in TRUTHS.items() if len(word) > 1}  # T is a likely label
_TEXT, _NUMBER = 127, 126  # cells that are no entry


class _Grid(NamedTuple):
    header: int | None  # the row of column labels
    top: int  # the first row of entries
    n: int
    labelled: bool  # whether the rows start with a label


def recognises(data: bytes) -> bool:
    """Whether the text ends like a matrix: with the 0 of its diagonal, or with three entries."""
    line = text.last_line(data)[-200:].replace('"', "")
    last = [_entry(cell.strip()) for cell in line.split(_delimiter(line))[-3:]]
    return last[-1] == 0 or (len(last) == 3 and set(last) <= set(_ENTRIES))


def parse(data: bytes, convention: str | None) -> Draft:
    """Read clean text. Only a matrix with an entry -1 needs no convention."""
    rows = table.split(data, _delimiter(text.last_line(data)))
    entry_of = np.fromiter(map(_entry, rows.texts), np.int8, len(rows.texts))
    grid = _locate(rows, entry_of)
    entries, lines = _entries(rows, entry_of, grid), rows.lines[grid.top :]
    starts = rows.starts[grid.top : -1]
    row_labels = [rows.texts[cell] for cell in rows.cells[starts]] if grid.labelled else []
    names: Sequence[Hashable] = range(grid.n)
    if grid.header is not None:
        titles = _trimmed(rows.row(grid.header))
        quoted = rows.quoted[rows.starts[grid.header] + len(titles) - 1]
        titles = titles[-grid.n :]
        if set(row_labels) != set(titles) and _folded(row_labels) == _folded(titles):
            titles = row_labels
        names = _names(titles, quoted, rows.lines[grid.header])
        if row_labels and row_labels != titles:
            order = _row_order(row_labels, titles, lines)
            entries, lines = entries[order], lines[order]
    elif row_labels:
        names = _names(row_labels, rows.quoted[starts[0]], lines[0])
    for v in np.flatnonzero(entries.diagonal())[:1]:
        raise LineError(lines[v], f"self-loop at vertex {names[v]!r}")
    return matrices.decode(entries, convention, names)


def convention_of(like: Format | None) -> Format:
    """The format for a matrix of which none is named."""
    return next((f for f in FORMATS if like and like.name == f.name), _UNNAMED)


def _parse_unnamed(data: bytes) -> Draft:
    try:
        return parse(data, None)
    except LineError as error:
        raise LineError(
            error.line, f"{error} (read as a matrix; {strangers.guess(data)})"
        ) from None


def parse_npy(data: bytes, format: Format) -> Draft:
    try:
        entries = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, MemoryError, OverflowError, SyntaxError, TokenError, TypeError) as error:
        raise GraphError(f"not a .npy file of numbers: {error}") from None
    _limit(max(entries.shape, default=0))
    return matrices.decode(entries, None if format is _UNNAMED else format.name, None)


def render(graph: PDAG, convention: str, delimiter: str = " ") -> bytes:
    """Label the rows and columns as R and pandas do, unless the vertices are 0..n-1."""
    if graph.n_vertices == 0:
        raise GraphError("a matrix as text cannot hold the empty graph; use .npy or csv")
    _limit(graph.n_vertices)
    names = None
    if labels.is_numbered(graph, 0):
        graph = labels.numbered(graph, 0, "a matrix")
    else:
        names = labels.to_cells(graph, "a matrix", quote_all=True)
    pieces = np.array([delimiter + entry for entry in ("0", "1", "-1")], "S3")
    rows = (pieces[row].tobytes().replace(b"\0", b"") for row in graph.to_matrix(convention))
    if names is None:
        return b"".join(row[1:] + b"\n" for row in rows)
    body = (name.encode() + row + b"\n" for name, row in zip(names, rows, strict=True))
    return b"".join([delimiter.join(['""', *names]).encode(), b"\n", *body])


def render_npy(graph: PDAG, convention: str) -> bytes:
    _limit(graph.n_vertices)
    file = io.BytesIO()
    np.save(file, labels.numbered(graph, 0, "a .npy file").to_matrix(convention))
    return file.getvalue()


def _limit(n: int) -> None:
    if n > MAX_VERTICES:
        raise GraphError(f"a matrix file is limited to {MAX_VERTICES:,} vertices, not {n:,}")


def _delimiter(line: str) -> str:
    """Judged by what stands before the last entry, since a label may hold any character."""
    found = re.search(r'([ \t,;|]+)"?[^ \t,;|]+\Z', line[-200:])
    between = found[1] if found else ","
    if between == "," and re.search(r"\d;-?\d+,\d+\Z", line[-200:]):  # a decimal comma
        return ";"
    return next(d for d in table.DELIMITERS if d in between)


def _entry(cell: str) -> int:
    try:
        value = float(_TRUTHS.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return _TEXT
    return int(value) if value in _ENTRIES else _NUMBER


def _folded(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells by which a spreadsheet pads a row."""
    while not cells[-1]:
        cells.pop()
    return cells


def _locate(rows: Table, entry_of: Array) -> _Grid:
    """Find the entries below any title, from the shape: labels can be numbers too."""
    is_zero = (entry_of == 0).take(rows.cells)
    if not is_zero.any():
        raise LineError(1, "expected an adjacency matrix, with zeros on its diagonal")
    filled = np.flatnonzero(np.logical_or.reduceat(is_zero, rows.starts[:-1]))  # rows with a zero
    _limit(len(filled) - 1)
    ends = rows.starts[1:].copy()
    while (padded := rows.cells[ends - 1] == EMPTY).any():
        ends -= padded
    widths = ends - rows.starts[:-1]
    votes = np.bincount(widths[filled])
    width = int(np.flatnonzero(votes == votes.max())[-1])
    top = int(filled[widths[filled] == width][0])
    for r in top + np.flatnonzero(widths[top:] != width)[:1]:
        raise LineError(rows.lines[r], f"expected {width} cells in the row, got {widths[r]}")

    def starts_with_text(r: int) -> bool:
        return bool(entry_of[rows.cells[rows.starts[r]]] == _TEXT)

    count, header = len(widths) - top, None
    if count == width + 1 or (count == width > 1 and starts_with_text(top)):
        header, top, count = top, top + 1, count - 1
    elif top and widths[top - 1] in (width, width - 1) and count <= widths[top - 1]:
        header = top - 1
    labelled = starts_with_text(top) or (header is not None and count < width)
    if count != width - labelled:
        raise LineError(
            rows.lines[-1],
            f"a matrix must be square, but this has {count} rows of {width - labelled} entries",
        )
    return _Grid(header, top, count, labelled)


def _entries(rows: Table, entry_of: Array, grid: _Grid) -> Array:
    entries = np.empty((grid.n, grid.n), np.int8)
    for r, first in enumerate((rows.starts[grid.top : -1] + grid.labelled).tolist()):
        entry_of.take(rows.cells[first : first + grid.n], out=entries[r])
    if entries.max() >= _NUMBER:
        r, c = divmod(int(np.argmax(entries >= _NUMBER)), grid.n)
        r, c = r + grid.top, c + grid.labelled
        found = text.shown(rows.row(r)[c])
        raise LineError(rows.lines[r], f"the entry {found} in column {c + 1} is not 0, 1 or -1")
    return entries


def _row_order(row_labels: list[str], titles: list[str], lines: Array) -> Array:
    order, odd = matrices.row_order(row_labels, titles)
    if odd is not None:
        label = text.shown(row_labels[odd])
        cause = f"the row label {label} is repeated or names no column; or is a row missing?"
        raise LineError(lines[odd], cause)
    return np.array(order)


def _names(cells: list[str], quoted: bool, line: int) -> Sequence[Hashable]:
    try:
        if "" in cells:
            raise GraphError("a vertex has an empty label")
        return distinct(labels.from_cells(cells, quoted)[0])
    except GraphError as error:
        raise LineError(line, str(error)) from None


def _format(convention: str) -> Format:
    as_text = partial(render, convention=convention)
    containers: dict[str, Callable[[PDAG], bytes]] = {
        NPY: partial(render_npy, convention=convention),
        ".csv": partial(as_text, delimiter=","),
        ".tsv": partial(as_text, delimiter="\t"),
    }
    reader = partial(parse, convention=convention)
    return Format(convention, reader, as_text, containers=containers, first_vertex=0)


FORMATS = tuple(map(_format, matrices.CONVENTIONS))
# A matrix that can be read without a convention has shown itself to be causal-learn's.
_UNNAMED = replace(_format("causal-learn"), parse=_parse_unnamed)
