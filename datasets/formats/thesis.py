"""The thesis's text: a line "n m", an empty line, and m lines "u v" on the vertices 1..n."""

import os
import re
from functools import partial
from pathlib import Path

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.layout import (
    MAX_EDGES,
    MAX_VERTICES,
    UNDIRECTED,
    Adjacency,
    Array,
    children,
    siblings,
    vertex_count,
)
from pdagbench.algorithms.graph.pdag import PDAG, arrays
from pdagbench.datasets.formats import labels, text
from pdagbench.datasets.formats.record import Format
from pdagbench.datasets.formats.text import byte, number_at
from pdagbench.datasets.manifest import KINDS

_HEADER = re.compile(rb"[ \t]*(-?\d{1,99})[ \t,;]+(-?\d{1,99})[ \t,;]*\n")
_NUMBERS = re.compile(rb"[ \t]*-?\d[-+.\deE \t,;]*\n")
_NEWLINE, _SPACE, _HASH, _ZERO = b"\n #0"
_IS_GAP = np.isin(np.arange(256), list(b" \t,;"))
_SOUND, _MALFORMED, _OUT_OF_RANGE, _SELF_LOOP, _SURPLUS = range(5)


def recognises(data: bytes) -> bool:
    """Whether there is a header. A 2 × 2 matrix differs in starting with 0 and going on."""
    header = _header(data)
    return header is not None and (header[0] != 0 or not data[header[2] :].strip())


def parse(data: bytes, undirected: bool = False) -> Draft:
    """Read each line as an arc, or else as an undirected edge."""
    if (header := _header(data)) is None:
        raise LineError(1, "expected a header with the numbers of vertices and of edge lines")
    n, m, offset = header
    if not (0 <= n <= MAX_VERTICES and 0 <= m <= MAX_EDGES):
        raise LineError(
            text.line_at(data, offset - 1),
            f"the header says {n:,} vertices and {m:,} edge lines;"
            f" the limits are 0 to {MAX_VERTICES:,} and 0 to {MAX_EDGES:,}",
        )
    ends = np.empty(2 * min(m, len(data) // 4), np.uint32)  # a line takes at least four bytes
    fault, at, count = _scan(text.as_array(data), offset, n, ends)
    if fault != _SOUND:
        line = text.shown(data[at : data.index(b"\n", at)].decode().strip())
        causes = {
            _MALFORMED: f"expected two vertices in 1..{n}, got {line}",
            _OUT_OF_RANGE: f"{line} has a vertex out of the range 1..{n}",
            _SELF_LOOP: f"{line} is a self-loop",
            _SURPLUS: f"the header says {m:,} edge lines, but there are more",
        }
        raise LineError(text.line_at(data, at), causes[fault])
    if count < m:
        raise LineError(
            data.count(b"\n"),
            f"the header says {m:,} edge lines, but there are {count:,}; is the file truncated?",
        )
    kinds = np.full(m, UNDIRECTED, np.uint8) if undirected else None
    return Draft(range(1, n + 1), ends.reshape(-1, 2), kinds)


def published_format(path: Path) -> str | None:
    """ "thesis-undirected" for a .txt file in a folder `undirected`, as in the thesis's dataset.

    Only that folder tells that a line is an undirected edge. The nearest folder of a kind counts.
    """
    folders = Path(os.path.abspath(path)).parent.parts  # noqa: PTH100 (keeps symlinks' names)
    kind = next((folder for folder in reversed(folders) if folder in KINDS), None)
    return "thesis-undirected" if kind == "undirected" and ".txt" in path.suffixes[-2:] else None


def refuse_if_published_undirected(graph: PDAG, path: Path) -> None:
    """For a graph that was read as arcs, though no format was named."""
    if graph.n_arcs and published_format(path):
        raise GraphError(
            "in the thesis's folder `undirected` each line is an undirected edge, and elsewhere an"
            " arc; name the format thesis-undirected, or thesis for arcs"
        )


def render(graph: PDAG, undirected: bool = False) -> bytes:
    """Write an undirected edge as two opposite lines, or else once."""
    graph = labels.numbered(graph, 1, "the thesis format")
    if undirected and graph.n_arcs:
        raise GraphError("the format thesis-undirected cannot hold arcs; use thesis")
    m = graph.n_edges if undirected else graph.n_arcs + 2 * graph.n_edges
    out = np.empty(2 * m * (len(str(graph.n_vertices)) + 1), np.uint8)
    start = _print(arrays(graph).adjacency, undirected, out)
    return f"{graph.n_vertices} {m}\n\n".encode() + out[start:].data


def _header(data: bytes) -> tuple[int, int, int] | None:
    """The first line of numbers, if it has two: n, m, and the offset of the next line."""
    offset = 0
    for line in text.head(data):
        offset += len(line)
        if found := _HEADER.fullmatch(line):
            return int(found[1]), int(found[2]), offset
        if _NUMBERS.fullmatch(line):
            break
    return None


@kernel
def _scan(data: Array, offset: int, n: int, ends: Array) -> tuple[int, int, int]:
    """Fill `ends` with positions, from text that ends in a line feed.

    Returns a fault, the offset of its line, and the number of edge lines.
    """
    i, count = offset, 0
    while i < len(data):
        line = i
        i = _after_gap(data, i)
        if byte(data, i) == _HASH:
            while byte(data, i) != _NEWLINE:
                i += 1
        if byte(data, i) != _NEWLINE:
            u, i = number_at(data, i)
            second = _after_gap(data, i)
            v, last = number_at(data, second)
            i = _after_gap(data, last)
            if last == second or byte(data, i) != _NEWLINE:
                return _MALFORMED, line, count
            if min(u, v) < 1 or max(u, v) > n:
                return _OUT_OF_RANGE, line, count
            if u == v:
                return _SELF_LOOP, line, count
            if 2 * count == len(ends):
                return _SURPLUS, line, count
            ends[2 * count], ends[2 * count + 1] = u - 1, v - 1
            count += 1
        i += 1
    return _SOUND, 0, count


@loop
def _after_gap(data: Array, i: int) -> int:
    while _IS_GAP[byte(data, i)]:
        i += 1
    return i


@kernel
def _print(g: Adjacency, once: bool, out: Array) -> int:
    """Fill `out` from its end, the way digits come, and return where the text starts."""
    i = len(out)
    for u in range(vertex_count(g) - 1, -1, -1):
        for heads in children(g, u), siblings(g, u):
            for k in range(len(heads) - 1, -1, -1):
                if not once or heads[k] > u:
                    i = _prepend(out, i, heads[k] + 1, _NEWLINE)
                    i = _prepend(out, i, u + 1, _SPACE)
    return i


@loop
def _prepend(out: Array, i: int, number: int, separator: int) -> int:
    i -= 1
    out[np.uint64(i)] = separator
    rest, ten = np.uint32(number), np.uint32(10)
    while rest:
        i -= 1
        out[np.uint64(i)] = _ZERO + rest % ten
        rest = np.uint32(rest // ten)
    return i


DIRECTED = Format("thesis", parse, render, recognises)
FORMATS = (
    DIRECTED,
    Format(
        "thesis-undirected",
        partial(parse, undirected=True),
        partial(render, undirected=True),
        results_as="thesis",
    ),
)
