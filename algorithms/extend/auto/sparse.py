"""The route of `auto` for a sparse graph: remove the potential sinks that have few siblings.

Such a vertex is cheap to test pair by pair, so nothing is kept from one test to the next.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import (
    CACHED_VERTICES,
    kernel,
    leading_zeros,
    loop,
    part,
    prefetch,
    routine,
    signed,
    unsigned,
)
from pdagbench.algorithms.graph.layout import (
    CHILDREN,
    NONE,
    PARENTS,
    Adjacency,
    Array,
    children,
    look_ahead,
    orient,
    parents,
    siblings,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import Relations, are_adjacent, new_relations

_MOST_SIBLINGS, _MOST_PARENTS = 15, 24  # with more, the worklist tests a vertex faster
# A vertex's *load* is one for each remaining sibling, and this much for each remaining child and
# for being in the queue. It is NONE once the vertex is removed.
_BLOCKED = 1 << 32
# The table of edges halves the time of a graph with many tests. It is made if one edge in ten is
# undirected, but only after one passed test for every 64 edges, which spares an early refusal.
_EDGES_PER_UNDIRECTED, _EDGES_PER_TEST = 10, 64
_SLOTS_PER_EDGE = 3
# With a larger table, loading its slots a few vertices ahead saves a quarter of the time.
_CACHED_SLOTS, _AHEAD = 1 << 19, 3


class _Work(NamedTuple):
    g: Adjacency
    relations: Relations
    pairs: Array
    table: Array  # by `_slot`: (the latest edge's lower end + 1) << 1 | whether it hides another
    load: Array
    queue: Array
    remaining: Array  # the siblings of the vertex under test


@kernel
def peel_sparse(
    g: Adjacency, pairs: Array, marks: Array, n_edges: int
) -> tuple[Array, Array, int, bool, int]:
    """Remove potential sinks with few neighbours while there are any, in O(n + m).

    Returns the ranks; the extension's marks, if no vertex remains; how many remain; whether one
    of those has too many neighbours to be tested; and the steps.
    """
    n, m = vertex_count(g), len(pairs)
    slots = 0
    if n_edges * _EDGES_PER_UNDIRECTED > m:
        slots = 1 << 64 - leading_zeros(max(n, _SLOTS_PER_EDGE * m))
    table, load, rank = np.empty(slots, np.uint32), np.empty(n, np.int64), np.empty(n, np.int32)
    queue, remaining = np.empty(n + n_edges + 1, np.uint32), np.empty(_MOST_SIBLINGS + 1, np.uint32)
    left, untested, steps = _peel(
        _Work(g, new_relations(g), pairs, table, load, queue, remaining), rank
    )
    return rank, marks if left else orient(pairs, marks, rank), left, untested, steps


@routine
def _peel(work: _Work, rank: Array) -> tuple[int, bool, int]:
    g, load, queue = work.g, work.load, work.queue
    n = left = vertex_count(g)
    head = tail = tests = passes = 0
    has_table = skipped = False
    for v in range(n):
        rank[v] = NONE
        tail = _offer(work, v, len(children(g, v)) * _BLOCKED + len(siblings(g, v)), tail)
    while head < tail:
        if n > CACHED_VERTICES:
            look_ahead(g, part(queue, head, tail), load, PARENTS, CHILDREN)
            if has_table and len(work.table) > _CACHED_SLOTS and head + _AHEAD < tail:
                _fetch_slots(work, queue[unsigned(head + _AHEAD)])
        v, head = queue[unsigned(head)], head + 1
        if load[v] > _BLOCKED:
            load[v] -= _BLOCKED
            if len(parents(g, v)) > _MOST_PARENTS:
                skipped = True
                continue
            remaining = part(work.remaining, 0, _list_siblings(work, v))
            passed, more = _test(work, parents(g, v), remaining, has_table)
            tests += more
            if not passed:
                continue
            for u in remaining:
                tail = _offer(work, u, signed(load[u]) - 1, tail)
            passes += more
            if not has_table and passes * _EDGES_PER_TEST > len(work.pairs) and len(work.table):
                has_table = _fill(work.table, work.pairs)
        left -= 1
        rank[v], load[v] = left, NONE
        for u in parents(g, v):
            tail = _offer(work, u, signed(load[u]) - _BLOCKED, tail)
    return (
        left,
        left > 0 and (skipped or _any_between(load, _MOST_SIBLINGS, _BLOCKED)),
        head + tests,
    )


@loop
def _offer(work: _Work, v: int, load: int, tail: int) -> int:
    """Give v this load, and queue it if it can be tested. Returns the queue's new end."""
    ready = load <= _MOST_SIBLINGS
    work.queue[unsigned(tail)], work.load[v] = v, load + ready * _BLOCKED
    return tail + ready


@loop
def _any_between(values: Array, low: int, high: int) -> bool:
    found = False
    for i in range(len(values)):
        found |= (low < values[i]) & (values[i] < high)
    return found


@loop
def _list_siblings(work: _Work, v: int) -> int:
    count = 0
    for u in siblings(work.g, v):
        work.remaining[unsigned(count)] = u
        count += work.load[u] != NONE
    return count


@loop
def _test(
    work: _Work, its_parents: Array, its_siblings: Array, has_table: bool
) -> tuple[bool, int]:
    """Whether each sibling is adjacent to all the other neighbours, and the tests made."""
    tests = 0
    for i, u in enumerate(its_siblings):
        for x in part(its_siblings, 0, i):
            tests += 1
            if not _adjacent(work, x, u, has_table):
                return False, tests
        for x in its_parents:
            tests += 1
            if not _adjacent(work, min(x, u), max(x, u), has_table):
                return False, tests
    return True, tests


@loop
def _fetch_slots(work: _Work, v: int) -> None:
    """Start to load what the test of v will read."""
    if work.load[v] > _BLOCKED and len(parents(work.g, v)) <= _MOST_PARENTS:
        remaining = part(work.remaining, 0, _list_siblings(work, v))
        for i, u in enumerate(remaining):
            for x in part(remaining, 0, i):
                prefetch(work.table, _slot(work.table, x, u))
            for x in parents(work.g, v):
                prefetch(work.table, _slot(work.table, min(x, u), max(x, u)))


@loop
def _adjacent(work: _Work, low: int, high: int, has_table: bool) -> bool:
    if has_table:
        entry = work.table[_slot(work.table, low, high)]
        if entry >> 1 == low + 1:
            return True
        if entry & 1 == 0:
            return False
    return are_adjacent(work.relations, work.g, low, high)


@routine
def _fill(table: Array, pairs: Array) -> bool:
    """An edge overwrites what is in its slot, which is faster than a search for a free one."""
    table[:] = 0
    for e in range(len(pairs)):
        slot = _slot(table, pairs[e, 0], pairs[e, 1])
        table[slot] = (pairs[e, 0] + 1) << 1 | (table[slot] != 0)
    return True


@loop
def _slot(table: Array, low: int, high: int) -> int:
    """The table has a slot for each vertex at least, so the slot and `low` determine `high`."""
    return unsigned((signed(low) * 0x9E3779B1 >> 8) + high & len(table) - 1)
