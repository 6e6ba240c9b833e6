"""The route of `auto` for a chordal skeleton, which never looks at a triangle.

A vertex is simplicial (its neighbours are a clique) exactly when it lies in no separator of the
clique tree. A simplicial vertex without a child is a potential sink. Removing one shrinks its
clique, and a clique that has shrunk to a separator is merged into the clique beyond it.
"""

import numpy as np

from pdagbench.algorithms.cardinality import Search, new_search, visit
from pdagbench.algorithms.jit import kernel, loop, part, routine, view
from pdagbench.algorithms.layout import (
    NONE,
    Adjacency,
    Array,
    children,
    neighbours,
    parents,
    vertex_count,
)
from pdagbench.algorithms.peeling import (
    Prober,
    adjacent_to_all,
    count_seen,
    new_prober,
    scan_is_cheaper,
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


@kernel
def perfect_order(g: Adjacency) -> tuple[Search, Array, Array, bool, int]:
    """Search the skeleton, and stop at the first sign that it is not chordal.

    Returns the search; the neighbour lists, earlier neighbours first; each vertex's latest
    earlier neighbour; whether the skeleton is chordal; and the steps.
    """
    n = vertex_count(g)
    search, split, latest = new_search(n), np.empty(len(g[1]), np.uint32), np.empty(n, np.uint32)
    chordal, steps = _search(new_prober(g), search, split, latest)
    return search, split, latest, chordal, steps


@routine
def _search(prober: Prober, search: Search, split: Array, latest: Array) -> tuple[bool, int]:
    g, steps = prober.g, 0
    for i in range(len(latest)):
        v = search.order[i]
        others, begin = neighbours(g, v), g[0][3 * v]
        visit(search, i, others, part(split, begin, begin + len(others)))
        earlier, last = _earlier(g, search, split, v), 0
        for x in earlier:
            prober.seen[x], last = v, max(last, search.rank[x])
        p = latest[v] = search.order[np.uint32(last)]
        steps += 1 + len(others) + len(earlier)
        # The earlier neighbours of p are a clique, so those of v are if p is adjacent to them.
        if len(earlier) < 2:
            continue
        if scan_is_cheaper(search.label[p], len(earlier)):
            if count_seen(prober, v, _earlier(g, search, split, p)) < len(earlier) - 1:
                return False, steps
        elif not adjacent_to_all(prober, p, earlier):
            return False, steps
    return True, steps


@kernel
def peel_simplicial(g: Adjacency, search: Search, split: Array, latest: Array) -> tuple[Array, int]:
    """Remove childless simplicial vertices while there are any, in O(m + n log n).

    Takes the results of `perfect_order`. Returns the ranks and how many vertices remain.
    """
    n = vertex_count(g)
    cliques, nodes = np.empty(n, _CLIQUE), np.empty(2 * n, _NODE)
    home, waiting = np.empty(n, np.uint32), np.empty(n, np.int32)
    rank, ready = np.full(n, NONE, np.int32), np.empty(n + 1, np.uint32)

    # A vertex waits for its children and for the separators that it lies in.
    c, size = NONE, n
    for v in search.order:
        waiting[v] = len(children(g, v))
        if search.label[v] < size:  # else v extends the clique of the vertex before it
            c += 1
            cliques[c].opener, cliques[c].merged_into, cliques[c].heap = v, c, NONE
            if search.label[v]:
                above = cliques[c].above = home[latest[v]]
                for node in (2 * c, 2 * c + 1):
                    nodes[node].key, nodes[node].left, nodes[node].right = (
                        search.label[v],
                        NONE,
                        NONE,
                    )
                cliques[c].heap = 2 * c
                cliques[above].heap = _meld(nodes, cliques[above].heap, 2 * c + 1)
                for x in _earlier(g, search, split, v):
                    waiting[x] += 1
        size = cliques[c].size = search.label[v] + 1
        home[v] = c
    count = 0
    for v in range(n):
        ready[count] = v
        count += waiting[v] == 0

    removed = 0
    while removed < count:
        v = ready[removed]
        removed += 1
        rank[v] = n - removed
        count = _release(parents(g, v), waiting, ready, count)
        opener = _shrink(cliques, nodes, home[v])
        if opener != NONE:
            count = _release(_earlier(g, search, split, opener), waiting, ready, count)
    return rank, n - removed


@view
def _earlier(g: Adjacency, search: Search, split: Array, v: int) -> Array:
    return part(split, g[0][3 * v], g[0][3 * v] + search.label[v])


@loop
def _release(vertices: Array, waiting: Array, ready: Array, count: int) -> int:
    for x in vertices:
        waiting[x] -= 1
        ready[np.uint32(count)] = x
        count += waiting[x] == 0
    return count


@loop
def _shrink(cliques: Array, nodes: Array, home: int) -> int:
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
def _find(cliques: Array, start: int) -> int:
    c = np.int64(start)
    while cliques[c].merged_into != c:
        cliques[c].merged_into = cliques[cliques[c].merged_into].merged_into
        c = cliques[c].merged_into
    return c  # type: ignore[return-value]


@loop
def _meld(nodes: Array, first: int, second: int) -> int:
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
