"""Vertices kept sorted by a degree that only falls."""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.graph.layout import Adjacency, Array, accumulate, degree


class DegreeOrder(NamedTuple):
    """One array, in which the removed vertices are followed by those of degree 0, 1, ..."""

    order: Array
    place: Array  # of each vertex in `order`
    degree: Array
    begin: Array  # of each degree's vertices in `order`


@kernel
def sort_by_degree(g: Adjacency, vertices: Array) -> DegreeOrder:
    """Sort all the vertices by degree, keeping their given order among equals."""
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
    return DegreeOrder(order, place, degrees, begin)


@loop
def demote(by_degree: DegreeOrder, v: int) -> None:
    """Lower the degree of v by one, in constant time."""
    order, place, degrees, begin = by_degree
    its_degree = degrees[v]  # read once: the compiler must assume that the arrays overlap
    here, front = place[v], begin[its_degree]
    other = order[front]
    order[here], place[other] = other, here
    order[front], place[v] = v, front
    begin[its_degree], degrees[v] = front + 1, its_degree - 1


@loop
def discard(by_degree: DegreeOrder, v: int, remaining_neighbours: Array) -> None:
    """Take v out, and demote its neighbours."""
    for _ in range(by_degree.degree[v] + 1):
        demote(by_degree, v)
    for u in remaining_neighbours:
        demote(by_degree, u)
