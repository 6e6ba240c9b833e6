"""Our own extender: exact on every graph, and near-linear in practice.

Each route is its own kernel, so a first call compiles only those that its graph takes.
"""

import numpy as np

from pdagbench.algorithms.chordal import peel_simplicial, perfect_order
from pdagbench.algorithms.jit import kernel
from pdagbench.algorithms.kahn import ts
from pdagbench.algorithms.layout import (
    BACKWARD,
    FORWARD,
    NONE,
    UNDIRECTED,
    Adjacency,
    Array,
    Ranking,
    has_mark,
)
from pdagbench.algorithms.peeling import peel


def auto(g: Adjacency, marks: Array) -> Ranking:
    """The ranks are a topological order of the extension."""
    has_arcs, has_edges = _kinds(marks)
    if not has_edges:
        return ts(g)
    if not has_arcs:
        search, _, _, chordal, steps = perfect_order(g)
        return search.rank, chordal, steps
    return eliminate(g)


def eliminate(g: Adjacency) -> Ranking:
    """Remove potential sinks until none is left. What remains has the rank NONE."""
    rank = np.full(len(g[0]) // 3, NONE, np.int32)
    left, gave_up, steps = peel(g, rank, False)
    if gave_up:
        search, split, latest, chordal, more = perfect_order(g)
        steps += more
        if chordal:
            rank, left = peel_simplicial(g, search, split, latest)
            steps += len(rank) - left
        if left:
            left, _, more = peel(g, rank, True)
            steps += more
    return rank, left == 0, steps


@kernel
def _kinds(marks: Array) -> tuple[bool, bool]:
    return has_mark(marks, FORWARD, BACKWARD), has_mark(marks, UNDIRECTED, UNDIRECTED)
