"""Our own extender: exact on every graph, and near-linear in practice.

Each route is its own kernel, so a first call compiles only those that its graph takes.
"""

import numpy as np

from pdagbench.algorithms.chordal import perfect_order
from pdagbench.algorithms.clique_tree import peel_simplicial
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.kahn import ts
from pdagbench.algorithms.layout import (
    NONE,
    Array,
    Ranking,
)
from pdagbench.algorithms.leaves import peel_leaves
from pdagbench.algorithms.peeling import peel

# Below this many edges, a route that may not finish saves less than the call to it costs.
_FEW_EDGES = 128


def auto(graph: PDAG) -> Ranking:
    """The ranks are a topological order of the extension."""
    if graph._n_edges == 0:
        return ts(graph._adjacency)
    if graph._n_edges < max(len(graph._marks), len(graph._names)):  # it has arcs, or is sparse
        return eliminate(graph)
    (rank, *_), chordal, steps = perfect_order(graph._adjacency)
    return rank, chordal, steps


def eliminate(graph: PDAG) -> Ranking:
    """Remove potential sinks until none is left. What remains has the rank NONE."""
    rank, left, steps = _head_start(graph)
    if left:
        left, more = peel(graph._adjacency, rank)
        steps += more
    return rank, left == 0, steps


def _head_start(graph: PDAG) -> tuple[Array, int, int]:
    """The ranks after a linear route, if one fits; the vertices that remain; and the steps."""
    n, m, steps = len(graph._names), len(graph._marks), 0
    if _FEW_EDGES < m < n:
        rank, left = peel_leaves(n, graph._pairs, graph._marks)
        return rank, left, n - left
    if graph._n_edges > max(_FEW_EDGES, n):  # else the worklist has little to test
        search, chordal, steps = perfect_order(graph._adjacency)
        if chordal:
            rank, left = peel_simplicial(graph._adjacency, search)
            return rank, left, steps + n - left
    rank = np.empty(n, np.int32)
    rank.fill(NONE)  # three times as fast as `np.full` on a small graph
    return rank, n, steps
