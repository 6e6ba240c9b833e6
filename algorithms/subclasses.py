"""The linear-time extenders of Section 2.3, for undirected graphs, CPDAGs and MPDAGs."""

import numpy as np

from pdagbench.algorithms.cardinality import new_search, visit
from pdagbench.algorithms.jit import kernel, unsigned
from pdagbench.algorithms.kahn import ranks, topological_order
from pdagbench.algorithms.layout import (
    NONE,
    Adjacency,
    Array,
    Ranking,
    accumulate,
    append,
    neighbours,
    siblings,
    vertex_count,
)


@kernel
def cpdag(g: Adjacency) -> Ranking:
    """Search the undirected components, which in a CPDAG are chordal and independent."""
    n = steps = vertex_count(g)
    search, split = new_search(n), np.empty(n, np.uint32)
    for i in range(n):
        others = siblings(g, search.order[i])
        visit(search, i, others, split[: len(others)])
        steps += len(others)
    return search.rank, True, steps


@kernel
def mcs(g: Adjacency) -> Ranking:
    """Maximum cardinality search, then the test for a perfect elimination order."""
    rank, _, steps = cpdag(g)
    perfect, tests = _is_perfect(g, rank)
    return rank, perfect, steps + tests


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
def buckets(g: Adjacency) -> Array:
    """For each vertex, the lowest vertex of its undirected component; NONE if it has no sibling."""
    n = vertex_count(g)
    bucket, stack = np.full(n, NONE, np.int32), np.empty(n, np.uint32)
    for root in range(n):
        if bucket[root] == NONE and len(siblings(g, root)):
            bucket[root], stack[0], size = root, root, 1
            while size:
                size -= 1
                for u in siblings(g, stack[size]):
                    if bucket[u] == NONE:
                        bucket[u], stack[size] = root, u
                        size += 1
    return bucket


@kernel
def _bucket_skeletons(g: Adjacency, order: Array) -> Adjacency:
    """All edges within buckets as an undirected graph, with each list sorted as `order` is."""
    n, bucket = vertex_count(g), buckets(g)
    start = np.zeros(3 * n + 2, np.int32)
    for v in range(n):
        if bucket[v] != NONE:
            for u in neighbours(g, v):
                start[3 * v + 3] += bucket[u] == bucket[v]
    accumulate(start)
    adjacent = np.empty(start[-1], np.uint32)
    for v in order:
        if bucket[v] != NONE:
            for u in neighbours(g, v):
                if bucket[u] == bucket[v]:
                    append(adjacent, start, 3 * u + 2, v)
    return start[:-1], adjacent


@kernel
def _lexicographic(g: Adjacency, ties: Array) -> Ranking:
    """LBFS by partition refinement. If the lists are sorted as `ties` is, so is every set."""
    n, m = len(ties), len(g[1]) // 2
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
    perfect, tests = _is_perfect(g, rank)
    return rank, perfect, n + 2 * m + tests


@kernel
def _is_perfect(g: Adjacency, rank: Array) -> tuple[bool, int]:
    """Whether each vertex's earlier siblings are a clique (Tarjan and Yannakakis), and the tests.

    They are if each is, or is adjacent to, the latest of them. The arrays here go by rank.
    """
    n, tests = len(rank), 0
    order = np.empty(n, np.uint32)
    for v in range(n):
        order[rank[v]] = v
    latest, adjacent_to = np.full(n, NONE, np.int32), np.full(n, NONE, np.int32)
    later = np.empty(n, np.uint32)
    for i in range(n - 1, -1, -1):
        count, adjacent_to[i] = 0, i
        for u in siblings(g, order[i]):
            later[unsigned(count)] = rank[u]
            count += rank[u] > i
        for j in later[:count]:
            adjacent_to[j], latest[j] = i, max(latest[j], i)
        for j in later[:count]:
            tests += 1
            if adjacent_to[unsigned(latest[j])] != i:
                return False, tests
    return True, tests
