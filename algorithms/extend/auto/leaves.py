"""The route of `auto` for a graph that may be a forest: remove childless leaves.

A vertex keeps the sum of its links, which at a leaf is the only link. So the elimination reads no
neighbour list.
"""

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, unsigned
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, NONE, Array

# The low half of a sum of links counts them. The high half, which may wrap round, adds up
# (neighbour << 2 | flags).
_DEGREE, _TO_CHILD, _TO_PARENT = 0xFFFFFFFF, 1 << 32, 1 << 33


@kernel
def peel_leaves(n: int, pairs: Array, marks: Array) -> tuple[Array, int]:
    """Returns the ranks, which are NONE for the vertices that remain, and how many those are."""
    links, ready = np.zeros(n, np.uint64), np.empty(n + 1, np.uint32)
    for e in range(len(pairs)):
        u, v = pairs[e, 0], pairs[e, 1]
        forward, backward = marks[e] == FORWARD, marks[e] == BACKWARD
        links[u] += _link(v, forward, backward)
        links[v] += _link(u, backward, forward)
    count = 0
    for v in range(n):
        ready[unsigned(count)] = v
        count += _is_removable(links[v])
    rank, removed = np.full(n, NONE, np.int32), 0
    while removed < count:
        v = ready[unsigned(removed)]
        removed += 1
        rank[v] = n - removed
        if links[v]:
            u = unsigned(links[v] >> 34)
            before = links[u]
            links[u] = after = before - _link(v, links[v] & _TO_PARENT != 0, False)
            ready[unsigned(count)] = u
            count += _is_removable(after) > _is_removable(before)
    return rank, n - removed


@loop
def _link(neighbour: int, is_child: bool, is_parent: bool) -> np.uint64:
    return np.uint64(neighbour << 34 | is_child * _TO_CHILD | is_parent * _TO_PARENT | 1)


@loop
def _is_removable(links: int) -> bool:
    return links & (_DEGREE | _TO_CHILD) <= 1
