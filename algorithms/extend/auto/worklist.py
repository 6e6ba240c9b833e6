"""The worklist behind `auto`: Dor and Tarsi's elimination, without testing anything twice.

A childless vertex v is a potential sink when each sibling u *covers* it: N[v] ⊆ N[u]. Vertices
only leave, so a sibling that covers v once does so for good. `docs/algorithms.md` has the bound.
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
    trailing_zeros,
    unsigned,
    view,
)
from pdagbench.algorithms.extend.auto.bit_rows import (
    BitRows,
    choose,
    count_chosen_neighbours,
    forget,
    has_row,
    new_rows,
)
from pdagbench.algorithms.graph.layout import (
    CHILDREN,
    NONE,
    PARENTS,
    Adjacency,
    Array,
    Records,
    children,
    degree,
    fetch_lists,
    list_start,
    look_ahead,
    neighbours,
    parents,
    parents_and_siblings,
    slot_count,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import (
    Relations,
    are_adjacent,
    count_leading_neighbours,
    new_relations,
    row,
)

# One record for each vertex, so that a visit to a neighbour touches one cache line.
_VERTEX = np.dtype(
    [
        ("degree", np.int32),  # its parents, which outlast it, and its remaining siblings
        ("children", np.int32),  # remaining; NONE once the vertex is removed
        ("queued", np.int32),
        ("listed", np.int32),  # the length of its list in `lists`; 0 until it has one
        ("cursor", np.int32),  # all its siblings below this vertex cover it
        ("proof", np.int32),  # 2s if adjacent to the reference sink s; 2s + 1 if it covers s
    ]
)
# Childless vertices wait in one ring for each bit length of their degree.
_RING = np.dtype([(field, np.uint32) for field in ("begin", "end", "head", "tail")])
_SMALL = 3  # a test with no more neighbours than this is too cheap to learn from
_RINGS = 32
_NO_PROOF = -4  # belongs to no reference, not even to NONE
# The costs, in entries of a list scanned, of a look-up in a row of `relations` and of starting one.
_LOOK_UP, _FIRST_LOOK_UP = 4, 16
_MANY_DOUBTS = 8  # pairs to test for each neighbour, from which rows of bits are faster
# How far ahead in a ring each stage of `_look_ahead` works, and the degrees at which it gives up.
_FAR, _MIDWAY, _NEAR, _NEXT, _HUB = 24, 14, 6, 3, 64


class _Work(NamedTuple):
    g: Adjacency
    relations: Relations
    bits: BitRows
    state: Records
    lists: Array  # each vertex's parents and siblings, without those that it has found removed
    rings: Records
    queue: Array  # the rings' contents
    seen: Array  # v at each remaining neighbour of the vertex v under test
    fresh: Array  # those of them that are not adjacent to the reference


@kernel
def peel(g: Adjacency, rank: Array) -> tuple[int, int]:
    """Remove potential sinks, and rank them downwards, from the vertices whose rank is NONE.

    Returns how many vertices remain, and the steps.
    """
    n, rings, size = vertex_count(g), np.empty(_RINGS, _RING), 0
    for bits in range(_RINGS):  # only so many vertices can have so high a degree
        rings[bits].begin = rings[bits].head = rings[bits].tail = size
        size = rings[bits].end = size + 1 + (min(n, slot_count(g) >> bits) if bits else n)
    state, lists = np.empty(n, _VERTEX), np.empty(slot_count(g), np.uint32)
    queue, seen, fresh = (
        np.empty(size, np.uint32),
        np.full(n, NONE, np.int32),
        np.empty(n, np.uint32),
    )
    return _peel(
        _Work(g, new_relations(g), new_rows(g), state, lists, rings, queue, seen, fresh), rank
    )


@routine
def _peel(work: _Work, rank: Array) -> tuple[int, int]:
    g, state, occupied = work.g, work.state, 0
    left = _start(g, rank, state)
    for v in range(len(state)):
        if state[v].children == 0:
            occupied |= _push(work, v)
    steps, reference, following = 0, NONE, NONE
    while left and (occupied or following != NONE):
        if following != NONE:
            v, following = unsigned(following), NONE
        else:
            bits = trailing_zeros(occupied)  # low degrees first
            v = _pop(work, bits)
            occupied ^= (work.rings[bits].head == work.rings[bits].tail) << bits
            if state[v].children == NONE:
                continue
        steps += 1
        others = parents(g, v)
        n_parents = len(others)
        if state[v].degree > n_parents:
            others = _remaining(work, v)
            if len(others) > 1:
                passed, tests = _test(work, v, others, n_parents, reference)
                steps += tests
                if not passed:
                    continue
        left -= 1
        rank[v], state[v].children = left, NONE
        for u in part(others, 0, n_parents):
            state[u].children -= 1
            if state[u].children == 0:
                occupied |= _push(work, u)
        for u in part(others, n_parents, len(others)):
            state[u].degree -= 1
            if state[u].children | state[u].queued == 0:
                occupied |= _push(work, u)
        if len(others) > max(n_parents, _SMALL):
            reference, following = v, _heir(state, others)
    return left, steps


@loop
def _start(g: Adjacency, rank: Array, state: Records) -> int:
    left = len(rank)
    for v in range(len(rank)):
        at = state[v]
        at.degree, at.children = len(parents_and_siblings(g, v)), len(children(g, v))
        at.queued, at.listed, at.cursor, at.proof = 0, 0, 0, _NO_PROOF
    for v in range(len(rank)):
        if rank[v] != NONE:
            left -= 1
            state[v].children = NONE
            for i, u in enumerate(parents_and_siblings(g, v)):
                if rank[u] == NONE:
                    state[u].children -= i < len(parents(g, v))
                    state[u].degree -= i >= len(parents(g, v))
    return left


@loop
def _push(work: _Work, v: int) -> int:
    """Queue v, and return the bit of its ring."""
    bits = unsigned(63 - leading_zeros(signed(work.state[v].degree) | 1))
    ring = work.rings[bits]
    work.queue[ring.tail], work.state[v].queued = v, True
    ring.tail = ring.tail + 1 if ring.tail + 1 < ring.end else ring.begin
    return 1 << int(bits)


@loop
def _pop(work: _Work, bits: int) -> int:
    ring = work.rings[unsigned(bits)]
    v: int = work.queue[ring.head]
    ring.head = ring.head + 1 if ring.head + 1 < ring.end else ring.begin
    work.state[v].queued = False
    if len(work.state) > CACHED_VERTICES:
        _look_ahead(
            work, part(work.queue, ring.head, ring.end if ring.tail < ring.head else ring.tail)
        )
    return v


@loop
def _look_ahead(work: _Work, coming: Array) -> None:
    """Start to load what the next vertices will need. A hub may come often, so not for one."""
    if len(coming) > _FAR and degree(work.g, coming[_NEAR]) + degree(work.g, coming[_NEXT]) < _HUB:
        look_ahead(work.g, coming, work.state, PARENTS, CHILDREN)
        prefetch(work.lists, list_start(work.g, coming[_MIDWAY]))
        fetch_lists(work.g, parents_and_siblings(work.g, coming[_NEXT]), work.state)


@loop
def _heir(state: Records, others: Array) -> int:
    """The neighbour of a removed vertex to try at once, while the proof is still of use.

    That is the childless one of lowest degree, unless a failure would cost more than the removal.
    """
    heir, lowest = NONE, 2 * len(others) + 1
    for u in others:
        if (state[u].children == 0) & (state[u].degree < lowest):
            heir, lowest = u, state[u].degree
    return heir


@view
def _remaining(work: _Work, v: int) -> Array:
    """The parents of v and then its remaining siblings. A removed one is passed over only once."""
    g, state, lists = work.g, work.state, work.lists
    begin, listed = list_start(g, v), state[v].listed
    source = part(lists, begin, begin + listed) if listed else parents_and_siblings(g, v)
    end = begin
    for u in source:
        lists[unsigned(end)] = u
        end += state[u].children != NONE
    state[v].listed = end - begin
    return part(lists, begin, end)


@loop
def _test(work: _Work, v: int, others: Array, n_parents: int, reference: int) -> tuple[bool, int]:
    """Whether all siblings cover v, and the adjacency tests made. If so, v leaves its proof."""
    state, seen, its_siblings = work.state, work.seen, part(others, n_parents, len(others))
    for u in its_siblings:
        if state[u].degree + state[u].children < len(others):
            return False, 0
    # A sibling that covers the reference need only be tested against v's fresh neighbours.
    n_fresh = tests = 0
    if len(others) <= _SMALL:
        for i in range(max(n_parents, 1), len(others)):
            for x in part(others, 0, i):
                tests += 1
                if not are_adjacent(work.relations, work.g, others[i], x):
                    return False, tests
        return True, tests
    for x in others:
        seen[x], work.fresh[unsigned(n_fresh)] = v, x
        n_fresh += state[x].proof >> 1 != reference
    fresh = part(work.fresh, 0, n_fresh)
    doubts = 0
    if len(its_siblings) > _MANY_DOUBTS:
        for u in its_siblings:
            doubts += n_fresh if state[u].proof == 2 * reference + 1 else len(others)
    by_words, covers = doubts > _MANY_DOUBTS * len(others), True
    if by_words:
        choose(work.bits, work.g, others)
    for u in its_siblings:
        doubtful = fresh if state[u].proof == 2 * reference + 1 else others
        if u < state[v].cursor or len(doubtful) == 0:
            continue
        tests += len(doubtful)
        if by_words and has_row(work.bits, u, _LOOK_UP * len(doubtful)):
            covers = count_chosen_neighbours(work.bits, u) == len(others) - 1
        elif degree(work.g, u) <= _LOOK_UP * len(doubtful) + _FIRST_LOOK_UP:
            shared = 0
            for x in neighbours(work.g, u):
                shared += seen[x] == v
            covers = shared == len(others) - 1
        else:
            covers = _adjacent_to_all(work.relations, work.g, u, doubtful)
        if not covers:
            state[v].cursor = u
            break
    if by_words:
        forget(work.bits, others)
    if not covers:
        for x in others:  # some will be gone by the next test
            seen[x] = NONE
        return False, tests

    for i, x in enumerate(others):
        inherits = (n_fresh == 0) & (state[x].proof & 1)
        state[x].proof = 2 * v + ((i >= n_parents) | inherits)
    return True, tests


@routine
def _adjacent_to_all(relations: Relations, g: Adjacency, u: int, vertices: Array) -> bool:
    """Whether each of the vertices is u or is adjacent to u."""
    of_u = row(relations, g, u)
    i = count_leading_neighbours(of_u, vertices)
    if i < len(vertices) and vertices[i] == u:
        i += 1 + count_leading_neighbours(of_u, part(vertices, i + 1, len(vertices)))
    return i == len(vertices)
