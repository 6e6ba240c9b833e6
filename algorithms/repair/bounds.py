"""A lower bound on the faults, for a graph that is too large for the solver."""

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.graph.layout import NONE, Adjacency, children, vertex_count
from pdagbench.algorithms.graph.pdag import PDAG, arrays, skeleton_of
from pdagbench.algorithms.repair.ordering import count_triangles


def counted_bound(graph: PDAG) -> int:
    """The new v-structures that the degrees force, plus a reversal for each disjoint cycle."""
    return _forced_v_structures(graph) + _disjoint_cycles(arrays(graph).adjacency)


def _forced_v_structures(graph: PDAG) -> int:
    """Each edge has one head, and pairs up there with the arcs before it.

    So the k-th arc into a vertex adds k - 1 pairs, or none while its given parents last. The m
    cheapest of these 2m prices are the least total, and a triangle shields one pair.
    """
    n, ends = graph.n_vertices, np.sort(arrays(graph).pairs.ravel())
    given = np.bincount(graph.arc_array()[:, 1], minlength=n)
    before = np.arange(len(ends)) - np.searchsorted(ends, ends)
    prices = np.sort(np.where(before < given[ends], 0, before))
    pairs = int(prices[: len(ends) // 2].sum())
    return pairs and max(pairs - count_triangles(arrays(skeleton_of(graph)).adjacency), 0)


@kernel
def _disjoint_cycles(g: Adjacency) -> int:
    """The number of directed cycles without a shared arc that one walk along all arcs closes."""
    n, cycles = vertex_count(g), 0
    used, depth, path = np.zeros(n, np.int32), np.full(n, NONE, np.int32), np.empty(n, np.uint32)
    for root in range(n):
        path[0], depth[root], size = root, 0, 1
        while size:
            v = path[size - 1]
            if used[v] == len(children(g, v)):
                depth[v], size = NONE, size - 1
                continue
            w = children(g, v)[used[v]]
            used[v] += 1
            if depth[w] == NONE:
                path[size], depth[w] = w, size
                size += 1
                continue
            cycles += 1
            while path[size - 1] != w:
                depth[path[size - 1]], size = NONE, size - 1
    return cycles
