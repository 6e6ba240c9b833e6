"""Where the rows of an arc list start, and which columns hold the ends of its edges."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from pdagbench.algorithms.graph import kinds, marks
from pdagbench.algorithms.graph.draft import LineError
from pdagbench.datasets.formats import strangers, table, text

COMMENTS = ("#", "%", "//")

_COMMENT = re.compile(rb"[ \t]*(?:[#%]+|//)\s").match
_SAYS_UNDIRECTED = re.compile(
    rb"\W*(?:undirected graph|sym\b)", re.IGNORECASE
).match  # SNAP, KONECT
_HAS_LETTER = re.compile(rb"[A-Za-z]").search
_NUMBER = re.compile(r"-?\d[-+.,\deE]*").fullmatch


class Columns(NamedTuple):
    delimiter: str
    offset: int  # of the first row after the header
    titles: list[str]
    tail: int
    head: int
    may_be_from_r: bool = True  # which quotes its titles if it quotes its names


def is_there(data: bytes) -> bool:
    """Whether there is a header, and not that of a matrix with vertices named cause and effect."""
    if (columns := _find(data)) is None:
        return False
    last = dict(_readings(text.last_line(data).encode()[:1000])).get(columns.delimiter)
    return not (last and min(columns.tail, columns.head) > 0 and last[0] == columns.titles[-1])


def required(data: bytes) -> Columns:
    """The columns of a file with a header."""
    if (columns := _find(data)) is None:
        raise LineError(1, strangers.NO_HEADER)
    if _has_row_names(data, columns):
        titles = ["", *columns.titles]
        return columns._replace(titles=titles, tail=columns.tail + 1, head=columns.head + 1)
    if columns.titles[0] and not columns.titles[-1] and _starts_with_counter(data, columns):
        cause = "the first column seems to count the rows; move the titles one to the right"
        raise LineError(text.line_at(data, columns.offset - 1), cause)
    return columns


def assumed(data: bytes) -> Columns:
    """The columns of a file without one: the tail and the head, perhaps with a mark between."""
    offset = 0
    for number, line in enumerate(text.head(data), 1):
        delimiter, cells = next(_readings(line), ("", []))
        is_comment = _COMMENT(line) or (
            line[:1] == b"#" and kinds.end_columns([c.lstrip("#") for c in cells])
        )
        if cells and not is_comment:
            between = len(cells) > 2 and marks.is_mark(cells[1].lower())
            columns = Columns(delimiter, offset, [""] * len(cells), 0, 2 if between else 1)
            if between and any(map(marks.is_arrow, cells[3:])):
                raise LineError(number, "expected one edge in a row")
            if not between and len(cells) > 2 and _starts_with_counter(data, columns):
                raise LineError(number, "the first column seems to count the rows; add a header")
            return columns
        if line.strip() and not is_comment:
            break
        offset += len(line)
    return Columns(",", offset, ["", ""], 0, 1)


def refuse_if_called_undirected(data: bytes, columns: Columns) -> None:
    """For a table whose rows are all taken for arcs."""
    for number, line in enumerate(data[: columns.offset].splitlines(), 1):
        if _SAYS_UNDIRECTED(line):
            raise LineError(
                number,
                "the comment calls the graph undirected, but each row is an arc;"
                " add --- to each row, or remove the comment",
            )


def _readings(line: bytes) -> Iterator[tuple[str, list[str]]]:
    """The line's cells, under each delimiter that gives two or more."""
    decoded = line.decode(errors="replace")
    for delimiter in filter(decoded.__contains__, table.DELIMITERS):
        row = decoded.strip("\n" + " " * (delimiter == " "))
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
        if len(cells) > 1:
            yield delimiter, [cell.strip() for cell in cells]


def _find(data: bytes) -> Columns | None:
    offset = 0
    for line in text.head(data):
        offset += len(line)
        for delimiter, cells in _readings(line) if _HAS_LETTER(line) else ():
            if ends := kinds.end_columns(cells):
                columns = Columns(delimiter, offset, cells, *ends, b'"' in line)
                if not _is_prose(data, columns):
                    return columns
    return None


def _is_prose(data: bytes, columns: Columns) -> bool:
    """Whether the supposed header is a comment or a title, such as "Arcs from a to b"."""
    if columns.delimiter != " ":
        return False
    below = (line.split() for line in text.head(data, columns.offset) if line.strip())
    return columns.titles[0] in COMMENTS or len(next(below, columns.titles)) < len(columns.titles)


def _sample(data: bytes, columns: Columns) -> Iterator[list[str]]:
    """The first rows, roughly."""
    lines = (line for line in text.head(data, columns.offset) if not _COMMENT(line))
    rows = (dict(_readings(line)).get(columns.delimiter, []) for line in lines)
    return filter(any, rows)


def _has_row_names(data: bytes, columns: Columns) -> bool:
    """Whether each row starts with its number, to which R's write.table gives no title.

    A row with one cell too many could also end in a weight or in a delimiter.
    """
    width = len(columns.titles) + 1
    if len(next(_sample(data, columns), ())) != width:
        return False
    rows = list(_sample(data, columns))
    if not all(len(row) == width and row[0].isdigit() for row in rows):
        return False
    if len({row[0] for row in rows}) < len(rows) or not any(row[columns.head + 1] for row in rows):
        return False
    if (
        data[columns.offset : columns.offset + 99].lstrip().startswith(b'"')
        and columns.may_be_from_r
    ):
        return True
    if not _are_words(rows, columns.tail + 1, columns.head + 1):
        return False
    if min(columns.tail, columns.head) > 0:
        raise LineError(
            text.line_at(data, columns.offset),
            "the rows have a cell more than the header; give each column a title",
        )
    return True


def _starts_with_counter(data: bytes, columns: Columns) -> bool:
    """Whether the supposed ends are really a row's number and its tail."""
    rows = list(_sample(data, columns))
    firsts = [row[0] for row in rows]
    counts = any(firsts == [str(start + r) for r in range(len(rows))] for start in (0, 1))
    return counts and min(columns.tail, columns.head) == 0 and _are_words(rows, 1, 2)


def _are_words(rows: list[list[str]], *columns: int) -> bool:
    """Whether each of these columns holds text other than numbers and marks."""
    return all(
        any(
            row[c] and not _NUMBER(row[c]) and not marks.is_mark(row[c].lower())
            for row in rows
            if c < len(row)
        )
        for c in columns
    )
