"""The route of `auto` for a graph that may be a forest: remove childless leaves.

A vertex keeps the exclusive or of its links, which at a leaf is the only link. So the elimination
reads no neighbour list.
"""

import numpy as np

from pdagbench.algorithms.jit import kernel
from pdagbench.algorithms.layout import BACKWARD, FORWARD, NONE, Array

_VERTEX = np.dtype([("degree", np.uint32), ("links", np.uint32)])
# A link is (neighbour << 2 | flags).
_TO_CHILD, _TO_PARENT = 1, 2


@kernel
def peel_leaves(n: int, pairs: Array, marks: Array) -> tuple[Array, int]:
    """Returns the ranks, which are NONE for the vertices that remain, and how many those are."""
    state, ready = np.zeros(n, _VERTEX), np.empty(n + 1, np.uint32)
    for e in range(len(pairs)):
        u, v, forward, backward = (
            pairs[e, 0],
            pairs[e, 1],
            marks[e] == FORWARD,
            marks[e] == BACKWARD,
        )
        state[u].degree += 1
        state[u].links ^= v << 2 | forward * _TO_CHILD | backward * _TO_PARENT
        state[v].degree += 1
        state[v].links ^= u << 2 | backward * _TO_CHILD | forward * _TO_PARENT
    count = 0
    for v in range(n):
        ready[np.uint32(count)] = v
        count += (state[v].degree <= 1) & (state[v].links & _TO_CHILD == 0)
    rank, removed = np.full(n, NONE, np.int32), 0
    while removed < count:
        v = ready[np.uint32(removed)]
        removed += 1
        rank[v] = n - removed
        if state[v].degree:
            u, to_child = np.uint32(state[v].links >> 2), (state[v].links & _TO_PARENT) != 0
            degree, links = state[u].degree - 1, state[u].links ^ (v << 2 | to_child * _TO_CHILD)
            state[u].degree, state[u].links, ready[np.uint32(count)] = degree, links, u
            count += (degree == 1) & (links & _TO_CHILD == 0) | (degree == 0) & to_child
    return rank, n - removed
