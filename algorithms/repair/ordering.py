"""Vertex orders with few faults, found without proof. An order directs each edge to its later end.

`g` is the input, and `must` has the arcs that the knowledge fixes, which form no cycle.
"""

import heapq
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, routine, signed
from pdagbench.algorithms.graph.layout import (
    Adjacency,
    Array,
    children,
    degree,
    neighbours,
    parents,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import (
    CHILD,
    PARENT,
    STRANGER,
    Relations,
    new_relations,
    relation,
    row,
)

_UNPLACED = -1.0
# `sift` stops after this many adjacency tests, a few seconds' worth, or rounds that gain nothing.
_TESTS, _IDLE_ROUNDS = 150_000_000, 20


class _Order(NamedTuple):
    g: Adjacency
    relations: Relations
    place: Array  # floats, so that there is room between any two
    earlier: Array  # the number of each vertex's neighbours that come before it
    given: Array  # the number of those that are its parents in the input


@kernel
def cheapest_last(g: Adjacency, must: Adjacency, region: Array, loyal: bool) -> tuple[Array, Array]:
    """Fill the order from the back, highest region first, with the vertex that costs least there.

    A `loyal` order reverses an arc only where each vertex has a child, and then takes the vertex
    with the most parents for its children, as Eades, Lin and Smyth (1993) do.
    Returns the ranks, and the faults that each vertex has cost.
    """
    n, order = vertex_count(g), _new_order(g)
    cost, blocked = np.empty(n, np.int64), np.empty(n, np.int32)
    waiting = np.empty(n, np.int64)  # each vertex's children that are not placed
    heap = [(0, 0, 0)][:0]  # not a comprehension, with which Numba drops the stores to `order`
    for v in range(n):
        d, p, twice_shielded = degree(g, v), len(parents(g, v)), 0
        for w in neighbours(g, v):
            twice_shielded += _shielded(order, v, signed(w), 0.0)[0]
        order.earlier[v], order.given[v], blocked[v] = d, p, len(children(must, v))
        waiting[v] = len(children(g, v))
        cost[v] = (d * (d - 1) - p * (p - 1) - twice_shielded) // 2 + waiting[v]
        if blocked[v] == 0:
            key = _key(cost[v], waiting[v] * loyal, p)
            heapq.heappush(heap, (-signed(region[v]), key, v))
    left = n
    while left:
        w = heapq.heappop(heap)[2]
        if order.place[w] != _UNPLACED:  # by another of its entries
            continue
        left -= 1
        order.place[w] = left
        for x in parents(must, w):
            blocked[x] -= 1
        for x in neighbours(g, w):
            v = signed(x)
            if order.place[v] == _UNPLACED:
                kind = relation(row(order.relations, g, v), w)
                order.earlier[v] -= 1
                order.given[v] -= kind == PARENT
                waiting[v] -= kind == CHILD
                cost[v] -= _price(kind, order.earlier[v], order.given[v])
                cost[v] += _shielded(order, v, w, 0.0)[0]
                if blocked[v] == 0:
                    key = _key(cost[v], waiting[v] * loyal, order.given[v])
                    heapq.heappush(heap, (-signed(region[v]), key, v))
    return order.place.astype(np.int32), cost


@kernel
def sift(g: Adjacency, must: Adjacency, rank: Array, most: int) -> tuple[Array, int]:
    """Move each vertex in turn to its best place, to save up to `most` faults.

    Returns the new ranks and the faults saved.
    """
    n, order, tests_in_a_round = vertex_count(g), _new_order(g), 0
    rank = rank.copy()
    for v in range(n):
        for i, w in enumerate(neighbours(g, v)):
            order.earlier[v] += rank[w] < rank[v]
            order.given[v] += rank[w] < rank[v] and i < len(parents(g, v))
            tests_in_a_round += min(degree(g, v), degree(g, signed(w))) + 8
    saved = idle = 0
    for turn in range(_TESTS // tests_in_a_round):
        before = saved
        for v in range(n):
            order.place[v] = rank[v]
        for v in range(n):
            saved += _move(order, must, v, turn)
        for i, v in enumerate(np.argsort(order.place, kind="mergesort")):
            rank[v] = i
        idle = idle + 1 if saved == before else 0
        if saved == most or idle == _IDLE_ROUNDS:
            break
    return rank, saved


@kernel
def count_triangles(g: Adjacency) -> int:
    """Of a graph without arcs."""
    order, corners = _new_order(g), 0
    for v in range(vertex_count(g)):
        for w in neighbours(g, v):
            corners += _shielded(order, v, signed(w), 0.0)[0]
    return corners // 6


@kernel
def _new_order(g: Adjacency) -> _Order:
    n = vertex_count(g)
    place, earlier, given = np.full(n, _UNPLACED), np.zeros(n, np.int32), np.zeros(n, np.int32)
    return _Order(g, new_relations(g), place, earlier, given)


@kernel
def _move(order: _Order, must: Adjacency, v: int, turn: int) -> int:
    """Put v into the cheapest gap between its neighbours, and return the faults saved."""
    g, place, earlier, given = order.g, order.place, order.earlier, order.given
    near = neighbours(g, v)
    near = near[np.argsort(place[near], kind="mergesort")]
    lowest, highest, of_v = -np.inf, np.inf, row(order.relations, g, v)
    for x in parents(must, v):
        lowest = max(lowest, place[x])
    for x in children(must, v):
        highest = min(highest, place[x])
    # Start v before all its neighbours, and take it past one after another.
    cost = cost_now = passed_given = 0
    best, best_place = (1 << 62, 0), place[v]
    for i in range(len(near) + 1):
        below = place[near[i - 1]] if i else min(place[v], place[near[0]] if len(near) else 0.0) - 1
        above = place[near[i]] if i < len(near) else below + 2
        middle = place[v] if i == earlier[v] else (below + above) / 2
        cost_now = cost if i == earlier[v] else cost_now
        # Ties go by a hash, so that the order wanders among equally good ones.
        offer = cost, ((v * 31 + i * 17 + turn * 7) % 1009 * (turn + i + v + 1)) % 1013
        if max(below, lowest) < middle < min(above, highest) and offer < best:
            best, best_place = offer, middle
        if i < len(near):
            w = signed(near[i])
            kind, is_after = relation(of_v, w), place[v] < place[w]
            at_v, at_w = _shielded(order, v, w, place[w])
            others_given = given[w] - (is_after and kind == CHILD)
            cost += _price(kind, i, passed_given) - at_v
            cost -= _price(PARENT + CHILD - kind, earlier[w] - is_after, others_given) - at_w
            passed_given += kind == PARENT
    if best[0] > cost_now:
        return 0
    for x in near:
        passes = signed(place[x] < best_place) - signed(place[x] < place[v])
        kind = relation(of_v, x)
        earlier[v] += passes
        earlier[x] -= passes
        given[v] += passes * (kind == PARENT)
        given[x] -= passes * (kind == CHILD)
    place[v] = best_place
    return cost_now - best[0]


@loop
def _key(cost: int, n_children: int, n_parents: int) -> int:
    return (1 << 60) + n_children - n_parents if n_children else cost


@loop
def _price(kind: int, others: int, others_given: int) -> int:
    """The faults of an arc from a neighbour of this kind, if no other tail is adjacent to it."""
    return others - (kind == PARENT) * others_given + (kind == CHILD)


@routine
def _shielded(order: _Order, v: int, w: int, limit: float) -> tuple[int, int]:
    """What `_price` counts too much, for w → v and for v → w, of the vertices before `limit`."""
    g = order.g
    of_v, of_w = row(order.relations, g, v), row(order.relations, g, w)
    w_to_v, at_v, at_w = relation(of_v, w), 0, 0
    short, of_long = (v, of_w) if degree(g, v) <= degree(g, w) else (w, of_v)
    for x in neighbours(g, short):
        if order.place[x] < limit and relation(of_long, x) != STRANGER:
            at_v += w_to_v != PARENT or relation(of_v, x) != PARENT
            at_w += w_to_v != CHILD or relation(of_w, x) != PARENT
    return at_v, at_w
