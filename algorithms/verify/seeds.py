"""Linear searches for a small set of vertices that has no extension, where a witness can start.

They look among the *stuck* vertices, which remain when no potential sink does. Each of those has a
*reason* to be none: a child, or a sibling and another neighbour that are not adjacent. A set that
holds a reason for each of its vertices has no potential sink either, and so no extension.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, routine, signed, unsigned
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    children,
    degree,
    parents,
    siblings,
    slot_count,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import Relations, are_adjacent, new_relations

SMALL = 64
_SMALLEST = 4  # no search goes on after a set of this size
# A search from many starts reads each list about this often at most, and a small graph's more.
_READS, _FREE_READS = 4, 10_000
_TESTS_PER_NEIGHBOUR = 4  # after which a vertex that has a child takes that for its reason
_LAST = 16  # so many vertices of a set that grew too large may still be starts


class _Growth(NamedTuple):
    g: Adjacency
    relations: Relations
    stuck: Array
    members: Array  # of the set, in the order of joining
    is_member: Array
    near: Array  # scratch, for the neighbours of one vertex


@kernel
def starts(g: Adjacency, stuck: Array) -> tuple[Array, Array]:
    """The stuck vertices that have a sibling: those without a stuck child, and the others."""
    n = vertex_count(g)
    found, front, back = np.empty(n, np.uint32), 0, n
    for v in range(n):
        if stuck[v] and len(siblings(g, v)):
            if _any_stuck(stuck, children(g, v)):
                back -= 1
                found[back] = v
            else:
                found[front], front = v, front + 1
    return found[:front], found[back:]


@kernel
def grow_set(g: Adjacency, stuck: Array, origins: Array, limit: int) -> Array:
    """The smallest set of at most `limit` vertices that grows from one of `origins`.

    A set grows by the reasons of its members. The result is empty if each grows too large.
    """
    n = vertex_count(g)
    members, near = np.empty(n, np.uint32), np.empty(n, np.uint32)
    growth = _Growth(g, new_relations(g), stuck, members, np.zeros(n, np.bool_), near)
    passed, best = np.zeros(n, np.bool_), members[:0].copy()
    budget = _READS * (n + slot_count(g)) + _FREE_READS
    for start in origins:
        if passed[start]:
            continue
        size, reads = _grow(growth, start, limit)
        for i, v in enumerate(members[:size]):
            growth.is_member[v] = False
            passed[v] |= i < size - _LAST
        if size <= limit:
            best, limit = members[:size].copy(), size - 1
        budget -= reads
        if limit < _SMALLEST or budget < 0:
            break
    return best


@kernel
def short_cycle(g: Adjacency, stuck: Array) -> Array:
    """The shortest `SMALL` directed cycle that one arc closes in a breadth-first tree.

    The tree enters a cycle at one vertex and then runs along it, unless it has a shorter way to
    another. The result is empty if there is none.
    """
    n = vertex_count(g)
    depth, above = np.full(n, NONE, np.int32), np.empty(n, np.uint32)
    queue, head, tail = np.empty(n, np.uint32), 0, 0
    length, last = SMALL + 1, NONE
    for root in range(n):
        if stuck[root] and depth[root] == NONE:
            depth[root], above[root], queue[tail], tail = 0, root, root, tail + 1
        while head < tail and length > _SMALLEST:
            v, head = queue[head], head + 1
            for u in children(g, v):
                if not stuck[u]:
                    continue
                levels = depth[v] - depth[u]
                if depth[u] == NONE:
                    depth[u], above[u], queue[tail], tail = depth[v] + 1, v, u, tail + 1
                elif 0 < levels < length - 1 and _ancestor(above, v, levels) == u:
                    length, last = levels + 1, signed(v)
    cycle = np.empty(0 if last == NONE else length, np.uint32)
    for i in range(len(cycle)):
        cycle[i] = _ancestor(above, last, i)
    return cycle


@loop
def _any_stuck(stuck: Array, vertices: Array) -> bool:
    found = False
    for v in vertices:
        found |= stuck[v]
    return found


@loop
def _ancestor(above: Array, v: int, levels: int) -> int:
    at = unsigned(v)
    for _ in range(levels):
        at = above[at]
    return at


@routine
def _grow(growth: _Growth, start: int, limit: int) -> tuple[int, int]:
    """The size of the set, which is complete unless it is past the limit, and the entries read."""
    size, done, reads = _join(growth, start, 0), 0, 0
    while done < size <= limit:
        v, done = growth.members[done], done + 1
        first, second = _reason(growth, v)
        size = _join(growth, second, _join(growth, first, size))
        reads += 1 + degree(growth.g, v)
    return size, reads


@loop
def _join(growth: _Growth, v: int, size: int) -> int:
    if growth.is_member[v]:
        return size
    growth.members[size], growth.is_member[v] = v, True
    return size + 1


@routine
def _reason(growth: _Growth, v: int) -> tuple[int, int]:
    """A child twice, or two neighbours that are not adjacent, chosen to keep the set small.

    Members are best. Next come parents, whose own reason is v.
    """
    g, near, child = growth.g, growth.near, NONE
    for u in children(g, v):
        if growth.is_member[u]:
            return signed(u), signed(u)
        if growth.stuck[u]:
            child = signed(u)
    first_parent = count = _list_siblings(growth, v, True, 0)
    for u in parents(g, v):
        near[count], count = u, count + 1
    after_parents, count, tests = count, _list_siblings(growth, v, False, count), 0
    for i in range(count):
        if first_parent <= i < after_parents:
            continue
        for x in part(near, 0, max(i, after_parents)):
            if x != near[i] and not are_adjacent(growth.relations, g, near[i], x):
                return signed(near[i]), signed(x)
        tests += max(i, after_parents)
        if child != NONE and tests > _TESTS_PER_NEIGHBOUR * count:
            break
    return child, child


@loop
def _list_siblings(growth: _Growth, v: int, members: bool, count: int) -> int:
    """Append to `near` the stuck siblings that are members, or else those that are none."""
    for u in siblings(growth.g, v):
        if growth.stuck[u] and growth.is_member[u] == members:
            growth.near[count], count = u, count + 1
    return count
