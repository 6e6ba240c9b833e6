"""A search that orders a chordal skeleton and proves it chordal, in one pass over the edges.

It is a depth-first search that goes on to the neighbour with the highest *label*, the number of
visited neighbours. The order is perfect if each vertex's earlier neighbours are adjacent to the
latest of them, its *anchor*. `docs/algorithms.md` says why a time stamp can tell.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import (
    CACHED_VERTICES,
    kernel,
    loop,
    part,
    routine,
    signed,
    unsigned,
)
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    accumulate,
    append,
    fetch_lists,
    neighbours,
    slot_count,
    vertex_count,
)

# A vertex's state is one word. The high half is its label or, once it is visited, ~(the number of
# its unvisited neighbours). The low half is the flag _VISITED and its stamp: the rank of the
# latest visit to it or to a neighbour.
_STAMP, _VISITED, _LOW = 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF
_FEW = 6  # so many unvisited neighbours are found by a scan each, and more are sorted


class Search(NamedTuple):
    rank: Array  # by vertex; the others go by rank
    order: Array
    label: Array  # at the time of the visit
    anchor: Array  # its rank


@kernel
def perfect_order(g: Adjacency) -> tuple[tuple[Array, Array, Array, Array], bool, int]:
    """The fields of a `Search`, whether the skeleton is chordal, and the steps. O(n + m)."""
    n = vertex_count(g)
    rank, order, label = np.empty(n, np.int32), np.empty(n, np.uint32), np.empty(n, np.uint32)
    found = rank, order, label, np.empty(n, np.uint32)
    state, stack = np.zeros(n, np.int64), np.empty(n + slot_count(g) // 2 + 1, np.int32)
    sorting = np.empty(n, np.uint32), np.empty(n + 2, np.int32)
    chordal, steps = _search(g, Search(*found), state, stack, sorting)
    return found, chordal, steps


@routine
def _search(
    g: Adjacency, search: Search, state: Array, stack: Array, sorting: tuple[Array, Array]
) -> tuple[bool, int]:
    """The stack holds vertices to go on with, and ~v for a visited v to come back to."""
    size = root = steps = 0
    v = NONE
    for i in range(len(state)):
        while v == NONE or state[unsigned(v)] < 0:
            if size == 0:
                v, root = root, root + 1
                continue
            size -= 1
            v = stack[unsigned(size)]
            if v < 0:
                back, v = unsigned(~v), NONE
                unvisited = ~(state[back] >> 32)
                if unvisited > _FEW:
                    _sort_unvisited(
                        neighbours(g, back), state, part(stack, size, len(stack)), sorting
                    )
                    size += unvisited
                elif unvisited:
                    v, size = _best(neighbours(g, back), state), size + (unvisited > 1)
        label, anchor = state[unsigned(v)] >> 32, state[unsigned(v)] & _STAMP
        search.rank[unsigned(v)], search.order[i] = i, v
        search.label[i], search.anchor[i] = label, anchor
        others = neighbours(g, v)
        state[unsigned(v)] = ~(len(others) - label) << 32 | _VISITED | i
        if len(state) > CACHED_VERTICES:
            fetch_lists(g, others, state)
        best, oldest, visit = NONE, np.int32(0), (1 << 32) + i
        for x in others:
            word = state[x]
            state[x] = (word & ~_STAMP) + visit
            best, oldest = max(best, word & ~_LOW | x), min(oldest, np.int32(word))
        steps += 1 + len(others)
        if oldest < anchor - _VISITED:
            return False, steps
        stack[unsigned(size)] = ~v
        size += len(others) - label > 1
        v = signed(np.int32(best))
    return True, steps


@loop
def _best(vertices: Array, state: Array) -> int:
    best = 0
    for x in vertices:
        best = max(best, state[x] & ~_LOW | x)
    return best & _LOW


@routine
def _sort_unvisited(
    vertices: Array, state: Array, out: Array, sorting: tuple[Array, Array]
) -> None:
    """Put the unvisited vertices into `out`, by rising label."""
    count, lowest, highest = 0, _STAMP, 0
    for x in vertices:
        label = state[x] >> 32
        out[unsigned(count)], count = x, count + (label >= 0)
        lowest, highest = min(lowest, label & _LOW), max(highest, label)
    if lowest == highest:
        return
    found, starts = part(sorting[0], 0, count), part(sorting[1], 0, highest + 2)
    starts[:] = 0
    for i in range(count):
        found[i] = out[i]
        starts[(state[found[i]] >> 32) + 1] += 1
    accumulate(starts)
    for x in found:
        append(out, starts, state[x] >> 32, x)
