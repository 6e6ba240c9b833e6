"""Dense chordal graphs of about m edges, and small changes that take them off the linear routes."""

from collections.abc import Callable
from math import isqrt

import numpy as np

import pdagbench as pb

Edges = np.ndarray  # from an earlier vertex to a later one, which makes an extension


def _rng() -> np.random.RandomState:
    return np.random.RandomState(5)


def complete(m: int) -> Edges:
    return np.column_stack(np.triu_indices(isqrt(2 * m), 1))


def split(m: int, share: float = 0.5, clique: float = 0.3) -> Edges:
    """A clique with a part of the edges, and vertices that are each joined to a `share` of it."""
    core = complete(int(m * clique))
    k = core.max() + 1
    tails, heads = np.nonzero(_rng().random_sample((k, int((m - len(core)) / k / share))) < share)
    return np.vstack((core, np.column_stack((tails, heads + k))))


def band(m: int) -> Edges:
    """Intervals of many lengths: each vertex is joined to some of the next few hundred."""
    lengths = _rng().randint(1, isqrt(m) // 3, 6 * isqrt(m))
    tails = np.repeat(np.arange(len(lengths)), lengths)
    heads = tails + 1 + np.arange(len(tails)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return np.column_stack((tails, heads))[heads < len(lengths)]


def k_tree(m: int, k: int) -> Edges:
    """Each vertex is joined to an earlier one, and to all but one of that one's k parents."""
    rng, parents = _rng(), np.empty((m // k, k), np.int64)
    parents[k] = range(k)
    for v in range(k + 1, len(parents)):
        anchor = rng.randint(k, v)
        parents[v] = parents[anchor]
        parents[v, rng.randint(k)] = anchor
    later = np.column_stack((parents[k:].ravel(), np.repeat(np.arange(k, len(parents)), k)))
    return np.vstack((np.column_stack(np.triu_indices(k, 1)), later))


def copies(edges: Edges, count: int) -> Edges:
    return np.vstack([edges + i * (edges.max() + 1) for i in range(count)])


def under_a_hub(edges: Edges) -> Edges:
    others = np.arange(1, edges.max() + 2)
    return np.vstack((np.column_stack((0 * others, others)), edges + 1))


SHAPES: dict[str, Callable[[int], Edges]] = {
    "split": split,
    "thin split": lambda m: split(m, 0.1, 0.05),
    "complete": complete,
    "band": band,
    "100-tree": lambda m: k_tree(m, 100),
    "20-tree": lambda m: k_tree(m, 20),
    "30 splits": lambda m: copies(split(m // 30), 30),
    "1,000 splits": lambda m: copies(split(m // 1000), 1000),
    "splits on a hub": lambda m: under_a_hub(copies(split(m // 1000), 1000)),
}

# The arcs that a change adds, if vertex 0 is in a large clique and n, n + 1, ... are new.
CHANGES: dict[str, Callable[[int], list[tuple[int, int]]]] = {
    "square apart": lambda n: [(n, n + 1), (n, n + 2), (n + 1, n + 3), (n + 2, n + 3)],
    "square attached": lambda n: [(0, n + 1), (0, n + 2), (n + 1, n + 3), (n + 2, n + 3)],
    "square above": lambda n: [(n, n + 1), (n, n + 2), (n + 1, 0), (n + 2, 0)],
    "collider below": lambda n: [(n - 1, n), (n - 2, n), (n // 2, n)],
    "cycle attached": lambda n: [(0, n), (n, n + 1), (n + 1, n + 2), (n + 2, 0)],
    "square on a sink": lambda n: [(n, n + 1), (n, n + 2), (n + 1, n - 1), (n + 2, n - 1)],
}


def graph(edges: Edges, change: str | None = None, directed: bool = False) -> pb.PDAG:
    """The shape with one arc, or with nothing else, under shuffled numbers."""
    n = edges.max() + 1
    known = len(edges) if directed else 1
    arcs = np.vstack((edges[:known], *(CHANGES[change](n) if change else ())))
    position = _rng().permutation(n + 4)
    return pb.PDAG.from_arrays(n + 4, position[arcs], position[edges[known:]])


def layered(m: int, with_arc: bool) -> pb.PDAG:
    """A split graph under a clique that is joined to all of it, and one vertex beside that clique.

    An arc from this vertex forces every edge from the clique down, which is most of the graph.
    """
    below = split(m // 3)
    n, k = below.max() + 1, 2 * m // 3 // (below.max() + 1)
    top = np.column_stack(np.triu_indices(k + 1, 1)) + n  # n is the vertex beside
    down = np.column_stack((np.repeat(np.arange(k), n) + n + 1, np.tile(np.arange(n), k)))
    edges = np.vstack((top, down, below))
    position, known = _rng().permutation(n + k + 1), int(with_arc)
    return pb.PDAG.from_arrays(len(position), position[edges[:known]], position[edges[known:]])


def deep_dag(n: int) -> Edges:
    """A path, on which each vertex also has a parent among the twenty before."""
    heads = np.arange(1, n)
    far = np.maximum(heads - _rng().randint(2, 20, n - 1), 0)
    return np.column_stack((np.concatenate((heads - 1, far)), np.tile(heads, 2)))


# The arcs and the edges of four vertices that have no extension.
OBSTRUCTIONS = {
    "forced edge": ([(0, 1), (3, 2)], [(1, 2)]),
    "square": ([], [(0, 1), (1, 2), (2, 3), (3, 0)]),
    "cycle": ([(0, 1), (1, 2), (2, 3), (3, 0)], []),
}


def obstructed(n: int, obstruction: str, seed: int) -> pb.PDAG:
    """A deep DAG with an obstruction on four vertices that are far apart, shuffled."""
    rng = np.random.RandomState(seed)
    four, position = np.arange(1, 5) * (n // 5) + rng.randint(n // 10), rng.permutation(n)
    arcs, edges = (four[np.array(ends, int).reshape(-1, 2)] for ends in OBSTRUCTIONS[obstruction])
    return pb.PDAG.from_arrays(n, position[np.vstack((deep_dag(n), arcs))], position[edges])
