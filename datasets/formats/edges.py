"""A graph's edges as rows of text."""

import numpy as np

from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG


def as_arcs(graph: PDAG) -> Array:
    """The arcs, and then each undirected edge as two opposite ones."""
    both_ways = graph.edge_array()[:, [0, 1, 1, 0]].reshape(-1, 2)
    return np.concatenate((graph.arc_array(), both_ways))


def join(left: list[str], right: list[str], pairs: Array) -> str:
    """`left[u] + right[v]` for each pair, with no string made for a row."""
    pieces = np.array([*left, *right], object)
    return "".join(pieces[(pairs + np.array([0, len(left)])).ravel()].tolist())
