"""Arc lists in CSV and TSV: a row for each arc, and two opposite rows for an undirected edge."""

import csv
import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.cells import from_text
from pdagbench.datasets.formats import edges, integer_pairs, labels, table, text
from pdagbench.datasets.formats.table import EMPTY, Table
from pdagbench.datasets.formats.text import LineError

HEADERS = (
    ("from", "to"),
    ("source", "target"),
    ("tail", "head"),
    ("parent", "child"),
    ("cause", "effect"),
    ("src", "dst"),
    ("node1", "node2"),
)
NO_HEADER = "an arc list needs a header such as from,to, or else the format headerless"
_NUMBER = re.compile(r"-?\d[-+.,\deE]*")


class _Columns(NamedTuple):
    delimiter: str
    offset: int  # of the first row after the header
    titles: list[str]
    tail: int
    head: int


def recognises(data: bytes) -> bool:
    """Whether there is a header, and not that of a matrix with vertices named cause and effect."""
    if (columns := _find_header(data)) is None:
        return False
    last = dict(_readings(text.last_line(data).encode()[:1000])).get(columns.delimiter)
    return not (last and min(columns.tail, columns.head) > 0 and last[0] == columns.titles[-1])


def parse(data: bytes) -> PDAG:
    if (columns := _find_header(data)) is None:
        raise LineError(1, NO_HEADER)
    return _parse(data, columns)


def parse_headerless(data: bytes) -> PDAG:
    """The first two columns are the tail and the head."""
    for line in text.head(data):
        for delimiter, cells in _readings(line):
            if not line.startswith(b"# "):
                return _parse(data, _Columns(delimiter, 0, [""] * len(cells), 0, 1))
    return _parse(data, _Columns(",", 0, ["", ""], 0, 1))


def render(graph: PDAG, delimiter: str = ",", header: bool = True) -> bytes:
    """An isolated vertex is a row with an empty head."""
    names = labels.to_cells(graph, "an arc list", forbidden=r"\r" if header else r"[\r\n]")
    arcs = edges.as_arcs(graph)
    isolated = np.flatnonzero(np.bincount(arcs.ravel(), minlength=len(names)) == 0)
    rows = np.concatenate((arcs, np.column_stack((isolated, np.full_like(isolated, len(names))))))
    body = edges.join([n + delimiter for n in names], [*(n + "\n" for n in names), "\n"], rows)
    # A row that repeats the header is refused, so the header avoids the names.
    titles = next((pair for pair in HEADERS if pair[0] not in names), None)
    if header and titles is None:
        raise GraphError("the vertex names would be taken for the header; use json")
    return ((delimiter.join(titles) + "\n" if header and titles else "") + body).encode()


def _readings(line: bytes) -> Iterator[tuple[str, list[str]]]:
    """The line's cells, under each delimiter that gives two or more."""
    decoded = line.decode(errors="replace")
    for delimiter in filter(decoded.__contains__, table.DELIMITERS):
        row = decoded.strip("\n" + " " * (delimiter == " "))
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
        if len(cells) > 1:
            yield delimiter, [cell.strip() for cell in cells]


def _find_header(data: bytes) -> _Columns | None:
    offset = 0
    for line in text.head(data):
        offset += len(line)
        for delimiter, cells in _readings(line):
            titles = [cell.lower().replace(" ", "").replace("_", "") for cell in cells]
            for tail, head in HEADERS:
                if tail in titles and head in titles:
                    columns = _Columns(delimiter, offset, cells, *map(titles.index, (tail, head)))
                    if not _is_prose(data, columns):
                        return columns
    return None


def _is_prose(data: bytes, columns: _Columns) -> bool:
    """Whether the supposed header is a title, such as "Arcs from smoking to cancer"."""
    if columns.delimiter != " ":
        return False
    below = (line.split() for line in text.head(data, columns.offset) if line.strip())
    return len(next(below, columns.titles)) < len(columns.titles)


def _parse(data: bytes, columns: _Columns) -> PDAG:
    first = data[columns.offset : columns.offset + 1]
    if len(columns.titles) == 2 and columns.tail == 0 and first.isdigit():
        body = text.as_array(data, columns.offset)
        is_plain, numbers, ends = integer_pairs.scan(body, ord(columns.delimiter))
        if is_plain:
            return edges.assemble(numbers.tolist(), ends.reshape(-1, 2), None)
    sample = _sample(data, columns) if first == b'"' or len(columns.titles) > 2 else []
    if first == b'"' and _has_row_numbers(sample, len(columns.titles)):
        # R's write.table gives its row names no title.
        columns = _Columns(*columns[:2], ["", *columns.titles], columns.tail + 1, columns.head + 1)
    others = [c for c in range(len(columns.titles)) if c not in (columns.tail, columns.head)]
    skip = tuple(c for c in others if _holds_numbers(columns.titles[c], c, sample))
    rows = table.split(data, columns.delimiter, columns.offset, skip)
    marking = (c for c in others if c not in skip and _holds_marks(columns.titles[c], c, rows))
    mark = next(marking, None)
    starts, lines = _whole_rows(rows, columns, max(columns.tail, columns.head, mark or 0) + 1)

    tails, heads = rows.cells[starts + columns.tail], rows.cells[starts + columns.head]
    for r in np.flatnonzero(tails == EMPTY)[:1]:
        raise LineError(lines[r], "the row has no tail; an isolated vertex has an empty head")
    _refuse_second_header(rows, columns, tails, heads, lines)
    is_name = np.zeros(len(rows.texts), np.bool_)
    is_name[tails] = is_name[heads] = True
    is_name[EMPTY] = False
    texts = list(compress(rows.texts, is_name.tobytes()))
    names, may_repeat = labels.from_cells(texts, bool(rows.quoted[starts + columns.tail].all()))
    position = np.cumsum(is_name, dtype=np.uint32) - np.uint32(1)
    if may_repeat:
        spellings, names = names, tuple(dict.fromkeys(names))
        position[is_name] = locate(names, spellings)

    if not (is_arc := heads != EMPTY).all():
        starts, lines, tails, heads = starts[is_arc], lines[is_arc], tails[is_arc], heads[is_arc]
    pairs = np.column_stack((position.take(tails), position.take(heads)))
    if mark is None:
        return edges.assemble(names, pairs, None, lines)
    kinds = _kinds(rows.texts, columns.titles[mark], rows.cells[starts + mark], lines)
    return edges.assemble(names, pairs, kinds, lines)


def _sample(data: bytes, columns: _Columns) -> list[list[str]]:
    """The first rows, roughly."""
    readings = (dict(_readings(line)) for line in text.head(data, columns.offset))
    return [cells for reading in readings if (cells := reading.get(columns.delimiter))]


def _has_row_numbers(sample: list[list[str]], width: int) -> bool:
    found = [row[0] for row in sample if len(row) == width + 1 and row[-1]]
    return bool(found) and found == [str(r + 1) for r in range(len(sample))]


def _holds_numbers(title: str, column: int, sample: list[list[str]]) -> bool:
    """Weights and row numbers are all different, so they are slow to read and worth skipping."""
    cells = [row[column] for row in sample if column < len(row)]
    return any(map(_NUMBER.fullmatch, cells)) and not any(edges.is_mark(title, c) for c in cells)


def _holds_marks(title: str, column: int, rows: Table) -> bool:
    """Whether the column tells arcs from undirected edges, in any row."""
    starts = rows.starts[:-1][np.diff(rows.starts) > column]
    found = np.flatnonzero(np.bincount(rows.cells[starts + column]))
    return any(edges.is_mark(title, from_text(rows.texts[cell])) for cell in found.tolist())


def _whole_rows(rows: Table, columns: _Columns, needed: int) -> tuple[Array, Array]:
    """The starts and lines of the rows, without comments. A short or long row is refused."""
    widths, width = np.diff(rows.starts), len(columns.titles)
    odd = (widths < needed) | (widths > width)
    if columns.delimiter == " " and "#" in rows.texts:
        odd |= rows.cells[rows.starts[:-1]] == rows.texts.index("#")
    if not odd.any():
        return rows.starts[:-1], rows.lines
    kept = np.ones(len(widths), np.bool_)
    for r in np.flatnonzero(odd).tolist():
        cells = rows.row(r)
        if cells[0].startswith("#") and not rows.quoted[rows.starts[r]]:
            kept[r] = False
        elif len(cells) < needed or any(cells[width:]):
            found = text.shown(columns.delimiter.join(cells))
            raise LineError(rows.lines[r], f"expected {width} cells, got {len(cells)}: {found}")
    return rows.starts[:-1][kept], rows.lines[kept]


def _refuse_second_header(
    rows: Table, columns: _Columns, tails: Array, heads: Array, lines: Array
) -> None:
    tail, head = columns.titles[columns.tail], columns.titles[columns.head]
    if tail and tail in rows.texts and head in rows.texts:
        repeats = (tails == rows.texts.index(tail)) & (heads == rows.texts.index(head))
        for line in lines[repeats][:1]:
            raise LineError(line, "the header is repeated; a file holds one graph")


def _kinds(texts: list[str], title: str, marks: Array, lines: Array) -> Array:
    kind_of = np.zeros(len(texts), np.uint8)
    for mark in np.flatnonzero(np.bincount(marks)):
        try:
            kind_of[mark] = edges.kind(title, from_text(texts[mark]))
        except GraphError as error:
            raise LineError(lines[np.argmax(marks == mark)], str(error)) from None
    return kind_of[marks]
