"""Ways to give directions to the edges of a graph, and to take them away."""

from contextlib import suppress

import numpy as np

from pdagbench.algorithms.dispatch import extend
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG, skeleton_of
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.generators.common import require_count, require_share, stream


def upwards(g: PDAG) -> PDAG:
    """Direct each undirected edge from its earlier vertex to its later one."""
    return g.oriented(np.ones(g.n_edges, bool))


def downwards(g: PDAG) -> PDAG:
    """Direct each undirected edge from its later vertex to its earlier one."""
    return g.oriented(np.zeros(g.n_edges, bool))


def by_coin(g: PDAG, *, seed: int) -> PDAG:
    """Direct each undirected edge by a fair coin."""
    return g.oriented(stream(seed).random_sample(g.n_edges) < 0.5)


def by_extension(g: PDAG) -> PDAG:
    """WBL's extension of g, or `downwards` if there is none, as in the thesis."""
    with suppress(NotExtendableError):
        return extend(g, "wbl")
    return downwards(g)


def skeleton(g: PDAG) -> PDAG:
    """Make every arc undirected."""
    return skeleton_of(g)


def keep_arcs(g: PDAG, p: float, *, seed: int) -> PDAG:
    """Each arc keeps its direction with probability p, and otherwise becomes undirected."""
    require_share("p", p)
    return only_arcs(g, stream(seed).random_sample(g.n_arcs) < p)


def undirect(g: PDAG, m: int, *, seed: int) -> PDAG:
    """Make exactly m uniformly chosen arcs undirected."""
    require_count("m", m, 0, g.n_arcs)
    return only_arcs(g, stream(seed).permutation(g.n_arcs) >= m)


def only_arcs(g: PDAG, kept: Array) -> PDAG:
    """Make the arcs undirected where `kept`, one bool for each of `g.arcs`, is false."""
    arcs = g.arc_array()
    return PDAG.from_arrays(g.vertices, arcs[kept], np.vstack((g.edge_array(), arcs[~kept])))


def random_sinks(g: PDAG, marked: float, *, seed: int) -> PDAG:
    """Mark each vertex with probability `marked`, and make it a sink of the skeleton.

    An edge between two marked vertices is deleted. A chordal g gives an extendable graph.
    """
    require_share("marked", marked)
    edges = skeleton(g).edge_array()
    first, second = (stream(seed).random_sample(g.n_vertices) < marked)[edges].T
    arcs = np.vstack((edges[second & ~first], edges[first & ~second, ::-1]))
    return PDAG.from_arrays(g.vertices, arcs, edges[~first & ~second])
