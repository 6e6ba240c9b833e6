"""Maximum cardinality search (Tarjan and Yannakakis, 1984), for chordal graphs and CPDAGs.

A vertex's label is its number of visited neighbours, and the next vertex has the highest label.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, unsigned
from pdagbench.algorithms.extend.perfect import is_perfect
from pdagbench.algorithms.graph.layout import Adjacency, Array, Ranking, siblings, vertex_count


class _Visits(NamedTuple):
    order: Array  # the visited vertices, then the others by falling label
    rank: Array  # of each vertex in `order`
    label: Array
    begin: Array  # of each label's vertices in `order`


@kernel
def cpdag(g: Adjacency) -> Ranking:
    """Search the undirected components, which in a CPDAG are chordal and independent."""
    n = steps = vertex_count(g)
    visits, split = _new_visits(n), np.empty(n, np.uint32)
    for i in range(n):
        others = siblings(g, visits.order[i])
        _visit(visits, i, others, split[: len(others)])
        steps += len(others)
    return visits.rank, True, steps


@kernel
def mcs(g: Adjacency) -> Ranking:
    """Maximum cardinality search, then the test for a perfect elimination order."""
    rank, _, steps = cpdag(g)
    perfect, tests = is_perfect(g, rank)
    return rank, perfect, steps + tests


@kernel
def _new_visits(n: int) -> _Visits:
    return _Visits(
        np.arange(n, dtype=np.uint32),
        np.arange(n, dtype=np.int32),
        np.zeros(n, np.uint32),
        np.zeros(n + 1, np.uint32),
    )


@loop
def _visit(visits: _Visits, i: int, others: Array, split: Array) -> None:
    """Visit `order[i]`, whose neighbours are `others`.

    Fills `split`, which is as long, with its visited neighbours and then the unvisited ones.
    """
    order, rank, label, begin = visits
    top = label[order[i]]
    begin[top] = begin[top + 1] = i + 1
    # Both ends are written and one is kept: a branch here would be mispredicted half the time.
    front, back = 0, len(others) - 1
    for u in others:
        split[unsigned(front)] = split[unsigned(back)] = u
        visited = rank[u] < i
        front, back = front + visited, back - 1 + visited
    for u in split[top:]:
        here, first = unsigned(rank[u]), begin[label[u]]
        other = order[first]
        order[here], rank[other] = other, here
        order[first], rank[u] = u, first
        begin[label[u]] = first + 1
        label[u] += 1
