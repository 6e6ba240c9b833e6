"""Undirected chordal graphs of a fixed shape, on the vertices 1..n."""

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import numbered, pair_count, require_count, require_size


def path(n: int) -> PDAG:
    """1 - 2 - ... - n."""
    require_count("n", n, 1)
    require_size(n, n - 1)
    return numbered(n, edges=_pairs(np.arange(n - 1), np.arange(1, n)))


def complete(n: int) -> PDAG:
    """Every pair is adjacent."""
    require_count("n", n, 1)
    require_size(n, pair_count(n))
    return numbered(n, edges=_clique(n))


def complete_path(n: int) -> PDAG:
    """The complete graph with the arcs 1 → 2 → ... → n. It has exactly one extension."""
    pairs = complete(n).edge_array()
    consecutive = pairs[:, 0] + 1 == pairs[:, 1]
    return numbered(n, pairs[consecutive], pairs[~consecutive])


def matching(n: int) -> PDAG:
    """1 - 2, 3 - 4, and so on. No graph with as few edges has more extensions."""
    require_size(n, _half(n))
    return numbered(n, edges=np.arange(n).reshape(-1, 2))


def star(n: int) -> PDAG:
    """Vertex 1 is adjacent to all others."""
    return hubs(n, 1)


def hubs(n: int, k: int) -> PDAG:
    """Each of the vertices 1..k is adjacent to all others."""
    require_count("n", n, 1)
    require_count("k", k, 1, n)
    require_size(n, pair_count(n) - pair_count(n - k))
    spokes = [_pairs(hub, np.arange(hub + 1, n)) for hub in range(k)]
    return numbered(n, edges=np.vstack(spokes))


def double_star(n: int, centres: tuple[int, int] = (1, 2)) -> PDAG:
    """Two equal stars with adjacent centres. The first centre gets the lower leaves."""
    half = _half(n)
    for centre in centres:
        require_count("a centre", centre, 1, n)
    first, second = centres[0] - 1, centres[1] - 1
    if first == second:
        raise GraphError(f"the centres must differ, got {centres}")
    require_size(n, n - 1)
    leaves = np.delete(np.arange(n), [first, second])
    spokes = _pairs(np.repeat([first, second], half - 1), leaves)
    return numbered(n, edges=np.vstack((spokes, [first, second])))


def friendship(n: int) -> PDAG:
    """Triangles that share vertex 1."""
    require_count("n", n, 3)
    if n % 2 == 0:
        raise GraphError(f"n must be odd, got {n}")
    require_size(n, 3 * (n // 2))
    others = np.arange(1, n)
    return numbered(n, edges=np.vstack((_pairs(0, others), others.reshape(-1, 2))))


def clique_with_leaves(n: int) -> PDAG:
    """A clique on the lower half, in which each member has its own leaf in the upper half."""
    half = _half(n)
    require_size(n, pair_count(half) + half)
    members = np.arange(half)
    return numbered(n, edges=np.vstack((_clique(half), _pairs(members, members + half))))


def barbell(n: int, bridge: tuple[int, int] | None = None) -> PDAG:
    """Cliques on the lower and the upper half, and one edge between them (by default 1 - n)."""
    half = _half(n)
    low, high = bridge or (1, n)
    require_count("the lower end of the bridge", low, 1, half)
    require_count("the upper end of the bridge", high, half + 1, n)
    require_size(n, 2 * pair_count(half))
    clique = _clique(half)
    return numbered(n, edges=np.vstack((clique, clique + half, [low - 1, high - 1])))


def clique_chain(n: int, k: int) -> PDAG:
    """Cliques of k consecutive vertices, each starting at the last vertex of the one before."""
    require_count("n", n, 2)
    require_count("k", k, 2, n)
    require_size(n, n * k / 2)
    pairs = (np.arange(0, n - 1, k - 1)[:, None, None] + _clique(k)).reshape(-1, 2)
    return numbered(n, edges=pairs[pairs[:, 1] < n])


def _half(n: int) -> int:
    require_count("n", n, 2)
    if n % 2:
        raise GraphError(f"n must be even, got {n}")
    return n // 2


def _clique(n: int) -> Array:
    return np.column_stack(np.triu_indices(n, 1))


def _pairs(first: int | Array, second: Array) -> Array:
    return np.column_stack(np.broadcast_arrays(first, second))
