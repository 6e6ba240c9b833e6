"""Enumeration with O(n + m) delay (Wienöbst, Luttermann, Bannach and Liśkiewicz, 2023).

Maximum cardinality search with backtracking, on the skeletons of the closure's buckets. Each
node of the search tries one vertex of highest label first, and then the others that this one
reaches through such vertices. Edges point from the end visited earlier to the later.

The DAGs below a node depend only on its set of visited vertices. The walk keeps its latest DAGs in
a *block* of fixed size. If a set was met before in that block, its rows are copied, with the
directions that differ flipped. The block is the walk's own, so the order of the DAGs does not
depend on how many the caller takes at a time.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.close.through_extension import closure_of
from pdagbench.algorithms.compiled import kernel, loop, part, routine, unsigned, view
from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.graph.buckets import buckets
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    FORWARD,
    NONE,
    UNDIRECTED,
    Array,
    Records,
    accumulate,
    index,
)
from pdagbench.algorithms.graph.pdag import PDAG, arrays

# One for each end of an edge within a bucket.
_LINK = np.dtype(
    [
        ("other", np.uint32),
        ("column", np.uint32),  # in the output; arcs share a spare one past its end
        ("forward", np.bool_),  # the column's value if this end is visited first
        ("is_child", np.bool_),
    ],
    align=True,
)
# The vertices whose parents are all visited form a ring for each label, through an extra record.
_VERTEX = np.dtype(
    [
        ("label", np.int32),  # negative while visited
        ("waiting", np.int32),  # unvisited parents
        ("before", np.uint32),
        ("after", np.uint32),
        ("found", np.bool_),
    ],
    align=True,
)
# One for each depth of the search.
_FRAME = np.dtype(
    [
        ("first", np.int32),  # its choices in `choices`: first, current and end
        ("current", np.int32),
        ("end", np.int32),
        ("open", np.int32),  # edges not yet directed
        ("key", np.int64),  # a hash of the visited set
        ("number", np.int64),  # of the first DAG below it
    ]
)
_STATUS = np.dtype(
    [
        ("depth", np.int64),  # NONE at the end
        ("climbing", np.int64),
        ("top", np.int64),  # no lower than the highest label
        ("listed", np.int64),  # DAGs before those of the block
        ("filled", np.int64),  # rows of the block
        ("copy_from", np.int64),  # the rows that are yet to be copied
        ("copy_end", np.int64),
    ]
)
_BLOCK_ROWS, _BLOCK_BYTES, _MEMO_SLOTS = 1 << 13, 1 << 22, 1024


class _Walk(NamedTuple):
    begin: Array  # of each vertex's links
    links: Records
    vertices: Records
    frames: Records
    choices: Array
    directions: Array  # the current DAG
    visited: Array  # a bit set
    status: Records  # one
    block: Array
    spans: Array  # for each slot of the memo: the first and the end row of a visited set's DAGs
    sets: Array  # and that set
    flips: Array


def start_linear(graph: PDAG) -> Cursor:
    """The set-up is the Meek closure, in O(Δm)."""
    closed, _, steps = closure_of(graph)
    if closed is None:
        return Cursor(steps)
    pairs, marks, _ = arrays(graph)
    return Cursor(steps, _advance, _new_walk(graph.n_vertices, pairs, marks, closed))


@kernel
def _new_walk(n_all: int, pairs: Array, marks: Array, closed: Array) -> tuple[Array, ...]:
    """The fields of a `_Walk` over the vertices that have a sibling in the closure."""
    bucket, number, n = buckets(index(n_all, pairs, closed)), np.empty(n_all, np.int32), 0
    for v in range(n_all):
        number[v] = n
        n += bucket[v] != NONE
    begin, width = np.zeros(n + 2, np.int32), 0
    for e in range(len(pairs)):
        u, v = pairs[e, 0], pairs[e, 1]
        width += marks[e] == UNDIRECTED
        if bucket[u] == bucket[v] != NONE:
            begin[number[u] + 2] += 1
            begin[number[v] + 2] += 1
    accumulate(begin)

    links, vertices = np.empty(begin[-1], _LINK), np.zeros(2 * n + 1, _VERTEX)
    directions, column = np.zeros(width + 1, np.bool_), 0
    for e in range(len(pairs)):
        if marks[e] == UNDIRECTED:
            directions[column] = closed[e] == FORWARD
        if bucket[pairs[e, 0]] == bucket[pairs[e, 1]] != NONE:
            for side in range(2):
                here, there = number[pairs[e, side]], number[pairs[e, 1 - side]]
                link = links[begin[here + 1]]
                begin[here + 1] += 1
                link.other, link.column = there, column if closed[e] == UNDIRECTED else width
                link.forward, link.is_child = side == 0, closed[e] == (FORWARD, BACKWARD)[side]
                vertices[there].waiting += link.is_child
        column += marks[e] == UNDIRECTED
    for v in range(2 * n + 1):
        vertices[v].before = vertices[v].after = v
    for v in range(n):
        _enter(vertices, v)

    frames = np.zeros(n + 1, _FRAME)
    frames[0].open = len(links) // 2
    # A vertex is among the choices at most once for each of its labels.
    choices = np.empty(n + len(links) // 2, np.uint32)
    visited, status = np.zeros(n // 64 + 1, np.int64), np.zeros(1, _STATUS)
    block = np.empty((min(_BLOCK_ROWS, _BLOCK_BYTES // (width + 1) + 1), width), np.bool_)
    slots = min(_MEMO_SLOTS, len(block) // 2, 1 << min(n, 10)) + 1
    spans, sets = np.zeros((slots, 2), np.int32), np.empty((slots, len(visited)), np.int64)
    return (
        begin, links, vertices, frames, choices, directions, visited, status,
        block, spans, sets, np.empty(width, np.bool_),
    )  # fmt: skip


@kernel
def _advance(fields: tuple[Array, ...], out: Array) -> tuple[int, bool, int]:
    walk, count, steps = _Walk(*fields), 0, 0
    block, status = walk.block, walk.status[0]
    while count < len(out) and status.depth != NONE:
        if status.filled == len(block):
            status.listed, status.filled = status.listed + len(block), 0
            walk.spans[:] = 0
        first = status.filled
        steps += _run(walk, min(len(block), first + len(out) - count))
        _copy(block[first:].reshape(-1), out[count : count + status.filled - first].reshape(-1))
        count += status.filled - first
    return count, status.depth == NONE, steps + count


@routine
def _run(walk: _Walk, limit: int) -> int:
    """Fill the block up to row `limit`, or to the last DAG. Returns the steps."""
    frames, choices, spans, status = walk.frames, walk.choices, walk.spans, walk.status[0]
    depth, climbing, listed, count = status.depth, status.climbing, status.listed, status.filled
    steps = 0
    while True:
        frame = frames[depth]
        slot = (frame.key & 0xFFFFFFFF) * len(spans) >> 32
        if climbing:
            steps += _unvisit(walk, choices[frame.current])
            if frame.current == frame.first:  # only now: see the delay in docs/algorithms.md
                frame.end = _find_rivals(walk, frame.first)
            frame.current += 1
            climbing = frame.current == frame.end
            if climbing and frame.end > frame.first + 1 and frame.number >= listed:
                spans[slot, 0], spans[slot, 1] = frame.number - listed, count
                _copy(walk.visited, walk.sets[slot])
        elif count == limit:
            break
        elif frame.open == 0:
            _copy(walk.directions, walk.block[count])
            count, climbing = count + 1, True
        elif status.copy_from < status.copy_end or _recall(walk, slot, len(walk.block) - count):
            count = _replay(walk, count, limit)
            if status.copy_from < status.copy_end:
                break
            climbing = True
        else:
            frame.current, frame.end, frame.number = frame.first, frame.first + 1, listed + count
            choices[frame.first] = _best(walk)
        if climbing:
            depth -= 1
            if depth < 0:
                break
        else:
            v, below = choices[frame.current], frames[depth + 1]
            directed = _visit(walk, v)
            below.first, below.open, below.key = (
                frame.end,
                frame.open - directed,
                frame.key ^ _hash(v),
            )
            depth, steps = depth + 1, steps + 1 + directed
    status.depth, status.climbing, status.filled = depth, climbing, count
    return steps


@loop
def _best(walk: _Walk) -> int:
    """A vertex of highest label whose parents are visited."""
    rings = len(walk.vertices) // 2
    ring = rings + walk.status[0].top
    while walk.vertices[ring].after == ring:
        ring -= 1
    walk.status[0].top = ring - rings
    return unsigned(walk.vertices[ring].after)


@loop
def _visit(walk: _Walk, v: int) -> int:
    """Direct v's edges to its unvisited neighbours, and return how many those are."""
    vertices, count = walk.vertices, 0
    walk.status[0].top = vertices[v].label + 1
    _toggle(walk, v)
    _leave(vertices, v)
    for link in _links(walk, v):
        if vertices[link.other].label >= 0:
            walk.directions[link.column] = link.forward
            _relabel(vertices, link, 1)
            count += 1
    return count


@loop
def _unvisit(walk: _Walk, v: int) -> int:
    vertices = walk.vertices
    for link in _links(walk, v):
        if vertices[link.other].label >= 0:
            _relabel(vertices, link, -1)
    _toggle(walk, v)
    _enter(vertices, v)
    return len(_links(walk, v))


@loop
def _find_rivals(walk: _Walk, first: int) -> int:
    """Append the best vertices that `choices[first]` reaches through such; return their end."""
    vertices, choices = walk.vertices, walk.choices
    label, done, end = vertices[choices[first]].label, first, first + 1
    vertices[choices[first]].found = True
    while done < end:
        for link in _links(walk, choices[done]):
            other = vertices[link.other]
            if other.label == label and other.waiting == 0 and not other.found:
                other.found, choices[end] = True, link.other
                end += 1
        done += 1
    for v in choices[first:end]:
        vertices[v].found = False
    return end


@loop
def _recall(walk: _Walk, slot: int, room: int) -> bool:
    """Whether the memo has the visited set, and its rows fit. If so, prepare to copy them."""
    first, end, flips = walk.spans[slot, 0], walk.spans[slot, 1], walk.flips
    if not (0 < end - first <= room and _equal(walk.visited, walk.sets[slot])):
        return False
    walk.status[0].copy_from, walk.status[0].copy_end = first, end
    flips[:] = False
    for v in range(len(walk.vertices) // 2):
        if walk.vertices[v].label < 0:
            for link in _links(walk, v):
                column = link.column
                if column < len(flips):
                    flips[column] = walk.directions[column] ^ walk.block[first, column]
    return True


@loop
def _replay(walk: _Walk, count: int, limit: int) -> int:
    """Copy recalled rows to row `count` on, but not past `limit`. Returns the rows filled."""
    status, flips = walk.status[0], walk.flips
    rows = min(status.copy_end - status.copy_from, limit - count)
    for i in range(rows):
        source, target = walk.block[status.copy_from + i], walk.block[count + i]
        for j in range(len(flips)):
            target[j] = source[j] ^ flips[j]
    status.copy_from += rows
    return int(count + rows)


@view
def _links(walk: _Walk, v: int) -> Records:
    return part(walk.links, walk.begin[v], walk.begin[v + 1])


@loop
def _toggle(walk: _Walk, v: int) -> None:
    walk.vertices[v].label = ~walk.vertices[v].label
    walk.visited[v >> 6] ^= 1 << (v & 63)


@loop
def _relabel(vertices: Records, link: Records, change: int) -> None:
    other = vertices[link.other]
    if other.waiting == 0:
        _leave(vertices, link.other)
    other.label += change
    other.waiting -= change * link.is_child
    _enter(vertices, link.other)


@loop
def _enter(vertices: Records, v: int) -> None:
    """Put v in the ring of its label, unless it waits for a parent."""
    if vertices[v].waiting == 0:
        ring = unsigned(len(vertices) // 2 + vertices[v].label)
        after = vertices[ring].after
        vertices[v].before, vertices[v].after = ring, after
        vertices[ring].after = vertices[after].before = v


@loop
def _leave(vertices: Records, v: int) -> None:
    before, after = vertices[v].before, vertices[v].after
    vertices[before].after, vertices[after].before = after, before


@loop
def _hash(v: int) -> int:
    mixed = (v + 1) * 0x9E3779B1 & 0xFFFFFFFF
    return (mixed ^ mixed >> 15) * 0x2C1B3C6D >> 16


@loop
def _copy(source: Array, target: Array) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@loop
def _equal(first: Array, second: Array) -> bool:
    for i in range(len(first)):  # noqa: SIM110 - Numba compiles no generator expression
        if first[i] != second[i]:
            return False
    return True
