"""A *bucket* is a component of a graph's undirected edges, with two vertices or more."""

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.graph.layout import NONE, Adjacency, Array, siblings, vertex_count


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
