"""The same graph with its vertex names exchanged. Many running times depend on the numbering."""

import numpy as np

from pdagbench.algorithms.extend.dor_tarsi import scan_order
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import require_count, stream


def shuffle(g: PDAG, first: int | None = None, *, seed: int) -> PDAG:
    """Permute the vertices at random: all of them, or the `first` few among themselves."""
    first = g.n_vertices if first is None else first
    require_count("first", first, 0, g.n_vertices)
    position = np.arange(g.n_vertices)
    position[:first] = stream(seed).permutation(first)
    return _move(g, position)


def swap(g: PDAG, u: int, v: int) -> PDAG:
    """Exchange two vertices, counted from 1."""
    require_count("u", u, 1, g.n_vertices)
    require_count("v", v, 1, g.n_vertices)
    position = np.arange(g.n_vertices)
    position[[u - 1, v - 1]] = v - 1, u - 1
    return _move(g, position)


def mirror(g: PDAG) -> PDAG:
    """Reverse the order of the vertices."""
    return _move(g, np.arange(g.n_vertices)[::-1])


def along_scan(g: PDAG) -> PDAG:
    """Turn the i-th vertex into the one that Dor and Tarsi's algorithm scans i-th."""
    return _move(g, scan_order(g.n_vertices))


def _move(g: PDAG, position: Array) -> PDAG:
    position = position.astype(np.uint32)
    return PDAG.from_arrays(g.vertices, position[g.arc_array()], position[g.edge_array()])
