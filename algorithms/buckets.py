"""Vertices kept sorted by a degree that only falls."""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.jit import kernel, loop
from pdagbench.algorithms.layout import Adjacency, Array, accumulate, degree


class DegreeBuckets(NamedTuple):
    """One array, in which the removed vertices are followed by the buckets of degree 0, 1, ..."""

    order: Array
    place: Array  # of each vertex in `order`
    degree: Array
    begin: Array  # of each bucket in `order`


@kernel
def degree_buckets(g: Adjacency, vertices: Array) -> DegreeBuckets:
    """Sort all the vertices by degree, keeping their given order within a bucket."""
    n = len(vertices)
    degrees, begin = np.empty(n, np.uint32), np.zeros(n + 2, np.uint32)
    for v in range(n):
        degrees[v] = degree(g, v)
        begin[degrees[v] + 2] += 1
    accumulate(begin)
    order, place = np.empty(n, np.uint32), np.empty(n, np.uint32)
    for v in vertices:
        place[v] = begin[degrees[v] + 1]
        order[place[v]] = v
        begin[degrees[v] + 1] += 1
    return DegreeBuckets(order, place, degrees, begin)


@loop
def demote(buckets: DegreeBuckets, v: int) -> None:
    """Move v one bucket down, in constant time."""
    order, place, degrees, begin = buckets
    here, front = place[v], begin[degrees[v]]
    other = order[front]
    order[here], place[other] = other, here
    order[front], place[v] = v, front
    begin[degrees[v]] += 1
    degrees[v] -= 1


@loop
def discard(buckets: DegreeBuckets, v: int, remaining_neighbours: Array) -> None:
    """Take v out, and demote its neighbours."""
    for _ in range(buckets.degree[v] + 1):
        demote(buckets, v)
    for u in remaining_neighbours:
        demote(buckets, u)
