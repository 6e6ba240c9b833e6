"""The route of `auto` for a chordal skeleton, which never looks at a triangle.

A vertex is simplicial (its neighbours are a clique) exactly when it lies in no separator of the
clique tree. A simplicial vertex without a child is a potential sink. Removing one shrinks its
clique, and a clique that has shrunk to a separator is merged into the clique beyond it.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import (
    CACHED_VERTICES,
    kernel,
    loop,
    part,
    prefetch,
    routine,
    signed,
    unsigned,
)
from pdagbench.algorithms.extend.auto.chordal import Search
from pdagbench.algorithms.graph.layout import (
    END,
    NONE,
    PARENTS,
    Adjacency,
    Array,
    Records,
    children,
    fetch_lists,
    look_ahead,
    neighbours,
    parents,
    vertex_count,
)

# Clique c hangs off an earlier one by tree edge c. The edge sits in a heap at either end, as
# nodes 2c and 2c + 1.
_CLIQUE = np.dtype(
    [
        ("opener", np.uint32),  # its first vertex, whose earlier neighbours are the separator
        ("above", np.int32),
        ("size", np.int32),
        ("merged_into", np.int32),
        ("heap", np.int32),  # of its tree edges, the largest separator on top
    ]
)
_NODE = np.dtype([("key", np.int32), ("left", np.int32), ("right", np.int32)])
_VERTEX = np.dtype(
    [
        ("waiting", np.int32),  # for its children, and for the separators that it lies in
        ("place", np.int32),  # in the search
        ("home", np.uint32),  # its first clique
    ]
)


class _Tree(NamedTuple):
    cliques: Records
    nodes: Records
    vertices: Records


@kernel
def peel_simplicial(g: Adjacency, found: tuple[Array, ...]) -> tuple[Array, int]:
    """Remove childless simplicial vertices while there are any, in O(m + n log n).

    Takes the result of `perfect_order`. Returns the ranks and how many vertices remain.
    """
    n = vertex_count(g)
    tree = _Tree(np.empty(n, _CLIQUE), np.empty(2 * n, _NODE), np.empty(n, _VERTEX))
    _grow(g, Search(*found), tree)
    rank = np.full(n, NONE, np.int32)
    return rank, _eliminate(g, tree, rank, np.empty(n + 1, np.uint32))


@routine
def _grow(g: Adjacency, search: Search, tree: _Tree) -> None:
    (cliques, nodes, vertices), c = tree, NONE
    for v in range(len(vertices)):
        vertices[v].waiting, vertices[v].place = len(children(g, v)), search.rank[v]
    for i, v in enumerate(search.order):
        if len(vertices) > CACHED_VERTICES:
            look_ahead(g, part(search.order, i, len(vertices)), vertices, PARENTS, PARENTS)
        # Unless v is adjacent to all of the latest clique, it opens a new one.
        label = search.label[i]
        if label == 0 or search.anchor[i] != i - 1 or label != cliques[c].size:
            c += 1
            cliques[c].opener, cliques[c].merged_into, cliques[c].heap = v, c, NONE
            if label:
                above = cliques[c].above = vertices[search.order[search.anchor[i]]].home
                for node in (2 * c, 2 * c + 1):
                    nodes[node].key, nodes[node].left, nodes[node].right = label, NONE, NONE
                cliques[c].heap = 2 * c
                cliques[above].heap = _meld(nodes, cliques[above].heap, 2 * c + 1)
                for x in neighbours(g, v):
                    vertices[x].waiting += vertices[x].place < i
        cliques[c].size, vertices[v].home = label + 1, c


@routine
def _eliminate(g: Adjacency, tree: _Tree, rank: Array, ready: Array) -> int:
    (cliques, nodes, vertices), n = tree, len(rank)
    count = removed = 0
    for v in range(n):
        ready[unsigned(count)] = v
        count += vertices[v].waiting == 0
    while removed < count:
        if n > CACHED_VERTICES:
            _look_ahead(g, tree, part(ready, removed, count))
        v = ready[unsigned(removed)]
        removed += 1
        rank[v] = n - removed
        for x in parents(g, v):
            vertices[x].waiting -= 1
            ready[unsigned(count)] = x
            count += vertices[x].waiting == 0
        opener = _shrink(cliques, nodes, vertices[v].home)
        if opener != NONE:
            place = vertices[opener].place
            for x in neighbours(g, opener):
                in_separator = vertices[x].place < place
                vertices[x].waiting -= in_separator
                ready[unsigned(count)] = x
                count += in_separator & (vertices[x].waiting == 0)
    return n - removed


@loop
def _look_ahead(g: Adjacency, tree: _Tree, coming: Array) -> None:
    look_ahead(g, coming, tree.vertices, PARENTS, END)
    if len(coming) > 12:
        c = tree.vertices[coming[12]].home
        prefetch(tree.cliques, c)
        prefetch(tree.nodes, 2 * c)
        prefetch(tree.cliques, tree.cliques[tree.vertices[coming[6]].home].above)
    else:
        fetch_lists(g, neighbours(g, coming[0]), tree.vertices)


@loop
def _shrink(cliques: Records, nodes: Records, home: int) -> int:
    """Take a vertex from a clique. Returns the opener of the separator that this ends, or NONE."""
    c = _find(cliques, home)
    clique = cliques[c]
    clique.size -= 1
    while clique.heap != NONE and nodes[clique.heap].key >= clique.size:
        top, edge = nodes[clique.heap], clique.heap >> 1
        beyond = _find(cliques, edge if clique.heap & 1 else cliques[edge].above)
        clique.heap = _meld(nodes, top.left, top.right)
        if beyond != c:  # else the edge was contracted from its other end
            clique.merged_into = beyond
            cliques[beyond].heap = _meld(nodes, cliques[beyond].heap, clique.heap)
            return int(cliques[edge].opener)
    return NONE


@loop
def _find(cliques: Records, start: int) -> int:
    c = signed(start)
    while cliques[c].merged_into != c:
        cliques[c].merged_into = cliques[cliques[c].merged_into].merged_into
        c = cliques[c].merged_into
    return c


@loop
def _meld(nodes: Records, first: int, second: int) -> int:
    """Merge two skew heaps."""
    if first == NONE or second == NONE:
        return max(first, second)
    if nodes[first].key <= nodes[second].key:
        first, second = second, first
    root = first
    while second != NONE:
        node = nodes[first]
        first, node.right = node.right, node.left
        if first == NONE or nodes[first].key <= nodes[second].key:
            first, second = second, first
        node.left = first
    return root
