"""Our own extender: exact on every graph, and near-linear in practice.

Each route is its own kernel, so a first call compiles only those that its graph takes.
"""

import numpy as np

from pdagbench.algorithms.extend.auto.chordal import perfect_order
from pdagbench.algorithms.extend.auto.clique_tree import peel_simplicial
from pdagbench.algorithms.extend.auto.leaves import peel_leaves
from pdagbench.algorithms.extend.auto.sparse import peel_sparse
from pdagbench.algorithms.extend.auto.worklist import peel
from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph.layout import NONE, Adjacency, Array, Ranking
from pdagbench.algorithms.graph.pdag import PDAG, arrays

# Below this many edges, a route that may not finish saves less than the call to it costs.
_FEW_EDGES = 128
_SPARSE = 8  # edges for each vertex, beyond which the clique tree is the faster


def auto(graph: PDAG) -> Ranking:
    """The ranks are a topological order of the extension."""
    return route(graph)[0]


def eliminate(graph: PDAG) -> Ranking:
    """Remove potential sinks until none is left. What remains has the rank NONE."""
    return route(graph, find_stuck=True)[0]


def route(graph: PDAG, find_stuck: bool = False) -> tuple[Ranking, Array | None]:
    """`auto`, and the extension's marks if its route gives them, which spares a kernel call.

    With `find_stuck`, it takes only the routes that remove potential sinks.
    """
    pairs, marks, g = arrays(graph)
    n, m, n_edges = graph.n_vertices, len(marks), graph.n_edges
    if n_edges == 0 and not find_stuck:
        return ts(g), None
    if n_edges == m >= n and not find_stuck:
        (rank, *_), chordal, steps = perfect_order(g)
        return (rank, chordal, steps), None
    if _FEW_EDGES < m < n:
        rank, left = peel_leaves(n, pairs, marks)
        steps = n - left
    elif m <= _FEW_EDGES or m <= _SPARSE * n:
        rank, directed, left, untested, steps = peel_sparse(g, pairs, marks, n_edges)
        if not untested:
            return (rank, left == 0, steps), None if left else directed
    else:
        rank, left, steps = _dense_head_start(g, n, n_edges)
    if left:
        left, more = peel(g, rank)
        steps += more
    return (rank, left == 0, steps), None


def _dense_head_start(g: Adjacency, n: int, n_edges: int) -> tuple[Array, int, int]:
    """The ranks after the clique tree, if it fits; the vertices that remain; and the steps."""
    steps = 0
    if n_edges > n:  # else the worklist has little to test
        search, chordal, steps = perfect_order(g)
        if chordal:
            rank, left = peel_simplicial(g, search)
            return rank, left, steps + n - left
    return np.full(n, NONE, np.int32), n, steps
