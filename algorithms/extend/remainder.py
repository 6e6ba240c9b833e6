"""The working copy of the Dor–Tarsi family: a graph that loses one potential sink at a time.

A vertex is a potential sink if it has no child, and each of its siblings is adjacent to all its
other neighbours.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, prefetch, signed, unsigned, view
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    all_slots,
    children,
    children_start,
    fetch_start,
    list_start,
    parents,
    renumbered,
    siblings_start,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import (
    Relations,
    count_leading_neighbours,
    new_relations,
    row,
)


class Remainder(NamedTuple):
    g: Adjacency
    relations: Relations
    rank: Array  # NONE while a vertex remains
    out_degree: Array
    links: Array  # the neighbour lists, with the removed siblings swapped out
    mate: Array  # for each sibling entry of `links`, the place of the opposite entry
    end: Array  # of each vertex's remaining siblings in `links`


@kernel
def new_remainder(g: Adjacency) -> Remainder:
    n, links = vertex_count(g), all_slots(g).copy()
    out_degree, end = np.empty(n, np.int32), np.empty(n, np.uint32)
    for v in range(n):
        out_degree[v], end[v] = len(children(g, v)), siblings_start(g, v)
    # The lists are ascending, so each vertex meets its siblings in the order of its own list.
    mate = np.empty(len(links), np.uint32)
    for v in range(n):
        for i in range(unsigned(siblings_start(g, v)), unsigned(children_start(g, v))):
            mate[i] = end[links[i]]
            end[links[i]] += 1
    rank = np.full(n, NONE, np.int32)
    return Remainder(g, new_relations(g), rank, out_degree, links, mate, end)


@kernel
def renumbered_remainder(rest: Remainder, order: Array, place: Array) -> Remainder:
    """A copy in which `order[i]` is vertex i, which is its `place`. Each list keeps its order."""
    old, new = rest, new_remainder(renumbered(rest.g, order, place))
    shift = np.empty(len(order), np.int64)
    for i, v in enumerate(order):
        shift[v] = list_start(new.g, i) - list_start(old.g, v)
        new.rank[i], new.out_degree[i], new.end[i] = (
            old.rank[v],
            old.out_degree[v],
            old.end[v] + shift[v],
        )
    for v in order:
        for slot in range(siblings_start(old.g, v), signed(old.end[v])):
            u = old.links[slot]
            new.links[slot + shift[v]], new.mate[slot + shift[v]] = (
                place[u],
                old.mate[slot] + shift[u],
            )
    return new


@view
def around(rest: Remainder, v: int) -> Array:
    """The parents and then the remaining siblings of v. A parent outlasts its children."""
    return part(rest.links, list_start(rest.g, v), rest.end[v])


@loop
def examine(rest: Remainder, v: int) -> tuple[bool, int]:
    """Whether v is a potential sink, and the adjacency tests made up to the first failure."""
    if rest.out_degree[v]:
        return False, 0
    others, tests = around(rest, v), 0
    for i in range(len(others) - 1, max(len(parents(rest.g, v)), 1) - 1, -1):
        passed = count_leading_neighbours(row(rest.relations, rest.g, others[i]), others[:i])
        if passed < i:
            return False, tests + passed + 1
        tests += i
    return True, tests


@loop
def prepare_to_examine(rest: Remainder, coming: Array) -> None:
    """Start to load what the first test of each coming vertex reads, in stages."""
    links, end, (pool, offset) = rest.links, rest.end, rest.relations
    if len(coming) > 24 and len(links):
        prefetch(end, coming[24])
        fetch_start(rest.g, coming[24])
        prefetch(links, end[coming[16]] - 1)
        prefetch(offset, links[signed(end[coming[10]]) - 1])
        prefetch(pool, offset[links[signed(end[coming[5]]) - 1]])


@loop
def remove(rest: Remainder, sink: int, rank: int) -> None:
    """Remove a potential sink in O(its degree). Its own `around` stays as it was."""
    links, mate, end = rest.links, rest.mate, rest.end
    rest.rank[sink] = rank
    for u in parents(rest.g, sink):
        rest.out_degree[u] -= 1
    for i in range(unsigned(siblings_start(rest.g, sink)), end[sink]):
        u, gap = links[i], mate[i]
        end[u] -= 1
        links[gap], mate[gap] = links[end[u]], mate[end[u]]
        mate[mate[gap]] = gap
