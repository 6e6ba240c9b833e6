"""Our own extender: exact on every graph, and near-linear in practice.

Each route is its own kernel, so a first call compiles only those that its graph takes.
"""

import numpy as np

from pdagbench.algorithms.extend.auto.chordal import perfect_order
from pdagbench.algorithms.extend.auto.clique_tree import peel_simplicial
from pdagbench.algorithms.extend.auto.leaves import peel_leaves
from pdagbench.algorithms.extend.auto.worklist import peel
from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph.layout import (
    NONE,
    Array,
    Ranking,
)
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
)

# Below this many edges, a route that may not finish saves less than the call to it costs.
_FEW_EDGES = 128


def auto(graph: PDAG) -> Ranking:
    """The ranks are a topological order of the extension."""
    if graph.n_edges == 0:
        return ts(arrays(graph).adjacency)
    if graph.n_edges < max(len(arrays(graph).marks), graph.n_vertices):  # it has arcs, or is sparse
        return eliminate(graph)
    (rank, *_), chordal, steps = perfect_order(arrays(graph).adjacency)
    return rank, chordal, steps


def eliminate(graph: PDAG) -> Ranking:
    """Remove potential sinks until none is left. What remains has the rank NONE."""
    rank, left, steps = _head_start(graph)
    if left:
        left, more = peel(arrays(graph).adjacency, rank)
        steps += more
    return rank, left == 0, steps


def _head_start(graph: PDAG) -> tuple[Array, int, int]:
    """The ranks after a linear route, if one fits; the vertices that remain; and the steps."""
    n, m, steps = graph.n_vertices, len(arrays(graph).marks), 0
    if _FEW_EDGES < m < n:
        rank, left = peel_leaves(n, arrays(graph).pairs, arrays(graph).marks)
        return rank, left, n - left
    if graph.n_edges > max(_FEW_EDGES, n):  # else the worklist has little to test
        search, chordal, steps = perfect_order(arrays(graph).adjacency)
        if chordal:
            rank, left = peel_simplicial(arrays(graph).adjacency, search)
            return rank, left, steps + n - left
    rank = np.empty(n, np.int32)
    rank.fill(NONE)  # three times as fast as `np.full` on a small graph
    return rank, n, steps
