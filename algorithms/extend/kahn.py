"""Kahn's topological sort."""

import numpy as np

from pdagbench.algorithms.compiled import CACHED_VERTICES, kernel, part, unsigned
from pdagbench.algorithms.graph.layout import (
    CHILDREN,
    Adjacency,
    Array,
    Ranking,
    children,
    look_ahead,
    parents,
    vertex_count,
)


@kernel
def topological_order(g: Adjacency) -> tuple[Array, int]:
    """The vertices in an order that all arcs follow, cut short by a cycle, and the steps."""
    n = vertex_count(g)
    waiting, order, count = np.empty(n, np.int32), np.empty(n + 1, np.uint32), 0
    # Writing first and counting only if ready avoids a branch that no processor can predict.
    for v in range(n):
        waiting[v] = len(parents(g, v))
        order[unsigned(count)] = v
        count += waiting[v] == 0
    done, steps = 0, n
    while done < count:
        if n > CACHED_VERTICES:
            look_ahead(g, part(order, done, count), waiting, CHILDREN, CHILDREN)
        heads = children(g, order[unsigned(done)])
        done, steps = done + 1, steps + len(heads)
        for u in heads:
            waiting[u] -= 1
            order[unsigned(count)] = u
            count += waiting[u] == 0
    return order[:count], steps


@kernel
def ranks(n: int, order: Array) -> Array:
    """The place of each vertex in `order`, and 0 for one that is missing."""
    rank = np.zeros(n, np.int32)
    for i, v in enumerate(order):
        rank[v] = i
    return rank


@kernel
def ts(g: Adjacency) -> Ranking:
    """A directed graph is its own extension unless it has a cycle. O(n + m)."""
    order, steps = topological_order(g)
    return ranks(vertex_count(g), order), len(order) == vertex_count(g), steps
