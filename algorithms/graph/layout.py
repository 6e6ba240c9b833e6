"""The arrays behind a graph, as kernels see them.

Vertices are the positions 0..n-1. The skeleton is `pairs`: one row (u, v) with u < v for each
edge, in ascending order. `marks` gives each pair's direction. An extension shares its input's
pairs and differs only in its marks.

The same graph by vertex is an `Adjacency`, (start, neighbours). Vertex v owns three ascending
runs of `neighbours`, from `start[3 * v]` on: its parents, its siblings (the other ends of its
undirected edges) and its children.

Vertices are unsigned, which spares every look-up Numba's test for a negative index.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdagbench.algorithms.compiled import kernel, loop, part, prefetch, signed, unsigned, view

type Array = NDArray[Any]
type Records = Any  # a structured array, or one entry: kernels read fields as attributes
type Adjacency = tuple[Array, Array]
# What an extender finds: a rank for each vertex, by which `orient` directs the edges; whether
# there is an extension; and the number of steps.
type Ranking = tuple[Array, bool, int]

FORWARD, BACKWARD, UNDIRECTED = 1, 2, 3
NONE = -1
PARENTS, SIBLINGS, CHILDREN, END = range(4)  # a vertex's runs

# With these limits a vertex and three flags fit 32 bits, and so does a place in `neighbours`.
MAX_VERTICES = 20_000_000
MAX_EDGES = 200_000_000

# Faults of `build`.
SOUND, SELF_LOOP, ARC_AND_EDGE = 0, 1, 2
_LISTED_AS_EDGE = 4


class Arrays(NamedTuple):
    pairs: Array
    marks: Array
    adjacency: Adjacency


@loop
def vertex_count(g: Adjacency) -> int:
    return len(g[0]) // 3


@loop
def slot_count(g: Adjacency) -> int:
    """The length of all lists together: two slots for each edge."""
    return len(g[1])


@view
def all_slots(g: Adjacency) -> Array:
    return part(g[1], 0, len(g[1]))


@loop
def list_start(g: Adjacency, v: int) -> int:
    """The slot of v's first parent. Kernels lay out arrays of their own by these slots."""
    return signed(g[0][unsigned(3 * v)])


@loop
def siblings_start(g: Adjacency, v: int) -> int:
    return signed(g[0][unsigned(3 * v + 1)])


@loop
def children_start(g: Adjacency, v: int) -> int:
    return signed(g[0][unsigned(3 * v + 2)])


@loop
def fetch_start(g: Adjacency, v: int) -> None:
    """Start to load where v's runs begin."""
    prefetch(g[0], 3 * v)


def runs_of(g: Adjacency, v: int) -> list[Array]:
    """The parents, the siblings and the children of v, for callers in Python."""
    start, adjacent = g
    return [adjacent[begin:end] for begin, end in pairwise(start[3 * v : 3 * v + 4].tolist())]


@view
def _runs(g: Adjacency, first: int, last: int) -> Array:
    start, adjacent = g
    return part(adjacent, start[unsigned(first)], start[unsigned(last)])


@view
def parents(g: Adjacency, v: int) -> Array:
    return _runs(g, 3 * v, 3 * v + 1)


@view
def siblings(g: Adjacency, v: int) -> Array:
    return _runs(g, 3 * v + 1, 3 * v + 2)


@view
def children(g: Adjacency, v: int) -> Array:
    return _runs(g, 3 * v + 2, 3 * v + 3)


@view
def parents_and_siblings(g: Adjacency, v: int) -> Array:
    return _runs(g, 3 * v, 3 * v + 2)


@view
def neighbours(g: Adjacency, v: int) -> Array:
    return _runs(g, 3 * v, 3 * v + 3)


@loop
def degree(g: Adjacency, v: int) -> int:
    return len(neighbours(g, v))


@loop
def fetch_lists(g: Adjacency, vertices: Array, state: Array) -> None:
    """Start to load the state and the neighbours of each vertex."""
    for x in vertices:
        prefetch(state, x)
        prefetch(g[1], g[0][3 * x])


@loop
def look_ahead(g: Adjacency, coming: Array, state: Array, first: int, last: int) -> None:
    """Start to load, for a queue, the runs `first` to `last` - 1 and the state of all in them.

    Each stage reads what an earlier call has loaded.
    """
    if len(coming) > 24:
        prefetch(state, coming[24])
        prefetch(g[0], 3 * coming[24] + first)
        prefetch(g[1], g[0][3 * coming[14] + first])
        for x in _runs(g, 3 * coming[6] + first, 3 * coming[6] + last):
            prefetch(state, x)


@loop
def accumulate(counts: Array) -> None:
    """Turn counts into running totals, in place."""
    for i in range(1, len(counts)):
        counts[i] += counts[i - 1]


@loop
def is_subset(few: Array, many: Array) -> bool:
    """For ascending arrays. Bisects only where the next entry of `many` is not the one wanted."""
    low = 0
    for x in few:
        high = low if low < len(many) and many[low] >= x else len(many)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if many[middle] < x else (low, middle)
        if low == len(many) or many[low] != x:
            return False
        low += 1
    return True


@kernel
def index(n: int, pairs: Array, marks: Array) -> Adjacency:
    """Group the edges by vertex."""
    # Counted two places to the right and filled from one place to the right, which leaves
    # each run's start in its own place.
    start = np.zeros(3 * n + 2, np.int32)
    for e in range(len(pairs)):
        run = _run_at_lower_end(marks[e])
        start[3 * pairs[e, 0] + run + 2] += 1
        start[3 * pairs[e, 1] + (2 - run) + 2] += 1
    accumulate(start)
    adjacent = np.empty(2 * len(pairs), np.uint32)
    for e in range(len(pairs)):
        u, v, run = pairs[e, 0], pairs[e, 1], _run_at_lower_end(marks[e])
        append(adjacent, start, 3 * u + run + 1, v)
        append(adjacent, start, 3 * v + (2 - run) + 1, u)
    return start[:-1], adjacent


@kernel
def undirected_adjacency(begin: Array, adjacent: Array) -> Adjacency:
    """The graph in which the siblings of v are `adjacent[begin[v] : begin[v + 1]]`."""
    start = np.empty(3 * len(begin) - 2, np.int32)
    for i in range(len(start)):
        start[i] = begin[(i + 1) // 3]
    return start, adjacent


@kernel
def renumbered(g: Adjacency, order: Array, place: Array) -> Adjacency:
    """The graph with `order[i]` renamed i, which is its `place`. The runs are not sorted again."""
    start, adjacent, size = np.zeros(len(g[0]), np.int32), np.empty(len(g[1]), np.uint32), 0
    for i, v in enumerate(order):
        for run in range(END):
            for u in _runs(g, 3 * v + run, 3 * v + run + 1):
                adjacent[size], size = place[u], size + 1
            start[3 * i + run + 1] = size
    return start, adjacent


@kernel
def build(n: int, ends: Array, n_arcs: int) -> tuple[int, int, int, Array, Array, int]:
    """Sort and merge edges, given as flat in-range ends with the arcs first, in O(n + m).

    Returns a fault with its two vertices, pairs, marks and the number of undirected edges.
    """
    fault, culprit, other = SOUND, 0, 0
    by_low, low_start = _sort_ends(n, ends, n_arcs)
    pairs = np.empty((len(by_low), 2), np.uint32)
    marks = np.empty(len(by_low), np.uint8)
    m = n_edges = 0
    for u in range(n):
        i, end = low_start[u], low_start[u + 1]
        while i < end:
            v, seen = signed(by_low[i]) >> 3, 0
            while i < end and by_low[i] >> 3 == v:
                seen |= by_low[i] & 7
                i += 1
            if u == v:
                fault, culprit, other = SELF_LOOP, u, v
            elif seen in (_LISTED_AS_EDGE | FORWARD, _LISTED_AS_EDGE | BACKWARD):
                fault, culprit, other = ARC_AND_EDGE, u, v
            pairs[m, 0], pairs[m, 1], marks[m] = u, v, min(seen, UNDIRECTED)
            m, n_edges = m + 1, n_edges + (seen >= UNDIRECTED)
    return fault, culprit, other, pairs[:m], marks[:m], n_edges


@kernel
def select(pairs: Array, marks: Array, undirected: bool, count: int) -> Array:
    """The `count` undirected edges, or else arcs as (tail, head), in the order of `pairs`."""
    chosen = np.empty((count + 1, 2), np.intp)
    count = 0
    for e in range(len(pairs)):
        tail = int(marks[e] == BACKWARD)
        chosen[count, 0], chosen[count, 1] = pairs[e, tail], pairs[e, 1 - tail]
        count += (marks[e] == UNDIRECTED) == undirected
    return chosen[:count]


@kernel
def orient(pairs: Array, marks: Array, rank: Array) -> Array:
    """The marks after directing each undirected edge towards its end of higher rank."""
    directed = np.empty_like(marks)
    for e in range(len(pairs)):
        by_rank = FORWARD + (rank[pairs[e, 0]] > rank[pairs[e, 1]])
        directed[e] = marks[e] & (by_rank | (marks[e] != UNDIRECTED) * UNDIRECTED)
    return directed


@kernel
def _sort_ends(n: int, ends: Array, n_arcs: int) -> tuple[Array, Array]:
    """Radix sort: for each lower end, ascending entries of (higher end << 3 | how listed)."""
    low_start, high_start = np.zeros(n + 2, np.int32), np.zeros(n + 2, np.int32)
    count = len(ends) // 2
    for e in range(count):
        u, v = ends[2 * e], ends[2 * e + 1]
        low_start[min(u, v) + 2] += 1
        high_start[max(u, v) + 2] += 1
    accumulate(low_start)
    accumulate(high_start)
    by_high, by_low = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for e in range(count):
        u, v = ends[2 * e], ends[2 * e + 1]
        listed = FORWARD + (u > v) if e < n_arcs else _LISTED_AS_EDGE
        append(by_high, high_start, max(u, v) + 1, min(u, v) << 3 | listed)
    for v in range(n):
        for entry in by_high[high_start[v] : high_start[v + 1]]:
            append(by_low, low_start, (entry >> 3) + 1, v << 3 | entry & 7)
    return by_low, low_start


@loop
def _run_at_lower_end(mark: int) -> int:
    """0, 1 or 2 if the higher end is a parent, a sibling or a child of the lower one."""
    return 1 + (mark & FORWARD) - (mark >> 1)


@loop
def append(values: Array, cursor: Array, key: int, value: int) -> None:
    """The filling step of a counting sort."""
    values[cursor[key]] = value
    cursor[key] += 1
