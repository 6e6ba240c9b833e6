"""The worklist behind `auto`: Dor and Tarsi's elimination, without testing anything twice.

A childless vertex v is a potential sink when each sibling u *covers* it: N[v] ⊆ N[u]. Vertices
only leave, so a sibling that covers v once does so for good. `docs/algorithms.md` has the bound.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from pdagbench.algorithms.jit import kernel, loop, part, routine, view
from pdagbench.algorithms.layout import (
    NONE,
    Adjacency,
    Array,
    children,
    degree,
    neighbours,
    parents,
    parents_and_siblings,
    vertex_count,
)
from pdagbench.algorithms.relations import Relations, count_leading_neighbours, new_relations, row

# One record for each vertex, so that a visit to a neighbour touches one cache line.
_VERTEX = np.dtype(
    [
        ("degree", np.int32),  # among the remaining vertices
        ("children", np.int32),  # remaining; NONE once the vertex is removed
        ("next", np.int32),  # in its stack, or _UNQUEUED
        ("listed", np.int32),  # the length of its list in `lists`; 0 until it has one
        ("cursor", np.int32),  # all its siblings below this vertex cover it
        ("proof", np.int32),  # 2s if adjacent to the reference sink s; 2s + 1 if it covers s
    ]
)
_UNQUEUED = -2
_SMALL = 3  # a test with no more neighbours than this is too cheap to learn from


class Prober(NamedTuple):
    """What `covers` works with."""

    g: Adjacency
    relations: Relations
    seen: Array  # v at each remaining neighbour of the vertex v under test


@kernel
def new_prober(g: Adjacency) -> Prober:
    return Prober(g, new_relations(g), np.full(vertex_count(g), NONE, np.int32))


@loop
def count_seen(prober: Prober, v: int, vertices: Array) -> int:
    count = 0
    for x in vertices:
        count += prober.seen[x] == v
    return count


@loop
def scan_is_cheaper(length: int, look_ups: int) -> bool:
    """Whether to pass over a list of this length rather than make so many adjacency tests."""
    return length <= 4 * look_ups + 16


@routine
def adjacent_to_all(prober: Prober, u: int, vertices: Array) -> bool:
    """Whether each of the vertices is u or is adjacent to u."""
    of_u = row(prober.relations, prober.g, u)
    i = count_leading_neighbours(of_u, vertices)
    if i < len(vertices) and vertices[i] == u:
        i += 1 + count_leading_neighbours(of_u, vertices[i + 1 :])
    return i == len(vertices)


@kernel
def peel(g: Adjacency, rank: Array, patient: bool) -> tuple[int, bool, int]:
    """Remove potential sinks, and rank them downwards, from the vertices whose rank is NONE.

    Unless `patient`, gives up when the tests cost much more than the removals. Returns how many
    vertices remain, whether it gave up, and the steps.
    """
    n = vertex_count(g)
    state, lists = np.empty(n, _VERTEX), np.empty(len(g[1]), np.uint32)
    left = _start(g, rank, state)
    stacks, fresh = np.full(32, NONE, np.int32), np.empty(n, np.uint32)
    return _peel(new_prober(g), rank, state, lists, stacks, fresh, left, patient)


@routine
def _start(g: Adjacency, rank: Array, state: Array) -> int:
    left = len(rank)
    for v in range(len(rank)):
        at = state[v]
        at.degree, at.children, at.next = degree(g, v), len(children(g, v)), _UNQUEUED
        at.listed, at.cursor, at.proof = 0, 0, -4
    for v in range(len(rank)):
        if rank[v] != NONE:
            left -= 1
            state[v].children = NONE
            for i, u in enumerate(parents_and_siblings(g, v)):
                if rank[u] == NONE:
                    state[u].degree -= 1
                    state[u].children -= i < len(parents(g, v))
    return left


@routine
def _peel(
    prober: Prober,
    rank: Array,
    state: Array,
    lists: Array,
    stacks: Array,
    fresh: Array,
    left: int,
    patient: bool,
) -> tuple[int, bool, int]:
    g, occupied = prober.g, 0
    for v in range(len(state)):
        if state[v].children == 0:
            occupied |= _push(state, stacks, v)
    steps, allowance, reference, v = 0, len(lists) // 8 + 1024, NONE, NONE
    while left:
        if v == NONE:
            if occupied == 0:
                break
            size = trailing_zeros(occupied)  # low degrees first
            v = stacks[size]
            stacks[size], state[v].next = state[v].next, _UNQUEUED
            occupied ^= (stacks[size] == NONE) << size
            if state[v].children == NONE:
                v = NONE
                continue
        steps += 1
        others = parents(g, v)
        n_parents = len(others)
        if state[v].degree > n_parents:
            others = _remaining(g, state, lists, v)
            if len(others) > 1:
                passed, tests = _test(prober, state, v, others, n_parents, reference, fresh)
                steps += tests
                if steps > allowance and not patient:
                    return left, True, steps
                if not passed:
                    v = NONE
                    continue
                if len(others) > _SMALL:
                    reference = v
        left -= 1
        rank[v], state[v].children = left, NONE
        allowance += 2 * len(others) + 8
        # Go on with the neighbour of lowest degree, unless a failure there would cost more than
        # this removal did.
        v, lowest = NONE, 2 * len(others) + 1
        for i, u in enumerate(others):
            at = state[u]
            at.degree -= 1
            at.children -= i < n_parents
            if at.children == 0:
                if at.next == _UNQUEUED:
                    occupied |= _push(state, stacks, u)
                if at.degree < lowest:
                    v, lowest = u, at.degree
    return left, False, steps


@loop
def _push(state: Array, stacks: Array, v: int) -> int:
    """Put v on the stack for degrees of its bit length. Returns that stack's bit."""
    size = 63 - leading_zeros(np.int64(state[v].degree) | 1)
    state[v].next, stacks[size] = stacks[size], v
    return 1 << size  # type: ignore[no-any-return]


@view
def _remaining(g: Adjacency, state: Array, lists: Array, v: int) -> Array:
    """The parents of v and then its remaining siblings. A removed one is passed over only once."""
    begin, listed = g[0][3 * v], state[v].listed
    source = part(lists, begin, begin + listed) if listed else parents_and_siblings(g, v)
    end = begin
    for u in source:
        lists[np.uint32(end)] = u
        end += state[u].children != NONE
    state[v].listed = end - begin
    return part(lists, begin, end)


@loop
def _test(
    prober: Prober,
    state: Array,
    v: int,
    others: Array,
    n_parents: int,
    reference: int,
    fresh: Array,
) -> tuple[bool, int]:
    """Whether all siblings cover v, and the adjacency tests made. If so, v leaves its proof."""
    for u in others[n_parents:]:
        if state[u].degree < len(others):
            return False, 0
    # A sibling that covers the reference need only be tested against v's `fresh` neighbours.
    n_fresh = tests = 0
    for x in others:
        prober.seen[x], fresh[np.uint32(n_fresh)] = v, x
        n_fresh += state[x].proof >> 1 != reference
    for u in others[n_parents:]:
        if u < state[v].cursor:
            continue
        doubtful = fresh[:n_fresh] if state[u].proof == 2 * reference + 1 else others
        if len(doubtful) == 0:
            continue
        tests += len(doubtful)
        if scan_is_cheaper(degree(prober.g, u), len(doubtful)):
            covers = count_seen(prober, v, neighbours(prober.g, u)) == len(others) - 1
        else:
            covers = adjacent_to_all(prober, u, doubtful)
        if not covers:
            state[v].cursor = u
            for x in others:  # some will be gone by the next test
                prober.seen[x] = NONE
            return False, tests
    if len(others) > _SMALL:
        for i, x in enumerate(others):
            inherits = (n_fresh == 0) & (state[x].proof & 1)
            state[x].proof = 2 * v + ((i >= n_parents) | inherits)
    return True, tests
