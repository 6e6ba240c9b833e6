"""The thesis's text: a line "n m", an empty line, and m lines "u v" on the vertices 1..n."""

import re

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import MAX_EDGES, MAX_VERTICES, Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
    build,
)
from pdagbench.datasets.formats import labels, text
from pdagbench.datasets.formats.text import LineError, byte, number_at

_HEADER = re.compile(rb"[ \t]*(-?\d{1,99})[ \t,;]+(-?\d{1,99})[ \t,;]*\n")
_NUMBERS = re.compile(rb"[ \t]*-?\d[-+.\deE \t,;]*\n")
_NEWLINE, _SPACE, _HASH, _ZERO = b"\n #0"
_IS_GAP = np.isin(np.arange(256), list(b" \t,;"))
_SOUND, _MALFORMED, _OUT_OF_RANGE, _SELF_LOOP, _SURPLUS = range(5)


def recognises(data: bytes) -> bool:
    """Whether there is a header. A 2 × 2 matrix differs in starting with 0 and going on."""
    header = _header(data)
    return header is not None and (header[0] != 0 or not data[header[2] :].strip())


def parse(data: bytes, undirected: bool = False) -> PDAG:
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
    return build(range(1, n + 1), ends, 0 if undirected else m)


def render(graph: PDAG, undirected: bool = False) -> bytes:
    """Write an undirected edge as two opposite lines, or else once."""
    graph = labels.numbered(graph, 1, "the thesis format")
    if undirected and graph.n_arcs:
        raise GraphError("the format thesis-undirected cannot hold arcs; use thesis")
    m = graph.n_edges if undirected else graph.n_arcs + 2 * graph.n_edges
    out = np.empty(2 * m * (len(str(graph.n_vertices)) + 1), np.uint8)
    start = _print(*arrays(graph).adjacency, undirected, out)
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
def _print(start: Array, adjacent: Array, once: bool, out: Array) -> int:
    """Fill `out` from its end, the way digits come, and return where the text starts."""
    i = len(out)
    for u in range(len(start) // 3 - 1, -1, -1):
        for slot in range(start[3 * u + 3] - 1, start[3 * u + 1] - 1, -1):  # children, siblings
            if not once or adjacent[slot] > u:
                i = _prepend(out, i, adjacent[slot] + 1, _NEWLINE)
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
