"""The maximal cliques of a closed graph's buckets, and the separators between them, as a forest.

A *node* is a maximal clique or a separator, and the two alternate on the way down from a root.
Equal separators are one node. Vertices go by their rank in one extension. There a vertex and its
earlier neighbours within its bucket form a clique, so each node is the start of such a list.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, unsigned, view
from pdagbench.algorithms.graph.buckets import buckets
from pdagbench.algorithms.graph.layout import NONE, UNDIRECTED, Array, accumulate, append, index


class Tree(NamedTuple):
    begin: Array  # of each vertex's list in `members`
    members: Array  # for each vertex its earlier neighbours, ascending, and then itself
    edge: Array  # the row of `pairs` behind each entry of `members`, or NONE
    is_arc: Array  # for each entry of `members`
    first: Array  # of each node's vertices in `members`
    size: Array
    is_clique: Array
    parent: Array  # lower than the node itself, or NONE for a root
    child_begin: Array
    children: Array  # by falling size, if they are separators
    order: Array  # the nodes by the rising size of their `separator`


def clique_tree(pairs: Array, closed: Array, rank: Array) -> Tree:
    """From the marks of the Meek closure and a topological order of an extension. O(n + m)."""
    return Tree(*_build(pairs, closed, rank))


@view
def vertices_of(tree: Tree, node: int) -> Array:
    """Ascending, and none for NONE."""
    first = 0 if node == NONE else tree.first[node]
    return part(tree.members, first, first + (0 if node == NONE else tree.size[node]))


@view
def children_of(tree: Tree, node: int) -> Array:
    return part(tree.children, tree.child_begin[node], tree.child_begin[node + 1])


@loop
def separator(tree: Tree, node: int) -> int:
    """The separator among a node and its parent; NONE for a root."""
    return tree.parent[node] if tree.is_clique[node] else node


@loop
def locate(vertices: Array, v: int) -> int:
    """The index of v in an ascending array that holds it."""
    low, count = 0, len(vertices)
    while count > 1:
        half = count >> 1
        low, count = low + half * (vertices[low + half] <= v), count - half
    return low


@loop
def common_start(first: Array, second: Array) -> int:
    """The number of leading entries that two arrays share."""
    count, most = 0, min(len(first), len(second))
    while count < most and first[count] == second[count]:
        count += 1
    return count


@kernel
def _build(pairs: Array, closed: Array, rank: Array) -> tuple[Array, ...]:
    begin, members, edge, is_arc = _earlier_neighbours(pairs, closed, rank)
    first, size, is_clique, parent = _nodes(begin, members)
    count = len(first)
    by_size, child_begin = np.zeros(len(rank) + 2, np.int32), np.zeros(count + 2, np.int32)
    key = np.zeros(count, np.int32)
    for node in range(count):
        if parent[node] != NONE:
            key[node] = size[parent[node] if is_clique[node] else node]
            child_begin[parent[node] + 2] += 1
        by_size[key[node] + 1] += 1
    accumulate(by_size)
    accumulate(child_begin)
    order, children = np.empty(count, np.int32), np.empty(count, np.int32)
    for node in range(count):
        append(order, by_size, key[node], node)
    for i in range(count - 1, -1, -1):
        if parent[order[i]] != NONE:
            append(children, child_begin, parent[order[i]] + 1, order[i])
    return (
        begin, members, edge, is_arc, first, size, is_clique, parent, child_begin, children, order
    )  # fmt: skip


@kernel
def _earlier_neighbours(
    pairs: Array, closed: Array, rank: Array
) -> tuple[Array, Array, Array, Array]:
    """The first four fields of a `Tree`. A vertex outside the buckets has an empty list."""
    n = len(rank)
    bucket = buckets(index(n, pairs, closed))
    begin, out = np.zeros(n + 2, np.int32), np.zeros(n + 2, np.int32)
    for v in range(n):
        begin[rank[v] + 2] = bucket[v] != NONE
    for e in range(len(pairs)):
        u, v = pairs[e, 0], pairs[e, 1]
        if bucket[u] == bucket[v] != NONE:
            out[unsigned(min(rank[u], rank[v]) + 2)] += 1
            begin[unsigned(max(rank[u], rank[v]) + 2)] += 1
    accumulate(out)
    accumulate(begin)
    by_earlier = np.empty(out[-1], np.int64)
    for e in range(len(pairs)):
        u, v = pairs[e, 0], pairs[e, 1]
        if bucket[u] == bucket[v] != NONE:
            entry = e << 32 | max(rank[u], rank[v])
            append(by_earlier, out, unsigned(min(rank[u], rank[v]) + 1), entry)
    members, edge = np.empty(begin[-1], np.uint32), np.full(begin[-1], NONE, np.int32)
    is_arc = np.zeros(begin[-1], np.bool_)
    for u in range(n):
        if out[u] < out[u + 1] or begin[u] < begin[u + 1]:
            append(members, begin, u + 1, u)
        for entry in part(by_earlier, out[u], out[u + 1]):
            slot = unsigned(begin[unsigned(entry + 1)])
            edge[slot], is_arc[slot] = entry >> 32, closed[entry >> 32] != UNDIRECTED
            append(members, begin, unsigned(entry + 1), u)
    return begin[:-1], members, edge, is_arc


@kernel
def _nodes(begin: Array, members: Array) -> tuple[Array, Array, Array, Array]:
    """A vertex joins the clique of its latest earlier neighbour, if it is adjacent to all of it."""
    n = len(begin) - 1
    first, size = np.empty(2 * n, np.int32), np.empty(2 * n, np.int32)
    is_clique, parent = np.zeros(2 * n, np.bool_), np.empty(2 * n, np.int32)
    clique, table = np.empty(n, np.int32), np.full(2 * n, NONE, np.int32)
    count = 0
    for v in range(n):
        if begin[v] == begin[v + 1]:
            continue
        earlier = part(members, begin[v], begin[v + 1] - 1)
        node = clique[earlier[-1]] if len(earlier) else NONE
        if node == NONE or size[node] != len(earlier):
            if node != NONE:
                slot = _find(table, members, first, size, earlier)
                if table[slot] == NONE:
                    first[count], size[count], parent[count] = begin[v], len(earlier), node
                    table[slot], count = count, count + 1
                node = table[slot]
            is_clique[count], parent[count] = True, node
            node, count = count, count + 1
        clique[v], first[node], size[node] = node, begin[v], len(earlier) + 1
    return first[:count], size[:count], is_clique[:count], parent[:count]


@loop
def _find(table: Array, members: Array, first: Array, size: Array, wanted: Array) -> int:
    """The slot of a hash table that holds the separator with these vertices, or else is to."""
    key = 0
    for v in wanted:
        key = (key ^ key >> 15) + v + 1
        key = key * 0x2C1B3C6D & 0xFFFFFFFF
    slot = key * len(table) >> 32
    while table[slot] != NONE:
        node = table[slot]
        known = part(members, first[node], first[node] + size[node])
        if len(known) == len(wanted) == common_start(known, wanted):
            break
        slot = (slot + 1) % len(table)
    return slot
