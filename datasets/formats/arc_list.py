"""Arc lists in CSV and TSV: a row for each arc, and two opposite rows for an undirected edge."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import compress

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds, marks
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, header, integer_pairs, labels, table, text
from pdagbench.datasets.formats.header import Columns
from pdagbench.datasets.formats.record import Format
from pdagbench.datasets.formats.table import EMPTY, Table

_MARK_IN_NAMES = re.compile(rf"[\0 ](?:{marks.ARROW})(?=[\0 ])")


def render(graph: PDAG, delimiter: str = ",", titled: bool = True) -> bytes:
    """An isolated vertex is a row with an empty head."""
    names = labels.to_cells(graph, "an arc list", forbidden=r"\r" if titled else r"[\r\n]")
    arcs = edges.as_arcs(graph)
    isolated = np.flatnonzero(np.bincount(arcs.ravel(), minlength=len(names)) == 0)
    rows = np.concatenate((arcs, np.column_stack((isolated, np.full_like(isolated, len(names))))))
    body = edges.join([n + delimiter for n in names], [*(n + "\n" for n in names), "\n"], rows)
    # A row that repeats the header is refused, so the header avoids the names.
    titles = next((pair for pair in marks.END_TITLES if pair[0] not in names), None)
    if titled and titles is None:
        raise GraphError("the vertex names would be taken for the header; use json")
    return ((delimiter.join(titles) + "\n" if titled and titles else "") + body).encode()


def _parse(data: bytes, columns: Columns) -> Draft:
    titles, ends = columns.titles, (columns.tail, columns.head)
    if (
        len(titles) == 2
        and columns.tail == 0
        and data[columns.offset : columns.offset + 1].isdigit()
    ):
        body = text.as_array(data, columns.offset)
        is_plain, numbers, flat = integer_pairs.scan(body, ord(columns.delimiter))
        if is_plain:
            return Draft(numbers.tolist(), flat.reshape(-1, 2))
    others = [c for c in range(len(titles)) if c not in ends]
    scores = tuple(c for c in others if not marks.of_title(titles[c]))
    rows = table.split(data, columns.delimiter, columns.offset, scores)
    starts, widths, lines = _whole_rows(rows, columns)

    tails, heads = (rows.cells[starts + column] for column in ends)
    is_bare = [~rows.quoted[starts + column] for column in ends]
    _refuse_second_header(rows, columns, tails, heads, lines)
    _drop_missing(rows, columns, tails, heads, is_bare, lines)
    for line in lines[tails == EMPTY][:1]:
        raise LineError(line, "the row has no tail; an isolated vertex has an empty head")
    names, position = _names(rows, tails, heads, is_bare, lines)

    if not (is_arc := heads != EMPTY).all():
        starts, widths, lines, tails, heads = (
            a[is_arc] for a in (starts, widths, lines, tails, heads)
        )
    draft = Draft(names, np.column_stack((position.take(tails), position.take(heads))), None, lines)
    fields = (
        table.field(titles[c], rows, rows.cells.take(starts + c, mode="clip") * (widths > c))
        for c in others
    )
    return kinds.decide(draft, fields, ends=[titles[c] for c in ends])


def _whole_rows(rows: Table, columns: Columns) -> tuple[Array, Array, Array]:
    """The starts, widths and lines of all rows but comments. A short or long one is refused."""
    starts, widths, width = rows.starts[:-1], np.diff(rows.starts), len(columns.titles)
    needed = max(columns.tail, columns.head) + 1
    is_odd = (widths < needed) | (widths > width)
    is_remark = _among(rows, rows.cells[starts], header.COMMENTS) & ~rows.quoted[starts]
    if not (is_odd.any() or is_remark.any()):
        return starts, widths, rows.lines
    kept, is_head = np.ones(len(widths), np.bool_), np.zeros(len(rows.texts), np.bool_)
    is_head[rows.cells[starts[~is_odd] + columns.head]] = True
    for r in np.flatnonzero(is_odd | is_remark).tolist():
        cells, line = rows.row(r), rows.lines[r]
        found = text.shown(columns.delimiter.join(cells))
        if is_remark[r] and (
            is_odd[r] or (columns.delimiter == " " and cells[0] in header.COMMENTS)
        ):
            kept[r] = False
        elif len(cells) < needed or any(cells[width:]):
            raise LineError(line, f"expected {width} cells, got {len(cells)}: {found}")
        elif is_remark[r] and cells[0][0] == "#" and not is_head[rows.cells[starts[r]]]:
            raise LineError(
                line, f"{found} may be a comment or an edge; remove it, or quote the name"
            )
    return starts[kept], widths[kept], rows.lines[kept]


def _among(rows: Table, cells: Array, openings: tuple[str, ...]) -> Array:
    """Whether each cell starts with one of these."""
    joined = "".join(rows.texts)
    if not any(opening[0] in joined for opening in openings):
        return np.zeros(len(cells), np.bool_)
    return np.array([cell.startswith(openings) for cell in rows.texts]).take(cells)


def _refuse_second_header(
    rows: Table, columns: Columns, tails: Array, heads: Array, lines: Array
) -> None:
    tail, head = columns.titles[columns.tail], columns.titles[columns.head]
    if tail and tail in rows.texts and head in rows.texts:
        repeats = (tails == rows.texts.index(tail)) & (heads == rows.texts.index(head))
        for line in lines[repeats][:1]:
            raise LineError(line, "the header is repeated; a file holds one graph")


def _drop_missing(
    rows: Table, columns: Columns, tails: Array, heads: Array, is_bare: list[Array], lines: Array
) -> None:
    """Empty the cells with R's missing value: a bare NA among quoted names or among numbers.

    Among bare names, NA is a name if it is some row's tail, and is ambiguous otherwise.
    """
    if "NA" not in rows.texts:
        return
    na, ends, bare = rows.texts.index("NA"), np.stack((tails, heads)), np.stack(is_bare)
    is_na, is_other = (ends == na) & bare, (ends != na) & (ends != EMPTY)
    if not is_na.any() or not is_other.any():
        return
    others = [rows.texts[cell] for cell in np.unique(ends[is_other]).tolist()]
    if labels.are_integers(others) or (columns.may_be_from_r and not bare[is_other].any()):
        tails[is_na[0]] = heads[is_na[1]] = EMPTY
    elif not (tails == na).any():
        cause = (
            'NA may be a name or a missing head; write "NA" for the name, or leave the cell empty'
        )
        raise LineError(lines[is_na[1]][0], cause)


def _names(
    rows: Table, tails: Array, heads: Array, is_bare: list[Array], lines: Array
) -> tuple[Sequence[Hashable], Array]:
    """The vertices, and the position among them of each text of the table."""
    is_name = np.zeros(len(rows.texts), np.bool_)
    is_name[tails] = is_name[heads] = True
    is_name[EMPTY] = False
    texts = list(compress(rows.texts, is_name.tobytes()))
    joined = "\0".join(["", *texts, ""])
    if ("-" in joined or "=" in joined or not joined.isascii()) and _MARK_IN_NAMES.search(joined):
        has_mark = np.array([bool(_MARK_IN_NAMES.search(f" {cell} ")) for cell in rows.texts])
        for ends, bare in zip((tails, heads), is_bare, strict=True):
            for r in np.flatnonzero(has_mark[ends] & bare)[:1]:
                found = text.shown(rows.texts[ends[r]])
                raise LineError(lines[r], f"{found} has an edge's mark; if it is a name, quote it")
    names, may_repeat = labels.from_cells(texts, not is_bare[0].any())
    position = np.cumsum(is_name, dtype=np.uint32) - np.uint32(1)
    if may_repeat:
        spellings, names = names, tuple(dict.fromkeys(names))
        position[is_name] = locate(names, spellings)
    return names, position


def _parse_titled(data: bytes) -> Draft:
    return _parse_heeding_comments(data, header.required(data))


def _parse_headerless(data: bytes) -> Draft:
    return _parse_heeding_comments(data, header.assumed(data))


def _parse_heeding_comments(data: bytes, columns: header.Columns) -> Draft:
    draft = _parse(data, columns)
    if draft.kinds is None:
        header.refuse_if_called_undirected(data, columns)
    return draft


CSV = Format("csv", _parse_titled, render, header.is_there, (".csv",), omits_isolated=True)
TSV = Format(
    "tsv", _parse_titled, partial(render, delimiter="\t"), suffixes=(".tsv",), omits_isolated=True
)
FORMATS = (
    CSV,
    TSV,
    Format("headerless", _parse_headerless, partial(render, titled=False), omits_isolated=True),
)
