"""The algorithm of Wienöbst, Bannach and Liśkiewicz (2021), which counts triangles.

At each vertex, α counts the adjacent pairs of siblings and β the adjacent pairs of a sibling and
a parent. Full counts and no child make a potential sink (Fact 2.3).
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, signed, unsigned
from pdagbench.algorithms.extend.degree_order import demote, sort_by_degree
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    FORWARD,
    NONE,
    UNDIRECTED,
    Adjacency,
    Array,
    Ranking,
    children,
    list_start,
    neighbours,
    parents,
    siblings,
    slot_count,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import (
    CHILD,
    PARENT,
    SIBLING,
    STRANGER,
    Relations,
    add_empty_row,
    inverse,
    made_row,
    new_relations,
    relate,
    relation,
)


class _Structure(NamedTuple):
    g: Adjacency
    relations: Relations  # of the edges inserted so far
    inserted: Array  # each vertex's inserted neighbours, as (neighbour << 2 | relation)
    degrees: Array  # [v, relation], and their sum at [v, 0]
    alpha: Array
    beta: Array


class _Sinks(NamedTuple):
    """The list L."""

    stack: Array
    listed: Array  # whether each vertex is in it, or has been


@kernel
def wbl(g: Adjacency, pairs: Array, marks: Array) -> Ranking:
    """Listing 2.3: insert the edges in the order given, then remove potential sinks. O(Δm)."""
    n, steps = vertex_count(g), 0
    inserted, degrees = np.empty(slot_count(g), np.uint32), np.zeros((n, 4), np.int32)
    alpha, beta = np.zeros(n, np.int64), np.zeros(n, np.int64)
    temp = _Structure(g, new_relations(g), inserted, degrees, alpha, beta)
    for v in range(n):
        add_empty_row(temp.relations, g, v)
    for e in range(len(pairs)):
        kind = CHILD if marks[e] == FORWARD else PARENT if marks[e] == BACKWARD else SIBLING
        steps += _insert(temp, pairs[e, 0], pairs[e, 1], kind)

    sinks, vertices = (
        _Sinks(np.empty(n, np.uint32), np.zeros(n, np.bool_)),
        np.arange(n, dtype=np.uint32),
    )
    count, steps = _add_potential_sinks(temp, vertices, sinks, 0), steps + n
    rank, left = np.full(n, NONE, np.int32), n
    while count:
        count, left = count - 1, left - 1
        sink = sinks.stack[count]
        rank[sink] = left  # below all that went before, so its edges point towards it
        n_neighbours, tests = _remove(temp, sink, rank, vertices)
        count = _add_potential_sinks(temp, part(vertices, 0, n_neighbours), sinks, count)
        steps += tests + n_neighbours
    return rank, left == 0, steps


@kernel
def wbl_degeneracy(g: Adjacency) -> Ranking:
    """Listing 2.4: insert each vertex's edges to its predecessors in a degeneracy order. O(dm)."""
    n, m = vertex_count(g), slot_count(g) // 2
    by_degree = sort_by_degree(g, np.arange(n, dtype=np.uint32))
    pairs, marks = np.empty((m, 2), np.uint32), np.empty(m, np.uint8)
    # Smallest degree last: the vertices come out in reverse, so the edges fill in from the end.
    for taken in range(n):
        v = by_degree.order[taken]
        for _ in range(by_degree.degree[v] + 1):
            demote(by_degree, v)
        n_parents, n_children, others = len(parents(g, v)), len(children(g, v)), neighbours(g, v)
        for i, u in enumerate(others):
            if by_degree.place[u] > taken:
                demote(by_degree, u)
                m -= 1
                pairs[m, 0], pairs[m, 1] = v, u
                is_child = i >= len(others) - n_children
                marks[m] = BACKWARD if i < n_parents else FORWARD if is_child else UNDIRECTED
    rank, extendable, steps = wbl(g, pairs, marks)
    return rank, extendable, steps + n


@loop
def _add_potential_sinks(temp: _Structure, candidates: Array, sinks: _Sinks, count: int) -> int:
    """Add those of the candidates that are new to the `count` sinks. Returns the new count."""
    for v in candidates:
        if not sinks.listed[v] and _is_potential_sink(temp, v):
            sinks.stack[count], sinks.listed[v] = v, True
            count += 1
    return count


@loop
def _insert(temp: _Structure, u: int, v: int, v_to_u: int) -> int:
    """Insert an edge and count the triangles that it closes. Returns the adjacency tests."""
    if temp.degrees[u, 0] > temp.degrees[v, 0]:  # scan the shorter list
        u, v, v_to_u = v, u, inverse(v_to_u)
    begin, tests, of_v = list_start(temp.g, u), temp.degrees[u, 0], made_row(temp.relations, v)
    alpha_u = beta_u = alpha_v = beta_v = 0
    for entry in part(temp.inserted, begin, begin + tests):
        x, x_to_u = unsigned(entry >> 2), entry & 3
        x_to_v = relation(of_v, x)
        if x_to_v != STRANGER:
            _count_pair(temp, x, inverse(x_to_u), inverse(x_to_v), 1)
            alpha_u += _in_alpha(v_to_u, x_to_u)
            beta_u += _in_beta(v_to_u, x_to_u)
            alpha_v += _in_alpha(inverse(v_to_u), x_to_v)
            beta_v += _in_beta(inverse(v_to_u), x_to_v)
    _link(temp, u, v, v_to_u, alpha_u, beta_u)
    _link(temp, v, u, inverse(v_to_u), alpha_v, beta_v)
    return int(tests)


@loop
def _link(temp: _Structure, v: int, x: int, kind: int, alpha: int, beta: int) -> None:
    relate(made_row(temp.relations, v), x, kind)
    temp.inserted[unsigned(list_start(temp.g, v) + temp.degrees[v, 0])] = x << 2 | kind
    temp.degrees[v, 0] += 1
    temp.degrees[v, kind] += 1
    temp.alpha[v] += alpha
    temp.beta[v] += beta


@loop
def _remove(temp: _Structure, sink: int, rank: Array, others: Array) -> tuple[int, int]:
    """Remove a potential sink. Lists its neighbours in `others`; returns their number and tests."""
    size = tests = 0
    for u in parents(temp.g, sink):
        temp.degrees[u, CHILD] -= 1
        others[size] = u
        size += 1
    n_parents = size
    for u in siblings(temp.g, sink):
        if rank[u] == NONE:
            temp.degrees[u, SIBLING] -= 1
            of_u = made_row(temp.relations, u)
            for x in others[:n_parents]:
                _count_pair(temp, u, SIBLING, relation(of_u, x), -1)
            for x in others[n_parents:size]:
                x_to_u = relation(of_u, x)
                _count_pair(temp, u, SIBLING, x_to_u, -1)
                _count_pair(temp, x, SIBLING, inverse(x_to_u), -1)
            tests += size
            others[size] = u
            size += 1
    return size, tests


@loop
def _is_potential_sink(temp: _Structure, v: int) -> bool:
    n_siblings = signed(temp.degrees[v, SIBLING])
    return bool(
        temp.degrees[v, CHILD] == 0
        and temp.alpha[v] == n_siblings * (n_siblings - 1) // 2
        and temp.beta[v] == n_siblings * temp.degrees[v, PARENT]
    )


@loop
def _count_pair(temp: _Structure, v: int, first: int, second: int, change: int) -> None:
    """Count at v two adjacent neighbours, which have these relations to it."""
    temp.alpha[v] += change * _in_alpha(first, second)
    temp.beta[v] += change * _in_beta(first, second)


@loop
def _in_alpha(first: int, second: int) -> bool:
    return (first == SIBLING) & (second == SIBLING)


@loop
def _in_beta(first: int, second: int) -> bool:
    return first + second == SIBLING + PARENT
