"""Lexicographic breadth-first search, which extends undirected graphs and MPDAGs (Section 2.3)."""

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.extend.kahn import ranks, topological_order
from pdagbench.algorithms.extend.perfect import is_perfect
from pdagbench.algorithms.graph.buckets import buckets
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    Ranking,
    accumulate,
    append,
    neighbours,
    siblings,
    slot_count,
    undirected_adjacency,
    vertex_count,
)


@kernel
def lbfs(g: Adjacency) -> Ranking:
    """Listing 2.5, then the test for a perfect elimination order."""
    return _lexicographic(g, np.arange(vertex_count(g), dtype=np.uint32))


@kernel
def mpdag(g: Adjacency) -> Ranking:
    """LBFS on the skeletons of the buckets, taking no vertex before its parents there.

    In a graph closed under Meek's rules, the first set holds every unvisited parent of its
    members. So it is enough to break all ties by a topological order.
    """
    order, steps = topological_order(g)
    if len(order) < vertex_count(g):
        return ranks(vertex_count(g), order), False, steps
    rank, perfect, more = _lexicographic(_bucket_skeletons(g, order), order)
    return rank, perfect, steps + more


@kernel
def _bucket_skeletons(g: Adjacency, order: Array) -> Adjacency:
    """All edges within buckets as an undirected graph, with each list sorted as `order` is."""
    n, bucket = vertex_count(g), buckets(g)
    begin = np.zeros(n + 2, np.int32)
    for v in range(n):
        if bucket[v] != NONE:
            for u in neighbours(g, v):
                begin[v + 2] += bucket[u] == bucket[v]
    accumulate(begin)
    adjacent = np.empty(begin[-1], np.uint32)
    for v in order:
        if bucket[v] != NONE:
            for u in neighbours(g, v):
                if bucket[u] == bucket[v]:
                    append(adjacent, begin, u + 1, v)
    return undirected_adjacency(begin[:-1], adjacent)


@kernel
def _lexicographic(g: Adjacency, ties: Array) -> Ranking:
    """LBFS by partition refinement. If the lists are sorted as `ties` is, so is every set."""
    n, m = len(ties), slot_count(g) // 2
    rank = np.full(n, NONE, np.int32)
    # The sequence of sets is one ring of vertices through the extra vertex n.
    after, before, last = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32), n
    for v in ties:
        after[last], before[v], last = v, last, v
    after[last], before[n] = n, last
    cell = np.zeros(n, np.uint32)
    first = np.empty(m + 1, np.uint32)  # the first vertex of each set
    twin = np.empty(m + 1, np.uint32)  # the latest set to be split off it
    twin[0], cells = 0, 1
    for i in range(n):
        v = after[n]
        after[n], before[after[v]] = after[v], n
        first[cell[v]], rank[v], older = after[v], i, cells
        for u in siblings(g, v):
            if rank[u] != NONE:
                continue
            old = cell[u]
            if twin[old] < older:
                twin[old], twin[cells], first[cells] = cells, 0, u
                cells += 1
            cell[u], head = twin[old], first[old]
            if head == u:
                first[old] = after[u]
            else:
                after[before[u]], before[after[u]] = after[u], before[u]
                before[u], after[u] = before[head], head
                after[before[head]] = u
                before[head] = u
    perfect, tests = is_perfect(g, rank)
    return rank, perfect, n + 2 * m + tests
