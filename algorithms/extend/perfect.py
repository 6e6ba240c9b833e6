"""The test for a perfect elimination order, with which MCS and LBFS end."""

import numpy as np

from pdagbench.algorithms.compiled import kernel, unsigned
from pdagbench.algorithms.graph.layout import NONE, Adjacency, Array, siblings


@kernel
def is_perfect(g: Adjacency, rank: Array) -> tuple[bool, int]:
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
