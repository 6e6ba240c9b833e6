"""The classic random graph models, on the vertices 1..n."""

import random

import networkx as nx
import numpy as np

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import (
    numbered,
    pair_count,
    require_count,
    require_share,
    require_size,
    valid_seed,
)


def erdos_renyi(n: int, density: float, *, seed: int) -> PDAG:
    """G(n, p): each pair is an undirected edge with probability `density`."""
    require_count("n", n, 1)
    require_share("density", density)
    require_size(n, density * pair_count(n))
    return _undirected(nx.fast_gnp_random_graph(n, density, valid_seed(seed)))


def erdos_renyi_edges(n: int, m: int, *, seed: int) -> PDAG:
    """G(n, m): m undirected edges, chosen uniformly."""
    require_count("n", n, 1)
    require_count("m", m, 0, pair_count(n))
    require_size(n, m)
    return _undirected(nx.gnm_random_graph(n, m, valid_seed(seed)))


def barabasi_albert(n: int, k: int, *, seed: int) -> PDAG:
    """Vertex k + 1 joins 1..k, and each later one joins k earlier ones, drawn by degree."""
    require_count("n", n, 2)
    require_count("k", k, 1, n - 1)
    require_size(n, (n - k) * k)
    start = nx.star_graph([k, *range(k)])
    return _undirected(nx.barabasi_albert_graph(n, k, valid_seed(seed), start))


def watts_strogatz(n: int, k: int, beta: float, *, seed: int) -> PDAG:
    """A ring where each vertex joins its next k // 2; each edge is rewired with chance `beta`."""
    _require_ring(n, k, beta)
    return _undirected(nx.watts_strogatz_graph(n, k, beta, valid_seed(seed)))


def directed_watts_strogatz(n: int, k: int, beta: float, *, seed: int) -> PDAG:
    """`watts_strogatz` with each edge leaving the end that stays put, which networkx forgets."""
    _require_ring(n, k, beta)
    rng = random.Random(valid_seed(seed))
    ring = [(tail, (tail + step) % n) for step in range(1, k // 2 + 1) for tail in range(n)]
    arcs = set(ring)
    for tail, head in ring:
        if rng.random() < beta:
            arcs.remove((tail, head))
            head = tail
            while head == tail or (tail, head) in arcs or (head, tail) in arcs:
                head = rng.randrange(n)
            arcs.add((tail, head))
    return numbered(n, np.array(list(arcs)))


def _require_ring(n: int, k: int, beta: float) -> None:
    require_count("n", n, 3)
    require_count("k", k, 2, n - 1)
    require_share("beta", beta)
    require_size(n, n * (k // 2))


def _undirected(graph: "nx.Graph[int]") -> PDAG:
    return numbered(len(graph), edges=np.fromiter(graph.edges(), np.dtype((np.int64, 2))))
